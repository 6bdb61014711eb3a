"""The metrics that are measured when they are scraped."""

import time
from typing import get_args

from memstream.models.memories import MemoryType
from memstream.models.tasks import STAGES
from memstream.observability import metrics
from memstream.store import reports
from memstream.store.database import is_outage
from memstream_services.bootstrap import Parts
from memstream_services.delivery.gauges import measure_backlog

# Counting every row is the one costly part, so it may take at most a twentieth of the time.
_REST_PER_SECOND_COUNTED = 20


class Gauges:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._count_after = 0.0

    async def refresh(self) -> None:
        await measure_backlog(self._parts, STAGES)
        began = time.monotonic()
        if began < self._count_after:
            return
        try:
            totals = await reports.totals(self._parts.pool, None)
        except Exception as error:
            if is_outage(error):  # the other metrics matter most just then
                return
            raise
        self._count_after = began + (time.monotonic() - began) * _REST_PER_SECOND_COUNTED
        metrics.TURNS.set(totals.turns)
        metrics.DEAD_LETTERS.set(totals.dead_letters)
        for memory_type in get_args(MemoryType):
            metrics.MEMORIES.labels(memory_type).set(totals.by_type.get(memory_type, 0))
