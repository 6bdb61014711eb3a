"""The trained model: a linear reading of what a clause is."""

import io
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from memstream.language.grammars import grammar_of
from memstream.models.memories import Kind, MemoryType

LASTING: dict[str, Kind] = {
    "preference": "preference",
    "interest": "interest",
    "goal": "goal",
    "project": "project",
    "constraint": "constraint",
    "personal": "personal",
    "knowledge": "knowledge",
    "event": "event",
    "instruction": "preference",
    "howto": "procedure",
}
"""The labels of clauses worth remembering, with the kind of memory that each makes."""
LABELS = (*LASTING, "passing", "musing", "world", "chat", "request", "unreal", "inquiry")

TYPE_LABELS: dict[MemoryType, tuple[str, ...]] = {
    "semantic": ("preference", "interest", "goal", "project", "constraint", "personal", "knowledge", "world"),
    "episodic": ("event", "passing"),
    "procedural": ("instruction", "howto"),
}
_CLAUSES_OF_A_TURN = 32
"""Verdicts that are kept, since reading one turn asks about the same clause several times."""
_CHANCE = 1 / len(TYPE_LABELS)


@dataclass(frozen=True, slots=True)
class Verdict:
    """The probability of each label."""

    of: dict[str, float]

    @property
    def label(self) -> str:
        return max(self.of, key=self.of.__getitem__)

    @property
    def worth(self) -> float:
        """The probability that the clause is worth remembering."""
        return sum(self.of[label] for label in LASTING)

    @property
    def types(self) -> dict[MemoryType, float]:
        """The probability of each type, given that the clause states something."""
        mass = {type_: sum(self.of[label] for label in labels) for type_, labels in TYPE_LABELS.items()}
        total = sum(mass.values())
        return {type_: share / total for type_, share in mass.items()}

    @property
    def confidence(self) -> float:
        """How far the likeliest type stands above chance: 0 for a three-way tie, 1 for certainty."""
        return max(0.0, (max(self.types.values()) - _CHANCE) / (1 - _CHANCE))

    def lasting_label(self, type_: MemoryType) -> str:
        return max((label for label in TYPE_LABELS[type_] if label in LASTING), key=self.of.__getitem__)


def features(clause: str) -> list[str]:
    return list(dict.fromkeys(["*", *grammar_of(clause).features(clause)]))


class Classifier:
    """Multinomial logistic regression. Weights are whole numbers, so every machine sums them alike."""

    def __init__(self, names: list[str], weights: NDArray[np.int8], scale: float) -> None:
        self._rows = {name: row for row, name in enumerate(names)}
        self._weights = weights
        self._scale = scale
        self.judge = lru_cache(_CLAUSES_OF_A_TURN)(self._judge)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as stored:
            if tuple(stored["labels"]) != LABELS:
                raise ValueError("these weights were trained for other labels: run `python -m training`")
            return cls(stored["names"].tobytes().decode().split("\n"), stored["weights"], float(stored["scale"]))

    def to_bytes(self) -> bytes:
        names = np.frombuffer("\n".join(self._rows).encode(), dtype=np.uint8)
        stored = io.BytesIO()
        np.savez_compressed(stored, labels=np.array(LABELS), names=names, weights=self._weights, scale=self._scale)
        return stored.getvalue()

    def _judge(self, clause: str) -> Verdict:
        present = features(clause)
        rows = [row for row in map(self._rows.get, present) if row is not None]
        scores = self._weights.take(np.array(rows, np.intp), axis=0).sum(axis=0, dtype=np.int64) * (
            self._scale / len(present) ** 0.5
        )
        odds = np.exp(scores - scores.max())
        return Verdict(dict(zip(LABELS, (odds / odds.sum()).tolist(), strict=True)))
