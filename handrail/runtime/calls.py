"""Makes the tool calls that the machine asks for. A write is claimed, run, then recorded."""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from datetime import date, time
from functools import lru_cache
from itertools import takewhile
from typing import Any

from pydantic import ConfigDict, PydanticUserError, TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from handrail.machine.effects import Call
from handrail.machine.snapshot import Result
from handrail.runtime import callbacks, ledger, privacy, telemetry
from handrail.runtime.thread import RECENT_STEPS, Thread
from handrail.runtime.turn import Turn
from handrail.slots import MASK, Card
from handrail.tools.execution import Attempt
from handrail.tools.tool import Tool

MAX_RESULT_CHARACTERS = 1_000_000
MAX_CLAIMS = 5
"""A tool that takes its process down every time must not do so for ever."""


def perform(turn: Turn, thread: Thread, call: Call) -> Result:
    """Tries the tool, then each fallback for as long as the failure is certain."""
    for tool in call.tool.chain:
        ended = _call_one(turn, thread, call, tool)
        if ended.status != "error":
            break
    return result_of(ended)


def result_of(ended: ledger.Ended) -> Result:
    shown = None if isinstance(ended, ledger.Settled) else ended.shown
    fallback = ended.tool if ended.fallback_for else None
    return Result(ended.outcome, ended.output, shown or {}, fallback)


def _key(thread: Thread, call: Call, tool: Tool, public: Mapping[str, Any]) -> str:
    """The arguments count too, so that a host that forks a conversation cannot reuse a key."""
    parts = [thread.nonce, call.serial, tool.name, call.undo, public]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def _call_one(turn: Turn, thread: Thread, call: Call, tool: Tool) -> ledger.Ended:
    blueprint = turn.scene.blueprint
    values = {
        name: call.values[parameter.source]
        for name, parameter in tool.parameters.items()
        if parameter.source in call.values
        and (parameter.required or call.values[parameter.source] is not None)
    }
    # By the tool's parameters and not by the values, as a recovered turn has no secrets.
    hidden = {name: p for name, p in tool.parameters.items() if p.source in blueprint.secrets}
    key = _key(thread, call, tool, {n: v for n, v in values.items() if n not in hidden})
    earlier = [] if tool.read_only else turn.record.find(key)
    given = earlier[-1].input if earlier else values
    secret = {
        name: parameter.source
        for name, parameter in hidden.items()
        if given.get(name) is not None or (parameter.required and name not in given)
    }
    claim = ledger.Claimed(
        call.state,
        tool=tool.name,
        input=values | dict.fromkeys(secret, MASK),
        key=key,
        serial=call.serial,
        undo=call.undo,
        fallback_for=None if tool is call.tool else call.tool.name,
    )

    latest = [ledger.entry_of(step) for step in reversed(earlier)]
    claims = len(list(takewhile(lambda entry: isinstance(entry, ledger.Claimed), latest)))
    last = latest[0] if latest else None
    if isinstance(last, ledger.Ended) and not (call.undo and _was_refused(last, tool)):
        if all(step.number != earlier[-1].number for step in turn.output.steps):
            turn.output.steps.append(earlier[-1])
            _recount(thread, last)
        return last
    is_predicate = blueprint.predicates.get(tool.name) is tool
    report = None if is_predicate else callbacks.tool_run(tool, claim)
    if not turn.secrets.keys() >= set(secret.values()):
        lost = "The turn was interrupted, and the secret that this call needs is gone."
        attempt = Attempt("unknown" if claims else "error", error=lost)
    elif claims >= (MAX_CLAIMS if tool.idempotent else 1):
        attempt = Attempt("unknown", error="The turn was interrupted after this write was claimed.")
    else:
        values |= {name: turn.secrets[slot] for name, slot in secret.items()}
        arguments = _arguments(turn, tool, values, key)
        if not tool.read_only:
            turn.log(claim, key)
            turn.save_progress(thread)
        with telemetry.measure("tool", tool=tool.name, state=call.state or "") as labels:
            attempt = turn.execute(tool, arguments)
            labels["status"] = attempt.status
        if claims:
            outcome = "unknown" if attempt.outcome == "error" else attempt.outcome
            attempt = dataclasses.replace(
                attempt, outcome=outcome, retries=attempt.retries + claims
            )
    ended = _record(turn, tool, claim, attempt)
    if not tool.read_only:
        # A host may hold the turn at an interrupt now, and no worker is to finish it meanwhile.
        turn.record.save(turn.clock(), with_checkpoint=False, may_be_abandoned=not turn.hosted)
    if report:
        report(ended)
    _recount(thread, ended)
    return ended


