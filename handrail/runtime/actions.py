"""Turns that no customer's message starts: events, timers, and what an operator does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from handrail.definition.blueprint import Blueprint
from handrail.definition.results import fields_read
from handrail.errors import InputError, suggest
from handrail.machine.effects import Move
from handrail.machine.snapshot import Phase, Snapshot
from handrail.runtime import calls, requests, secrecy
from handrail.runtime.incoming import checked, identifier
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Turn
from handrail.store.step import Step


@dataclass(frozen=True)
class Action:
    name: str
    """Tells a repetition of this action from another one."""
    act: Callable[[Turn, Thread], Move]


def _by(operator: str | None) -> dict[str, str]:
    return {"operator": operator} if operator else {}


def signal(event: str, operator: str | None = None, request: str | None = None) -> Action:
    def act(turn: Turn, thread: Thread) -> Move:
        if request is None:
            turn.log("event", turn.state, event=event, **_by(operator))
            return turn.machine.signal(thread.snapshot, event)
        waiting = requests.named(turn.machine, thread, request)
        about = {"request": request, "values": waiting.slots}
        turn.log("event", waiting.state, event=event, **_by(operator), **about)
        return turn.machine.signal(thread.snapshot, event, waiting.run)

    named = "" if request is None else f" for {identifier('request', request)}"
    return Action(f"signal {identifier('event', event)}{named}", act)


def _timer(turn: Turn, thread: Thread) -> Move:
    snapshot = thread.snapshot
    if snapshot.timer is None or snapshot.timer > turn.scene.timestamp:
        # An upgrade, or a checkpointer that lost the conversation, has taken the timer away.
        return Move(snapshot, ())
    turn.log("event", turn.state, event="timeout")
    return turn.machine.fire_timer(snapshot)


TIMER = Action("timer", _timer)


def take_over(operator: str | None) -> Action:
    def act(turn: Turn, thread: Thread) -> Move:
        turn.log("operator", turn.state, action="takeover", **_by(operator))
        return turn.machine.take_over(thread.snapshot)

    return Action("takeover", act)


def reply(text: str, operator: str | None) -> Action:
    checked(text)

    def act(turn: Turn, thread: Thread) -> Move:
        snapshot = thread.snapshot
        if snapshot.handoff is None:
            raise InputError("The agent has this conversation. Take it over first.")
        turn.log("operator", turn.state, action="reply", **_by(operator))
        turn.say(secrecy.from_operator(turn, snapshot, text))
        return Move(snapshot, ())

    return Action("reply", act)


def undo(to: str | None) -> Action:
    def act(turn: Turn, thread: Thread) -> Move:
        turn.log("operator", turn.state, action="undo", to=to)
        return turn.machine.undo(thread.snapshot, to)

    return Action(f"undo {to}", act)


def _redo(turn: Turn, thread: Thread) -> Move:
    turn.log("operator", turn.state, action="redo")
    return turn.machine.redo(thread.snapshot)


REDO = Action("redo", _redo)


def unsettled(steps: Sequence[Step]) -> list[Step]:
    """The writes whose last word is `unknown`, oldest first."""
    last = {step.details["key"]: step for step in steps if step.kind in ("tool", "settled")}
    return [step for step in last.values() if step.status == "unknown"]


def settlements(blueprint: Blueprint, doubted: Step) -> list[str]:
    tool = blueprint.tool_named(str(doubted.tool))
    return [*(tool.outcomes if tool else ("ok",)), "error"]


def _refuse_missing(
    blueprint: Blueprint,
    snapshot: Snapshot,
    doubted: Step,
    outcome: str,
    fields: Mapping[str, object],
) -> None:
    """Without a field that it reads, the flow would stop after a write that went through."""
    for run in snapshot.runs:
        if run.phase is Phase.UNSETTLED and run.serial == doubted.details["serial"]:
            read = fields_read(blueprint, blueprint.nodes[run.state], outcome)
            if missing := ", ".join(sorted(read - fields.keys())):
                raise InputError(f"The flow reads {missing} of this result, so give that too.")


def settle(
    outcome: str, fields: Mapping[str, object], key: str | None = None, operator: str | None = None
) -> Action:
    def act(turn: Turn, thread: Thread) -> Move:
        snapshot = thread.snapshot
        unknown = unsettled(turn.record.steps())
        doubted = next((step for step in unknown if key in (None, step.details["key"])), None)
        if doubted is None:
            which = " with that key" if key else ""
            raise InputError(f"No write of this conversation{which} is unknown.")
        outcomes = settlements(turn.scene.blueprint, doubted)
        if outcome not in outcomes:
            raise InputError(
                f"{doubted.tool} has no outcome {outcome!r}. {suggest(outcome, outcomes)}"
            )
        _refuse_missing(turn.scene.blueprint, snapshot, doubted, outcome, fields)
        kept = ("tool", "input", "key", "serial", "undo", "fallback_for")
        details = {name: value for name, value in doubted.details.items() if name in kept}
        status = "error" if outcome == "error" else "ok"
        details |= {"outcome": outcome, "status": status, "output": calls.plain(fields)}
        step = turn.log("settled", doubted.state, details["key"], **details, **_by(operator))
        return turn.machine.settle(
            snapshot, details["serial"], calls.result_of(step), "undo" in details
        )

    return Action(f"settle {outcome}", act)
