"""Decides whether a turn is worth remembering, and what type of memory it holds."""

from memstream.language.voice import masked
from memstream.memory.bands import is_doubtful, settle_type
from memstream.memory.claims import Claim
from memstream.memory.classifier import Classifier, Verdict
from memstream.memory.extract import SHORT_TURN, own_words, read
from memstream.memory.replies import short_answer
from memstream.memory.selection import LONGEST_CLAUSE, Finding
from memstream.models.memories import Classification, MemoryType
from memstream.models.turns import RecordedTurn

_NOT_THE_USERS = Classification(type="semantic", confidence=0, importance=1, keep=False, signals={"claims": 0})


def classify(turn: RecordedTurn, previous: RecordedTurn | None, classifier: Classifier) -> Classification:
    """A turn is kept exactly when it gives a claim, and is typed by the most important one."""
    return assess(turn, previous, classifier)[0]


def assess(turn: RecordedTurn, previous: RecordedTurn | None, classifier: Classifier) -> tuple[Classification, bool]:
    """Also whether another turn before it could change what is made of it: a short answer, or a type in doubt."""
    if turn.role != "user":
        return _NOT_THE_USERS, False
    claims = read(turn, previous, classifier)
    leans = len(turn.content) <= SHORT_TURN and (
        any(found.lasting and is_doubtful(found.verdict) for found, _ in claims)
        or short_answer(masked(turn.content), classifier) is not None
    )
    return _classification(turn, claims, classifier), leans


def _classification(turn: RecordedTurn, claims: list[tuple[Finding, Claim]], classifier: Classifier) -> Classification:
    if not claims:
        verdict = classifier.judge(own_words(turn.content[:LONGEST_CLAUSE]))
        return Classification(
            type=settle_type(verdict, None, classifier),
            confidence=round(verdict.confidence, 3),
            importance=1,
            keep=False,
            signals=_signals(verdict, verdict.types, claims=0),
        )
    finding, claim = max(claims, key=lambda pair: pair[1].importance)
    verdict = finding.verdict
    types = {type_: float(type_ == claim.type) for type_ in verdict.types} if finding.question else verdict.types
    return Classification(
        type=claim.type,
        confidence=claim.confidence,
        importance=claim.importance,
        keep=True,
        signals=_signals(verdict, types, claims=len(claims)),
    )


def _signals(verdict: Verdict, types: dict[MemoryType, float], claims: int) -> dict[str, float]:
    named = {
        "lasting": verdict.worth,
        "passing": verdict.of["passing"],
        "small_talk": verdict.of["chat"],
        "request": verdict.of["request"],
        "answer": verdict.of["inquiry"] if claims else 0.0,
        "claims": float(claims),
    }
    return {name: round(value, 3) for name, value in (*types.items(), *named.items())}
