"""Turns that no customer's message starts: events, timers, and what an operator does."""

from collections.abc import Callable, Mapping, Sequence

from handrail.errors import InputError, suggest
from handrail.machine.effects import Move
from handrail.machine.snapshot import Snapshot
from handrail.runtime import calls
from handrail.runtime.turn import Turn
from handrail.store.step import Step

Action = Callable[[Turn, Snapshot], Move]


def signal(event: str) -> Action:
    def act(turn: Turn, snapshot: Snapshot) -> Move:
        turn.log("event", turn.state, event=event)
        return turn.machine.signal(snapshot, event)

    return act


def timer(turn: Turn, snapshot: Snapshot) -> Move:
    if snapshot.timer is None or snapshot.timer > turn.scene.timestamp:
        # An upgrade, or a checkpointer that lost the conversation, has taken the timer away.
        return Move(snapshot, ())
    turn.log("event", turn.state, event="timeout")
    return turn.machine.fire_timer(snapshot)


def undo(to: str | None) -> Action:
    def act(turn: Turn, snapshot: Snapshot) -> Move:
        turn.log("operator", turn.state, action="undo", to=to)
        return turn.machine.undo(snapshot, to)

    return act


def redo(turn: Turn, snapshot: Snapshot) -> Move:
    turn.log("operator", turn.state, action="redo")
    return turn.machine.redo(snapshot)


def unsettled(steps: Sequence[Step]) -> list[Step]:
    """The writes whose last word is `unknown`, oldest first."""
    last = {step.details["key"]: step for step in steps if step.kind in ("tool", "settled")}
    return [step for step in last.values() if step.status == "unknown"]


def settle(outcome: str, fields: Mapping[str, object]) -> Action:
    def act(turn: Turn, snapshot: Snapshot) -> Move:
        doubted = next(iter(unsettled(turn.record.steps())), None)
        if doubted is None:
            raise InputError("No write of this conversation is unknown.")
        tool = turn.scene.blueprint.tool_named(str(doubted.tool))
        outcomes = [*(tool.outcomes if tool else ("ok",)), "error"]
        if outcome not in outcomes:
            raise InputError(
                f"{doubted.tool} has no outcome {outcome!r}. {suggest(outcome, outcomes)}"
            )
        kept = ("tool", "input", "key", "serial", "undo", "fallback_for")
        details = {name: value for name, value in doubted.details.items() if name in kept}
        status = "error" if outcome == "error" else "ok"
        details |= {"outcome": outcome, "status": status, "output": calls.plain(fields)}
        step = turn.log("settled", doubted.state, details["key"], **details)
        return turn.machine.settle(
            snapshot, details["serial"], calls.result_of(step), "undo" in details
        )

    return act
