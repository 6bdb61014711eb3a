"""What a query asks for."""

from dataclasses import dataclass
from datetime import date, datetime

from memstream.language.dates import date_ranges
from memstream.language.terms import bare_forms, hints, terms, words
from memstream.models.recall import Weights
from memstream.recall import cues
from memstream.recall.conversations import Conversations
from memstream.recall.table import Floats

_HINT_WEIGHT = 0.4
_MOST_DATES = 8
_OFF_TYPE_WEIGHT = 0.9
_TIME_WEIGHT = 0.005


@dataclass(frozen=True, slots=True)
class Query:
    terms: dict[str, float]
    """Each with its weight. One below 1 is a hint, which is no match by itself."""
    vector: Floats | None
    speakers: list[int]
    dates: list[tuple[date, date]]
    today: date
    asks_for_a_time: bool
    asks_what_the_assistant_said: bool


def read_query(text: str, vector: Floats | None, now: datetime, conversations: Conversations) -> Query:
    today = (now if now.utcoffset() else now.astimezone(conversations.zone)).date()
    names = _names_in(text, conversations)
    # People are greeted by name all the time, so a speaker's name says who spoke and little about what was said.
    weak = hints(text).union(terms(" ".join(names)))
    found = terms(text)
    if weak.issuperset(found):
        weak = hints(text)
    return Query(
        terms={term: _HINT_WEIGHT if term in weak else 1 for term in found},
        vector=vector,
        speakers=[speaker for name in names for speaker in conversations.speakers_by_word[name]],
        dates=date_ranges(text, today)[:_MOST_DATES],
        today=today,
        asks_for_a_time=cues.asks_for_a_time(text),
        asks_what_the_assistant_said=cues.asks_what_the_assistant_said(text),
    )


def leaning(text: str, given: Weights | None = None) -> dict[str, float]:
    """Each type's weight, and time's: those given, and for the rest what the query's wording suggests."""
    asked = {
        "episodic": cues.asks_for_an_episode(text),
        "semantic": cues.asks_for_a_fact(text),
        "procedural": cues.asks_for_a_procedure(text),
    }
    weights = {
        name: 1.0 if is_asked or not any(asked.values()) else _OFF_TYPE_WEIGHT for name, is_asked in asked.items()
    }
    return weights | {"time": _TIME_WEIGHT} | (given.model_dump(exclude_none=True) if given else {})


def _names_in(text: str, conversations: Conversations) -> list[str]:
    known = conversations.speakers_by_word
    if not known:
        return []
    return [name for word in words(text) for name in bare_forms(word) if name in known]
