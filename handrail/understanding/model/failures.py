"""Reads a provider's error: what it objects to, and whether waiting can help."""

import random
import re
from collections.abc import Mapping
from typing import TypeVar

from handrail.errors import HandrailError

T = TypeVar("T")
# llama-cpp-python's server refuses a request with a 500, and OpenAI an endpoint with a 404.
_REFUSALS = (400, 404, 422, 500, 501)
_RETRIES = {429: 4} | dict.fromkeys((408, 500, 502, 503, 504, 529), 2)
FIRST_PAUSE = 0.5


class ModelError(HandrailError):
    """The model gave nothing usable. The turn goes on in embedded mode."""


def described(error: BaseException) -> ModelError:
    status = _status(error)
    kind = type(error).__name__ + (f" (HTTP {status})" if status else "")
    return ModelError(f"The model failed: {kind}: {' '.join(str(error).split())[:400]}")


def public_cause(error: object) -> str:
    """A ModelError's text without the provider's own words, which can quote the prompt."""
    return ": ".join(str(error).split(": ")[:2]).rstrip(".")


def _status(error: BaseException) -> int | None:
    """Each client keeps it somewhere else, and Gemini's wraps the error that has it."""
    for holder in (error, getattr(error, "response", None), error.__cause__):
        for name in ("status_code", "code"):
            if isinstance(status := getattr(holder, name, None), int) and 400 <= status < 600:
                return int(status)
    return None


def remedy(error: Exception, remedies: Mapping[str, T]) -> T | None:
    """Of those whose pattern a refusal matches, the first: it may go on to quote the request."""
    # Some clients refuse a request themselves, before they send it.
    by_client = isinstance(error, ValueError) and "not supported" in str(error)
    if _status(error) not in _REFUSALS and not by_client:
        return None
    # Gemini's client quotes its URL, which has the word "json" in it.
    complaint = re.sub(r"https?://\S+", "", str(error))
    found = [
        (match.start(), pattern)
        for pattern in remedies
        if (match := re.search(pattern, complaint, re.IGNORECASE))
    ]
    return remedies[min(found)[1]] if found else None


def pause(error: Exception, retries: int) -> float | None:
    """The seconds to wait before another try, if there should be one."""
    if retries >= _RETRIES.get(_status(error) or 0, 0) or "insufficient_quota" in str(error):
        return None
    headers = getattr(getattr(error, "response", None), "headers", None) or {}
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", given := headers.get(name, "")):
            return float(given) * unit
    return FIRST_PAUSE * 2.0**retries * random.uniform(0.5, 1)
