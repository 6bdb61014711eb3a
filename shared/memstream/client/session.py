"""Getting a request through. Each one is safe to send twice, so any passing failure is tried again."""

import random
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import httpx

from memstream.client.errors import AccessDeniedError, MemstreamError, NotFoundError, UnavailableError
from memstream.client.options import Options
from memstream.client.replies import error_in, read
from memstream.client.requests import Model, Request
from memstream.client.wires import Wire
from memstream.models.turns import Lane, Turn
from memstream.streams.names import Streams
from memstream.streams.publishing import Publisher

Result = TypeVar("Result")

_FIRST_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 5.0
_FULL_PAUSE_SECONDS = 1.0
_LEAST_ATTEMPT_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Patience:
    seconds: float
    retries: int


class Session:
    def __init__(self, options: Options, wire: Wire) -> None:
        self.options = options
        self._wire = wire
        self._patience = Patience(options.timeout, options.retries)
        self._publisher = Publisher(Streams(options.stream_prefix))
        self._headers = {"content-type": "application/json", "user-agent": "memstream-python"}
        if options.api_key:
            self._headers["authorization"] = f"Bearer {options.api_key}"

    async def send(self, request: Request, patience: Patience | None = None, *, stream: bool = False) -> httpx.Response:
        return await self._persist(lambda seconds: self._send(request, seconds, stream), patience, request.wait)

    async def ask(self, model: type[Model], request: Request, patience: Patience | None = None) -> Model:
        return read(model, await self.send(request, patience))

    async def use_up(self, request: Request) -> None:
        """For a request that removes its target: not finding it on a later attempt means that an earlier one worked."""
        attempts = 0

        async def attempt(seconds: float) -> None:
            nonlocal attempts
            attempts += 1
            try:
                await self._send(request, seconds, stream=False)
            except NotFoundError:
                if attempts == 1:
                    raise

        await self._persist(attempt, None)

    async def lines(self, request: Request) -> AsyncGenerator[bytes, None]:
        """Split at newlines alone: a JSON string may hold the other characters at which Unicode ends a line."""
        response = await self.send(request, stream=True)
        rest = b""
        try:
            async for chunk in self._wire.chunks(response):
                *lines, rest = (rest + chunk).split(b"\n")
                for line in filter(None, lines):
                    yield line
        except httpx.RequestError as error:
            raise UnavailableError("The answer broke off before its end.") from error
        finally:
            await self._wire.release(response)
        if rest:
            yield rest

    async def enqueue(self, turns: Sequence[Turn], lane: Lane | None, patience: Patience | None) -> None:
        from redis import exceptions

        keys, arguments = self._publisher.call(turns, self.options.tenant, lane)

        async def attempt(_: float) -> None:
            try:
                added = await self._wire.enqueue(keys, arguments)
            except (exceptions.AuthenticationError, exceptions.NoPermissionError) as error:
                raise AccessDeniedError(f"Redis refused: {error}") from error
            except exceptions.RedisError as error:
                raise UnavailableError(f"Redis did not take the turns: {error}") from error
            if not added:
                raise UnavailableError("The backlog is full.", retry_after=_FULL_PAUSE_SECONDS)

        await self._persist(attempt, patience)

    async def close(self) -> None:
        await self._wire.close()

    async def _send(self, request: Request, seconds: float, stream: bool) -> httpx.Response:
        built = httpx.Request(
            request.method,
            self.options.url + request.path,
            headers=self._headers,
            content=request.body,
            extensions={"timeout": httpx.Timeout(seconds).as_dict()},
        )
        try:
            response = await self._wire.send(built, stream=stream)
        except httpx.TimeoutException as error:
            raise UnavailableError(f"memstream at {self.options.shown_url} did not answer in time.") from error
        except httpx.TransportError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise UnavailableError(f"Cannot reach memstream at {self.options.shown_url} ({cause}).") from error
        except httpx.RequestError as error:
            raise MemstreamError(f"The answer could not be read: {error}") from error
        if not response.is_success:
            raise error_in(response)
        return response

    async def _persist(
        self, attempt: Callable[[float], Awaitable[Result]], patience: Patience | None, wait: float = 0
    ) -> Result:
        patience = patience or self._patience
        deadline = time.monotonic() + patience.seconds
        longest = _FIRST_PAUSE_SECONDS
        for _ in range(patience.retries):
            try:
                return await attempt(_until(deadline) + wait)
            except UnavailableError as error:
                pause = (error.retry_after or 0) + random.uniform(longest / 2, longest)
                if time.monotonic() + pause >= deadline:
                    raise
            await self._wire.pause(pause)
            longest = min(2 * longest, _LONGEST_PAUSE_SECONDS)
        return await attempt(_until(deadline) + wait)


def _until(deadline: float) -> float:
    return max(deadline - time.monotonic(), _LEAST_ATTEMPT_SECONDS)
