"""Fits the linear model to labelled clauses."""

import csv
import random
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from memstream.memory.classifier import LABELS, Classifier, features

DATA = Path(__file__).parent / "data"
INVERSE_PENALTY = 25.0
FEWEST_USES = 2
USES_OF_A_FRAME = 6

_SLOT = re.compile(r"\{(\w+)\}")


class Example(NamedTuple):
    label: str
    clause: str


def written() -> list[Example]:
    return [Example(**row) for name in ("english.tsv", "korean.tsv") for row in rows(DATA / name)]


def generated() -> list[Example]:
    """The same words in frames of every label, which teaches that the frame decides and not the topic."""
    fillers = defaultdict(list)
    for row in rows(DATA / "fillers.tsv"):
        fillers[row["slot"]].append(row["words"])
    choose = random.Random(0).choice
    return [
        Example(row["label"], _SLOT.sub(lambda slot: choose(fillers[slot[1]]), row["frame"]))
        for row in rows(DATA / "frames.tsv")
        for _ in range(USES_OF_A_FRAME)
    ]


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def fit(labelled: list[Example]) -> Classifier:
    seen = [features(example.clause) for example in labelled]
    uses = Counter(name for present in seen for name in present)
    names = sorted(name for name, count in uses.items() if count >= FEWEST_USES)
    model = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=300)
    model.fit(_matrix(seen, names), [LABELS.index(example.label) for example in labelled])
    scale = float(np.abs(model.coef_).max()) / np.iinfo(np.int8).max
    return Classifier(names, np.ascontiguousarray(np.round(model.coef_.T / scale), dtype=np.int8), scale)


def _matrix(seen: list[list[str]], names: list[str]) -> csr_matrix:
    """A row a clause, scaled as `Classifier.judge` scales it."""
    columns = {name: column for column, name in enumerate(names)}
    cells = [
        (len(present) ** -0.5, row, columns[name])
        for row, present in enumerate(seen)
        for name in present
        if name in columns
    ]
    values, row_of, column_of = zip(*cells, strict=True)
    return csr_matrix((values, (row_of, column_of)), shape=(len(seen), len(names)))
