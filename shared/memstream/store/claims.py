"""Claims, with where the fold last put them."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from memstream.memory.claims import Claim, RecordedClaim, claim_id
from memstream.memory.reconcile import keys
from memstream.memory.records import ExportedClaim
from memstream.models.turns import RecordedTurn
from memstream.recall.passages import digest
from memstream.store.database import Row
from memstream.store.queries import load
from memstream.store.turns import at_offset
from memstream.store.users import LockedUser, UserStore
from memstream.streams.entries import EntryId

_SQL = load("claims")
_CLAIM = TypeAdapter(Claim)


@dataclass(frozen=True, slots=True)
class HeldClaim:
    recorded: RecordedClaim
    turn_key: int
    keys: Sequence[int]
    family: UUID | None
    memory_id: UUID | None

    @property
    def id(self) -> UUID:
        return self.recorded.id


@dataclass(frozen=True, slots=True)
class Nomination:
    """Two claims of different memories whose vectors are close, the earlier first."""

    first: HeldClaim
    second: HeldClaim
    turn_key: int
    """The turn that it was found for."""


async def save(user: LockedUser, drawn: Mapping[int, tuple[RecordedTurn, Sequence[Claim]]]) -> list[UUID]:
    """Takes each turn's claims, under the turn's key."""
    rows = [
        (user.key, claim_id(turn.conversation_id, turn.id, claim), key, position, claim, *_indexed(user, claim))
        for key, (turn, claims) in drawn.items()
        for position, claim in enumerate(claims)
    ]
    if rows:
        await user.db.executemany(_SQL["save"], rows)
    return [row[1] for row in rows]


async def restore(user: LockedUser, exported: Mapping[int, Sequence[ExportedClaim]]) -> None:
    """Takes each turn's claims, under the turn's key."""
    rows = [
        (user.key, one.id, key, one.position, one.claim, *_indexed(user, one.claim), one.recorded_at)
        for key, own in exported.items()
        for one in own
    ]
    if rows:
        await user.db.executemany(_SQL["restore"], rows)


async def rewrite(user: LockedUser, held: HeldClaim, claim: Claim) -> None:
    """Only to blank deleted words."""
    position = held.recorded.position
    await user.db.execute(_SQL["save"], user.key, held.id, held.turn_key, position, claim, *_indexed(user, claim))


async def add_keys(user: LockedUser, claim: UUID, wording: Claim) -> None:
    """Let a reworded claim be found by what it now says."""
    await user.db.execute(_SQL["add_keys"], user.key, claim, _keys(user, wording))


async def place(user: LockedUser, places: Mapping[UUID, tuple[UUID, UUID]]) -> None:
    """Takes each claim's family and memory."""
    if places:
        await user.db.executemany(_SQL["place"], [(user.key, claim, *where) for claim, where in places.items()])


async def remove(user: LockedUser, ids: Collection[UUID]) -> None:
    await user.db.execute(_SQL["remove"], user.key, list(ids))


async def by_ids(user: UserStore, ids: Collection[UUID]) -> list[HeldClaim]:
    return await _fetch(user, "by_ids", ids)


async def of_turns(user: UserStore, turn_keys: Collection[int]) -> list[HeldClaim]:
    return await _fetch(user, "of_turns", turn_keys)


async def in_families(user: UserStore, families: Collection[UUID]) -> list[HeldClaim]:
    return await _fetch(user, "in_families", families)


async def sharing_a_key(user: UserStore, claims: Iterable[HeldClaim]) -> list[HeldClaim]:
    """Only claims that have been folded: the others will look for these when their turn comes."""
    return await _fetch(user, "sharing_a_key", {key for claim in claims for key in claim.keys})


async def nominate_by_meaning(
    user: UserStore, turn_keys: Collection[int], similarity: float, most: int, *, same_type: bool
) -> list[Nomination]:
    """Pairs of one speaker and subject, of active memories, and only so many for each claim."""
    rows = await user.db.fetch(_SQL["nominate_by_meaning"], user.key, list(turn_keys), similarity, same_type, most)
    return await _nominations(user, rows)


async def nominate_by_words(user: UserStore, turn_keys: Collection[int], similarity: float) -> list[Nomination]:
    """Every pair of one speaker, subject and type in which one could say all that the other does."""
    return await _nominations(
        user, await user.db.fetch(_SQL["nominate_by_words"], user.key, list(turn_keys), similarity)
    )


async def _nominations(user: UserStore, rows: Sequence[Row]) -> list[Nomination]:
    held = {one.id: one for one in await by_ids(user, {row[side] for row in rows for side in ("id", "other_id")})}
    nominations = {}
    for row in rows:
        if row["id"] in held and row["other_id"] in held:
            first, second = sorted((held[row["id"]], held[row["other_id"]]), key=lambda one: one.recorded.order)
            nominations[first.id, second.id] = Nomination(first, second, held[row["id"]].turn_key)
    return list(nominations.values())


async def _fetch(user: UserStore, condition: str, values: Collection[Any]) -> list[HeldClaim]:
    if not values:
        return []
    return list(map(_held, await user.db.fetch(f"{_SQL['select']}\n{_SQL[condition]}", user.key, list(values))))


def _held(row: Row) -> HeldClaim:
    said_at = row["occurred_at"]
    recorded = RecordedClaim(
        id=row["id"],
        claim=_CLAIM.validate_python(row["body"]),
        turn_id=row["turn_id"],
        conversation_id=row["conversation_id"],
        agent_id=row["agent_id"],
        speaker=row["speaker"],
        metadata=row["metadata"],
        said_at=at_offset(said_at, _local_offset(row)),
        entry=EntryId(*row["entry"]),
        position=row["position"],
        recorded_at=row["recorded_at"],
    )
    return HeldClaim(recorded, row["turn_key"], row["keys"], row["family"], row["memory_id"])


def _local_offset(row: Row) -> int:
    """A fixed offset, since Python compares two times of one zone by their wall clocks, which repeat an hour."""
    if row["timezone"]:
        return int(row["occurred_at"].astimezone(ZoneInfo(row["timezone"])).utcoffset().total_seconds())
    return int(row["utc_offset"])


def _indexed(user: UserStore, claim: Claim) -> tuple[bytes, list[int]]:
    return digest(claim.text), _keys(user, claim)


def _keys(user: UserStore, claim: Claim) -> list[int]:
    hashes = (hashlib.blake2b(f"{user.key} {key}".encode(), digest_size=8).digest() for key in keys(claim))
    return [int.from_bytes(one, signed=True) for one in hashes]
