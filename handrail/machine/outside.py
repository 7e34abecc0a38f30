"""What reaches a conversation from elsewhere than the customer: events, timers and people."""

from handrail.definition.blueprint import LIMIT, Frames
from handrail.errors import InputError, suggest
from handrail.machine import leaving, retreat, runs
from handrail.machine.commands import Act
from handrail.machine.draft import Draft
from handrail.machine.hearing import Hearing
from handrail.machine.snapshot import Fact, Phase, Result, Run

RESUME = "resume"
"""The event by which a person hands a conversation back."""


def _interrupt(draft: Draft) -> None:
    """A question about going back, or about what was meant, lapses."""
    draft.snapshot.retreat = draft.snapshot.clarifying = None
    draft.snapshot.moves = 0


def _in_handoff_state(draft: Draft, run: Run) -> bool:
    node = draft.blueprint.nodes[run.state]
    return run.phase is Phase.HELD and node.kind == "handoff" and bool(run.stamp)


def awaited(draft: Draft) -> dict[str, Run]:
    """Each event that a run is waiting for, and the oldest such run."""
    found: dict[str, Run] = {}
    for run in sorted(draft.snapshot.runs, key=lambda run: run.id):
        if run.phase is Phase.WAIT or _in_handoff_state(draft, run):
            state = run.state
        elif run.way_back:
            state = run.way_back.frames[-1]
        else:
            continue
        for event in draft.blueprint.nodes[state].targets.keys() - {LIMIT}:
            found.setdefault(event, run)
    return found


def _unsettled(draft: Draft) -> list[Run]:
    return [run for run in draft.snapshot.runs if run.phase is Phase.UNSETTLED]


def _release(draft: Draft) -> None:
    """The person is done, unless another run still needs one."""
    held = any(_in_handoff_state(draft, run) for run in draft.snapshot.runs)
    if not held and not _unsettled(draft):
        draft.snapshot.handoff = None


def signal(draft: Draft, event: str) -> None:
    waiting = awaited(draft)
    _interrupt(draft)
    if event in waiting:
        run = waiting[event]
        held = _in_handoff_state(draft, run)
        if run.way_back and not held and run.phase is not Phase.WAIT:
            _keep_for_later(draft, run, run.way_back.frames, event)
            return
        _wake(draft, run, event)
        if held:
            run.woken = False
            _release(draft)
    elif event == RESUME and draft.snapshot.handoff is not None:
        _hand_back(draft)
    else:
        names = [*waiting, *([RESUME] if draft.snapshot.handoff is not None else [])]
        hint = suggest(event, names) if names else "It is waiting for none. Its ledger says why."
        raise InputError(f"The conversation is not waiting for the event {event!r}. {hint}")


def _keep_for_later(draft: Draft, run: Run, frames: Frames, event: str) -> None:
    fact = Fact(f"{frames[-1]}.{event}", frames, event, draft.blueprint.stamps[frames[-1]])
    run.replay, run.way_back = (*run.replay, fact), None
    runs.give_floor(draft)


def _wake(draft: Draft, run: Run, event: str) -> None:
    runs.bring_forward(draft, run)
    run.event, run.phase, run.woken = event, Phase.LEAVE, True


def take_over(draft: Draft) -> None:
    """The same move as a customer's asking for a person, which the checker explores."""
    if draft.snapshot.handoff is None:
        _interrupt(draft)
        draft.remark("handoff")
        runs.hand_off(draft, "A person took the conversation over.")


def holding_back(draft: Draft) -> str | None:
    """Why `resume` cannot hand the conversation back."""
    if _unsettled(draft):
        return "A write is still unknown. Settle it, which also hands back."
    for run in draft.snapshot.runs:
        if _in_handoff_state(draft, run) and (events := draft.blueprint.nodes[run.state].events):
            return f"{run.state} hands back by its events. {suggest(RESUME, events)}"
    return None


def _hand_back(draft: Draft) -> None:
    if reason := holding_back(draft):
        raise InputError(reason)
    for run in [run for run in draft.snapshot.runs if _in_handoff_state(draft, run)]:
        runs.bring_forward(draft, run)
        runs.finish(draft)
    draft.snapshot.handoff = None
    draft.remark("handed_back")
    runs.give_floor(draft)


def fire_timer(draft: Draft) -> None:
    due = draft.snapshot.timer
    _interrupt(draft)
    run = next(r for r in draft.snapshot.runs if r.phase is Phase.WAIT and r.due == due)
    _wake(draft, run, "timeout")


def settle(draft: Draft, serial: int, result: Result, undo: bool) -> None:
    """A person says how an unknown write ended. A flow that handled `unknown` has moved on."""
    for run in _unsettled(draft):
        if run.serial == serial and not undo:
            _interrupt(draft)
            runs.bring_forward(draft, run)
            run.phase = Phase.CALL
            _release(draft)
            leaving.record(draft, result)


def undo(draft: Draft, to: str | None) -> None:
    """The operator's undo, which asks nobody."""
    snapshot = draft.snapshot
    if snapshot.handoff is not None:
        raise InputError("A person has this conversation. Hand it back first.")
    passed = [fact.frames[-1] for run in snapshot.runs for fact in run.trail if not fact.kept]
    if to is not None and to not in passed:
        raise InputError(f"No open flow has been through {to!r}. {suggest(to, passed)}")
    _interrupt(draft)
    if not retreat.undo(draft, to, agreed=True):
        reasons = [effect.reason for effect in draft.effects if hasattr(effect, "reason")]
        raise InputError(reasons[-1] if reasons else "There is nothing to undo.")


def redo(draft: Draft) -> None:
    if draft.snapshot.redo is None or draft.snapshot.handoff is not None:
        raise InputError("There is nothing to redo.")
    draft.snapshot.retreat = None
    Hearing(draft, [Act.REDO]).hear()
