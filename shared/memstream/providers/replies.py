"""Reads the JSON that a provider sends, which may be anything."""

import json
from typing import TypeVar

from pydantic import BaseModel

from memstream.language.cleaning import clean
from memstream.providers.protocols import BadReplyError

Shape = TypeVar("Shape", bound=BaseModel)


def read_reply(text: str, shape: type[Shape]) -> Shape:
    if not text.strip():
        raise BadReplyError("The model's reply is empty")
    try:
        return shape.model_validate(_cleaned(json.loads(text, strict=False)))
    except (ValueError, RecursionError):
        # Not chained: the parser's own message quotes the reply.
        raise BadReplyError("The model's reply is not the JSON that was asked for") from None


def _cleaned(value: object) -> object:
    match value:
        case str():
            return clean(value)
        case list():
            return [_cleaned(item) for item in value]
        case dict():
            return {key: _cleaned(item) for key, item in value.items()}
        case _:
            return value
