"""One user's turns and memories, held so that a query is a few array operations."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, get_args

import numpy as np

from memstream.language.terms import terms
from memstream.models.memories import Memory, MemoryType
from memstream.models.turns import RecordedTurn
from memstream.recall import cues
from memstream.recall.conversations import NO_TURN, Conversations, Place
from memstream.recall.documents import IndexedMemory, IndexedTurn
from memstream.recall.lines import Line, memory_line, searched_text, turn_line
from memstream.recall.meanings import NO_VECTOR, Meanings
from memstream.recall.passages import digest
from memstream.recall.profiles import Profiles, ShownProfile
from memstream.recall.table import Floats, Mask, Table
from memstream.recall.words import Words

TYPE_CODES: dict[MemoryType, int] = {name: code for code, name in enumerate(get_args(MemoryType), 1)}
"""A passage's is 0."""

_FULL_LENGTH_BYTES = 300
# Measured with tracemalloc: the objects around each item's text.
_BYTES_A_TURN = 1_900
_BYTES_A_PASSAGE = 550
_BYTES_A_MEMORY = 2_400
_BYTES_A_SOURCE = 700


@dataclass(frozen=True, slots=True)
class Passage:
    turn: RecordedTurn
    span: tuple[int, int]
    line: Line
    place: Place

    @property
    def text(self) -> str:
        return self.turn.content[self.span[0] : self.span[1]]


@dataclass(frozen=True, slots=True)
class Remembered:
    memory: Memory
    line: Line
    ended: date | None


