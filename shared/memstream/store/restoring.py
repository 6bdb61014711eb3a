"""Taking an export back in. What is already here stays as it is, so doing it twice adds nothing."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from memstream.memory import records
from memstream.models.turns import RecordedTurn
from memstream.store import claims, folding, jobs, turns, users
from memstream.store.queries import load
from memstream.store.turns import Arrival
from memstream.store.users import LockedUser
from memstream.streams.entries import EntryId

_SQL = load("restoring")


async def restore(user: LockedUser, given: Sequence[records.Record]) -> None:
    for kind, group in groupby(given, key=lambda one: one.record):
        run: list[Any] = list(group)
        if kind == "turn":
            await _turns(user, run)
        elif kind == "decision":
            await _decisions(user, run)
        else:
            for record in run:
                await _single(user, record)


async def _turns(user: LockedUser, given: Sequence[records.TurnRecord]) -> None:
    """A turn that had been read brings its claims, so that no model is asked again and none can answer otherwise."""
    read: dict[int, list[records.ExportedClaim]] = {}
    unread = []
    for one in given:
        arrival = Arrival(RecordedTurn(**vars(one)), EntryId(*one.entry), direct=one.direct)
        for key in await turns.record(user, [arrival]):
            await user.db.execute(_SQL["turn"], key, one.classification, one.leans, one.summarised, one.expired)
            if one.claims is None:
                unread.append(key)
            else:
                read[key] = one.claims
    await claims.restore(user, read)
    wanted = {claim.id: claim.memory_id for own in read.values() for claim in own if claim.memory_id}
    free = {row["id"] for row in await user.db.fetch(_SQL["free_ids"], list(wanted.values()))}
    former_ids = {claim_id: memory_id for claim_id, memory_id in wanted.items() if memory_id in free}
    await folding.fold_in(user, await claims.of_turns(user, read), former_ids)
    await jobs.open_for(user, "embed_restored", read, "bulk")
    await jobs.open_for(user, "classify", unread, "bulk")


async def _decisions(user: LockedUser, given: Sequence[records.DecisionRecord]) -> None:
    named = [(one.decision, {one.decision.claim_id, one.decision.other_id or one.decision.claim_id}) for one in given]
    held = {claim.id: claim for claim in await claims.by_ids(user, set().union(*(ids for _, ids in named)))}
    standing = [decision for decision, ids in named if ids <= held.keys()]
    await folding.decide(user, standing)
    await jobs.open_for(
        user, "embed_restored", {held[one.claim_id].turn_key for one in standing if one.wording}, "bulk"
    )


async def _single(user: LockedUser, one: records.Record) -> None:
    match one:
        case records.ProfileRecord():
            await users.override_profile(
                user, one.values.model_dump(exclude_none=True) | await users.profile_overrides(user)
            )
        case records.SummaryRecord():
            await user.db.execute(_SQL["summary"], user.key, one.conversation_id, one.agent_id or "", one.text)
        case records.DeletedTurnRecord():
            await user.db.execute(_SQL["deleted_turn"], user.key, one.conversation_id, one.id)
        case records.DeletedConversationRecord():
            await user.db.execute(_SQL["deleted_conversation"], user.key, one.id, one.last_occurred_at)
        case records.MemoryRecord():
            use = one.access_count, one.recalled_at, one.created_at
            await user.db.execute(_SQL["memory"], user.key, user.version, one.claim_id, *use)
