"""What a person does to a memory: give it directly, edit it, review it."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from uuid import UUID

from memstream.memory.claims import Claim
from memstream.memory.decisions import Decision
from memstream.memory.fold import Folded
from memstream.models.memories import Memory, MemoryEdit
from memstream.models.turns import RecordedTurn
from memstream.store import claims, folding, jobs, memories, turns
from memstream.store.turns import Arrival
from memstream.store.users import LockedUser
from memstream.streams.entries import EntryId


async def give(user: LockedUser, turn: RecordedTurn, claim: Claim, now: datetime) -> Memory | None:
    """Record a turn with its one claim and fold it at once. None where that turn or its memory has been deleted."""
    arrival = Arrival(turn, EntryId(int(now.timestamp() * 1000), now.microsecond % 1000), direct=True)
    for key in await turns.record(user, [arrival]):
        await claims.save(user, {key: (turn, [claim])})
        await folding.fold_in(user, await claims.of_turns(user, [key]))
        await jobs.open_for(user, "embed_passages", [key], "live")
        await jobs.open_for(user, "embed_claims", [key], "live")
    recorded = await turns.key_of(user, turn.conversation_id, turn.id)
    return next(iter(await memories.of_turn(user, recorded)), None) if recorded else None


async def edit(user: LockedUser, memory_id: str, changes: MemoryEdit, reading: Claim | None, now: datetime) -> Memory:
    """`reading` is what the rules make of the new text."""
    family = await memories.family_of(user, memory_id)
    last = family.own_claims[-1]
    await folding.decide(user, list(_decisions(family.memory, last.id, changes, reading, now)))
    if reading:
        await jobs.open_for(user, "embed_claims", [last.turn_key], "live")
    (edited,) = await claims.by_ids(user, [last.id])
    return await memories.get(user, str(edited.memory_id))


def _decisions(
    memory: Folded, claim_id: UUID, changes: MemoryEdit, reading: Claim | None, now: datetime
) -> Iterator[Decision]:
    decision = partial(Decision, claim_id=claim_id, decided_at=now)
    if reading and reading.text != memory.wording.text:
        yield decision(action="edit", wording=_reworded(memory.wording, reading))
    if retyped := changes.model_dump(include={"type", "kind", "importance", "metadata"}, exclude_none=True):
        yield decision(action="retype", **retyped)
    if changes.pinned not in (None, memory.pinned):
        yield decision(action="pin" if changes.pinned else "unpin")
    if changes.status not in (None, memory.status):
        yield decision(action="restore" if changes.status == "active" else "archive")


def _reworded(old: Claim, reading: Claim) -> Claim:
    """New words change what a memory says. Its type, weight, day and links stay, unless it becomes a constraint."""
    kept = replace(reading, type=old.type, happened_on=reading.happened_on or old.happened_on, links=old.links)
    return kept if "constraint" in (old.kind, reading.kind) else replace(kept, kind=old.kind, importance=old.importance)
