"""The lines that an index can give a context. Each is made when first needed, and cached until the index changes."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple
from weakref import proxy

from memstream.models.recall import Reason
from memstream.recall.excerpts import Excerpt, passage_excerpt
from memstream.recall.index.index import Index
from memstream.recall.latest import latest_words
from memstream.recall.lines import Line, memory_line
from memstream.recall.rendering import Entry, Place, Section

_CACHE_SIZE = 1_000
_ALWAYS_REASONS = ("constraint", "instruction")


class Fact(NamedTuple):
    """What the selection needs to know of a memory."""

    line: Line
    speaker: str | None
    is_active: bool
    time: float
    turn: int
    position: int
    """Where its quote begins in that turn. Facts from one turn only make sense in the order said."""
    latest_words: Sequence[int]


class Entries:
    def __init__(self, index: Index, agent_id: str | None) -> None:
        # The index holds this object. With no circle of references, both are freed as soon as the index is dropped.
        self.index: Index = proxy(index)
        self.agent_id = agent_id
        weak_self, cached = proxy(self), lru_cache(_CACHE_SIZE)
        self.fact = cached(partial(Entries._fact, weak_self))
        self.memory = cached(partial(Entries._memory, weak_self))
        self.passage = cached(partial(Entries._passage, weak_self))

    def of_turn(self, excerpt: Excerpt, line: Line, place: Place, reason: Reason) -> Entry:
        """An entry for a turn's words. It holds the memories that it says word for word, which then need no line."""
        holds = [
            memory
            for memory in excerpt.memories
            for fact in [self.fact(memory)]
            if fact.is_active and fact.turn == excerpt.turn and not fact.line.after and fact.line.text in line.text
        ]
        return Entry(line, place, reason, excerpt.row.speaker, None, excerpt, holds, self.later_than(excerpt.memories))

    def later_than(self, memories: Iterable[int]) -> list[int]:
        """The latest words on these memories, which must be shown after them."""
        return [later for memory in memories for later in self.fact(memory).latest_words]

    def _fact(self, memory: int) -> Fact:
        table, remembered = self.index.memories.table, self.index.memories[memory]
        turn = table["turn"].item(memory)
        row = self.index.turns.rows.get(turn)
        return Fact(
            self.index.memories.derived(memory_line, memory),
            remembered.memory.speaker,
            remembered.memory.status == "active",
            table["time"].item(memory),
            turn,
            row.content.find(remembered.memory.sources[-1].quote) if row else 0,
            latest_words(self.index, memory, self.agent_id),
        )

    def _memory(self, memory: int, reason: Reason, section: Section) -> Entry:
        """Memories stand in the order said. Grouped by topic, a stale one could follow the one that ends it."""
        fact = self.fact(memory)
        line = (
            fact.line.with_note("always respect")
            if reason in _ALWAYS_REASONS and section != Section.ALWAYS
            else fact.line
        )
        place = Place(section, time=fact.time, order=(fact.position,))
        return Entry(line, place, reason, fact.speaker, memory, None, [memory], fact.latest_words)

    def _passage(self, passage: int) -> Entry:
        excerpt = passage_excerpt(self.index, passage)
        row, day = excerpt.row, self.index.turns.table["day"].item(excerpt.turn)
        place = Place(Section.PASSAGES, day, row.occurred_at.timestamp(), (*row.entry, row.key, passage))
        return self.of_turn(excerpt, excerpt.line, place, "match")
