"""An outage is waited out. It says nothing about the work, so it uses up no attempts."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress

from redis.exceptions import RedisError

from memstream.models.operations import Stage
from memstream.observability import metrics
from memstream.store.database import is_outage

logger = logging.getLogger(__name__)

_LONGEST_WAIT_SECONDS = 3


def what_is_out(error: BaseException) -> str | None:
    if isinstance(error, RedisError):
        return "redis"
    return "postgres" if is_outage(error) else None


async def rest(stopping: asyncio.Event, seconds: float) -> bool:
    """Sleep, unless told to stop. False once told."""
    with suppress(TimeoutError):
        await asyncio.wait_for(stopping.wait(), seconds)
    return not stopping.is_set()


async def patiently(stage: Stage, stopping: asyncio.Event, attempt: Callable[[], Awaitable[object]]) -> None:
    """Try until it gets through or the worker stops. The attempt must be safe to repeat."""
    wait = 0.1
    while True:
        try:
            await attempt()
        except Exception as error:
            if not (server := what_is_out(error)):
                raise
            metrics.OUTAGES.labels(stage, server).inc()
            if 0.5 < wait <= 1:  # once for an outage, and not for a hiccup
                logger.warning("waiting for %s", server, extra={"stage": stage, "error": type(error).__name__})
            if not await rest(stopping, wait * random.uniform(0.5, 1)):
                return
            wait = min(2 * wait, _LONGEST_WAIT_SECONDS)
        else:
            return


async def all_of(attempts: list[Awaitable[None]]) -> None:
    """Run them together, and let every one end before a failure is raised, so that a retry overlaps none."""
    for result in await asyncio.gather(*attempts, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
