"""From evidence to scores whose parts have names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from memstream.recall.index import TYPE_CODES, Index
from memstream.recall.signals import Evidence
from memstream.recall.table import Floats, Mask, Rows
from memstream.recall.weights import WEIGHTS

Signals = dict[str, float]

SIMILARITY_WEIGHT = 0.6
"""In the classic ranking."""

_SECONDS_A_DAY = 86_400
_DAYS_TO_HALF_RECENCY = 70
_STANDING_WEIGHT = 0.005
_DECIMALS = 7


@dataclass(frozen=True, slots=True)
class Part:
    signal: str
    weight: float
    values: Floats


class Ranking:
    """A score for every document: a sum of parts, some its own and some its turn's, times its type's weight."""

    def __init__(self, index: Index, own: Sequence[Part], shared: Sequence[Part], leaning: Mapping[str, float]) -> None:
        self._table, self._own, self._shared = index.table, own, shared
        self._type_weights = np.array([1, *(leaning[name] for name in TYPE_CODES)], np.float32)
        self.scores = _total(own)
        if shared:
            self.scores += _total(shared).take(self._table["turn"])
        self.scores *= self._type_weights.take(self._table["type"])

    def best(self, allowed: Mask, limit: int) -> Rows:
        """Best first, and the newest first among equals."""
        documents = np.flatnonzero(allowed)
        scores = self.scores.take(documents)
        if len(documents) > limit:
            kept = np.flatnonzero(scores >= np.partition(scores, -limit)[-limit])
            documents, scores = documents[kept], scores[kept]
        return documents[np.lexsort((-self._table["time"][documents], -scores))[:limit]]

    def explain(self, documents: Sequence[int]) -> list[Signals]:
        rows = np.array(documents, np.intp)
        turns = self._table["turn"][rows]
        parts = [*self._own, *self._shared]
        values = [part.values.take(rows) for part in self._own] + [part.values.take(turns) for part in self._shared]
        weights = np.outer(self._type_weights[self._table["type"][rows]], [part.weight for part in parts])
        names = [part.signal for part in parts]
        return [dict(zip(names, row, strict=True)) for row in (np.array(values).T * weights).round(_DECIMALS).tolist()]


def fused(index: Index, evidence: Evidence, leaning: Mapping[str, float], now: datetime) -> Ranking:
    """A weighted mean of the measures that apply to this query, so that 1 is a perfect match whatever was asked."""
    rest = 1 - leaning["time"]
    scale = rest * (1 - _STANDING_WEIGHT) / sum(WEIGHTS[name] for name in (*evidence.of_documents, *evidence.of_turns))
    own, shared = (
        [Part(name, WEIGHTS[name] * scale, values) for name, values in found.items()]
        for found in (evidence.of_documents, evidence.of_turns)
    )
    own.append(Part("recency", leaning["time"], np.reciprocal(1 + _ages(index, now) / _DAYS_TO_HALF_RECENCY)))
    own.append(Part("standing", _STANDING_WEIGHT * rest, index.table["standing"]))
    return Ranking(index, own, shared, leaning)


def classic(index: Index, similarity: Floats, leaning: Mapping[str, float], now: datetime) -> Ranking:
    parts = [
        Part("similarity", SIMILARITY_WEIGHT, similarity),
        Part("recency", 0.3, np.exp(-0.01 * _ages(index, now))),
        Part("use", 0.1, 0.1 * np.log1p(index.table["accesses"])),
    ]
    return Ranking(index, parts, [], leaning)


def _ages(index: Index, now: datetime) -> Floats:
    """In days."""
    return np.asarray(np.maximum(now.timestamp() - index.table["time"], 0) / _SECONDS_A_DAY, np.float32)


def _total(parts: Sequence[Part]) -> Floats:
    total = parts[0].values * parts[0].weight
    for part in parts[1:]:
        total += part.values * part.weight
    return total
