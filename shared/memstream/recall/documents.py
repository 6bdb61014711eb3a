"""What an index is given."""

from dataclasses import dataclass

from memstream.memory.profile import ProfileFact
from memstream.models.turns import RecordedTurn

IndexedMemory = ProfileFact
"""A memory, with the attribute, value and polarity that the profile reads."""


@dataclass(frozen=True, slots=True)
class IndexedTurn:
    key: int
    turn: RecordedTurn
    entry: tuple[int, int]
    """The turn's stream entry id, which orders turns of one time."""
    passages: tuple[tuple[int, int], ...]
