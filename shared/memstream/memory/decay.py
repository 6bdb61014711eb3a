"""Which unused memories fade."""

from dataclasses import dataclass

from memstream.models.memories import Memory


@dataclass(frozen=True, slots=True)
class Lasting:
    """What saves a memory that has gone unused."""

    above_recalls: int
    from_importance: int


def fades(memory: Memory, lasting: Lasting) -> bool:
    return not (
        memory.pinned
        or memory.kind == "constraint"
        or memory.access_count > lasting.above_recalls
        or memory.importance >= lasting.from_importance
    )
