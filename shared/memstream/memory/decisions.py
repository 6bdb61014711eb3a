"""A decision: what a person, an LLM or the clock ruled about a claim."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from memstream.memory.claims import Claim
from memstream.models.memories import Kind, MemoryType

Action = Literal[
    "edit", "retype", "pin", "unpin", "archive", "restore", "retire", "same", "replaces", "distinct", "merge"
]


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """
    edit             the memory now says `wording`
    retype           it takes whichever of `type`, `kind`, `subject`, `topics`, `importance` and `metadata` are given
    pin, unpin       a pinned memory never decays
    archive          it has faded, until a restore or a claim recorded later
    restore          it is active again, and what had replaced it is history
    retire           it ended at `ended_at`, replaced by the memory of `other_id` or by one since deleted
    merge            the pair is one fact, worded by `wording`, or else as the memory of `claim_id` is
    distinct         an LLM would not merge the pair, and is not asked again
    same, replaces   only in exports of release 0.1, where they have no effect: its memories say what came of them
    """

    action: Action
    claim_id: UUID
    decided_at: datetime
    other_id: UUID | None = None
    wording: Claim | None = None
    type: MemoryType | None = None
    kind: Kind | None = None
    subject: str | None = None
    topics: tuple[str, ...] | None = None
    importance: int | None = None
    metadata: dict[str, Any] | None = None
    ended_at: datetime | None = None
