"""How a user's text stands in the context: on one line, and unable to close the block."""

import re
from datetime import date
from typing import NamedTuple

from memstream.models.memories import Memory
from memstream.models.turns import RecordedTurn
from memstream.recall.tokens import estimate

OPENING = "<memory_context>"
CLOSING = "</memory_context>"

_DELIMITER_START = re.compile(r"[<＜﹤](?=[^\w<＜﹤]*memory[\W_]{0,8}context)", re.IGNORECASE)
_DATE_FORMATS = {"day": "on %Y-%m-%d", "month": "in %Y-%m", "year": "in %Y"}
_LONGEST_NAME = 40
_SHOWN_METADATA = ("task", "outcome")


class Line(NamedTuple):
    before: str
    text: str
    """The item's own words."""
    after: str
    tokens: int


def line(before: str, text: str, after: str = "") -> Line:
    return Line(before, text, after, estimate(f"{before}{text}{after}\n"))


def inline(text: str) -> str:
    if text.isascii() and text.isprintable() and "<" not in text:
        return text
    flat = _DELIMITER_START.sub("‹", " ".join(text.split()))
    return text if flat == text else flat  # share the string where nothing changed


def turn_line(turn: RecordedTurn, text: str) -> Line:
    if turn.speaker:
        voice = name_of(turn.speaker) if turn.role == "user" else f"{name_of(turn.speaker)} ({turn.role})"
    else:
        voice = turn.role
    return line(f"- {voice}: ", inline(text))


def memory_line(memory: Memory, day: date) -> Line:
    notes = [f"{name}: {inline(str(memory.metadata[name]))}" for name in _SHOWN_METADATA if memory.metadata.get(name)]
    if memory.happened_on and memory.happened_on != day:
        notes.insert(0, f"{memory.happened_on:{_DATE_FORMATS[memory.happened_precision or 'day']}}")
    after = f" ({'; '.join(notes)})" if notes else ""
    return line(f"- {day} {name_of(memory.speaker or 'user')}: ", inline(memory.text), after)


def searched_text(memory: Memory) -> str:
    return " ".join([memory.text, *(str(memory.metadata.get(name) or "") for name in _SHOWN_METADATA)])


def name_of(speaker: str) -> str:
    return inline(speaker[:_LONGEST_NAME])
