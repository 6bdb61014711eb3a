"""Context and search: one look at Postgres, the query's vector, and the user's index."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from memstream.language.terms import terms
from memstream.models.recall import Context, ContextRequest, SearchRequest, SearchResults
from memstream.observability import metrics
from memstream.recall.context import build_context
from memstream.recall.index import Index
from memstream.recall.search import search
from memstream.recall.table import Floats
from memstream.store import memories, recall
from memstream.store.recall import Standing
from memstream_services.api.indexes import Indexes, add_rows
from memstream_services.api.queries import QueryVectors
from memstream_services.bootstrap import Parts

_SHORTLIST = 200
_SHORTLIST_TERMS = 32


@dataclass(frozen=True, slots=True)
class _View:
    standing: Standing | None
    index: Index
    vector: Floats | None = None
    degraded: bool = False


class Recall:
    def __init__(self, parts: Parts) -> None:
        self._pool = parts.pool
        self._model = parts.embedder.name
        self._indexes = Indexes(parts.pool, self._model, parts.settings.index_cache_mb * 2**20)
        self.vectors = QueryVectors(parts.embedder, parts.settings.query_timeout_seconds)
        self._recalled: dict[str, int] = {}

    async def context(self, tenant: str, request: ContextRequest) -> Context:
        async with self._view(tenant, request, request.recent_turns) as view:
            if not (standing := view.standing):
                return Context()
            context, recalled = build_context(
                view.index, request, view.vector, _now(request), summary=standing.summary, overrides=standing.profile
            )
        self._recalled.update(dict.fromkeys(recalled, standing.key))
        context.pending, context.degraded = standing.pending, view.degraded
        return context

    async def search(self, tenant: str, request: SearchRequest) -> SearchResults:
        async with self._view(tenant, request, request.limit) as view:
            found = search(view.index, request, view.vector, _now(request))
        found.degraded = view.degraded
        return found

    def forget(self, user_key: int | None) -> None:
        """Drop what is held on an erased user, or on all. Queries' vectors name no user, so they all go."""
        self.vectors.forget_all()
        if user_key is None:
            self._indexes.forget_all()
        else:
            self._indexes.forget(user_key)

    async def tidy(self) -> None:
        """What is left to do behind the requests."""
        self._indexes.forget_idle()
        if recalled := dict(self._recalled):
            for memory_id in await memories.count_recalls(self._pool, recalled):
                self._indexes.count_access(recalled[memory_id], [memory_id])
            for memory_id in recalled:
                self._recalled.pop(memory_id, None)

    @asynccontextmanager
    async def _view(self, tenant: str, request: ContextRequest | SearchRequest, wanted: int) -> AsyncIterator[_View]:
        query = (request.query or "").strip()
        embedding = asyncio.create_task(self.vectors.of(tenant, query)) if query else None
        try:
            who = request.user_id, request.conversation_id, request.agent_id
            if not (standing := await recall.standing(self._pool, tenant, *who)):
                yield _View(None, Index())
                return
            async with self._indexes.current(standing):
                pass  # brought up to date while the query is embedded, and not held while that is awaited
            vector = await embedding if embedding and standing.model == self._model else None
            if degraded := bool(query) and vector is None:
                metrics.DEGRADED.inc()
            async with self._indexes.current(standing) as index:
                index = index or await self._shortlisted(standing, query, vector, request.conversation_id, wanted)
                yield _View(standing, index, vector, degraded)
        finally:
            if embedding:
                embedding.cancel()

    async def _shortlisted(
        self, standing: Standing, query: str, vector: Floats | None, conversation_id: str | None, wanted: int
    ) -> Index:
        words = list(dict.fromkeys(terms(query)))[:_SHORTLIST_TERMS]
        rows = await recall.shortlist(self._pool, standing.key, words, vector, conversation_id, max(wanted, _SHORTLIST))
        return await add_rows(rows, Index()) if rows else Index()


def _now(request: ContextRequest | SearchRequest) -> datetime:
    return request.now or datetime.now(UTC)
