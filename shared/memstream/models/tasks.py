"""The kinds of job, and the stage that does each."""

from typing import Literal, get_args

from memstream.models.operations import Stage

Task = Literal[
    "classify", "extract", "embed_passages", "embed_claims", "embed_restored", "deduplicate", "merge", "summarise",
    "decay",
]  # fmt: skip

STAGES: tuple[Stage, ...] = get_args(Stage)
STAGE_OF: dict[Task, Stage] = {
    "classify": "classify",
    "extract": "extract",
    "embed_passages": "embed",
    "embed_claims": "embed",
    "embed_restored": "embed",
    "deduplicate": "deduplicate",
    "merge": "consolidate",
    "summarise": "consolidate",
    "decay": "decay",
}
