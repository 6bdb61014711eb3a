"""A claim: one statement drawn from a turn. It never changes."""

import hashlib
import json
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from uuid import UUID

from memstream.models.memories import USER, Emotion, Kind, MemoryType


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim:
    text: str
    quote: str
    """The words that it came from, exactly as they stand in the turn."""
    type: MemoryType
    kind: Kind
    importance: int
    confidence: float
    subject: str = USER
    attribute: str | None = None
    value: str | None = None
    polarity: bool = True
    exclusive: bool = False
    """The attribute holds one value at a time, as a home does."""
    changed: bool = False
    """The speaker says that this differs from before."""
    happened_on: date | None = None
    emotion: Emotion | None = None
    location: str | None = None
    links: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordedClaim:
    """A claim with who said it, and when."""

    id: UUID
    claim: Claim
    turn_id: str
    conversation_id: str
    agent_id: str | None
    speaker: str | None
    metadata: dict[str, Any]
    said_at: datetime
    entry: tuple[int, int]
    """The turn's stream entry id, which orders turns of one time."""
    position: int
    """Its place among the claims of its turn."""
    recorded_at: datetime
    """Wall clock."""

    @property
    def order(self) -> tuple[datetime, tuple[int, int], int, UUID]:
        return self.said_at, self.entry, self.position, self.id

    @property
    def voice(self) -> tuple[str | None, str | None]:
        """Claims of different voices never repeat or replace each other."""
        return self.agent_id, self.speaker


def claim_id(conversation_id: str, turn_id: str, claim: Claim) -> UUID:
    """The same in every run and database, so decisions outlive a second reading, an export and an import."""
    identity = json.dumps([conversation_id, turn_id, claim.quote, claim.text])
    return UUID(bytes=hashlib.blake2b(identity.encode(), digest_size=16).digest())
