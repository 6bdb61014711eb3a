"""Cuts turns into calls of a bounded size. Sizes are in bytes, which follow tokens more evenly across languages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from memstream.language.clauses import sentences
from memstream.memory.extract import SHORT_TURN, own_words
from memstream.memory.summary import who_said
from memstream.models.turns import RecordedTurn
from memstream.providers.protocols import Prompted
from memstream.providers.readers.grounding import drifted, find_quote

Item = TypeVar("Item")

# Small enough that a reply fits its token limit and comes within the timeout, even where every sentence is a fact.
_EXTRACT_BYTES = 2_400
_EXTRACT_TURNS = 8
_BEFORE_CHARACTERS = 300
_SUMMARY_BYTES = 12_000
_SUMMARY_TURNS = 100
_SUMMARISED_CHARACTERS = {"user": 2_000, "assistant": 800}


@dataclass(frozen=True, slots=True, eq=False)
class Excerpt:
    """A person's own words from one turn: all of them, or a part where they are many."""

    place: int
    """The turn's place among those being read."""
    turn: RecordedTurn
    text: str
    before: str

    def shown(self, number: int) -> dict[str, object]:
        fields = {"n": number, "speaker": self.turn.speaker, "before": self.before, "text": self.text}
        return {name: value for name, value in fields.items() if value}

    def is_translated_by(self, quote: str, text: str) -> bool:
        """The quote may have been translated too."""
        return drifted(text, find_quote(quote, self.text) or self.text, f"{self.before} {self.text}")


def excerpt_batches(turns: Sequence[Prompted]) -> list[list[Excerpt]]:
    excerpts = (excerpt for place, each in enumerate(turns) for excerpt in _excerpts(place, each))
    return _batches(excerpts, lambda excerpt: excerpt.text, _EXTRACT_BYTES, _EXTRACT_TURNS)


def transcript_batches(turns: Sequence[RecordedTurn]) -> list[list[dict[str, str]]]:
    lines = (
        {"who": who_said(turn), "text": _both_ends(words, _SUMMARISED_CHARACTERS[turn.role])}
        for turn in turns
        if turn.role in _SUMMARISED_CHARACTERS and (words := own_words(turn.content))
    )
    return _batches(lines, lambda line: line["text"], _SUMMARY_BYTES, _SUMMARY_TURNS)


def shortened(text: str, characters: int) -> str:
    """At a sentence's end, or else at a space, if one falls in the second half."""
    if len(text) <= characters:
        return text
    ends = [end for _, end in sentences(text[: characters + 1])[:-1]]
    stops = (max(ends, default=0), text.rfind(" ", 0, characters + 1))
    return text[: next((stop for stop in stops if stop > characters // 2), characters)]


def _excerpts(place: int, prompted: Prompted) -> Iterator[Excerpt]:
    turn, previous = prompted.turn, prompted.previous
    rest = own_words(turn.content) if turn.role == "user" else ""
    before = ""
    if previous and previous.role in ("user", "assistant") and 0 < len(rest) <= SHORT_TURN:
        before = own_words(previous.content)[-_BEFORE_CHARACTERS:]
    while rest:
        fitting = rest[:_EXTRACT_BYTES].encode()[:_EXTRACT_BYTES].decode(errors="ignore")
        text = shortened(rest, len(fitting))
        if any(map(str.isalnum, text)):
            yield Excerpt(place, turn, text, before)
        rest, before = rest[len(text) :].lstrip(), text[-_BEFORE_CHARACTERS:]


def _both_ends(text: str, characters: int) -> str:
    """A long turn opens with its matter and closes with its conclusion or question."""
    return text if len(text) <= characters else f"{shortened(text, characters * 2 // 3)} … {text[-characters // 3 :]}"


def _batches(items: Iterable[Item], text_of: Callable[[Item], str], most_bytes: int, most: int) -> list[list[Item]]:
    batches: list[list[Item]] = []
    room = 0
    for item in items:
        size = len(text_of(item).encode())
        if not batches or size > room or len(batches[-1]) == most:
            batches.append([])
            room = most_bytes
        batches[-1].append(item)
        room -= size
    return batches
