"""Watching the pipeline."""

from memstream.client.calls.caller import Caller
from memstream.client.requests import AnyId, Request, path
from memstream.models.operations import DeadLetter, Stats, Status
from memstream.models.pages import Page

_DEAD_LETTER = "/v1/dead-letters/{dead_letter_id}"


class Operating(Caller):
    async def status(self) -> Status:
        """The work that is waiting, stage by stage."""
        return await self._session.ask(Status, Request("GET", "/v1/status"))

    async def stats(self) -> Stats:
        """Totals, memories by day, and the latency of context."""
        return await self._session.ask(Stats, Request("GET", "/v1/stats"))

    async def list_dead_letters(self, *, limit: int | None = None, cursor: str | None = None) -> Page[DeadLetter]:
        request = Request("GET", path("/v1/dead-letters", {"limit": limit, "cursor": cursor}))
        return await self._session.ask(Page[DeadLetter], request)

    async def get_dead_letter(self, dead_letter_id: AnyId) -> DeadLetter:
        return await self._session.ask(DeadLetter, Request("GET", path(_DEAD_LETTER, dead_letter_id=dead_letter_id)))

    async def retry_dead_letter(self, dead_letter_id: AnyId) -> None:
        await self._session.use_up(Request("POST", path(_DEAD_LETTER + "/retry", dead_letter_id=dead_letter_id)))

    async def delete_dead_letter(self, dead_letter_id: AnyId) -> None:
        await self._session.use_up(Request("DELETE", path(_DEAD_LETTER, dead_letter_id=dead_letter_id)))
