"""What an index is built and extended from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pgvector import HalfVector

from memstream.recall.index import Index
from memstream.store import memories, turns
from memstream.store.database import Database, Row
from memstream.store.queries import load

_SQL = load("recall")


@dataclass(frozen=True, slots=True)
class Standing:
    """A user at this moment: all that a request reads from Postgres when their index is warm."""

    key: int
    version: int
    removed_version: int
    model: str
    profile: dict[str, Any]
    pending: int
    summary: str | None


@dataclass(frozen=True, slots=True)
class Rows:
    row: Row

    @property
    def version(self) -> int:
        return int(self.row["version"])

    @property
    def removed_version(self) -> int:
        return int(self.row["removed_version"])

    def __len__(self) -> int:
        return sum(len(self.row[name]) for name in ("turns", "memories", "digests"))

    def add_to(self, index: Index) -> Index:
        row = self.row
        vectors = [vector.to_numpy().astype(np.float32) for vector in row["vectors"]]
        index.extend(
            [turns.indexed(turn) for turn in row["turns"]],
            [memories.indexed(memory) for memory in row["memories"]],
            dict(zip(row["digests"], vectors, strict=True)),
            [str(memory_id) for memory_id in row["absorbed"]],
        )
        return index


async def standing(
    db: Database, tenant: str, user_id: str, conversation_id: str | None, agent_id: str | None
) -> Standing | None:
    row = await db.fetchrow(_SQL["standing"], tenant, user_id, conversation_id, agent_id)
    return Standing(*row) if row else None


async def since(db: Database, user_key: int, version: int, model: str) -> Rows | None:
    """All that was written after that version, as of one moment. Vectors of another model are left out."""
    row = await db.fetchrow(_SQL["since"], user_key, version, model)
    return Rows(row) if row else None


async def expected_bytes(db: Database, user_key: int) -> int:
    """About what the user's whole index would take."""
    return int(await db.fetchval(_SQL["expected_bytes"], user_key))


async def shortlist(
    db: Database,
    user_key: int,
    terms: Sequence[str],
    vector: NDArray[np.float32] | None,
    conversation_id: str | None,
    most: int,
) -> Rows | None:
    """For a user too large to cache: the nearest by meaning and by words, the standing facts and the latest turns."""
    probe = None if vector is None else HalfVector(vector)
    row = await db.fetchrow(_SQL["shortlist"], user_key, terms, probe, conversation_id, most)
    return Rows(row) if row else None
