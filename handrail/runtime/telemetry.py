"""OpenTelemetry spans and durations. They carry the definition's names, and no values."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from opentelemetry import metrics, trace

from handrail.understanding.model import Exchange

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_tracer, _meter = trace.get_tracer("handrail"), metrics.get_meter("handrail")
_durations = {
    work: _meter.create_histogram(
        f"handrail.{work}.duration", unit="s", explicit_bucket_boundaries_advisory=_SECONDS
    )
    for work in ("turn", "tool", "model")
}
tokens = _meter.create_counter("handrail.model.tokens", unit="{token}")
_chat_seconds = _meter.create_histogram(
    "gen_ai.client.operation.duration",
    unit="s",
    explicit_bucket_boundaries_advisory=[0.01 * 2**power for power in range(14)],
)
_chat_tokens = _meter.create_histogram(
    "gen_ai.client.token.usage",
    unit="{token}",
    explicit_bucket_boundaries_advisory=[4**power for power in range(14)],
)
_PROVIDERS = {
    "amazon_bedrock": "aws.bedrock",
    "azure": "azure.ai.openai",
    "google_genai": "gcp.gemini",
    "google_vertexai": "gcp.vertex_ai",
    "mistral": "mistral_ai",
    "xai": "x_ai",
}
"""Those that the conventions name otherwise than LangChain does."""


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


def _gen_ai(attributes: dict[str, Any]) -> dict[str, Any]:
    return {f"gen_ai.{name}": value for name, value in attributes.items() if value is not None}


def _response(exchange: Exchange) -> dict[str, Any]:
    about = exchange.replies[-1].response_metadata if exchange.replies else {}
    reason = about.get("finish_reason") or about.get("stop_reason") or about.get("done_reason")
    return _gen_ai(
        {
            "response.model": about.get("model_name") or about.get("model"),
            "response.id": about.get("id"),
            "response.finish_reasons": [str(reason)] if reason else None,
            **{f"usage.{kind}": n for kind, n in exchange.tokens.items() if exchange.usage},
        }
    )


@contextmanager
def chat(exchange: Exchange) -> Iterator[None]:
    """A span and metrics by OpenTelemetry's GenAI conventions, without the optional content."""
    about, started = exchange.about, time.perf_counter()
    provider, model = about.get("ls_provider") or exchange.client, about.get("ls_model_name")
    labels = _gen_ai(
        {
            "operation.name": "chat",
            "provider.name": _PROVIDERS.get(provider, provider),
            "request.model": model,
        }
    )
    request = {
        "output.type": "json",
        "request.temperature": about.get("ls_temperature"),
        "request.max_tokens": about.get("ls_max_tokens"),
    }
    with _tracer.start_as_current_span(
        f"chat {model}" if model else "chat",
        kind=trace.SpanKind.CLIENT,
        attributes=labels | _gen_ai(request),
        record_exception=False,
        set_status_on_exception=False,
    ) as span:
        failure = {}
        try:
            yield
        except BaseException as error:
            failure["error.type"] = exchange.failure or type(error).__name__
            span.set_status(trace.StatusCode.ERROR)
            raise
        finally:
            span.set_attributes(_response(exchange) | failure)
            _chat_seconds.record(time.perf_counter() - started, labels | failure)
            for kind, count in exchange.tokens.items() if exchange.usage else ():
                token_type = _gen_ai({"token.type": kind.removesuffix("_tokens")})
                _chat_tokens.record(count, labels | token_type)
