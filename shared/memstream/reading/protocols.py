"""The seam: all that the pipeline asks about what words mean. The local models and an LLM stand behind it alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol
from uuid import UUID

from memstream.memory.claims import Claim, RecordedClaim
from memstream.memory.readings import Reading
from memstream.memory.verdicts import Relation
from memstream.models.memories import Classification
from memstream.providers.protocols import Usage
from memstream.reading.windows import Window

Pair = tuple[RecordedClaim, RecordedClaim]
"""The earlier claim first. Each has the words that its memory has now."""


@dataclass(frozen=True, slots=True)
class Known:
    """An active memory that a turn might repeat or end."""

    claim_id: UUID
    text: str
    agent_id: str | None
    speaker: str | None
    importance: int
    said_at: datetime


@dataclass(frozen=True, slots=True)
class Read:
    """What was made of one turn."""

    reading: Reading
    classification: Classification
    claims: Sequence[Claim]
    relations: Mapping[tuple[UUID, UUID], Relation] = field(default_factory=dict)
    """Where the reader judged too: by the earlier and the later claim's id, which for a new claim is `claim_id`'s."""


class Reader(Protocol):
    @property
    def name(self) -> str:
        """With its version. It is stored with all that it finds."""

    async def read(self, windows: Sequence[Window], known: Sequence[Known], usage: Usage) -> list[Read]:
        """Takes one user's turns in the order said. `known` is only for a reader that judges too."""


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    async def judge(self, pairs: Sequence[Pair], usage: Usage) -> list[Relation]: ...
