"""Errors, in words that name the field and hold none of its value."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel, Field

_MOST_LISTED = 10


class FieldError(BaseModel):
    field: str
    message: str


class Problem(BaseModel):
    """RFC 9457."""

    title: str
    status: int
    detail: str
    errors: list[FieldError] = Field(default_factory=list)


def field_errors(errors: Iterable[Mapping[str, Any]]) -> list[FieldError]:
    """From the `errors()` of a validation."""
    return [
        FieldError(field=".".join(map(str, error["loc"])) or "body", message=error["msg"].removeprefix("Value error, "))
        for error, _ in zip(errors, range(_MOST_LISTED), strict=False)
    ]


def in_one_line(errors: Iterable[FieldError]) -> str:
    return "; ".join(f"{error.field}: {error.message}" for error in errors)
