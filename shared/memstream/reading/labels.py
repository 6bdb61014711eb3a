"""The labels that every reader chooses among, and the kind and type of memory that each makes."""

from typing import Literal, get_args

from memstream.models.memories import Kind, MemoryType

Label = Literal[
    "preference", "interest", "goal", "project", "constraint", "personal", "knowledge", "event", "instruction", "howto"
]
LABELS: tuple[Label, ...] = get_args(Label)

KIND_OF_LABEL: dict[Label, Kind] = {
    "preference": "preference",
    "interest": "interest",
    "goal": "goal",
    "project": "project",
    "constraint": "constraint",
    "personal": "personal",
    "knowledge": "knowledge",
    "event": "event",
    "instruction": "preference",
    "howto": "procedure",
}
TYPE_OF_LABEL: dict[Label, MemoryType] = dict.fromkeys(LABELS, "semantic")
TYPE_OF_LABEL |= {"event": "episodic", "instruction": "procedural", "howto": "procedural"}
