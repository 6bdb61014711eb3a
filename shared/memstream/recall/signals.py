"""The evidence that a document answers a query. Every measure runs from 0 to 1."""

from dataclasses import dataclass

import numpy as np

from memstream.recall.conversations import NO_TURN
from memstream.recall.index import Index
from memstream.recall.meanings import NO_VECTOR
from memstream.recall.query import Query
from memstream.recall.table import Floats, Mask, Rows
from memstream.recall.words import Hits

# A chat message says much besides what it asks, so words are measured against the best match. Adding this to the best
# keeps a poor one from looking perfect.
_WORDS_DAMPING = 0.15
# A word's worth to the turn before its own, the one after, the second before and the second after. A topic carries on.
_REACH = (0.6, 1, 0.6, 1)
# Things are told days after they happen, and seldom long before.
_DAYS_AFTER, _DAYS_BEFORE = 7, 2
# Where a real match begins: by meaning alone, and by words and meaning together.
_MATCHING_MEANING = 0.3
_MATCHING_BOTH = 0.35


@dataclass(frozen=True, slots=True)
class Evidence:
    """A measure is left out where the query gives it nothing to go by."""

    of_documents: dict[str, Floats]
    of_turns: dict[str, Floats]
    """A memory shares those of the turn in which it was last said."""
    matched: Mask
    """The documents that are about what was asked, and not merely the nearest."""


def gather(index: Index, query: Query, visible: Mask, *, neighbours: bool = True) -> Evidence:
    table, turns = index.table, index.conversations.table
    turn_of = table["turn"]
    hits = index.words.match(query.terms, visible)
    words = np.bincount(hits.document, hits.share, len(table)).astype(np.float32)
    scale = 1 / (float(words.max(initial=0)) + _WORDS_DAMPING)
    words *= scale
    matched = np.zeros(len(table), np.bool_)
    matched[hits.document[hits.is_firm]] = True

    of_documents = {"words": words, "substance": table["substance"]}
    match = words
    if query.vector is not None:
        meaning = index.meanings.closeness(query.vector).take(table["vector"]) * visible
        # Most of a long assistant turn has no vector, and should not lose for that: its words stand in.
        meaning = of_documents["meaning"] = np.where(table["vector"] == NO_VECTOR, words / 2, meaning)
        match = words + meaning
        matched &= match >= _MATCHING_BOTH
        matched |= meaning >= _MATCHING_MEANING
        match /= 2
    if query.asks_for_a_time:
        of_documents["time"] = table["tells_a_time"]

    turn_match = _greatest(turn_of, match, len(turns))
    conversation = turns["conversation"]
    of_turns = {
        "conversation": _greatest(conversation, turn_match, len(index.conversations.numbers) + 1).take(conversation),
        "role": turns["assistant"] if query.asks_what_the_assistant_said else turns["user"],
    }
    if neighbours:
        before = turns["before"]
        of_turns["neighbours"] = _words_nearby(index, hits) * scale
        of_turns["reply"] = (turn_match * turns["asks"]).take(before)
        of_turns["opening"] = (before == NO_TURN).astype(np.float32)
    if query.speakers:
        of_turns["speaker"] = _named(index, query.speakers)
    if query.dates:
        of_turns["date"], in_the_past = _dated(index, query)
        matched |= in_the_past.take(turn_of) & visible
    return Evidence(of_documents, of_turns, matched)


def _greatest(groups: Rows, values: Floats, size: int) -> Floats:
    """Each group's greatest value. Group 0 stands for none."""
    greatest = np.zeros(size, np.float32)
    np.maximum.at(greatest, groups, values)
    greatest[0] = 0
    return greatest


def _words_nearby(index: Index, hits: Hits) -> Floats:
    """What the query's words gain a turn if the two turns on either side may supply those that it lacks."""
    size = len(index.conversations.table)
    cells = index.conversations.around(index.table["turn"].take(hits.document)) + hits.term * size
    shares = np.zeros((hits.terms, size), np.float32)
    np.maximum.at(shares.ravel(), cells[0], hits.share)
    own = shares.sum(axis=0)
    for others, reach in zip(cells[1:], _REACH, strict=True):
        np.maximum.at(shares.ravel(), others, hits.share * reach)
    gained: Floats = shares.sum(axis=0) - own
    gained[NO_TURN] = 0
    return gained


def _named(index: Index, speakers: list[int]) -> Floats:
    """The first speaker that a query names is most often its subject."""
    named = np.zeros(len(index.conversations.speakers) + 1, np.float32)
    named[speakers] = 0.5
    named[speakers[0]] = 1
    return named.take(index.conversations.table["speaker"])


def _dated(index: Index, query: Query) -> tuple[Floats, Mask]:
    """How near each turn is to the days that the query names, and whether it falls on named days that are over."""
    said, happened = index.conversations.table["day"], index.table["happened_on"]
    nearness = np.zeros(len(said), np.float32)
    in_the_past = np.zeros(len(said), np.bool_)
    for start, end in query.dates:
        first, last = start.toordinal(), end.toordinal()
        distance = np.maximum((said - last) / _DAYS_AFTER, (first - said) / _DAYS_BEFORE).clip(0, 20)
        distance[index.table["turn"][(first <= happened) & (happened <= last)]] = 0
        np.maximum(nearness, np.exp(-distance.astype(np.float32)), out=nearness)
        if end < query.today:
            in_the_past |= distance == 0
    nearness[NO_TURN] = in_the_past[NO_TURN] = False
    # Days that take in the whole history tell no turn from another.
    return nearness * (1 - nearness.mean()), in_the_past
