"""Draws claims from a turn with no LLM. A claim's text is the speaker's own clause."""

import re
from datetime import date

from memstream.language.attributes import CONSTRAINTS
from memstream.language.dates import resolve_date
from memstream.language.grammar import Clause
from memstream.language.grammars import grammar_of
from memstream.language.reading import Reading
from memstream.language.statements import announces_change, read_statement
from memstream.language.voice import FOREIGN, masked
from memstream.memory.bands import leaning, settle_type
from memstream.memory.claims import Claim
from memstream.memory.classifier import LASTING, Classifier
from memstream.memory.emotion import emotion_in
from memstream.memory.replies import answered, short_answer
from memstream.memory.selection import LONGEST_PASSAGE, Finding, select
from memstream.models.memories import USER, Kind, MemoryType
from memstream.models.turns import RecordedTurn

SHORT_TURN = 200
"""In characters. A longer turn brings its own context, and is read without the turn before it."""

_IMPORTANCE: dict[Kind, int] = {
    "constraint": 9,
    "personal": 6,
    "goal": 6,
    "project": 6,
    "procedure": 6,
    "preference": 5,
    "interest": 5,
    "knowledge": 5,
    "event": 5,
}
_HEALTH, _MILESTONE, _INSTRUCTION, _PASSING = 8, 7, 7, 2
_LEAD_IN = 60
_GAP = re.compile(f"{FOREIGN}+")


def extract(turn: RecordedTurn, previous: RecordedTurn | None, classifier: Classifier) -> list[Claim]:
    """What a person said of their own life in this turn, in the order in which they said it."""
    return [claim for _, claim in read(turn, previous, classifier)]


def describe(text: str, turn: RecordedTurn, classifier: Classifier) -> Claim:
    """One claim for the whole of a text that is to be remembered whatever it says."""
    finding = Finding(Clause(0, len(text), text), classifier.judge(text[:LONGEST_PASSAGE]))
    type_ = settle_type(finding.verdict, None, classifier)
    return _claim(finding, type_, quote=text, lead_in="", today=turn.local_time.date())


def own_words(content: str) -> str:
    """The content without pasted context, code, quotations, make-believe and text handed over to be worked on."""
    return "\n".join(filter(None, map(str.strip, _GAP.split(masked(content)))))


def read(turn: RecordedTurn, previous: RecordedTurn | None, classifier: Classifier) -> list[tuple[Finding, Claim]]:
    """Each claim of a turn, beside the finding that it was made from."""
    if turn.role != "user":
        return []
    text, today = masked(turn.content), turn.local_time.date()
    findings = select(text, today, classifier)
    before = previous.content if previous and len(text) <= SHORT_TURN else None
    answer = short_answer(text, classifier) if before else None
    if previous and answer and (reply := answered(answer, turn, previous, classifier)):
        findings = [reply, *(finding for finding in findings if finding.clause.start >= answer.end)]

    claims = []
    read_to = 0
    for finding in findings:
        start, end = finding.clause.start, finding.clause.end
        type_ = _type_of(finding, before, classifier)
        lead_in = text[max(read_to, start - _LEAD_IN) : start]
        claims.append((finding, _claim(finding, type_, quote=turn.content[start:end], lead_in=lead_in, today=today)))
        read_to = end
    return claims


def _type_of(finding: Finding, before: str | None, classifier: Classifier) -> MemoryType:
    if finding.question:
        return "episodic" if leaning(finding.question, classifier) == "episodic" else "semantic"
    return settle_type(finding.verdict, before, classifier) if finding.lasting else "episodic"


def _claim(finding: Finding, type_: MemoryType, *, quote: str, lead_in: str, today: date) -> Claim:
    words = quote if finding.question else finding.clause.text[:LONGEST_PASSAGE]
    reading = read_statement(finding.clause.text)
    slot = reading.slots[0] if reading.slots else None
    kind = _kind(finding, type_, reading)
    return Claim(
        text=finding.clause.text,
        quote=quote,
        type=type_,
        kind=kind,
        importance=_importance(finding, type_, kind),
        confidence=round(finding.verdict.of["inquiry"] if finding.question else finding.verdict.confidence, 3),
        subject=reading.subject,
        attribute=slot.attribute if slot else None,
        value=slot.value if slot else None,
        polarity=reading.polarity,
        exclusive=bool(slot and slot.exclusive),
        changed=reading.change not in ("none", "added") or announces_change(lead_in),
        happened_on=resolve_date(words, today) if type_ != "procedural" else None,
        emotion=emotion_in(words),
        location=reading.location,
    )


def _kind(finding: Finding, type_: MemoryType, reading: Reading) -> Kind:
    """A shape that a rule recognised outranks the model, but only the speaker's own limits are constraints."""
    kind = LASTING[finding.verdict.lasting_label(type_)]
    cues = grammar_of(words := finding.clause.text[:LONGEST_PASSAGE]).cues
    # A constraint stands in every context, so the model's word alone is not enough.
    unfounded = kind == "constraint" and not (cues.limit.search(words) or cues.health.search(words))
    if unfounded or (finding.question and type_ == "semantic"):
        kind = "personal"
    if any(slot.attribute in CONSTRAINTS for slot in reading.slots):
        kind = "constraint" if reading.polarity else "personal"
    return "personal" if kind == "constraint" and reading.subject != USER else kind


def _importance(finding: Finding, type_: MemoryType, kind: Kind) -> int:
    if not finding.lasting:
        return _PASSING
    text = finding.clause.text[:LONGEST_PASSAGE]
    cues = grammar_of(text).cues
    return max(
        _IMPORTANCE[kind],
        _HEALTH * bool(cues.health.search(text)),
        _MILESTONE * bool(cues.milestone.search(text)),
        _INSTRUCTION * (type_ == "procedural" and kind == "preference"),
    )
