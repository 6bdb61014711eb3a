"""Lists."""

from typing import Generic, TypeVar

from pydantic import BaseModel, Field

Item = TypeVar("Item")

MAX_PAGE = 1_000


class Results(BaseModel, Generic[Item]):
    results: list[Item]


class Page(Results[Item], Generic[Item]):
    next: str | None = Field(None, description="The `cursor` of the next page, or null on the last.")
