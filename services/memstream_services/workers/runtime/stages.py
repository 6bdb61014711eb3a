"""How a stage describes itself to the runtime."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from memstream.models.operations import Stage
from memstream.models.tasks import Task
from memstream_services.bootstrap import Parts
from memstream_services.workers.runtime.batch import Work


@dataclass(frozen=True)
class StageDefinition:
    name: Stage
    work: Mapping[Task, Work]
    uses: Literal["reader", "embedder"] | None = None
    clock: Callable[[Parts], Awaitable[None]] | None = None
    """Called every few seconds, in every worker of the stage."""
