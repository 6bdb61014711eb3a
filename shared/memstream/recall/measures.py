"""The evidence that a passage or a memory answers a query. Every measure runs from 0 to 1.

A measure is left out where the query gives it nothing to go by.
"""

import numpy as np

from memstream.recall.candidates import Matches, max_by_group
from memstream.recall.cues import TIME_TERMS
from memstream.recall.index.index import Index
from memstream.recall.index.table import Floats, Rows
from memstream.recall.index.turns import NO_TURN
from memstream.recall.query import Query

Measures = dict[str, Floats]

# What a matching word is worth to the turn before its own, the one after, the second before and the second after. Later
# turns gain more, since a subject carries on.
_NEIGHBOUR_WEIGHTS = (0.6, 1, 0.6, 1)
# Things are told days after they happen, and seldom long before.
_DAYS_AFTER, _DAYS_BEFORE = 7, 2
_OTHER_DAY_WEIGHT = 0.6


def of_passages(index: Index, query: Query, matches: Matches) -> Measures:
    documents, turn_of, turns = index.passages["document"], index.passages["turn"], index.turns.table
    own = _of_documents(index, query, matches, documents) | {"substance": index.passages["substance"]}
    conversation = turns["conversation"]
    shared = _of_turns(index, query, matches) | {
        "conversation": max_by_group(conversation, matches.turn, len(index.turns.conversations)).take(conversation),
        "role": turns["assistant"] if query.asks_what_the_assistant_said else turns["user"],
        "neighbours": _words_nearby(index, matches),
        "taken_up": matches.turn.take(turns["after"]),
        "opening": (turns["before"] == NO_TURN).astype(np.float32),
        **_of_their_memories(index, matches),
    }
    return own | {name: values.take(turn_of) for name, values in shared.items()}


def of_memories(index: Index, query: Query, matches: Matches) -> Measures:
    """A memory shares the measures of the turn in which it was last said."""
    table = index.memories.table
    own = _of_documents(index, query, matches, table["document"])
    # A memory with no topic, as those of release 0.1 are, should not lose for that, so its best other match is used.
    fallback = np.maximum(own["words"], own.get("meaning", own["words"]))
    # An indirect need is seldom more than possible, so small chances are set further apart.
    own["topic"] = np.where(table["topics"][:, 0] == 0, fallback, np.sqrt(matches.topic))
    shared = _of_turns(index, query, matches) | {"turn": matches.turn}
    return own | {name: values.take(table["turn"]) for name, values in shared.items()}


def _of_documents(index: Index, query: Query, matches: Matches, documents: Rows) -> Measures:
    measures = {"words": matches.words}
    if matches.meaning is not None:
        measures["meaning"] = matches.meaning
    if query.asks_for_a_time:
        measures["time"] = index.derived(_mentions_a_time)
    return {name: values.take(documents) for name, values in measures.items()}


def _of_turns(index: Index, query: Query, matches: Matches) -> Measures:
    turns = index.turns.table
    measures = {"reply": (matches.turn * turns["asks"]).take(turns["before"])}
    if query.speakers:
        measures["speaker"] = _speaker_match(index, query.speakers)
    if query.dates:
        measures["date"] = _date_match(index, query)
    return measures


def _of_their_memories(index: Index, matches: Matches) -> Measures:
    """For each turn, how well its memories match. A claim alone matches more sharply than amid the chat around it."""
    table, size = index.memories.table, len(index.turns.table)
    documents = table["document"]
    visible = matches.visible.take(documents)
    closeness = (matches.words if matches.meaning is None else matches.meaning).take(documents)
    return {
        "fact": max_by_group(table["turn"], closeness * visible, size),
        "topic": max_by_group(table["turn"], matches.topic * visible, size),
    }


def _mentions_a_time(index: Index) -> Floats:
    mentions = np.zeros(len(index.documents), np.float32)
    mentions[index.words.documents_with(TIME_TERMS)] = 1
    return mentions


def _turn_of_document(index: Index) -> Rows:
    turns = np.zeros(len(index.documents), np.intp)
    turns[index.passages["document"]] = index.passages["turn"]
    return turns


def _words_nearby(index: Index, matches: Matches) -> Floats:
    """What each turn's score for words would gain if the two turns on either side supplied the words that it lacks."""
    size, hits = len(index.turns.table), matches.hits
    cells = index.turns.around(index.derived(_turn_of_document).take(hits.document)) + hits.term * size
    shares = np.zeros((hits.terms, size), np.float32)
    np.maximum.at(shares.ravel(), cells[0], hits.share)
    own = shares.sum(axis=0)
    for others, weight in zip(cells[1:], _NEIGHBOUR_WEIGHTS, strict=True):
        np.maximum.at(shares.ravel(), others, hits.share * weight)
    gained: Floats = (shares.sum(axis=0) - own) * matches.words_scale
    gained[NO_TURN] = 0
    return gained


def _speaker_match(index: Index, speakers: list[int]) -> Floats:
    """Scores each turn whose speaker the query names. The first one named is most often the query's subject."""
    named = np.zeros(len(index.turns.speakers), np.float32)
    named[speakers] = 0.5
    named[speakers[0]] = 1
    return named.take(index.turns.table["speaker"])


def _date_match(index: Index, query: Query) -> Floats:
    """How near each turn is to the days that the query names."""
    said, memories = index.turns.table["day"], index.memories.table
    happened = memories["happened_on"] * memories["is_live"]
    nearness = np.zeros(len(said), np.float32)
    for start, end in query.dates:
        first, last = start.toordinal(), end.toordinal()
        distance = np.maximum((said - last) / _DAYS_AFTER, (first - said) / _DAYS_BEFORE).clip(0, 20)
        distance[memories["turn"][(first <= happened) & (happened <= last)]] = 0
        np.maximum(nearness, np.where(distance == 0, 1, _OTHER_DAY_WEIGHT * np.exp(-distance)), out=nearness)
    nearness[NO_TURN] = 0
    # A range that covers the whole history tells no turn from another, so it counts for less.
    return nearness * np.float32(1 - np.mean(nearness == 1))
