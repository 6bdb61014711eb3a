"""Putting turns on the stream: all of them or none, and never by trimming older ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic_core import to_json

from memstream.models.fields import MAX_BACKLOG
from memstream.models.turns import DEFAULT_TENANT, Lane, Turn, lane_for
from memstream.streams.names import Streams

PUBLISH_SCRIPT = """
local backlog = 0
for i = 2, #KEYS do backlog = backlog + redis.call('XLEN', KEYS[i]) end
if backlog >= tonumber(ARGV[1]) then return 0 end
for i = 3, #ARGV do
  if ARGV[2] == '' then redis.call('XADD', KEYS[1], '*', 'data', ARGV[i])
  else redis.call('XADD', KEYS[1], '*', 'data', ARGV[i], 'traceparent', ARGV[2]) end
end
return 1
"""
"""Returns 0, and adds nothing, where the backlog is full."""

# An import stops short of the limit, which leaves room for live turns.
_IMPORT_SHARE = 0.9


@dataclass(frozen=True)
class Publisher:
    """Builds the call of PUBLISH_SCRIPT, for sync and async connections alike."""

    streams: Streams
    max_backlog: int = MAX_BACKLOG

    @cached_property
    def _backlog_streams(self) -> list[str]:
        return [stream.name for stream in self.streams.all()]

    def call(
        self, turns: Sequence[Turn], tenant: str = DEFAULT_TENANT, lane: Lane | None = None, traceparent: str = ""
    ) -> tuple[list[str], list[str | bytes | int]]:
        """The script's keys and arguments."""
        limit = max(1, int(self.max_backlog * _IMPORT_SHARE)) if lane == "bulk" else self.max_backlog
        lane = lane or lane_for(len(turns))
        events = [to_json(vars(turn) | {"tenant": tenant}) for turn in turns]
        return [self.streams.turns(lane).name, *self._backlog_streams], [limit, traceparent, *events]
