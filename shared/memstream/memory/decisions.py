"""A decision: what a person, an LLM or the clock ruled about a claim. With the claims, the fold's only input."""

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
    retype           it takes whichever of `type`, `kind`, `importance` and `metadata` are given
    pin, unpin       a pinned memory never decays
    archive          it has faded, until a restore or a claim recorded later
    restore          it is active again, whether it was archived or superseded
    retire           it ended at `ended_at`, replaced by a memory since deleted
    same, replaces,  an LLM's verdict on the pair of `claim_id` and `other_id`; of a pair that
    distinct         replaces, the later claim wins
    merge            the pair is one fact, worded by `wording`, or else by `claim_id`, which says it all
    """

    action: Action
    claim_id: UUID
    decided_at: datetime
    other_id: UUID | None = None
    wording: Claim | None = None
    type: MemoryType | None = None
    kind: Kind | None = None
    importance: int | None = None
    metadata: dict[str, Any] | None = None
    ended_at: datetime | None = None
