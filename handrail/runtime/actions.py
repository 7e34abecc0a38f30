"""Turns that no customer's message starts: events, timers, and what an operator does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from handrail.definition.blueprint import Blueprint
from handrail.definition.results import fields_read
from handrail.errors import InputError, suggest
from handrail.machine.effects import Move, Remark
from handrail.machine.snapshot import Phase, Snapshot
from handrail.runtime import calls, ledger, requests, secrecy
from handrail.runtime.incoming import checked, identifier
from handrail.runtime.output import Filler, Question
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
        turn.say(thread.question, Question)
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


def reply(text: str, operator: str | None) -> Action:
    checked(text)

    def act(turn: Turn, thread: Thread) -> Move:
        snapshot = thread.snapshot
        if snapshot.handoff is None:
            raise InputError("The agent has this conversation. Take it over first.")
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


def _refuse_missing(
    blueprint: Blueprint,
    snapshot: Snapshot,
    doubted: ledger.Called,
    outcome: str,
    fields: Mapping[str, object],
) -> None:
    """Without a field that it reads, the flow would stop after a write that went through."""
    for run in snapshot.runs:
        if run.phase is Phase.UNSETTLED and run.serial == doubted.serial:
            read = fields_read(blueprint, blueprint.nodes[run.state], outcome)
            if missing := ", ".join(sorted(read - fields.keys())):
                raise InputError(f"The flow reads {missing} of this result, so give that too.")


def settle(
    outcome: str, fields: Mapping[str, object], key: str | None = None, operator: str | None = None
) -> Action:
    def act(turn: Turn, thread: Thread) -> Move:
        snapshot = thread.snapshot
        unknown = unsettled(turn.record.steps())
        doubted = next((write for write in unknown if key in (None, write.key)), None)
        if doubted is None:
            which = " with that key" if key else ""
            raise InputError(f"No write of this conversation{which} is unknown.")
        outcomes = settlements(turn.scene.blueprint, doubted)
        if outcome not in outcomes:
            raise InputError(
                f"{doubted.tool} has no outcome {outcome!r}. {suggest(outcome, outcomes)}"
            )
        _refuse_missing(turn.scene.blueprint, snapshot, doubted, outcome, fields)
        settled = ledger.Settled(
            **doubted.call(),
            outcome=outcome,
            status="error" if outcome == "error" else "ok",
            output=calls.plain(fields),
            operator=operator or None,
        )
        turn.log(settled, settled.key)
        return turn.machine.settle(snapshot, settled.serial, calls.result_of(settled), settled.undo)

    return Action(f"settle {outcome}", act)
