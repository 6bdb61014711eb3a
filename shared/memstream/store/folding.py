"""Keeping `memories` equal to the fold of a user's claims and decisions. Nothing else writes what a memory says."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal
from uuid import UUID, uuid4

from memstream.memory.decisions import Decision
from memstream.memory.fold import Folded, fold
from memstream.memory.identity import assign_ids
from memstream.recall.passages import digest
from memstream.store import claims, decisions, users
from memstream.store.claims import HeldClaim
from memstream.store.families import Families, link
from memstream.store.queries import load
from memstream.store.users import LockedUser

_SQL = load("folding")

Effect = Literal["new", "repeat", "replacing"]


async def fold_in(
    user: LockedUser, seeds: Sequence[HeldClaim], former_ids: Mapping[UUID, UUID] | None = None
) -> dict[UUID, Effect]:
    """Fold these claims with all that they can affect, and say what each did. Doing it again changes nothing.

    `former_ids` maps restored claims to unused ids, which their memories had before the export.
    """
    known = {claim.id: claim for claim in (*await claims.sharing_a_key(user, seeds), *seeds)}
    ruled = await decisions.about(user, list(known))
    partners = {one for decision in ruled for one in (decision.claim_id, decision.other_id) if one} - known.keys()
    known |= {claim.id: claim for claim in await claims.by_ids(user, partners) if claim.family}
    return await _refold(user, link(seeds, known, ruled), seeds, former_ids or {})


async def decide(user: LockedUser, ruled: Sequence[Decision]) -> None:
    if ruled:
        await decisions.save(user, ruled)
        await fold_in(user, await claims.by_ids(user, {decision.claim_id for decision in ruled}))


async def fold_out(user: LockedUser, gone: Sequence[HeldClaim]) -> None:
    """Remove these claims, and leave the memories as if they had never been said."""
    if not gone:
        return
    ids = {claim.id for claim in gone}
    families = Families()
    families.touched.update(claim.family for claim in gone if claim.family)
    heirs = {one.memory_id: one.id for one in await claims.in_families(user, families.touched) if one.id not in ids}
    await decisions.hand_over(user, {one.id: heirs[one.memory_id] for one in gone if one.memory_id in heirs})
    await claims.remove(user, ids)
    await _refold(user, families, [], {})
    await users.mark_removal(user)


async def _refold(
    user: LockedUser, families: Families, seeds: Sequence[HeldClaim], former_ids: Mapping[UUID, UUID]
) -> dict[UUID, Effect]:
    members = {claim.id: claim for claim in (*await claims.in_families(user, families.touched), *seeds)}
    ruled = await decisions.about(user, list(members))
    folded = fold([claim.recorded for claim in members.values()], ruled)

    present = await _memories_of(user, families.touched)
    held = {one.id: one.memory_id for one in members.values() if one.memory_id}
    kept, absorbed = assign_ids(folded, {**former_ids, **held}, [*present, *dict.fromkeys(former_ids.values())])
    ids = [one or uuid4() for one in kept]
    memory_of = {claim.id: memory_id for memory, memory_id in zip(folded, ids, strict=True) for claim in memory.claims}

    rows = [
        (
            *(memory_id, user.key, user.version, families.of(members[memory.claims[0].id])),
            *(_body(memory, memory_of), digest(memory.wording.text), _renewed_at(memory, ruled)),
        )
        for memory, memory_id in zip(folded, ids, strict=True)
    ]
    if rows:
        await user.db.executemany(_SQL["save"], rows)
    if absorbed:
        survivors = [(old, ids[survivor], user.key, user.version) for old, survivor in absorbed.items()]
        await user.db.executemany(_SQL["absorb"], survivors)
    if left := set(present) - set(ids):
        await user.db.execute(_SQL["remove"], list(left))

    places = {claim.id: (families.of(claim), memory_of[claim.id]) for claim in members.values()}
    moved = {one: place for one, place in places.items() if place != (members[one].family, members[one].memory_id)}
    await claims.place(user, moved)
    return _effects(folded, seeds)


async def _memories_of(user: LockedUser, families: Collection[UUID]) -> list[UUID]:
    rows = await user.db.fetch(_SQL["in_families"], user.key, list(families)) if families else []
    return [row["id"] for row in rows]


def _body(memory: Folded, memory_of: Mapping[UUID, UUID]) -> dict[str, Any]:
    """A Memory without the fields that its row holds, and with what the profile is derived from."""
    wording, first = memory.wording, memory.claims[0]
    said = (
        "text",
        "type",
        "kind",
        "subject",
        "importance",
        "confidence",
        "happened_on",
        "emotion",
        "location",
        "links",
    )
    return {name: getattr(wording, name) for name in (*said, "attribute", "value", "polarity")} | {
        "status": memory.status,
        "pinned": memory.pinned,
        "valid_from": memory.valid_from,
        "valid_to": memory.valid_to,
        "superseded_by": memory.superseded_by and memory_of[memory.superseded_by],
        "sources": [
            {"turn_id": one.turn_id, "conversation_id": one.conversation_id, "quote": one.claim.quote}
            for one in memory.claims
        ],
        "agent_id": first.agent_id,
        "speaker": first.speaker,
        "metadata": memory.metadata,
    }


def _renewed_at(memory: Folded, ruled: Sequence[Decision]) -> datetime:
    recorded = {claim.id: claim.recorded_at for claim in memory.claims}
    restores = (one.decided_at for one in ruled if one.action == "restore" and one.claim_id in recorded)
    return max((*recorded.values(), *restores))


def _effects(folded: Sequence[Folded], seeds: Sequence[HeldClaim]) -> dict[UUID, Effect]:
    firsts = {memory.claims[0].id for memory in folded}
    replacing = {memory.superseded_by for memory in folded}
    return {one.id: "replacing" if one.id in replacing else "new" if one.id in firsts else "repeat" for one in seeds}
