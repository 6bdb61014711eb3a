"""What a stage is given: one user's turns, and one way to commit."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from memstream.models.tasks import Task
from memstream.models.turns import Lane
from memstream.providers.protocols import Usage
from memstream.store import jobs, users
from memstream.store.jobs import Job
from memstream.store.users import LockedUser, NotFoundError, OpenedJob, UserStore
from memstream_services import pipeline
from memstream_services.bootstrap import Parts


class StaleError(Exception):
    """What the batch read has changed under it. Nothing was written, and what is still open is run again."""


class _DryRunError(Exception):
    pass


@dataclass
class Batch:
    parts: Parts
    task: Task
    user: UserStore
    user_version: int
    """From before anything else was read."""
    turn_keys: list[int]
    lane: Lane
    jobs: Sequence[Job] = ()
    dry_run: bool = False
    usage: Usage = field(default_factory=Usage)
    outcomes: dict[int | None, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    opened: list[OpenedJob] = field(default_factory=list)

    def note(self, turn_key: int | None, outcome: str, count: int = 1) -> None:
        """For the turn's trace. Never the user's words."""
        if count:
            self.outcomes[turn_key][outcome] += count

    async def forward(self, user: LockedUser, outcome: pipeline.Outcome, turn_keys: Collection[int]) -> None:
        """Hand these turns to whatever follows this outcome."""
        await pipeline.start(user, pipeline.STEPS[self.task].follows[outcome], turn_keys, self.lane)

    @asynccontextmanager
    async def commit(self) -> AsyncIterator[LockedUser]:
        """The results, the closing of these jobs and the opening of the next are one transaction."""
        try:
            with suppress(_DryRunError):
                async with users.lock(self.parts.pool, self.user.key) as user:
                    if user.removed_version > self.user_version:
                        raise StaleError
                    yield user
                    if not await jobs.close(
                        user, self.jobs, {job.turn_key: self._outcome_of(job) for job in self.jobs}
                    ):
                        raise StaleError
                    if self.dry_run:
                        raise _DryRunError
                self.opened += user.opened
        except NotFoundError:
            raise StaleError from None

    def _outcome_of(self, job: Job) -> str:
        outcomes = self.outcomes[job.turn_key].items()
        return ", ".join(what if count == 1 else f"{what} ×{count}" for what, count in outcomes) or "nothing to do"


Work = Callable[[Batch], Awaitable[None]]
