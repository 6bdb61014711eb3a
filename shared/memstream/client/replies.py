"""Replies, as models or as errors."""

import math
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx
from pydantic import ValidationError

from memstream.client.errors import (
    AccessDeniedError,
    InvalidRequestError,
    MemstreamError,
    NotFoundError,
    UnavailableError,
)
from memstream.client.requests import Model
from memstream.models.problems import Problem

_ERRORS: dict[int, type[MemstreamError]] = {
    **dict.fromkeys((400, 413, 422), InvalidRequestError),
    **dict.fromkeys((401, 403), AccessDeniedError),
    **dict.fromkeys((408, 429, 502, 503, 504), UnavailableError),
}


def read(model: type[Model], response: httpx.Response) -> Model:
    try:
        return model.model_validate_json(response.content)
    except ValidationError:
        detail = "The answer is not one that this client can read. Is the URL memstream's, and of this version?"
        raise MemstreamError(detail, status=response.status_code) from None


def error_in(response: httpx.Response) -> MemstreamError:
    status = response.status_code
    try:
        problem = Problem.model_validate_json(response.content)
    except ValidationError:
        # From a proxy or another server, whose 404 does not say that the thing asked for is gone.
        kind = _ERRORS.get(status, MemstreamError)
        detail, fields = f"{response.url.netloc.decode()} answered {status} {response.reason_phrase}.", {}
    else:
        kind = NotFoundError if status == httpx.codes.NOT_FOUND else _ERRORS.get(status, MemstreamError)
        detail, fields = problem.detail, {one.field: one.message for one in problem.errors}
    return kind(detail, status=status, fields=fields, retry_after=_seconds(response.headers.get("retry-after", "")))


def _seconds(retry_after: str) -> float | None:
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
        except (ValueError, TypeError):
            return None
    return max(0.0, seconds) if math.isfinite(seconds) else None
