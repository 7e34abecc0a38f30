"""A written conversation, with what must hold after each turn."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from handrail.definition import yaml_file
from handrail.definition.blueprint import Blueprint
from handrail.definition.models import Names, seconds
from handrail.definition.source import LocatedError, Problem, Source
from handrail.errors import InputError, suggest
from handrail.machine.snapshot import Status
from handrail.runtime import actions
from handrail.runtime.reply import Reply
from handrail.testing.bench import Bench
from handrail.tools.execution import Attempt, execute
from handrail.tools.tool import FAILURES, Tool

FOLDER = "scenarios"
Forced = str | dict[str, Any]


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Exchange(_Model):
    customer: str | None = None
    event: str | None = None
    wait: str | None = None

    state: str | None = None
    status: Status | None = None
    asking: str | None = None
    slots: dict[str, Any] = {}
    calls: list[str | dict[str, dict[str, Any]]] | None = None
    says: Names = []
    never_says: Names = []
    sources: Names | None = None

    @field_validator("wait")
    @classmethod
    def _is_duration(cls, wait: str) -> str:
        seconds(wait)
        return wait

    @model_validator(mode="after")
    def _has_one_input(self) -> Self:
        if [self.customer, self.event, self.wait].count(None) != 2:
            raise ValueError("A turn needs exactly one of `customer`, `event` and `wait`.")
        return self


class Scenario(_Model):
    now: datetime | None = None
    user: str | None = None
    force: dict[str, Forced | list[Forced]] = {}
    real_writes: bool = False
    turns: list[Exchange] = Field(min_length=1)


def files(blueprint: Blueprint) -> list[Path]:
    return sorted(path for path in (blueprint.folder / FOLDER).glob("*.y*ml") if path.is_file())


def load(path: Path, blueprint: Blueprint) -> tuple[Scenario, Source]:
    scenario, source = yaml_file.load(path, Scenario)
    problems = []
    for name, forced in scenario.force.items():
        tool = blueprint.tool_named(name) or blueprint.predicates.get(name)
        if tool is None:
            message = f"There is no tool {name!r}. {suggest(name, blueprint.tools)}"
            problems.append(Problem(("force", name), message))
            continue
        for attempt in _attempts(forced):
            if tool.outcomes and attempt.outcome not in (*tool.outcomes, *FAILURES):
                hint = suggest(attempt.outcome, (*tool.outcomes, *FAILURES))
                problems.append(
                    Problem(("force", name), f"There is no outcome {attempt.outcome!r}. {hint}")
                )
    for number, turn in enumerate(scenario.turns):
        if turn.state is not None and turn.state not in blueprint.nodes:
            whole = [name for name in blueprint.nodes if name.partition(".")[2] == turn.state]
            hint = f"Write {whole[0]!r}." if whole else suggest(turn.state, blueprint.nodes)
            message = f"There is no state {turn.state!r}. {hint}"
            problems.append(Problem(("turns", number, "state"), message))
    if problems:
        raise LocatedError(source, problems)
    return scenario, source


def _attempts(forced: Forced | list[Forced]) -> list[Attempt]:
    results = [
        {"outcome": f} if isinstance(f, str) else f
        for f in (forced if isinstance(forced, list) else [forced])
    ]
    return [
        Attempt(
            str(result.get("outcome", "ok")), {k: v for k, v in result.items() if k != "outcome"}
        )
        for result in results
    ]


@dataclass
class _Tools:
    """The last outcome that is forced for a tool repeats."""

    forced: dict[str, list[Attempt]]
    real_writes: bool
    refused: str | None = None

    def __call__(self, tool: Tool, arguments: Mapping[str, Any]) -> Attempt:
        if queue := self.forced.get(tool.name):
            return queue.pop(0) if len(queue) > 1 else queue[0]
        if tool.read_only or self.real_writes:
            return execute(tool, arguments)
        self.refused = tool.name
        return Attempt("error", error="The scenario allows no real write.")


def run(bench: Bench, scenario: Scenario, source: Source) -> str | None:
    """The first thing that does not hold, with its file and line. None where all do."""
    tools = _Tools({n: _attempts(f) for n, f in scenario.force.items()}, scenario.real_writes)
    bench.now = scenario.now or datetime.now().astimezone()
    with bench.conversation(tools) as conversation:
        for number, turn in enumerate(scenario.turns):
            try:
                reply = _take(bench, conversation, turn, scenario.user)
            except InputError as error:
                return source.describe(Problem(("turns", number), str(error)))
            if tools.refused:
                message = f"{tools.refused} writes. List it under `force`, or set `real_writes`."
                return source.describe(Problem(("turns", number), message))
            for key, expected, got in _mismatches(turn, reply):
                message = f"Expected {expected!r}, and got {got!r}."
                message += "" if got is reply.text else f" The reply was {reply.text!r}."
                return source.describe(Problem(("turns", number, key), message))
    return None


def _take(bench: Bench, conversation: str, turn: Exchange, user: str | None) -> Reply:
    if turn.customer is not None:
        return bench.say(conversation, turn.customer, user)
    if turn.event is not None:
        return bench.engine.act(conversation, actions.signal(turn.event))
    bench.now += timedelta(seconds=seconds(str(turn.wait)))
    if reply := bench.engine.wake(conversation, delivered=True):
        return reply
    raise InputError(f"No timer is due after {turn.wait}.")


def _same(expected: Any, got: Any) -> bool:
    """YAML cannot tell the number 20.00 from the text, so neither does this."""
    if expected == got or str(expected) == str(got):
        return True
    try:
        return not isinstance(expected, bool | str) and float(expected) == float(got)
    except (TypeError, ValueError):
        return False


def _mismatches(turn: Exchange, reply: Reply) -> Iterator[tuple[str, Any, Any]]:
    for key in ("state", "status", "asking"):
        if key in turn.model_fields_set and getattr(turn, key) != getattr(reply, key):
            yield key, getattr(turn, key), getattr(reply, key)
    for slot, value in turn.slots.items():
        if not _same(value, reply.slots.get(slot)):
            yield "slots", {slot: value}, {slot: reply.slots.get(slot)}
    if turn.calls is not None:
        calls: list[dict[str, Any]] = [
            {call: {}} if isinstance(call, str) else call for call in turn.calls
        ]
        wanted = [pair for call in calls for pair in call.items()]
        if [name for name, _ in wanted] != [step.tool for step in reply.steps]:
            yield "calls", [name for name, _ in wanted], [step.tool for step in reply.steps]
        for (name, arguments), step in zip(wanted, reply.steps, strict=False):
            if not all(_same(value, step.input.get(key)) for key, value in arguments.items()):
                yield "calls", {name: arguments}, {name: step.input}
    yield from (("says", text, reply.text) for text in turn.says if text not in reply.text)
    yield from (("never_says", f"no {t}", reply.text) for t in turn.never_says if t in reply.text)
    documents = sorted({source.document for source in reply.sources})
    if turn.sources is not None and sorted(turn.sources) != documents:
        yield "sources", turn.sources, documents


def pass_power(passes: int, trials: int, k: int) -> float:
    """An unbiased estimate of the chance that k tries in a row all pass."""
    return math.comb(passes, k) / math.comb(trials, k)
