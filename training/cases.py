"""Scores a classifier on whole turns, by what is finally remembered of them."""

from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from memstream.memory.classifier import Classifier
from memstream.memory.classify import classify
from memstream.memory.extract import extract
from memstream.models.turns import RecordedTurn, Role
from training.fit import rows

LASTING_IMPORTANCE = 4


def holds(case: dict[str, str], classifier: Classifier) -> bool:
    turn = _turn("user", case["text"].replace("\\n", "\n"))
    previous = _turn("assistant", case["previous"]) if case["previous"] else None
    if case["kind"] == "type":
        return classify(turn, previous, classifier).type == case["expected"]
    claims = extract(turn, previous, classifier)
    if case["kind"] == "skip":
        return all(claim.type == "episodic" and claim.importance < LASTING_IMPORTANCE for claim in claims)
    if case["kind"] == "date":
        word, day = case["expected"].lower().split()
        return any(word in claim.text.lower() and str(claim.happened_on) == day for claim in claims)
    matching = [claim for claim in claims if case["expected"].lower() in claim.text.lower()]
    if case["kind"] == "voice":
        return not matching
    return any(claim.importance >= LASTING_IMPORTANCE for claim in matching)


def score(path: Path, classifier: Classifier) -> str:
    right: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for case in rows(path):
        held = holds(case, classifier)
        for group in (case["kind"], "English" if case["text"].isascii() else "Korean"):
            asked[group] += 1
            right[group] += held
    return "; ".join(f"{group} {right[group]}/{asked[group]}" for group in sorted(asked))


def _turn(role: Role, content: str) -> RecordedTurn:
    return RecordedTurn(id="1", role=role, content=content, occurred_at=datetime(2026, 1, 15, tzinfo=UTC))
