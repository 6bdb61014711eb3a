"""consolidate: merges memories that are one fact, and summarises long conversations."""

from collections import defaultdict
from datetime import UTC, datetime
from functools import partial

from memstream.memory.decisions import Decision
from memstream.store import claims, decisions, folding, jobs, summaries
from memstream.store.claims import Nomination
from memstream.store.summaries import Unsummarised
from memstream_services.workers.runtime.batch import Batch, StaleError
from memstream_services.workers.runtime.stages import StageDefinition

_PAIRS_ASKED_FOR_A_CLAIM = 2
_TURNS_A_ROUND = 200


async def merge(batch: Batch) -> None:
    pairs = await decisions.undecided(batch.user, await _nominated(batch))
    ruled = [(pair, decision) for pair in pairs if (decision := await _rule(batch, pair))]

    async with batch.commit() as user:
        await folding.decide(user, [decision for _, decision in ruled])
        reworded = {pair.second.turn_key for pair, decision in ruled if decision.wording}
        await jobs.open_for(user, "embed_claims", reworded, batch.lane)


async def _nominated(batch: Batch) -> list[Nomination]:
    """The rules see every pair, replaced memories too, so that the order of arrival cannot matter. An LLM costs."""
    near = batch.user, batch.turn_keys, batch.parts.settings.merge_similarity
    if batch.parts.has_llm:
        return await claims.nominate_by_meaning(*near, _PAIRS_ASKED_FOR_A_CLAIM, same_type=True)
    return await claims.nominate_by_words(*near)


async def _rule(batch: Batch, pair: Nomination) -> Decision | None:
    first, second = pair.first.recorded, pair.second.recorded
    decision = partial(Decision, decided_at=datetime.now(UTC), claim_id=second.id, other_id=first.id)
    merged = await batch.parts.reader.merge(first.claim, second.claim, batch.usage)
    if merged is None:
        # The LLM's "two facts" is kept so that it is not asked again. The rules' is only "cannot tell".
        return decision(action="distinct") if batch.parts.has_llm else None
    batch.note(pair.turn_key, "merged")
    if merged is first.claim:
        return decision(action="merge", claim_id=first.id, other_id=second.id)
    return decision(action="merge", wording=None if merged is second.claim else merged)


async def summarise(batch: Batch) -> None:
    settings = batch.parts.settings
    due = await summaries.due(batch.user, batch.turn_keys, settings.summary_after_turns)
    read = {
        one: await summaries.unsummarised(batch.user, one, settings.summary_keep_turns, _TURNS_A_ROUND) for one in due
    }
    written = {one: await _carried_on(batch, read[one]) for one in due}

    async with batch.commit() as user:
        for conversation_id, turn_key in due.items():
            if not await summaries.save(user, conversation_id, read[conversation_id], written[conversation_id]):
                raise StaleError
            batch.note(turn_key, "turn summarised", len(read[conversation_id].turns))
        unfinished = [turn_key for one, turn_key in due.items() if len(read[one].turns) == _TURNS_A_ROUND]
        await jobs.open_for(user, "summarise", unfinished, batch.lane)


async def _carried_on(batch: Batch, read: Unsummarised) -> dict[str | None, str]:
    by_agent = defaultdict(list)
    for turn in read.turns.values():
        by_agent[turn.agent_id].append(turn)
    return {
        agent: await batch.parts.reader.summarise(read.summaries.get(agent), turns, batch.usage)
        for agent, turns in by_agent.items()
    }


STAGE = StageDefinition("consolidate", {"merge": merge, "summarise": summarise}, uses="reader")
