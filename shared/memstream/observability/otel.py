"""Spans over OTLP. The exporter reads OpenTelemetry's own OTEL_* variables."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import Span, StatusCode, set_span_in_context
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from memstream.observability.tracing import Tracer


class OtelTracer(Tracer):
    def __init__(self) -> None:
        self._provider = TracerProvider(resource=Resource.create({"service.name": "memstream"}))
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("memstream")
        self._propagator = TraceContextTextMapPropagator()

    def begin(self, name: str, traceparent: str | None) -> str | None:
        span = self._start(name, traceparent)
        span.end()
        carrier: dict[str, str] = {}
        self._propagator.inject(carrier, set_span_in_context(span))
        return carrier.get("traceparent")

    @contextmanager
    def spans(self, name: str, traceparents: Iterable[str | None]) -> Iterator[None]:
        spans = [self._start(name, traceparent) for traceparent in traceparents if traceparent]
        try:
            yield
        except Exception as error:
            for span in spans:
                span.set_status(StatusCode.ERROR, type(error).__name__)
            raise
        finally:
            for span in spans:
                span.end()

    def close(self) -> None:
        self._provider.shutdown()

    def _start(self, name: str, traceparent: str | None) -> Span:
        return self._tracer.start_span(name, self._propagator.extract({"traceparent": traceparent or ""}))
