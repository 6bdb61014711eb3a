"""Chooses the clauses of a turn that are worth remembering."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from memstream.language.attributes import ALWAYS_KEPT, ONE_VALUED
from memstream.language.clauses import clauses, sentences
from memstream.language.dates import resolve_date
from memstream.language.grammar import Clause, Span
from memstream.language.grammars import grammar_of
from memstream.language.secrets import MASK
from memstream.language.statements import read_statement
from memstream.language.voice import FOREIGN
from memstream.memory.classifier import Classifier, Verdict

MOST_CLAIMS = 20
LONGEST_CLAUSE = 400
LONGEST_PASSAGE = 2000
"""In characters, of a sentence or a how-to. Anything longer is data, not speech."""

_PHRASE, _REMARK, _MESSAGE, _DOCUMENT = 10, 20, 200, 400
"""In words. Beyond a message, a turn may have been pasted, and a document nearly always was."""
_MARGIN = 200
"""In characters. A person speaks before or after what they paste."""
_BAR_BY_WORDS = {10: 0.45, 40: 0.85}
_BAR_FOR_A_CHANGE = 0.25
_LIKELY, _SURELY = 0.5, 0.85
_ANTECEDENT_REACH = 200


@dataclass(frozen=True, slots=True)
class Finding:
    clause: Clause
    verdict: Verdict
    lasting: bool = True
    question: str | None = None
    """What was asked, where the clause is a short answer."""


def select(text: str, today: date, classifier: Classifier) -> list[Finding]:
    """What to remember of a masked text, in order. A statement that it repeats is found once."""
    words = len(text.split())
    found: dict[str, Finding] = {}
    for finding in _judged(text, classifier):
        if _is_lasting(finding, words) and not (words > _DOCUMENT and _is_buried(finding.clause, len(text))):
            found.setdefault(finding.clause.text, finding)
        elif words <= _REMARK and _is_dated_episode(finding, today):
            found.setdefault(finding.clause.text, replace(finding, lasting=False))
    surest = sorted(found.values(), key=lambda finding: -finding.verdict.worth)[:MOST_CLAIMS]
    return sorted(surest, key=lambda finding: finding.clause.start)


def _judged(text: str, classifier: Classifier) -> Iterator[Finding]:
    for passage in _passages(text):
        parts = _clauses_of(text, passage)
        if len(parts) > 1 and (howto := _as_howto(text, parts[0].start, parts[-1].end, classifier)):
            yield howto
            continue
        for clause in parts:
            if FOREIGN in clause.text or MASK in clause.text or len(clause.text) > LONGEST_CLAUSE:
                continue
            if clause.text.endswith(":"):  # it only announces what follows
                continue
            before = text[max(0, clause.start - _ANTECEDENT_REACH) : clause.start]
            if named := grammar_of(clause.text).name_person(clause.text, before):
                yield Finding(replace(clause, text=named), classifier.judge(named))


def _passages(text: str) -> list[list[Span]]:
    """Sentences, each with the steps or the value that follow it."""
    passages: list[list[Span]] = []
    for start, end in sentences(text):
        if end - start > LONGEST_PASSAGE:
            continue
        sentence = text[start:end]
        is_step = grammar_of(sentence).cues.step.match(sentence) and not sentence.endswith("?")
        if passages and (is_step or _is_one_change(text[passages[-1][0][0] : end])):
            passages[-1].append((start, end))
        else:
            passages.append([(start, end)])
    return passages


def _clauses_of(text: str, passage: list[Span]) -> list[Clause]:
    parts = [clause for sentence in passage for clause in clauses(text, sentence)]
    if len(parts) > 1 and _is_one_change(whole := text[parts[0].start : parts[-1].end]):
        return [Clause(parts[0].start, parts[-1].end, whole)]
    return parts


def _is_one_change(words: str) -> bool:
    return len(words) <= LONGEST_CLAUSE and bool(grammar_of(words).cues.change_then_value.fullmatch(words))


def _as_howto(text: str, start: int, end: int, classifier: Classifier) -> Finding | None:
    whole = text[start:end]
    if len(whole) > LONGEST_PASSAGE or FOREIGN in whole or not grammar_of(whole).cues.sequence.search(whole):
        return None
    verdict = classifier.judge(whole)
    return (
        Finding(Clause(start, end, whole), verdict)
        if verdict.of["howto"] >= (_LIKELY if len(whole) > len(text) / 2 else _SURELY)
        else None
    )


def _is_buried(clause: Clause, length: int) -> bool:
    """The "I" in the body of a document is its author, unless it says what only a profile would."""
    if clause.start < _MARGIN or clause.end > length - _MARGIN:
        return False
    return not any(slot.attribute in ALWAYS_KEPT | ONE_VALUED for slot in read_statement(clause.text).slots)


def _is_lasting(finding: Finding, words: int) -> bool:
    """The more a turn holds, the likelier it is that a clause is background or was pasted, so the bar rises."""
    text, verdict = finding.clause.text, finding.verdict
    cues = grammar_of(text).cues
    asks = text.endswith("?") and (cues.open_question.match(text) or cues.closed_question.match(text))
    if (asks or cues.order.search(text)) and verdict.label not in ("instruction", "howto", "preference"):
        return _states_a_known_attribute(text)
    if verdict.worth < np.interp(words, list(_BAR_BY_WORDS), list(_BAR_BY_WORDS.values())):
        plausible = words <= _REMARK or (verdict.worth >= _LIKELY and _is_own(text, words))
        return plausible and (_states_a_known_attribute(text) or _states_a_change(finding, words))
    if verdict.label == "howto":
        return verdict.of["howto"] >= (_LIKELY if words <= _REMARK else _SURELY) and bool(cues.sequence.search(text))
    if words > _PHRASE and cues.adrift.search(text):
        return False
    if words <= _REMARK:
        return True
    if verdict.label == "event" and not (_is_anchored(text) or _states_a_change(finding, words)):
        return False
    if verdict.label == "instruction":
        return words <= _MESSAGE and bool(cues.standing.search(text))
    return _is_own(text, words)


def _is_anchored(text: str) -> bool:
    cues = grammar_of(text).cues
    return any(cue.search(text) for cue in (cues.anchor, cues.milestone, cues.health))


def _is_own(text: str, words: int) -> bool:
    cues = grammar_of(text).cues
    return bool(cues.first_person.search(text)) or (cues.drops_subjects and words <= _MESSAGE)


def _states_a_known_attribute(text: str) -> bool:
    """An employer or an allergy matters, even in words that the model has not met."""
    slots = () if "?" in text else read_statement(text).slots
    return any(slot.attribute in ALWAYS_KEPT for slot in slots)


def _states_a_change(finding: Finding, words: int) -> bool:
    """To miss one leaves a stale memory standing, which is worse than a needless one, so its bar is lower."""
    if "?" in finding.clause.text or finding.verdict.worth < _BAR_FOR_A_CHANGE:
        return False
    reading = read_statement(finding.clause.text)
    if reading.stance in ("event", "wish"):
        return False
    if words > _REMARK:  # there, "instead" and "used to" mostly belong to the story being told
        return reading.change == "ended" or (reading.change == "switched" and bool(reading.slots))
    return reading.change in ("switched", "ended") or (reading.change == "now" and not reading.polarity)


def _is_dated_episode(finding: Finding, today: date) -> bool:
    odds = finding.verdict.of
    return odds["event"] + odds["passing"] >= _LIKELY and resolve_date(finding.clause.text, today) is not None
