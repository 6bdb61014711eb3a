"""Searching one user's memories or turns."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from datetime import datetime
from itertools import islice
from typing import Any

import numpy as np

from memstream.models.recall import SearchRequest, SearchResults, Weights
from memstream.recall.index import TYPE_CODES, Index
from memstream.recall.query import leaning, read_query
from memstream.recall.ranking import Ranking, classic, fused
from memstream.recall.results import ranked_memory, ranked_turn
from memstream.recall.signals import gather
from memstream.recall.table import Floats, Mask

_CLASSIC_LEANING = dict.fromkeys(TYPE_CODES, 1.0)
_WIDENING = 4
_ROUNDING = 1e-5


def search(index: Index, request: SearchRequest, vector: Floats | None, now: datetime) -> SearchResults:
    """The best results even where they are weak; but with no `vector`, only those that the words match."""
    visible = index.visible_to(request.agent_id)
    query = read_query(request.query, vector, now, index.conversations)
    # A memory stands by itself; a turn is often understood only from those around it.
    evidence = gather(index, query, visible, neighbours=request.source == "turns")
    if request.ranking == "classic":
        given = request.weights.model_dump(exclude_none=True, exclude={"time"}) if request.weights else {}
        weights = _CLASSIC_LEANING | given
        similarity = evidence.of_documents["words"]
        if vector is not None:
            similarity = index.meanings.cosines(vector).take(index.table["vector"])
        ranking = classic(index, similarity, weights, now)
    else:
        weights = leaning(request.query, request.weights)
        ranking = fused(index, evidence, weights, now)

    allowed = visible if vector is not None else visible & evidence.matched
    if request.min_score is not None:
        allowed = allowed & (ranking.scores >= np.float64(request.min_score - _ROUNDING))
    find = _memories if request.source == "memories" else _turns
    # A reported score is the sum of its rounded signals, and has the last word on order and on `min_score`.
    results = sorted(find(index, request, ranking, allowed), key=lambda result: -result.score)
    results = [result for result in results if request.min_score is None or result.score >= request.min_score]
    return SearchResults(results=results, weights=Weights.model_validate(weights))


def _memories(index: Index, request: SearchRequest, ranking: Ranking, allowed: Mask) -> list[Any]:
    table = index.table
    allowed = allowed & table["is_memory"]
    if request.as_of:
        day = request.as_of.toordinal()
        allowed &= (table["valid_from"] <= day) & (day < table["valid_to"])
    else:
        allowed &= table["for_context"]
    if request.types:
        allowed &= np.isin(table["type"], [TYPE_CODES[name] for name in request.types])

    def is_wanted(document: int) -> bool:
        memory = index.memories[document].memory
        return contains(memory.metadata, request.metadata) and (
            request.conversation_id is None
            or any(source.conversation_id == request.conversation_id for source in memory.sources)
        )

    found = list(islice(filter(is_wanted, _best_first(ranking, allowed, request.limit)), request.limit))
    memories = (index.memories[document].memory for document in found)
    return [
        ranked_memory(one, one.text, signals) for one, signals in zip(memories, ranking.explain(found), strict=True)
    ]


def _turns(index: Index, request: SearchRequest, ranking: Ranking, allowed: Mask) -> list[Any]:
    table, conversations = index.table, index.conversations
    allowed = allowed & table["is_passage"]
    if request.as_of:
        allowed &= conversations.table["day"][table["turn"]] <= request.as_of.toordinal()
    if request.conversation_id is not None:
        number = conversations.numbers.get(request.conversation_id, -1)
        allowed &= conversations.table["conversation"][table["turn"]] == number

    def is_wanted(document: int) -> bool:
        passage = index.passages[document]
        return contains(passage.turn.metadata, request.metadata) and (
            not request.types or any(index.memories[one].memory.type in request.types for one in passage.place.memories)
        )

    wanted = filter(is_wanted, _best_first(ranking, allowed, request.limit))
    found = list(islice(_first_of_each(wanted, lambda document: index.passages[document].place.row), request.limit))
    passages = (index.passages[document] for document in found)
    return [
        ranked_turn(one.turn, one.text, signals) for one, signals in zip(passages, ranking.explain(found), strict=True)
    ]


def _best_first(ranking: Ranking, allowed: Mask, wanted: int) -> Iterator[int]:
    """Sorts only as far as it is read."""
    given = 0
    while True:
        wanted *= _WIDENING
        documents = ranking.best(allowed, wanted)
        yield from documents[given:].tolist()
        if (given := len(documents)) < wanted:
            return


def _first_of_each(documents: Iterator[int], group_of: Callable[[int], Hashable]) -> Iterator[int]:
    seen = set()
    for document in documents:
        if (group := group_of(document)) not in seen:
            seen.add(group)
            yield document


def contains(metadata: Mapping[str, Any], wanted: Mapping[str, Any] | None) -> bool:
    return not wanted or all(name in metadata and _is_same(metadata[name], value) for name, value in wanted.items())


def _is_same(held: object, wanted: object) -> bool:
    """To Python True is 1; to JSON it is not."""
    return held == wanted and isinstance(held, bool) == isinstance(wanted, bool)
