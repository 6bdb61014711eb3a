"""Reads a short answer together with the question that it answers."""

from memstream.language.clauses import clauses, sentences
from memstream.language.grammar import Clause
from memstream.language.grammars import grammar_of
from memstream.language.secrets import MASK
from memstream.language.voice import FOREIGN, masked
from memstream.memory.classifier import Classifier
from memstream.memory.selection import Finding
from memstream.models.turns import RecordedTurn

_ANSWER_WORDS = 7
_ANSWER_CHARACTERS = 60
_QUESTION_WORDS = 12
"""A longer question asks for a story, which a few words do not tell."""
_QUESTION_REACH = 400
_SURELY = 0.8
_LIKELY = 0.5


def short_answer(text: str, classifier: Classifier) -> Clause | None:
    """The opening words of a masked text, if they say little without a question before them."""
    spans = sentences(text[: 2 * _ANSWER_CHARACTERS])
    if not spans:
        return None
    start, end = spans[0]
    cues = grammar_of(text[start:end]).cues
    agrees = cues.yes_or_no.match(text, start, end)
    if len(parts := clauses(text, spans[0])) > 1:
        end = parts[0].end
    words = text[start:end]
    if len(words) > _ANSWER_CHARACTERS or len(words.split()) > _ANSWER_WORDS or cues.no_answer.search(words):
        return None
    if any(mark in words for mark in ("?", FOREIGN, MASK)) or not any(map(str.isalnum, words)):
        return None
    verdict = classifier.judge(words)
    stands_alone = cues.first_person.search(words) and verdict.worth >= _LIKELY
    is_other_matter = verdict.types["procedural"] * verdict.worth >= _LIKELY or cues.command.search(words)
    if stands_alone or is_other_matter or (not agrees and verdict.of["passing"] >= _SURELY):
        return None
    return Clause(start, end, words)


def answered(answer: Clause, turn: RecordedTurn, previous: RecordedTurn, classifier: Classifier) -> Finding | None:
    """The answer with its question, if someone else has just asked about the speaker's life."""
    question = _last_question(previous) if _is_other_party(previous, turn) else None
    if not question:
        return None
    asked = clauses(question, (0, len(question)))
    question = asked[-1].text if asked else question
    verdict = classifier.judge(question)
    if len(question.split()) > _QUESTION_WORDS or verdict.of["inquiry"] < _LIKELY or not _fits(answer.text, question):
        return None
    both = f"{question} {answer.text}"
    return Finding(Clause(answer.start, answer.end, both), verdict, question=question)


def _is_other_party(previous: RecordedTurn, turn: RecordedTurn) -> bool:
    return previous.role == "assistant" or (previous.role == "user" and previous.speaker != turn.speaker)


def _last_question(turn: RecordedTurn) -> str | None:
    ending = masked(turn.content[-_QUESTION_REACH:])
    closing = [ending[start:end] for start, end in sentences(ending)[-3:]]
    return next(
        (sentence for sentence in reversed(closing) if sentence.endswith("?") and FOREIGN not in sentence), None
    )


def _fits(answer: str, question: str) -> bool:
    """A bare yes or no does not answer "where" or "what"."""
    agreement = grammar_of(answer).cues.yes_or_no.match(answer)
    is_bare = agreement and not any(map(str.isalnum, answer[agreement.end() :]))
    return not (is_bare and grammar_of(question).cues.open_question.search(question))
