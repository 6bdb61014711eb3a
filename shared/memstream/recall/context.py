"""The context for a reply: what must always be known, the conversation so far, and what the query calls to mind."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import numpy as np

from memstream.models.recall import Context, ContextRequest, RankedMemory, RankedTurn
from memstream.recall.block import Block
from memstream.recall.candidates import candidates
from memstream.recall.index import Index
from memstream.recall.packing import Packer
from memstream.recall.query import leaning, read_query
from memstream.recall.ranking import fused
from memstream.recall.results import ranked_memory, ranked_turn
from memstream.recall.signals import gather
from memstream.recall.surroundings import add_surroundings
from memstream.recall.table import Floats, Mask

_MEMORIES_WITHOUT_A_QUERY = 10


def build_context(
    index: Index,
    request: ContextRequest,
    vector: Floats | None,
    now: datetime,
    *,
    summary: str | None,
    overrides: Mapping[str, Any],
) -> tuple[Context, list[str]]:
    """The context, and the ids of those of its memories that the query really matched."""
    block = Block(request.max_tokens)
    visible = index.visible_to(request.agent_id)
    packer = Packer(index, block, visible, request.history)
    profile = index.profile_for(request.user_id, request.agent_id, overrides)
    summary, recent = add_surroundings(index, packer, request, visible, profile, summary)
    if request.query and not request.query.isspace():
        memories, turns, recalled = _add_matches(index, packer, request.query, vector, now, visible)
    else:
        memories, turns, recalled = _add_most_important(index, packer, visible), [], []
    context = Context(
        text=block.text(),
        tokens=block.tokens,
        memories=memories,
        turns=turns,
        recent=recent,
        profile=profile.profile,
        summary=summary,
    )
    return context, recalled


def _add_matches(
    index: Index, packer: Packer, text: str, vector: Floats | None, now: datetime, visible: Mask
) -> tuple[list[RankedMemory], list[RankedTurn], list[str]]:
    query = read_query(text, vector, now, index.conversations)
    evidence = gather(index, query, visible)
    ranking = fused(index, evidence, leaning(text), now)
    packer.fill(candidates(index, query, evidence, ranking, visible, packer.block.left))

    signals = iter(ranking.explain([*packer.memories, *packer.passages]))
    remembered = [index.memories[document] for document in packer.memories]
    memories = [ranked_memory(one.memory, one.line.text, next(signals)) for one in remembered]
    turns = [ranked_turn(one.turn, one.line.text, next(signals)) for one in packer.passages.values()]
    recalled = [index.memories[document].memory.id for document in packer.memories if evidence.matched[document]]
    return sorted(memories, key=lambda memory: -memory.score), turns, recalled


def _add_most_important(index: Index, packer: Packer, visible: Mask) -> list[RankedMemory]:
    table = index.table
    active = np.flatnonzero(visible & table["is_memory"] & table["for_context"])
    order = np.lexsort((-table["time"][active], -table["importance"][active]))
    packer.fill(active[order[:_MEMORIES_WITHOUT_A_QUERY]].tolist())
    remembered = (index.memories[document] for document in packer.memories)
    return [ranked_memory(one.memory, one.line.text, {"importance": one.memory.importance / 10}) for one in remembered]
