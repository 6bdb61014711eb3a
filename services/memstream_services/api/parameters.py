"""Path and query parameters that several routes share."""

from typing import Annotated
from urllib.parse import unquote

from fastapi import Path, Query
from pydantic import AfterValidator

from memstream.models.fields import read_id
from memstream.models.pages import MAX_PAGE

MAX_KEY = 2**63 - 2


def _decoded(segment: str) -> str:
    try:
        return read_id(unquote(segment, errors="strict"))
    except UnicodeDecodeError:
        raise ValueError("must be percent-encoded UTF-8") from None


PathId = Annotated[str, Path(description="Percent-encoded, `/` included."), AfterValidator(_decoded)]
Limit = Annotated[int, Query(ge=1, le=MAX_PAGE)]
Cursor = Annotated[int | None, Query(ge=0, le=MAX_KEY, description="The `next` of the page before.")]
