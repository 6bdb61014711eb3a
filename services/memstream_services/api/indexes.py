"""Users' indexes, kept within a size and brought up to date by each request."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from memstream.recall.index import Index
from memstream.store import recall
from memstream.store.database import Pool
from memstream.store.recall import Rows, Standing

# A chat's next turn adds a few rows, which take less time than a hop to a thread.
_MOST_ROWS_ON_THE_LOOP = 50
_IDLE_SECONDS = 3600


@dataclass(slots=True)
class _Held:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    index: Index | None = None
    version: int = 0
    size: int = 0
    used_at: float = 0


class Indexes:
    def __init__(self, pool: Pool, model: str, most_bytes: int) -> None:
        self._pool = pool
        self._model = model
        self._most_bytes = most_bytes
        self._bytes = 0
        self._held: OrderedDict[int, _Held] = OrderedDict()

    @asynccontextmanager
    async def current(self, standing: Standing) -> AsyncIterator[Index | None]:
        """The user's index, at least as new as `standing` and not changing. None for one too large to hold."""
        held = self._held.get(standing.key) or self._held.setdefault(standing.key, _Held())
        self._held.move_to_end(standing.key)
        held.used_at = time.monotonic()
        async with held.lock:
            if held.version < standing.version:
                await self._update(standing, held)
            yield held.index

    def forget(self, user_key: int) -> None:
        if held := self._held.pop(user_key, None):
            self._bytes -= held.size

    def forget_all(self) -> None:
        self._held.clear()
        self._bytes = 0

    def forget_idle(self) -> None:
        since = time.monotonic() - _IDLE_SECONDS
        while self._held and self._held[oldest := next(iter(self._held))].used_at < since:
            self.forget(oldest)

    def count_access(self, user_key: int, memory_ids: Iterable[str]) -> None:
        """An index that is being extended is left alone: its counts only break ties."""
        held = self._held.get(user_key)
        if held and held.index and not held.lock.locked():
            held.index.count_access(memory_ids)

    async def _update(self, standing: Standing, held: _Held) -> None:
        # Taken out while it changes, so that a failure half way leaves nothing to be trusted.
        index, version, held.index, held.version = held.index, held.version, None, 0
        rows = None
        if index and standing.removed_version <= version:
            rows = await recall.since(self._pool, standing.key, version, self._model)
        if not (index and rows and rows.removed_version <= version):
            index, rows = Index(), await self._everything(standing.key)
        if rows:
            held.index, held.version = await add_rows(rows, index), rows.version
        self._account(standing.key, held)

    async def _everything(self, user_key: int) -> Rows | None:
        if await recall.expected_bytes(self._pool, user_key) > self._most_bytes // 2:
            return None
        return await recall.since(self._pool, user_key, 0, self._model)

    def _account(self, user_key: int, held: _Held) -> None:
        if self._held.get(user_key) is held:
            size = held.index.nbytes if held.index else 0
            self._bytes += size - held.size
            held.size = size
        while self._bytes > self._most_bytes:
            self.forget(next(iter(self._held)))


async def add_rows(rows: Rows, index: Index) -> Index:
    return rows.add_to(index) if len(rows) <= _MOST_ROWS_ON_THE_LOOP else await asyncio.to_thread(rows.add_to, index)
