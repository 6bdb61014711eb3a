"""Fits the ranking's weights again, and prints them for `memstream/recall/weights.py`.

    python -m benchmarks.tune locomo-conversations-1-to-5.json longmemeval_s.json

The fit makes every question's evidence turns as likely as they can be under a softmax of all the turns' scores. A file
counts by the square root of its number of questions. Keep out of the fit whatever you mean to report on.
"""

import argparse
import asyncio
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.histories import History, read_histories
from memstream.providers.embedders import open_embedder
from memstream.recall.documents import IndexedTurn
from memstream.recall.index import Index
from memstream.recall.passages import digest, split
from memstream.recall.query import read_query
from memstream.recall.signals import gather
from memstream.recall.table import Floats, Mask
from memstream.recall.weights import WEIGHTS
from memstream.settings import Settings

_SHRINKAGE = 1e-3
_STEPS = 30
# The public sets ask almost only about the user's turns. Left free, this weight buries what the assistant said.
_CEILINGS = {"role": 2.0}


@dataclass(frozen=True, slots=True)
class Example:
    """A question: for each turn, a row of measures and whether it is evidence."""

    measures: Floats
    is_evidence: Mask


def examples_of(history: History, vectors: Mapping[bytes, Floats]) -> Iterator[Example]:
    index = Index()
    turns = [IndexedTurn(key, turn, (key, 0), tuple(split(turn.content))) for key, turn in enumerate(history.turns)]
    keys = (digest(turn.turn.content[start:end]) for turn in turns for start, end in turn.passages)
    index.extend(turns, [], {key: vectors[key] for key in keys if key in vectors})
    turn_of, visible = index.table["turn"], index.visible_to(None)
    for question in history.questions:
        query = read_query(question.query, vectors[digest(question.query)], question.now, index.conversations)
        evidence = gather(index, query, visible)
        found = evidence.of_documents | {name: values[turn_of] for name, values in evidence.of_turns.items()}
        measures = np.array([found.get(name, np.zeros(len(turn_of))) for name in WEIGHTS], np.float32).T
        best_first = np.argsort(-(found["words"] + found["meaning"]))
        passages = best_first[np.unique(turn_of[best_first], return_index=True)[1]]
        is_evidence = np.array([index.passages[one].turn.id in question.evidence for one in passages])
        if is_evidence.any():
            yield Example(measures[passages], is_evidence)


def fit(sets: Sequence[Sequence[Example]]) -> NDArray[np.float64]:
    """By Newton's method with short steps: the loss is convex. No measure may count against a turn."""
    weights = np.zeros(len(WEIGHTS))
    ceilings = np.array([_CEILINGS.get(name, np.inf) for name in WEIGHTS])
    total = sum(math.sqrt(len(examples)) for examples in sets)
    for _ in range(_STEPS):
        gradient, curvature = _SHRINKAGE * weights, _SHRINKAGE * np.eye(len(weights))
        for examples in sets:
            for example in examples:
                measures, share = example.measures, 1 / math.sqrt(len(examples)) / total
                scores = measures @ weights
                likelihood = np.exp(scores - np.logaddexp.reduce(scores))
                expected = likelihood @ measures
                gradient += share * (expected - measures[example.is_evidence].mean(axis=0))
                curvature += share * ((measures.T * likelihood) @ measures - np.outer(expected, expected))
        free = np.where(gradient > 0, weights > 0, weights < ceilings)
        step = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
        weights[free] -= step / np.abs(step).max(initial=1)
        weights = weights.clip(0, ceilings)
    return weights


def top_ten(examples: Sequence[Example], weights: NDArray[np.float64]) -> float:
    found = (
        one.is_evidence[np.argsort(-(one.measures @ weights))[:10]].sum() / one.is_evidence.sum() for one in examples
    )
    return float(np.mean(list(found)))


async def _embed(histories: Sequence[History], settings: Settings) -> dict[bytes, Floats]:
    texts = {question.query for history in histories for question in history.questions}
    embedded_passages = {"user": None, "assistant": settings.assistant_passages}
    for turn in (turn for history in histories for turn in history.turns):
        texts.update(
            turn.content[start:end] for start, end in split(turn.content)[: embedded_passages.get(turn.role, 0)]
        )
    ordered = sorted(texts)
    embedder = await open_embedder(settings)
    try:
        return dict(zip(map(digest, ordered), await embedder.embed(ordered), strict=True))
    finally:
        await embedder.aclose()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("histories", type=Path, nargs="+")
    sets = {}
    for path in parser.parse_args().histories:
        try:
            histories = read_histories(path)
        except (OSError, ValueError) as error:
            parser.error(str(error))
        vectors = asyncio.run(_embed(histories, Settings()))
        sets[path] = [example for history in histories for example in examples_of(history, vectors)]
    fitted = fit(list(sets.values())).round(1)
    shipped = np.array(list(WEIGHTS.values()))
    for path, examples in sets.items():
        print(f"{path.name}: top 10 {top_ten(examples, fitted):.1%}; as shipped {top_ten(examples, shipped):.1%}")
    print("WEIGHTS =", dict(zip(WEIGHTS, fitted.tolist(), strict=True)))


if __name__ == "__main__":
    main()
