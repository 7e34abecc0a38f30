"""Runs one tool with its timeout and retries, and judges how it ended."""

import random
import time
from collections.abc import Callable, Mapping
from concurrent.futures import wait
from dataclasses import dataclass, field, replace
from typing import Any

from handrail.tools import background, overdue
from handrail.tools.failures import NotRunError, leaves_doubt
from handrail.tools.foreign import fields_of, reading_result
from handrail.tools.tool import FAILURES, Outcome, Tool, event_name

FIRST_BACKOFF = 0.1
LONGEST_BACKOFF = 5.0


@dataclass(frozen=True)
class Attempt:
    outcome: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    error: str | None = None
    retries: int = 0
    seconds: float = 0.0
    retry: bool = False

    @property
    def status(self) -> str:
        return self.outcome if self.outcome in FAILURES else "ok"


Executor = Callable[[Tool, Mapping[str, Any]], Attempt]


def execute(tool: Tool, arguments: Mapping[str, Any]) -> Attempt:
    started, doubt = time.perf_counter(), False
    for retries in range(tool.retries + 1):
        if retries:
            backoff = min(FIRST_BACKOFF * 2 ** (retries - 1), LONGEST_BACKOFF)
            time.sleep(backoff * random.uniform(0.5, 1))
        attempt = _once(tool, arguments)
        doubt = doubt or attempt.outcome == "unknown"
        if not attempt.retry:
            break
    outcome = attempt.outcome
    if outcome in FAILURES:
        # A later failure does not show that an earlier attempt failed too.
        outcome = "unknown" if doubt and not tool.read_only else "error"
    return replace(attempt, outcome=outcome, retries=retries, seconds=time.perf_counter() - started)


def _once(tool: Tool, arguments: Mapping[str, Any]) -> Attempt:
    if refusal := overdue.refusal(tool.function):
        return Attempt("error", error=refusal)
    if tool.connect:
        failure = background.start(tool.connect, {"seconds": tool.timeout}).exception()
        if failure:
            return Attempt("error", error=str(failure), retry=isinstance(failure, NotRunError))
    try:
        future = background.start(tool.function, arguments)
    except TypeError as error:
        return Attempt("error", error=f"TypeError: {error}")
    if not wait([future], tool.timeout).done:
        future.cancel()
        overdue.add(tool.function, future)
        return Attempt("unknown", error=f"No answer in {tool.timeout:g} s.", retry=tool.repeatable)
    try:
        value = future.result()
        with reading_result():
            return _read(tool, value)
    except BaseException as error:
        # The tool's own `sys.exit` is its failure. An interrupt of this thread is not.
        if not isinstance(error, Exception) and error is not future.exception():
            raise
        return Attempt(
            "unknown" if leaves_doubt(error) else "error",
            error=f"{type(error).__name__}: {error}",
            retry=tool.repeatable or isinstance(error, NotRunError),
        )


def _read(tool: Tool, value: Any) -> Attempt:
    if isinstance(value, Outcome):
        name, fields = event_name(value.name), value.fields
    elif tool.outcomes == ("ok",) and not isinstance(value, str | bool):
        name, fields = "ok", fields_of(value)
    else:
        name, fields = event_name(value), {}
    if name in tool.outcomes or name in FAILURES or not tool.outcomes:
        return Attempt(name, fields)
    # It ran to its end, so it may well have written.
    error = f"It returned {name!r}, which is none of its outcomes: {', '.join(tool.outcomes)}."
    return Attempt("unknown", fields, error)