def abandon(turn: Turn) -> None:
    """Makes the interrupted write `unknown`, where no state is left to take its result."""
    last = ledger.entry_of(turn.record.steps()[-1])
    if isinstance(last, ledger.Claimed):
        error = "The turn was interrupted after this write was claimed, and the agent has changed."
        unknown = ledger.Called(
            **last.call(),
            outcome="unknown",
            output={},
            status="unknown",
            seconds=0.0,
            retries=0,
            error=error,
        )
        turn.output.steps.append(turn.log(unknown, last.key))


def _recount(thread: Thread, ended: ledger.Ended) -> None:
    """Adds a call to the recent steps, which a handoff's summary shows."""
    given, returned = privacy.brief(ended.input, 200), privacy.brief(ended.output, 300)
    summary = f"{ended.tool}({given}) -> {ended.outcome} {returned}"
    thread.recent_steps = [*thread.recent_steps, summary][-RECENT_STEPS:]


def _was_refused(ended: ledger.Ended, undo: Tool) -> bool:
    """An undo that certainly did nothing can be tried again when the customer asks again."""
    return ended.outcome not in (undo.success, "unknown")


def _record(turn: Turn, tool: Tool, claim: ledger.Claimed, attempt: Attempt) -> ledger.Ended:
    mask = privacy.masker(turn.secret_forms, MASK)
    output = mask(plain(attempt.fields))
    if len(json.dumps(output)) > MAX_RESULT_CHARACTERS:
        error = f"Its result is over the limit of {MAX_RESULT_CHARACTERS:,} characters."
        attempt, output = Attempt("error" if tool.read_only else "unknown", error=error), {}
    shown = {
        name: turn.scene.moment(value)
        for name, value in attempt.fields.items()
        if isinstance(value, date | time) and output.get(name) == plain({name: value})[name]
    }
    is_predicate = turn.scene.blueprint.predicates.get(tool.name) is tool
    ended = (ledger.Branched if is_predicate else ledger.Called)(
        **claim.call(),
        outcome=attempt.outcome if attempt.outcome in tool.outcomes else mask(attempt.outcome),
        output=output,
        status=attempt.status,
        seconds=round(attempt.seconds, 6),
        retries=attempt.retries,
        error=attempt.error and privacy.scrub_error(attempt.error, turn.secret_forms)[:2000],
        shown=shown or None,
    )
    step = turn.log(ended, None if tool.read_only else claim.key)
    if not is_predicate:
        turn.output.steps.append(step)
    return ended


def plain(fields: Mapping[str, Any]) -> dict[str, Any]:
    """As JSON, whatever was returned: a write has happened by now, so this must not fail."""

    def convert(value: Any) -> Any:
        try:
            data = to_jsonable_python(
                value, fallback=str, bytes_mode="base64", inf_nan_mode="strings"
            )
            return json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, TypeError, RecursionError):
            return ascii(value)

    return {name: MASK if isinstance(v, Card) else convert(v) for name, v in fields.items()}


def _arguments(turn: Turn, tool: Tool, values: Mapping[str, Any], key: str) -> dict[str, Any]:
    reserved = {"user": turn.record.user, "idempotency_key": key}
    arguments = {}
    for name, parameter in tool.parameters.items():
        if parameter.source in reserved:
            arguments[name] = reserved[parameter.source]
        elif name in values and tool.takes_json:
            arguments[name] = values[name]
        elif name in values:
            arguments[name] = _typed(turn, parameter.source, values[name], parameter.annotation)
    return arguments


def _typed(turn: Turn, source: str, value: Any, annotation: Any) -> Any:
    """The slot's Python value, or what the tool's annotation asks for instead."""
    blueprint, python = turn.scene.blueprint, value
    if source in blueprint.definition.slots:
        try:
            python = blueprint.slots.python(source, value)
        except (ValueError, TypeError, ArithmeticError):
            # An undo can take a result's field that only shares its name with a slot.
            python = value
    adapter = _adapter(annotation) if annotation is not None else None
    if adapter is None:
        return python
    as_text = " ".join(value.values()) if isinstance(python, Card) else value
    for candidate, strict in ((python, True), (value, False), (as_text, False)):
        try:
            return adapter.validate_python(candidate, strict=strict)
        except ValidationError:
            continue
    return python


@lru_cache(maxsize=256)
def _adapter(annotation: Any) -> TypeAdapter[Any] | None:
    lenient = ConfigDict(coerce_numbers_to_str=True, arbitrary_types_allowed=True)
    for config in (lenient, None):
        try:
            return TypeAdapter(annotation, config=config)
        except PydanticUserError:
            continue
    return None
