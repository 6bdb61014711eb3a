"""The local models on the development sets. A floor lies a little under today's score, to catch a worse training."""

from pathlib import Path

import pytest

from benchmarks.quality import marks_of, tally
from tests.remembering import MODELS

CASES = Path(__file__).parents[1] / "cases"
FLOORS = {
    "histories": {"kept": 0.85, "refused": 0.8, "ended": 0.5, "once": 0.65, "still true": 0.95},
    "pairs_look_alikes.tsv": {"update": 0.65, "both": 0.88, "same": 0.7},
    "pairs_development.tsv": {"update": 0.78, "both": 0.88, "same": 0.92},
    "turns_development.tsv": {"keep": 0.95, "skip": 0.94, "type": 0.88, "date": 0.95, "voice": 0.8, "reply": 0.9},
}


@pytest.mark.parametrize("name", FLOORS)
def test_each_measure_reaches_its_floor(name):
    scores = {measure: right / asked for measure, (right, asked) in tally(marks_of(CASES / name, MODELS)).items()}
    assert scores.keys() == FLOORS[name].keys()
    assert {measure: score for measure, score in scores.items() if score < FLOORS[name][measure]} == {}
