"""Step 1: what a query asks for."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

import numpy as np

from memstream.language.dates import date_ranges
from memstream.language.terms import bare_forms, terms, weak_terms, words
from memstream.models.recall import Weights
from memstream.models.topics import TOPICS
from memstream.recall import cues
from memstream.recall.index.table import Floats
from memstream.recall.index.turns import Turns

LIKELY_TOPIC = 0.2

_LIKELY_PERSONAL = 0.6
_HINT_WEIGHT = 0.4
_MAX_DATES = 8
_OFF_TYPE_WEIGHT = 0.9
_TIME_WEIGHT = 0.005


class EncodedQuery(NamedTuple):
    """A query as the models encode it."""

    vector: Floats | None
    """None where the embedder failed or was late."""
    topics: Floats
    """For each of `TOPICS`, the chance that the user's facts on it bear on the query."""
    personal: float
    """The chance that anything about the user bears on the query."""

    @property
    def likely_topics(self) -> list[str]:
        return [name for name, chance in zip(TOPICS, self.topics.tolist(), strict=True) if chance >= LIKELY_TOPIC]


EMPTY_QUERY = EncodedQuery(None, np.zeros(len(TOPICS), np.float32), 0)


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    terms: dict[str, float]
    """The search terms with their weights. One below 1 is weak evidence, such as a speaker's name."""
    vector: Floats | None
    topics: Floats
    is_personal: bool
    """Whether it is about the user, someone in their chats, or something that has been said."""
    speakers: list[int]
    dates: list[tuple[date, date]]
    now: datetime
    today: date
    asks_for_a_time: bool
    asks_about_the_past: bool
    asks_what_the_assistant_said: bool


def read_query(text: str, encoded: EncodedQuery, now: datetime, turns: Turns) -> Query:
    today = (now if now.utcoffset() else now.astimezone(turns.zone)).date()
    names = _names_in(text, turns)
    # People are greeted by name all the time, so a speaker's name says who spoke and little about what was said.
    found, hinted = terms(text), weak_terms(text)
    weak = hinted.union(terms(" ".join(names)))
    weak = hinted if weak.issuperset(found) else weak
    dates = date_ranges(text, today)[:_MAX_DATES]
    asks_the_assistant = cues.asks_what_the_assistant_said(text)
    return Query(
        text=text,
        terms={term: _HINT_WEIGHT if term in weak else 1 for term in found},
        vector=encoded.vector,
        topics=encoded.topics,
        is_personal=encoded.personal >= _LIKELY_PERSONAL or bool(names) or asks_the_assistant,
        speakers=[speaker for name in names for speaker in turns.speakers_by_word[name]],
        dates=dates,
        now=now,
        today=today,
        asks_for_a_time=cues.asks_for_a_time(text),
        asks_about_the_past=cues.asks_for_an_episode(text) or any(last < today for _, last in dates),
        asks_what_the_assistant_said=asks_the_assistant,
    )


def query_weights(query: Query, given: Weights | None = None) -> dict[str, float]:
    """The weight of each memory type, and of time: as given, or else as the query's wording suggests."""
    asked = {
        "episodic": query.asks_about_the_past,
        "semantic": cues.asks_for_a_fact(query.text),
        "procedural": cues.asks_for_a_procedure(query.text),
    }
    weights = {
        name: 1.0 if is_asked or not any(asked.values()) else _OFF_TYPE_WEIGHT for name, is_asked in asked.items()
    }
    return weights | {"time": _TIME_WEIGHT} | (given.model_dump(exclude_none=True) if given else {})


def _names_in(text: str, turns: Turns) -> list[str]:
    known = turns.speakers_by_word
    return [name for word in words(text) for name in bare_forms(word) if name in known] if known else []
