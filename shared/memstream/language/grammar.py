"""What a language must tell us so that its statements can be found."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from memstream.language.reading import Reading

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Clause:
    start: int
    end: int
    text: str
    """The words from `start` to `end`, with the subject or ending that they need to stand alone."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Cues:
    """Wording that tells whose words a text holds, and how it relates to the text around it."""

    first_person: re.Pattern[str]
    drops_subjects: bool
    """People speak of themselves without saying "I" even in careful writing."""
    standing: re.Pattern[str]
    """An instruction is meant for later turns too."""
    introduces_material: re.Pattern[str]
    """What follows is to be worked on, or is someone else's."""
    follows_material: re.Pattern[str]
    """What came before is to be worked on."""
    make_believe: re.Pattern[str]
    reported_speech: re.Pattern[str]
    spoken: re.Pattern[str]
    """Makes a short quotation a sentence, not a term."""
    correction: re.Pattern[str]
    """What follows takes back something said earlier."""
    change_then_value: re.Pattern[str]
    """Two clauses, one statement: "My number changed. It's 555 0100." Its groups are `attribute` and `value`."""
    step: re.Pattern[str]
    yes_or_no: re.Pattern[str]
    no_answer: re.Pattern[str]
    command: re.Pattern[str]
    order: re.Pattern[str]
    """Tells the listener to do something, and so states nothing of the speaker."""
    adrift: re.Pattern[str]
    """Leans on something outside the clause, or only reacts to it: "we really enjoyed it"."""
    anchor: re.Pattern[str]
    """Ties an event to a time, a name or a number, without which it is a detail of some other story."""
    sequence: re.Pattern[str]
    """Puts actions in an order, as a how-to does."""
    limit: re.Pattern[str]
    """Rules something out."""
    open_question: re.Pattern[str]
    closed_question: re.Pattern[str]
    asks_what_happened: re.Pattern[str]
    asks_how: re.Pattern[str]
    health: re.Pattern[str]
    milestone: re.Pattern[str]
    emotions: Mapping[str, re.Pattern[str]]
    intensifier: re.Pattern[str]
    negated: re.Pattern[str]
    """Denies a feeling, whose own words are replaced by FEELING."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Grammar:
    script: re.Pattern[str]
    split: Callable[[str, Span], list[Clause]]
    """The clauses of one sentence of a text."""
    name_person: Callable[[str, str], str | None]
    """A clause with its opening "she" named from the text before it. None if nobody there can be meant."""
    read: Callable[[str], Reading]
    restate: Callable[[str, str], str | None]
    """A question and its short answer as one statement, where the question is of a known shape."""
    features: Callable[[str], list[str]]
    cues: Cues


def after(opening: re.Pattern[str], text: str, start: int, end: int) -> int:
    """Where this stretch of the text goes on, past such an opening if it has one."""
    found = opening.match(text, start, end)
    return found.end() if found else start
