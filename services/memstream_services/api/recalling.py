"""Context and search: one look at Postgres, the encoded query, and the user's index."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from memstream.language.dates import date_ranges
from memstream.language.terms import terms
from memstream.models.recall import Context, ContextRequest, SearchRequest, SearchResults
from memstream.observability import metrics
from memstream.recall.context import build_context
from memstream.recall.documents import FilterMatches
from memstream.recall.index.index import Index
from memstream.recall.query import EMPTY_QUERY, EncodedQuery
from memstream.recall.results import Json
from memstream.recall.search import search
from memstream.recall.shared import shared_by
from memstream.store import memories, recall, users
from memstream.store.recall import ShortlistQuery, UserState
from memstream.store.users import UserStore
from memstream_services.actions import expiring
from memstream_services.api import filtering
from memstream_services.api.indexes import IndexCache, extend_index
from memstream_services.api.policies import check_topics
from memstream_services.api.query_vectors import QueryVectors
from memstream_services.bootstrap import Resources

_SHORTLIST_LENGTH = 60
_MAX_SHORTLIST_TERMS = 24

_Request = ContextRequest | SearchRequest


@dataclass(frozen=True, slots=True)
class _View:
    """What one request needs to rank one owner's rows."""

    state: UserState | None
    index: Index
    encoded: EncodedQuery = EMPTY_QUERY
    degraded: bool = False
    passing: FilterMatches | None = None