class Index:
    """Passages and memories are both documents: numbered alike in `table`, `words` and the two dictionaries."""

    def __init__(self) -> None:
        self.table = Table(
            turn=np.intp, vector=np.intp, agent=np.int32, time=np.float64, importance=np.int8,
            substance=np.float32, tells_a_time=np.float32, standing=np.float32, accesses=np.float32,
            is_passage=np.bool_, is_memory=np.bool_, for_context=np.bool_, type=np.intp,
            valid_from=np.int32, valid_to=np.int32, happened_on=np.int32,
        )  # fmt: skip
        self.passages: dict[int, Passage] = {}
        self.memories: dict[int, Remembered] = {}
        self.document_of: dict[str, int] = {}
        self.conversations = Conversations()
        self.words = Words()
        self.meanings = Meanings()
        self.profiles = Profiles()
        self._agents: dict[str | None, int] = {None: 0}
        self._awaiting_vector: dict[bytes, list[int]] = {}
        self._object_bytes = 0

    @property
    def nbytes(self) -> int:
        arrays = (self.table, self.conversations.table, self.words, self.meanings)
        return self._object_bytes + sum(part.nbytes for part in arrays)

    def extend(
        self,
        turns: Sequence[IndexedTurn],
        memories: Sequence[IndexedMemory],
        vectors: Mapping[bytes, Floats],
        dropped: Sequence[str] = (),
    ) -> None:
        """Adds turns and vectors, upserts memories and drops absorbed ones. The order of arrival does not matter."""
        for key in self.meanings.add(vectors):
            for document in self._awaiting_vector.pop(key, ()):
                self.table.put(document, vector=self.meanings.rows[key])
        for turn in turns:
            self._add_turn(turn)
        for memory in memories:
            self._put_memory(memory)
        for memory_id in dropped:
            if memory_id in self.document_of:
                self._remove_memory(self.document_of.pop(memory_id))

    def count_access(self, memory_ids: Iterable[str]) -> None:
        for memory_id in memory_ids:
            if (document := self.document_of.get(memory_id)) is not None:
                memory = self.memories[document].memory
                memory.access_count += 1
                self.table.put(document, accesses=memory.access_count, standing=_standing(memory))

    def visible_to(self, agent_id: str | None) -> Mask:
        """An agent sees its own documents and the agentless. Without one, all are seen."""
        agents = self.table["agent"]
        if agent_id is None:
            return np.ones(len(agents), np.bool_)
        visible: Mask = (agents == 0) | (agents == self._agents.get(agent_id, 0))
        return visible

    def profile_for(self, user_id: str, agent_id: str | None, overrides: Mapping[str, Any]) -> ShownProfile:
        # Agents with nothing of their own all see the same, and must not each take up room.
        return self.profiles.of(user_id, agent_id if agent_id in self._agents else "", overrides)

    def _add_turn(self, indexed: IndexedTurn) -> None:
        turn = indexed.turn
        place = self.conversations.place_of(turn.conversation_id, turn.id)
        if place.moment:
            return
        self.conversations.add(place, indexed)
        first = self.table.grow(len(indexed.passages))
        place.passages = range(first, len(self.table))
        for document, (start, end) in zip(place.passages, indexed.passages, strict=True):
            text = turn.content[start:end]
            self.passages[document] = Passage(turn, (start, end), turn_line(turn, text), place)
            self._describe(document, text, terms(text), turn.agent_id)
            self.table.put(
                document, turn=place.row, time=turn.occurred_at.timestamp(), is_passage=True,
                for_context=turn.role != "system", substance=_substance(text),
            )  # fmt: skip
        for document in place.memories:
            self._date(document, self.memories[document].memory)
        self._object_bytes += _turn_bytes(indexed)

    def _put_memory(self, indexed: IndexedMemory) -> None:
        memory = indexed.memory
        if memory.id in self.document_of:
            document = self.document_of[memory.id]
            self._remove_memory(document)
        else:
            document = self.document_of[memory.id] = self.table.grow()
        places = [self.conversations.place_of(source.conversation_id, source.turn_id) for source in memory.sources]
        for place, source in zip(places, memory.sources, strict=True):
            place.memories[document] = source.quote
        self._date(document, memory)
        self._describe(document, memory.text, terms(searched_text(memory)), memory.agent_id)
        self.table.put(
            document, turn=places[-1].row if places else NO_TURN, time=memory.valid_from.timestamp(),
            is_memory=True, for_context=memory.status == "active", type=TYPE_CODES[memory.type],
            standing=_standing(memory), accesses=memory.access_count, substance=1,
            importance=memory.importance, happened_on=memory.happened_on.toordinal() if memory.happened_on else 0,
        )  # fmt: skip
        self.profiles.add(indexed)
        self._object_bytes += _memory_bytes(memory)

    def _date(self, document: int, memory: Memory) -> None:
        """Reads a memory's days on the clock of the turn that it came from, once that turn is here."""
        zones = (self.conversations.place_of(source.conversation_id, source.turn_id).zone for source in memory.sources)
        zone = next(zones, None) or memory.valid_from.tzinfo
        began = memory.valid_from.astimezone(zone).date()
        ended = memory.valid_to.astimezone(zone).date() if memory.valid_to else None
        self.memories[document] = Remembered(memory, memory_line(memory, began), ended)
        self.table.put(document, valid_from=began.toordinal(), valid_to=(ended or date.max).toordinal())

    def _remove_memory(self, document: int) -> None:
        memory = self.memories.pop(document).memory
        for source in memory.sources:
            self.conversations.place_of(source.conversation_id, source.turn_id).memories.pop(document, None)
        if awaiting := self._awaiting_vector.get(digest(memory.text)):
            awaiting.remove(document)
        self.words.remove(document, terms(searched_text(memory)))
        self.table.put(document, turn=NO_TURN, vector=NO_VECTOR, is_memory=False, for_context=False)
        self.profiles.remove(memory.id)
        self._object_bytes -= _memory_bytes(memory)

    def _describe(self, document: int, text: str, found: list[str], agent_id: str | None) -> None:
        self.words.add(document, found)
        key = digest(text)
        if key not in self.meanings.rows:
            self._awaiting_vector.setdefault(key, []).append(document)
        self.table.put(
            document,
            vector=self.meanings.rows.get(key, NO_VECTOR),
            agent=self._agents.setdefault(agent_id, len(self._agents)),
            tells_a_time=cues.tells_a_time(found),
        )


def _substance(text: str) -> float:
    """A longer passage is likelier to tell something than "Sounds great!" is, and a statement than a question."""
    length = math.sqrt(min(1, len(text.encode(errors="replace")) / _FULL_LENGTH_BYTES))
    return 0.7 * length + 0.3 * (not text.endswith(("?", "？")))


def _standing(memory: Memory) -> float:
    """Importance and use, from 0 to 1."""
    importance = 1 if memory.pinned else memory.importance / 10
    return 0.75 * importance + 0.25 * memory.access_count / (memory.access_count + 5)


def _turn_bytes(indexed: IndexedTurn) -> int:
    text = 2 * indexed.turn.content.__sizeof__() + 4 * len(str(indexed.turn.metadata))
    return _BYTES_A_TURN + _BYTES_A_PASSAGE * len(indexed.passages) + text


def _memory_bytes(memory: Memory) -> int:
    sources = sum(_BYTES_A_SOURCE + source.quote.__sizeof__() for source in memory.sources)
    return _BYTES_A_MEMORY + memory.text.__sizeof__() + 4 * len(str(memory.metadata)) + sources
