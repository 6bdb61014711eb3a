"""The client for asyncio."""

from typing import Self

from memstream.client.calls import Calls
from memstream.client.options import RETRIES, TIMEOUT_SECONDS, Options
from memstream.client.session import Session
from memstream.client.wires import AsyncWire


class AsyncMemstream(Calls):
    """`Memstream` with every call awaited. Make one for each event loop, and share it."""

    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float = TIMEOUT_SECONDS,
        retries: int = RETRIES,
        redis_url: str | None = None,
        tenant: str | None = None,
        stream_prefix: str | None = None,
    ) -> None:
        options = Options.read(url, api_key, timeout, retries, redis_url, tenant, stream_prefix)
        super().__init__(Session(options, AsyncWire(options)))

    async def close(self) -> None:
        await self._session.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
