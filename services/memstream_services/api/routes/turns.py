"""Publishing turns."""

import asyncio
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import SkipValidation, ValidationError

from memstream.models.problems import field_errors
from memstream.models.turns import Lane, Receipt, Turn, TurnBatch
from memstream_services.api.callers import Publishing
from memstream_services.api.problems import invalid
from memstream_services.api.publishing import publish, wait_for

router = APIRouter(tags=["Turns"])

MAX_WAIT_SECONDS = 300
# Cleaning and masking this much takes about a millisecond.
_MOST_BYTES_ON_THE_LOOP = 16_000


@router.post(
    "/v1/turns",
    status_code=HTTPStatus.ACCEPTED,
    responses={200: {"model": Receipt, "description": "They are searchable, and their memories stand."}},
)
async def publish_turns(
    caller: Publishing,
    body: Annotated[SkipValidation[Turn | TurnBatch], Body()],
    request: Request,
    response: Response,
    wait: Annotated[float, Query(ge=0, le=MAX_WAIT_SECONDS, description="Seconds to wait for their memories.")] = 0,
    lane: Annotated[Lane | None, Query(description="`bulk` yields to live turns, as 50 or more at once do.")] = None,
) -> Receipt:
    """One turn, or `{turns: […]}`: all are accepted or none."""
    is_small = len(await request.body()) <= _MOST_BYTES_ON_THE_LOOP
    turns = await publish(caller, _read(body) if is_small else await asyncio.to_thread(_read, body), lane)
    if wait and await wait_for(caller, turns, wait):
        response.status_code = HTTPStatus.OK
    return Receipt(ids=[str(turn.id) for turn in turns])


def _read(body: object) -> list[Turn]:
    """Not as a union, whose errors would describe both shapes."""
    try:
        if isinstance(body, dict) and "turns" in body and "role" not in body:
            return TurnBatch.model_validate(body).turns
        return [Turn.model_validate(body)]
    except ValidationError as error:
        raise invalid(field_errors(error.errors())) from None
