"""Deleting a memory, a turn or a conversation, with all that was drawn from it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from memstream.memory.decisions import Decision
from memstream.models.turns import Lane
from memstream.store import claims, decisions, folding, jobs, memories, summaries, turns, users, vectors
from memstream.store.claims import HeldClaim
from memstream.store.queries import load
from memstream.store.users import LockedUser, NotFoundError
from memstream.streams.entries import EntryId

_SQL = load("deleting")
_BLANK = "[deleted]"


async def delete_memory(user: LockedUser, memory_id: str, now: datetime) -> None:
    family = await memories.family_of(user, memory_id)
    gone = family.own_claims
    retired = [
        Decision(action="retire", claim_id=one.claims[-1].id, decided_at=now, ended_at=one.valid_to)
        for one in family.folded
        if one.superseded_by == gone[0].id
    ]
    await decisions.save(user, retired)
    await folding.fold_out(user, gone)
    await _blank_quotes(user, gone)
    await _sweep(user)


async def delete_turn(user: LockedUser, conversation_id: str, turn_id: str) -> None:
    key = await turns.key_of(user, conversation_id, turn_id)
    if key is None:
        raise NotFoundError("no such turn")
    await jobs.read_again(user, await turns.leaning_on(user, [key]), "live")
    await _delete_turns(user, [key])


async def delete_conversation(user: LockedUser, conversation_id: str, until: Mapping[Lane, EntryId]) -> None:
    """`until` is each lane's last entry, so that the conversation's queued turns go too."""
    await user.db.execute(_SQL["bury_conversation"], user.key, conversation_id, until["live"], until["bulk"])
    await _delete_turns(user, [row["key"] for row in await user.db.fetch(_SQL["turns_of"], user.key, conversation_id)])


async def expire_turns(user: LockedUser, recorded_before: datetime) -> int:
    """Take the words out of old turns. Memories keep their quotes, and summaries stay."""
    expired = await user.db.fetch(_SQL["expire"], user.key, recorded_before)
    if expired:
        await _sweep(user)
    return len(expired)


async def _delete_turns(user: LockedUser, keys: Collection[int]) -> None:
    await folding.fold_out(user, await claims.of_turns(user, keys))
    conversations = await summaries.discard_with(user, keys)
    await user.db.execute(_SQL["bury_turns"], list(keys))
    await summaries.request(user, conversations)
    await _sweep(user)


async def _blank_quotes(user: LockedUser, gone: Sequence[HeldClaim]) -> None:
    quotes = defaultdict(list)
    for claim in gone:
        quotes[claim.turn_key].append(claim.recorded.claim.quote)
    for one in await turns.by_keys(user, quotes):
        await turns.rewrite(user, one.key, _blanked(one.turn.content, quotes[one.key]))

    # An LLM's quotes may overlap, so the deleted words can stand in a neighbour's too.
    neighbours = await claims.of_turns(user, quotes)
    for held in neighbours:
        said, words = held.recorded.claim, quotes[held.turn_key]
        await claims.rewrite(
            user, held, replace(said, quote=_blanked(said.quote, words), text=_blanked(said.text, words))
        )
    await folding.fold_in(user, await claims.by_ids(user, [held.id for held in neighbours if held.family]))

    await summaries.request(user, await summaries.discard_with(user, quotes))
    await jobs.open_for(user, "embed_passages", quotes, "live")


def _blanked(text: str, quotes: Iterable[str]) -> str:
    for quote in sorted(quotes, key=len, reverse=True):
        text = text.replace(quote, _BLANK)
    return text


async def _sweep(user: LockedUser) -> None:
    await vectors.drop_unused(user)
    await users.mark_removal(user)
