"""Where each turn stands: in which conversation, beside which turns, said by whom and when."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, tzinfo

import numpy as np

from memstream.language.terms import words
from memstream.recall.documents import IndexedTurn
from memstream.recall.table import Rows, Table

NO_TURN = 0
NOBODY = 0
_ENDING_CHARACTERS = 200  # a question further back is not what the next turn answers

Moment = tuple[float, tuple[int, int], int]
"""Orders turns: their time, their stream entry and their key."""


@dataclass(slots=True)
class Place:
    """A turn's place. A memory may name it before the turn itself arrives."""

    row: int
    moment: Moment | None = None
    day: int = 0
    zone: tzinfo | None = None
    passages: range = range(0)
    memories: dict[int, str] = field(default_factory=dict)
    """The documents of the memories drawn from it, each with its quote."""


class Conversations:
    def __init__(self) -> None:
        self.table = Table(
            before=np.intp, after=np.intp, conversation=np.intp, speaker=np.intp, day=np.int32,
            user=np.float32, assistant=np.float32,
            asks=np.float32,
        )  # fmt: skip
        self.places = [Place(self.table.grow())]  # NO_TURN
        self.numbers: dict[str, int] = {}
        self.speakers: dict[str, int] = {}
        self.speakers_by_word: dict[str, list[int]] = {}
        self.zone: tzinfo = UTC
        """That of the latest turn: the best guess at the user's clock."""
        self._latest = float("-inf"), (0, 0), 0
        self._by_id: dict[tuple[str, str], Place] = {}
        self._order: dict[str, list[tuple[Moment, int]]] = {}

    def place_of(self, conversation_id: str, turn_id: str) -> Place:
        if (place := self._by_id.get((conversation_id, turn_id))) is None:
            place = self._by_id[conversation_id, turn_id] = Place(self.table.grow())
            self.places.append(place)
        return place

    def add(self, place: Place, indexed: IndexedTurn) -> None:
        turn = indexed.turn
        local_time = turn.local_time
        ending = turn.content[-_ENDING_CHARACTERS:]
        place.day, place.zone = local_time.toordinal(), local_time.tzinfo
        moment = place.moment = turn.occurred_at.timestamp(), indexed.entry, indexed.key
        if moment > self._latest:
            self._latest, self.zone = moment, place.zone or UTC
        self.table.put(
            place.row,
            conversation=self.numbers.setdefault(turn.conversation_id, len(self.numbers) + 1),
            speaker=self._speaker(turn.speaker),
            day=place.day,
            user=turn.role == "user",
            assistant=turn.role == "assistant",
            asks="?" in ending or "？" in ending,
        )
        if not indexed.passages or turn.role == "system":
            return
        order = self._order.setdefault(turn.conversation_id, [])
        at = bisect(order, (moment, place.row))
        before = order[at - 1][1] if at else NO_TURN
        after = order[at][1] if at < len(order) else NO_TURN
        order.insert(at, (moment, place.row))
        self.table.put(place.row, before=before, after=after)
        if before:
            self.table.put(before, after=place.row)
        if after:
            self.table.put(after, before=place.row)

    def latest_first(self, conversation_id: str) -> Iterator[Place]:
        """Without system turns and empty ones."""
        return (self.places[row] for _, row in reversed(self._order.get(conversation_id, ())))

    def around(self, rows: Rows) -> Rows:
        """Five rows of turns: these, and the two on either side of each."""
        before, after = self.table["before"], self.table["after"]
        earlier, later = before.take(rows), after.take(rows)
        return np.array([rows, earlier, later, before.take(earlier), after.take(later)])

    def _speaker(self, name: str | None) -> int:
        if not name:
            return NOBODY
        if name not in self.speakers:
            self.speakers[name] = len(self.speakers) + 1
            for word in words(name):
                self.speakers_by_word.setdefault(word, []).append(self.speakers[name])
        return self.speakers[name]
