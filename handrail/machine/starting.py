"""Starts the flows that a message asks for."""

from collections.abc import Sequence
from dataclasses import replace

from handrail.machine import runs
from handrail.machine.commands import (
    Act,
    SetSlot,
    Start,
)
from handrail.machine.heard import ASIDE, Heard
from handrail.machine.snapshot import Phase, Run, Secret


def wanted(heard: Heard) -> list[Start]:
    """The flows to start. Asking for the one under way only gives it values."""
    run, found = heard.snapshot.run, list[Start]()
    under_way = run.flow if run and run.phase is not Phase.WAIT else None
    # Another run could repeat the write that is in doubt.
    is_barred = any(each.passing and each.passing.insists for each in heard.snapshot.runs)
    for start in heard.all(Start):
        if start.flow not in heard.draft.blueprint.startable or is_barred:
            heard.refuse(start, f"the customer cannot start {start.flow!r}.")
            heard.dropped = True
        elif start.flow in heard.snapshot.kept:
            heard.refuse(start, f"{start.flow} is kept.")
            heard.draft.remark("already_done", flow=start.flow)
        elif start.flow == under_way and not start.another and Act.CANCEL not in heard.commands:
            heard.commands += [SetSlot(slot, value) for slot, value in start.values.items()]
            heard.friction = max(heard.friction, ASIDE)
        else:
            found.append(_in_place_of(heard, run, start) if start.instead and run else start)
    return found


def _in_place_of(heard: Heard, run: Run, start: Start) -> Start:
    """ "Just return it instead" gives the exchange up, and keeps the order."""
    blueprint = heard.draft.blueprint
    if run.phase is Phase.WAIT:
        return start
    if Act.CANCEL not in heard.commands:
        heard.commands.append(Act.CANCEL)
    shared = {*blueprint.askable(start.flow)} & {*blueprint.dynamic_slots}
    held = {slot: v for slot, v in run.slots.items() if slot in shared and v is not None}
    return replace(start, values=held | start.values)


def begin(heard: Heard, starts: Sequence[Start]) -> None:
    draft, snapshot, current = heard.draft, heard.snapshot, heard.snapshot.run
    chosen: list[Run] = []
    for start in starts:
        given = [SetSlot(slot, value) for slot, value in start.values.items()]
        allowed = [c for c in given if heard.may_set(start.flow, c, is_own=False)]
        values = {c.slot: heard.stored(c.slot, c.value) for c in allowed}
        same = [r for r in snapshot.runs if r.flow == start.flow and r.phase is not Phase.WAIT]
        same = [r for r in same if r is not current and not start.another]
        if same and all(same[-1].slots.get(s) == v for s, v in values.items()):
            snapshot.runs = [run for run in snapshot.runs if run is not same[-1]]
            chosen.append(same[-1])
        elif len(snapshot.runs) + len(chosen) >= runs.MAX_RUNS:
            heard.refuse(start, f"{runs.MAX_RUNS} runs are already open.")
            draft.remark("too_many")
        else:
            draft.decide("started", f"The customer asked for {start.flow}.", start.flow)
            chosen.append(runs.new_run(draft, start.flow, values, start.request))
    if not chosen:
        return
    # Whoever may have meant a yes must not think that it was taken.
    is_in_doubt = heard.asked and not heard.moved and Act.UNCLEAR in heard.commands
    is_in_doubt = is_in_doubt and draft.node.pauses_for == "consent"
    heard.moved, snapshot.clarifying = not is_in_doubt, None
    # An answer, a secret or a pending undo belongs to the current run, which then goes first.
    busy = current is not None and (
        is_in_doubt
        or current.phase is Phase.LEAVE
        or snapshot.retreat is not None
        or Secret.GIVEN in (current.slots.get(slot) for slot in draft.blueprint.secrets)
    )
    position = len(snapshot.runs) - busy
    if is_in_doubt or (snapshot.retreat and not snapshot.undoing):
        draft.remark("later", flow=chosen[0].flow)
    snapshot.runs[position:position] = reversed(chosen)
    for run in snapshot.runs[:-1]:
        run.suspended = run.phase is not Phase.WAIT
