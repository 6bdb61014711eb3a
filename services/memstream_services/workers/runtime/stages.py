"""A stage's code, as the runtime takes it. What the stage needs and what follows it are in `pipeline.py`."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from memstream.models.operations import Stage
from memstream.models.tasks import Task
from memstream_services.bootstrap import Parts
from memstream_services.workers.runtime.batch import Work


@dataclass(frozen=True)
class StageDefinition:
    name: Stage
    work: Mapping[Task, Work]
    clock: Callable[[Parts], Awaitable[None]] | None = None
    """Called every few seconds, in every worker of the stage."""
