"""A user's memories: what ranking needs of each as columns, and the memory itself once it is asked for."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike
from pydantic_core import from_json

from memstream.memory.profile import ProfileFact
from memstream.models.memories import Kind, Memory, MemoryType
from memstream.models.topics import TOPICS
from memstream.recall.documents import MemoryRow
from memstream.recall.index.cache import Cache, Value
from memstream.recall.index.table import Codes, Table
from memstream.recall.index.turns import NO_TURN, Turns

TYPES: dict[MemoryType, int] = {name: code for code, name in enumerate(get_args(MemoryType))}
KINDS: dict[Kind, int] = {name: code for code, name in enumerate(get_args(Kind))}
TOPIC_CODES = {name: code for code, name in enumerate(TOPICS, 1)}
"""Each topic's number. 0 means no topic."""
MAX_TOPICS = 3

_CACHE_SIZE = 2_000


@dataclass(frozen=True, slots=True)
class IndexedMemory(ProfileFact):
    said_at: datetime
    """When it was last said, on the speaker's clock."""


class Memories:
    """A memory that changes takes a new number, and its old one is no longer `is_live`."""

    def __init__(self, turns: Turns) -> None:
        self.table = Table(
            document=np.intp, turn=np.intp, is_live=np.bool_, is_active=np.bool_, is_superseded=np.bool_,
            type=np.intp, kind=np.int8, topics=(np.intp, (MAX_TOPICS,)), about=np.int32, attribute=np.int32,
            importance=np.int8, is_pinned=np.bool_, is_hidden=np.bool_, accesses=np.float32,
            time=np.float64, first_time=np.float64, valid_from=np.int32, valid_to=np.int32, happened_on=np.int32,
        )  # fmt: skip
        self.rows: list[MemoryRow] = []
        self.number_of: dict[str, int] = {}
        self.about = Codes()
        """A code for each pair of speaker and subject."""
        self.attributes = Codes()
        self.withdrawn: frozenset[int] = frozenset()
        """The memories whose original words must not be shown: edited, expired or forgotten ones."""
        self._turns = turns
        self._of_turn: defaultdict[int, list[int]] = defaultdict(list)
        self._cache = Cache(_CACHE_SIZE)

    def __getitem__(self, number: int) -> IndexedMemory:
        return self._cache.get(number, _parse_memory, self.rows[number])

    def derived(self, make: Callable[[IndexedMemory], Value], number: int) -> Value:
        """`make(memory)`, cached until the memory changes."""
        return self._cache.get((make, number), make, self[number])

    def of_turn(self, turn: int) -> list[int]:
        """The memories that were drawn from the turn."""
        return [number for number in self._of_turn.get(turn, ()) if self.table["is_live"][number]]

    def add(self, rows: Sequence[MemoryRow], bodies: Sequence[Mapping[str, Any]], documents: range) -> None:
        sources = [[(one["conversation_id"], one["turn_id"]) for one in body["sources"]] for body in bodies]
        turns = iter(self._turns.numbers_of([name for memory_sources in sources for name in memory_sources]))
        last_turns = []
        for number, (row, memory_sources) in enumerate(zip(rows, sources, strict=True), len(self.rows)):
            turn = NO_TURN
            for _, turn in zip(memory_sources, turns, strict=False):
                self._of_turn[turn].append(number)
            last_turns.append(turn)
            self.number_of[row.id] = number
        self.withdrawn |= {number for number, row in enumerate(rows, len(self.rows)) if row.withdrawn_quotes}
        self.rows += rows
        about = self.about.of((body["speaker"], body["subject"]) for body in bodies)
        codes = {"about": about, "attribute": self.attributes.of(body["attribute"] for body in bodies)}
        self.table.append(len(rows), document=documents, turn=last_turns, **codes, **_columns(rows, bodies))

    def remove(self, memory_ids: Sequence[str]) -> list[int]:
        """Mark the memories as no longer live, and return their documents' numbers."""
        numbers = [self.number_of.pop(one) for one in memory_ids if one in self.number_of]
        self.table.put(numbers, is_live=False, is_active=False, is_superseded=False)
        self.withdrawn = self.withdrawn.difference(numbers)
        return list(self.table["document"][numbers])

    def count_access(self, memory_id: str) -> None:
        if (number := self.number_of.get(memory_id)) is not None:
            self.table["accesses"][number] += 1

    def current(self, number: int) -> int | None:
        """The active memory that a chain of replacements ends in."""
        seen = set()
        while number not in seen and not self.table["is_active"][number]:
            seen.add(number)
            number = self.number_of.get(self[number].memory.superseded_by or "", number)
        return None if number in seen else number


def _columns(rows: Sequence[MemoryRow], bodies: Sequence[Mapping[str, Any]]) -> dict[str, ArrayLike]:
    began = [datetime.fromisoformat(body["valid_from"]) for body in bodies]
    first_times = [one.timestamp() for one in began]
    return {
        "is_live": True,
        "is_active": [body["status"] == "active" for body in bodies],
        "is_superseded": [body["status"] == "superseded" for body in bodies],
        "type": [TYPES[body["type"]] for body in bodies],
        "kind": [KINDS[body["kind"]] for body in bodies],
        # Memories of release 0.1 have no topics.
        "topics": [_topic_codes(*body.get("topics", ())) for body in bodies],
        "importance": [body["importance"] for body in bodies],
        "is_pinned": [body["pinned"] for body in bodies],
        "is_hidden": ["hidden" in body for body in bodies],
        "accesses": [row.access_count for row in rows],
        "time": [
            row.repeated_at.timestamp() if row.repeated_at else first
            for row, first in zip(rows, first_times, strict=True)
        ],
        "first_time": first_times,
        "valid_from": [one.toordinal() for one in began],
        "valid_to": [_day(body["valid_to"]) or date.max.toordinal() for body in bodies],
        "happened_on": [_day(body["happened_on"]) for body in bodies],
    }


@lru_cache(_CACHE_SIZE)
def _topic_codes(*topics: str) -> list[int]:
    return ([TOPIC_CODES.get(topic, 0) for topic in topics] + [0] * MAX_TOPICS)[:MAX_TOPICS]


def _day(moment: str | None) -> int:
    return date.fromisoformat(moment[: len("2026-01-01")]).toordinal() if moment else 0


def _parse_memory(row: MemoryRow) -> IndexedMemory:
    body = from_json(row.body)
    body.update(id=row.id, created_at=row.created_at, updated_at=row.updated_at)
    memory = Memory.model_validate(body)
    said_at = row.repeated_at.astimezone(memory.valid_from.tzinfo) if row.repeated_at else memory.valid_from
    return IndexedMemory(memory, body["attribute"], body["value"], body["polarity"], said_at)
