"""Step 2: how well each document matches the query by itself, and which are candidates for a context."""

from dataclasses import dataclass

import numpy as np

from memstream.recall.index.index import Index
from memstream.recall.index.meanings import NO_VECTOR
from memstream.recall.index.table import Floats, Mask, Rows
from memstream.recall.index.turns import NO_TURN
from memstream.recall.index.words import Hits
from memstream.recall.query import Query

WORDS_LEAD = 0.2
"""How much more a passage must score on words to be preferred to a memory, or to what the user said."""

# A chat message says much besides what it asks, so words are measured against the best match. Adding this to the best
# keeps a poor one from looking perfect.
_WORDS_DAMPING = 0.15
# A document's strength is its closeness in meaning, plus this times the share of the query's words that it holds.
_COVERAGE_WEIGHT = 1.2
_TOPIC_WEIGHT = 0.4
_RELEVANT_MEMORY, _PLAUSIBLE_MEMORY = 0.45, 0.12
_POSSIBLE_TOPIC = 0.02
_RELEVANT_PASSAGE = 0.12
# Any query reaches the first strength by chance. From the second on, it is surely about something that was said.
_CHANCE_MATCH, _SURE_MATCH = 0.3, 0.5
# A query that is not about the user matches only by a fair share of its words, and must match better.
_IMPERSONAL_COVERAGE, _IMPERSONAL_HANDICAP = 0.12, 0.2


@dataclass(frozen=True, slots=True)
class Matches:
    """How well a query matches, by document unless a field says otherwise. Every measure runs from 0 to 1."""

    visible: Mask
    hits: Hits
    words_scale: float
    words: Floats
    meaning: Floats | None
    strength: Floats
    topic: Floats
    """For each memory: the chance that the query bears on one of its topics."""
    turn: Floats
    """For each turn: the mean of its best passage's words and meaning."""
    on_the_day: Mask
    """For each turn: whether it was said on a past day that the query names, or tells of one."""


def match(index: Index, query: Query, visible: Mask) -> Matches:
    vector_of = index.documents["vector"]
    hits = index.words.match(query.terms, visible)
    coverage = np.bincount(hits.document, hits.share, len(visible)).astype(np.float32)
    scale = 1 / (float(coverage.max(initial=0)) + _WORDS_DAMPING)
    words = coverage * scale
    # Most of a long assistant turn has no vector, and should not lose for that, so its words' score is used instead.
    fallback, meaning = words / 2, None
    if query.vector is not None:
        closeness = index.meanings.closeness(query.vector).take(vector_of) * visible
        meaning = np.where(vector_of == NO_VECTOR, fallback, closeness)
    strength = (fallback if meaning is None else meaning) + _COVERAGE_WEIGHT * coverage
    if not query.is_personal:
        strength = np.where(coverage >= _IMPERSONAL_COVERAGE, strength - _IMPERSONAL_HANDICAP, 0)
    topic = (
        np.append(np.float32(0), query.topics * query.is_personal).take(index.memories.table["topics"].T).max(axis=0)
    )
    both = (words if meaning is None else (words + meaning) / 2).take(index.passages["document"])
    turn = max_by_group(index.passages["turn"], both, len(index.turns.table))
    return Matches(visible, hits, scale, words, meaning, strength, topic, turn, _on_the_day(index, query))


def relevant_memories(index: Index, matches: Matches) -> tuple[Mask, Mask]:
    """Two masks over memories of any status: those that the query is about, and those that it may be about."""
    table = index.memories.table
    strength = matches.strength.take(table["document"]) + _TOPIC_WEIGHT * matches.topic
    strength, visible = strength + matches.on_the_day.take(table["turn"]), matches.visible.take(table["document"])
    is_plausible = (strength >= _PLAUSIBLE_MEMORY) | (matches.topic >= _POSSIBLE_TOPIC)
    return visible & (strength >= _RELEVANT_MEMORY), visible & is_plausible


def relevant_passages(index: Index, query: Query, matches: Matches) -> tuple[Mask, float]:
    """A mask over passages, and how sure it is, from 0 to 1, that the query asks about something that was said."""
    documents, turn_of, turns = index.passages["document"], index.passages["turn"], index.turns.table
    strength, on_the_day = matches.strength.take(documents), matches.on_the_day.take(turn_of)
    best = float(strength.max(initial=0)) if query.terms else 0  # "Thanks!" is very like every other thanks
    sureness = min(1, max(0, (best - _CHANCE_MATCH) / (_SURE_MATCH - _CHANCE_MATCH))) ** 2
    if query.speakers or on_the_day.any():
        sureness = 1
    if not sureness:
        return np.zeros(len(documents), np.bool_), 0

    is_near = np.zeros(len(turns), np.bool_)
    is_near[index.turns.around(turn_of[(strength >= _RELEVANT_PASSAGE) | on_the_day])] = True
    is_wanted = turns["is_spoken"] & ~turns["is_small_talk"]
    relevant = (is_near & is_wanted).take(turn_of) & index.passages["has_terms"] & matches.visible.take(documents)
    if not query.asks_what_the_assistant_said:
        # The assistant's prose is most of a chat, and is near in meaning to whatever the user talks about. So it must
        # have far more of the query's words than anything that the user said.
        words, by_user = matches.words.take(documents), turns["user"].take(turn_of) > 0
        holds_more = words > words.max(initial=0, where=by_user) + WORDS_LEAD
        relevant &= by_user | (holds_more & (strength >= _CHANCE_MATCH))
    return relevant, sureness


def max_by_group(groups: Rows, values: Floats, size: int) -> Floats:
    """Each group's greatest value. Group 0 stands for none."""
    found = np.zeros(size, np.float32)
    np.maximum.at(found, groups, values)
    found[0] = 0
    return found


def _on_the_day(index: Index, query: Query) -> Mask:
    said, memories = index.turns.table["day"], index.memories.table
    found = np.zeros(len(said), np.bool_)
    for start, end in query.dates:
        if end < query.today:
            first, last = start.toordinal(), end.toordinal()
            found |= (first <= said) & (said <= last)
            happened = memories["happened_on"]
            found[memories["turn"][memories["is_live"] & (first <= happened) & (happened <= last)]] = True
    found[NO_TURN] = False
    return found
