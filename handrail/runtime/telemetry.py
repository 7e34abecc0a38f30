"""OpenTelemetry spans and durations. They carry the definition's names, and no values."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from opentelemetry import metrics, trace

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_tracer, _meter = trace.get_tracer("handrail"), metrics.get_meter("handrail")
_durations = {
    work: _meter.create_histogram(
        f"handrail.{work}.duration", unit="s", explicit_bucket_boundaries_advisory=_SECONDS
    )
    for work in ("turn", "tool", "model")
}
tokens = _meter.create_counter("handrail.model.tokens", unit="{token}")


@contextmanager
def measure(work: Literal["turn", "tool", "model"], **labels: str) -> Iterator[dict[str, str]]:
    """Add to the labels inside the block. A `status` of error or unknown marks a failure."""
    started = time.perf_counter()
    # An exception's text can hold what a customer wrote.
    with _tracer.start_as_current_span(
        f"handrail.{work}", record_exception=False, set_status_on_exception=False
    ) as span:
        try:
            yield labels
        except BaseException as error:
            labels.update(status="error", error=type(error).__name__)
            raise
        finally:
            attributes = {f"handrail.{name}": value for name, value in labels.items()}
            span.set_attributes(attributes)
            if labels.get("status") in ("error", "unknown"):
                span.set_status(trace.StatusCode.ERROR)
            _durations[work].record(time.perf_counter() - started, attributes)