class Recall:
    def __init__(self, resources: Resources) -> None:
        self._pool = resources.pool
        self._model = resources.embedder.name
        self._indexes = IndexCache(resources.pool, self._model, resources.settings.index_cache_mb * 2**20)
        self.query_vectors = QueryVectors(resources)
        self._recalled: dict[str, int] = {}

    async def context(self, tenant: str, request: ContextRequest) -> Json:
        """A `Context`, as plain JSON values."""
        await check_topics(self._pool, tenant, request.topics)
        now, shared = _now(request), []
        # One index at a time: two requests that held several could each wait for the other's.
        for owner in _shared_owners(request):
            async with self._view(tenant, owner, request) as view:
                shared.append(shared_by(owner, view.index, request, view.encoded, now, view.passing))
            self._note_recalled(view, shared[-1].recalled)
        async with self._view(tenant, request.user_id, request) as view:
            if not ((state := view.state) or shared):
                return Context().model_dump(mode="json")
            summary, overrides = (state.summary, state.profile) if state else (None, None)
            context, recalled = build_context(
                view.index,
                request,
                view.encoded,
                now,
                summary=summary,
                overrides=overrides,
                passing=view.passing,
                shared=shared,
            )
        self._note_recalled(view, recalled)
        return context | {"pending": state.pending if state else 0, "degraded": view.degraded}

    async def search(self, tenant: str, request: SearchRequest, passing: FilterMatches | None = None) -> SearchResults:
        """`passing`, if given, takes the place of the request's filters for the user, but not for shared owners."""
        await check_topics(self._pool, tenant, request.topics)
        found = await self._search(tenant, request.user_id, request, passing)
        for owner in _shared_owners(request):
            theirs = await self._search(tenant, owner, request)
            labelled = (one.model_copy(update={"owner": owner}) for one in theirs.results)
            both: list[Any] = sorted([*found.results, *labelled], key=lambda one: -one.score)
            found.results, found.degraded = both[: request.limit], found.degraded or theirs.degraded
        return found

    def forget(self, user_key: int | None) -> None:
        """Drop the cached index of an erased user, or of all users, and every cached query vector."""
        self.query_vectors.clear()
        if user_key is None:
            self._indexes.clear()
        else:
            self._indexes.evict(user_key)

    async def forget_erased(self) -> None:
        """Drop what is cached of users whom another process has erased."""
        self.query_vectors.clear()
        cached = self._indexes.user_keys()
        for user_key in cached - await users.existing(self._pool, cached):
            self._indexes.evict(user_key)

    async def flush(self) -> None:
        """Evict idle indexes, and store the recall counts that requests have noted."""
        self._indexes.evict_idle()
        if recalled := dict(self._recalled):
            for memory_id in await memories.count_recalls(self._pool, recalled):
                self._indexes.count_access(recalled[memory_id], memory_id)
            for memory_id in recalled:
                self._recalled.pop(memory_id, None)

    async def _search(
        self, tenant: str, owner: str, request: SearchRequest, passing: FilterMatches | None = None
    ) -> SearchResults:
        async with self._view(tenant, owner, request, passing) as view:
            found, recalled = search(view.index, request, view.encoded, _now(request), view.passing)
        self._note_recalled(view, recalled)
        found.degraded = view.degraded
        return found

    def _note_recalled(self, view: _View, recalled: Iterable[str]) -> None:
        """Shared owners' memories count too, or they would decay while they are in daily use."""
        if view.state:
            self._recalled.update(dict.fromkeys(recalled, view.state.key))

    async def _user_state(self, tenant: str, owner: str, request: _Request) -> UserState | None:
        who = tenant, owner, request.conversation_id, request.agent_id
        if (state := await recall.user_state(self._pool, *who)) and expiring.is_due(state.next_expiry):
            await expiring.expire(self._pool, state.key)
            return await recall.user_state(self._pool, *who)
        return state

    @asynccontextmanager
    async def _view(
        self, tenant: str, owner: str, request: _Request, passing: FilterMatches | None = None
    ) -> AsyncIterator[_View]:
        query = (request.query or "").strip()
        encoding = asyncio.create_task(self.query_vectors.encode(tenant, query, request)) if query else None
        try:
            if not (state := await self._user_state(tenant, owner, request)):
                yield _View(None, Index())
                return
            source = request.source if isinstance(request, SearchRequest) else None
            passing = passing or await filtering.find_matches(
                UserStore(self._pool, state.key),
                request,
                turns=source != "memories",
                memories=source != "turns",
                is_one_of_several=bool(request.shared),
            )
            if encoding and not encoding.done():
                async with self._indexes.current(state):
                    pass  # brought up to date while the query is embedded, and not held while that is awaited
            encoded = await encoding if encoding else EMPTY_QUERY
            if state.model != self._model:
                encoded = encoded._replace(vector=None)
            if degraded := bool(query) and encoded.vector is None:
                metrics.DEGRADED.inc()
            async with self._indexes.current(state) as index:
                if index:
                    yield _View(state, index, encoded, degraded, passing)
                    return
            changes = await recall.shortlist(self._pool, state.key, _shortlist_query(request, encoded, passing))
            yield _View(state, await extend_index(Index(), changes), encoded, degraded, passing)
        finally:
            if encoding:
                encoding.cancel()


def _shared_owners(request: _Request) -> list[str]:
    return [owner for owner in dict.fromkeys(request.shared or ()) if owner != request.user_id]


def _shortlist_query(request: _Request, encoded: EncodedQuery, passing: FilterMatches | None) -> ShortlistQuery:
    query = request.query or ""
    wanted = ShortlistQuery(
        terms=list(dict.fromkeys(terms(query)))[:_MAX_SHORTLIST_TERMS],
        vector=encoded.vector,
        topics=encoded.likely_topics,
        dates=date_ranges(query, _now(request).date()),
        limit=_SHORTLIST_LENGTH,
        agent_id=request.agent_id,
        passing=passing,
    )
    if isinstance(request, ContextRequest):
        limit = max(_SHORTLIST_LENGTH, request.recent_turns)
        return replace(wanted, current_conversation_id=request.conversation_id, limit=limit)
    filters = {name: getattr(request, name) for name in ("conversation_id", "types", "as_of")}
    return replace(wanted, limit=max(_SHORTLIST_LENGTH, request.limit), **filters)


def _now(request: _Request) -> datetime:
    return request.now or datetime.now(UTC)
