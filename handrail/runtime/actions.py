"""Turns that no customer's message starts: events, timers, and what an operator does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from handrail.definition.blueprint import Blueprint
from handrail.definition.results import Shape, fields_read
from handrail.errors import InputError, suggest
from handrail.machine.effects import Move, Remark
from handrail.machine.outside import RESUME
from handrail.machine.snapshot import Phase, Snapshot
from handrail.runtime import calls, handoffs, ledger, requests, secrecy, settling
from handrail.runtime.incoming import checked, identifier
from handrail.runtime.output import Asked, Filler
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Turn
from handrail.store.step import Step


@dataclass(frozen=True)
class Action:
    name: str
    """Tells a repetition of this action from another one."""
    act: Callable[[Turn, Thread], Move]


def signal(event: str, operator: str | None = None, request: str | None = None) -> Action:
    def act(turn: Turn, thread: Thread) -> Move:
        if event == RESUME:
            handoffs.refuse_others(turn.record.steps(), operator)
        if request is None:
            turn.log(ledger.Signalled(turn.state, event, operator or None))
            return turn.machine.signal(thread.snapshot, event)
        waiting = requests.named(turn.machine, thread, request)
        turn.log(ledger.Signalled(waiting.state, event, operator or None, request, waiting.slots))
        return turn.machine.signal(thread.snapshot, event, waiting.run)

    named = "" if request is None else f" for {identifier('request', request)}"
    return Action(f"signal {identifier('event', event)}{named}", act)


def _timer(turn: Turn, thread: Thread) -> Move:
    snapshot = thread.snapshot
    if snapshot.timer is None or snapshot.timer > turn.scene.timestamp:
        # An upgrade, or a checkpointer that lost the conversation, has taken the timer away.
        return Move(snapshot, ())
    turn.log(ledger.Signalled(turn.state, "timeout"))
    return turn.machine.fire_timer(snapshot)


TIMER = Action("timer", _timer)


def prompt(turn: Turn, thread: Thread) -> Move:
    """Puts the pending question again, or else greets. Nothing changes."""
    snapshot = thread.snapshot
    if snapshot.at_rest and thread.question:
        turn.say(thread.question, Asked)
    elif snapshot.status == "idle":
        turn.say(turn.wording.sentence("greeting_idle"), Filler)
    elif snapshot.run and snapshot.status == "waiting":
        turn.say(turn.wording.remark(Remark("waiting", {"flow": snapshot.run.flow})), Filler)
    elif snapshot.status == "handed_off":
        turn.say(turn.wording.sentence("with_person"), Filler)
    # Should this reply reach nobody, no later yes can answer it.
    turn.output.asks_something_new = True
    return Move(snapshot, ())


def take_over(operator: str | None) -> Action:
    def act(turn: Turn, thread: Thread) -> Move:
        turn.log(ledger.Operated(turn.state, "takeover", operator=operator or None))
        return turn.machine.take_over(thread.snapshot)

    return Action("takeover", act)


def _refuse_unless_handed_off(snapshot: Snapshot) -> None:
    if snapshot.handoff is None:
        raise InputError("The agent has this conversation. Take it over first.")


def claim(operator: str, *, force: bool = False, release: bool = False) -> Action:
    """Makes a handoff this operator's, or with `release` nobody's. `force` overrides a claim."""
    name = handoffs.RELEASE if release else handoffs.CLAIM

    def act(turn: Turn, thread: Thread) -> Move:
        _refuse_unless_handed_off(thread.snapshot)
        if not force:
            handoffs.refuse_others(turn.record.steps(), operator)
        turn.log(ledger.Operated(turn.state, name, operator=operator))
        return Move(thread.snapshot, ())

    return Action(name, act)


def reply(text: str, operator: str | None) -> Action:
    checked(text)

    def act(turn: Turn, thread: Thread) -> Move:
        snapshot = thread.snapshot
        _refuse_unless_handed_off(snapshot)
        handoffs.refuse_others(turn.record.steps(), operator)
        turn.log(ledger.Operated(turn.state, "reply", operator=operator or None))
        turn.say(secrecy.from_operator(turn, snapshot, text))
        return Move(snapshot, ())

    return Action("reply", act)


def undo(to: str | None) -> Action:
    def act(turn: Turn, thread: Thread) -> Move:
        turn.log(ledger.Operated(turn.state, "undo", to))
        return turn.machine.undo(thread.snapshot, to)

    return Action(f"undo {to}", act)


def _redo(turn: Turn, thread: Thread) -> Move:
    turn.log(ledger.Operated(turn.state, "redo"))
    return turn.machine.redo(thread.snapshot)


REDO = Action("redo", _redo)


def unsettled(steps: Sequence[Step]) -> list[ledger.Called]:
    """The writes whose last word is `unknown`, oldest first."""
    entries = map(ledger.entry_of, steps)
    last = {e.key: e for e in entries if isinstance(e, ledger.Called | ledger.Settled)}
    return [e for e in last.values() if isinstance(e, ledger.Called) and e.status == "unknown"]


def settlements(blueprint: Blueprint, doubted: ledger.Called) -> list[str]:
    tool = blueprint.tool_named(doubted.tool)
    return [*(tool.outcomes if tool else ("ok",)), "error"]


def shapes(
    blueprint: Blueprint, snapshot: Snapshot, doubted: ledger.Called, outcome: str
) -> dict[str, Shape]:
    """The fields that a settlement must give. A flow that has moved on reads none."""
    for run in snapshot.runs:
        if run.phase is Phase.UNSETTLED and run.serial == doubted.serial and not doubted.undo:
            return fields_read(blueprint, blueprint.nodes[run.state], outcome)
    return {}


def settle(
    outcome: str,
    fields: Mapping[str, object],
    key: str | None = None,
    operator: str | None = None,
    hand_back: bool = True,
) -> Action:
    def act(turn: Turn, thread: Thread) -> Move:
        snapshot, blueprint, steps = thread.snapshot, turn.scene.blueprint, turn.record.steps()
        unknown = unsettled(steps)
        doubted = next((write for write in unknown if key in (None, write.key)), None)
        if doubted is None:
            which = " with that key" if key else ""
            raise InputError(f"No write of this conversation{which} is unknown.")
        outcomes = settlements(blueprint, doubted)
        if outcome not in outcomes:
            raise InputError(
                f"{doubted.tool} has no outcome {outcome!r}. {suggest(outcome, outcomes)}"
            )
        given = settling.checked(shapes(blueprint, snapshot, doubted, outcome), fields)
        settled = ledger.Settled(
            **doubted.call(),
            outcome=outcome,
            status="error" if outcome == "error" else "ok",
            output=calls.plain(given),
            operator=operator or None,
        )
        turn.log(settled, settled.key)
        is_over = hand_back and not handoffs.is_wanted(steps, blueprint.language)
        result = calls.result_of(settled)
        return turn.machine.settle(snapshot, settled.serial, result, settled.undo, is_over)

    return Action(f"settle {outcome}", act)
