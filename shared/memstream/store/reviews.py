"""People's verdicts on the classifier's types."""

from datetime import datetime

from memstream.models.memories import Memory, MemoryEdit
from memstream.models.operations import Review, ReviewItem
from memstream.store import editing, memories
from memstream.store.database import Database
from memstream.store.queries import load
from memstream.store.users import LockedUser

_SQL = load("reviews")


async def least_confident(db: Database, tenant: str, limit: int) -> list[ReviewItem]:
    rows = await db.fetch(_SQL["least_confident"], tenant, limit)
    return [ReviewItem(user_id=row["user_id"], memory=memories.memory(row)) for row in rows]


async def save(user: LockedUser, review: Review, now: datetime) -> Memory:
    memory = await memories.get(user, review.memory_id)
    await user.db.execute(_SQL["save"], memory.id, memory.type, review.type)
    if review.type == memory.type:
        return memory
    return await editing.edit(user, memory.id, MemoryEdit(type=review.type), None, now)


async def accuracy(db: Database, tenant: str) -> tuple[int, float | None]:
    """How many reviews there are, and the share that confirmed the type."""
    (row,) = await db.fetch(_SQL["accuracy"], tenant)
    return row["reviews"], row["accuracy"]
