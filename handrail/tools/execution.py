"""Runs one tool with its timeout and retries, and judges how it ended."""

import random
import re
import time
from collections.abc import Callable, Mapping
from concurrent.futures import wait
from dataclasses import dataclass, field, replace
from typing import Any

from handrail.tools import background
from handrail.tools.foreign import fields_of
from handrail.tools.mcp import NotRunError, ToolFailedError
from handrail.tools.tool import FAILURES, Outcome, Tool, event_name

FIRST_BACKOFF = 0.1
LONGEST_BACKOFF = 5.0
# Client libraries share no base class for "the request may have arrived", but they name it alike.
_LOST_CONTACT = re.compile(
    "Timeout|TimedOut|Connect|Transport|Network|Protocol|HTTP|URLError|Socket|SSL|"
    "IncompleteRead|EOF|Decode|Operational|Interface|RpcError|ServerError|Cancelled"
)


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
        return Attempt("unknown", error=f"No answer in {tool.timeout:g} s.", retry=tool.repeatable)
    try:
        return _read(tool, future.result())
    except BaseException as error:
        # The tool's own `sys.exit` is its failure. An interrupt of this thread is not.
        if not isinstance(error, Exception) and error is not future.exception():
            raise
        return Attempt(
            "unknown" if _lost_contact(error) else "error",
            error=f"{type(error).__name__}: {error}",
            retry=tool.repeatable or isinstance(error, NotRunError),
        )


def _lost_contact(error: BaseException | None) -> bool:
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        if isinstance(error, NotRunError | ToolFailedError):
            return False
        if any(_LOST_CONTACT.search(base.__name__) for base in type(error).__mro__):
            return True
        if isinstance(error, BaseExceptionGroup) and any(map(_lost_contact, error.exceptions)):
            return True
        seen.add(id(error))
        error = error.__cause__ or error.__context__
    return False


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
