"""Following a turn through the stages. A turn keeps its W3C traceparent, and each job is a span under it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class Tracer:
    """Does nothing. `otel.OtelTracer` is the one that exports."""

    def begin(self, name: str, traceparent: str | None) -> str | None:
        """Mark a moment in that trace, or in a new one, and return the traceparent for what follows from it."""
        return None

    @contextmanager
    def spans(self, name: str, traceparents: Iterable[str | None]) -> Iterator[None]:
        """One span in each of these traces, since a batch serves many turns."""
        yield

    def close(self) -> None:
        pass
