"""Asking the customer: which slot is next, and whether this run may ask now."""

from handrail.machine import entering, runs, trail
from handrail.machine.draft import Draft
from handrail.machine.effects import Ask, Inferred
from handrail.machine.snapshot import Phase

REPHRASE_AT = 4
"""The friction from which a question is put in other words."""


def has_floor(draft: Draft) -> bool:
    """An outside event never puts a question between another question and its answer."""
    run, snapshot = draft.run, draft.snapshot
    busy = any(other.phase is not Phase.WAIT for other in snapshot.runs[:-1])
    if snapshot.handoff is None and not (run.woken and busy):
        run.woken, run.phase = False, Phase.ASK
        if excuse := run.excuse:
            draft.remark(excuse)
        return True
    runs.hold(run)
    run.suspended = busy
    snapshot.runs = [run, *snapshot.runs[:-1]]
    runs.give_floor(draft)
    return False


def ask(draft: Draft, slot: str) -> None:
    run, spec = draft.run, draft.blueprint.definition.slots[slot]
    if entering.readable(draft, spec.ask, spec.rephrase, spec.options) and has_floor(draft):
        run.friction = run.friction if run.asking == slot else 0
        run.asking = slot
        draft.emit(Ask(slot, draft.view, run.friction >= REPHRASE_AT))


def fill_default(draft: Draft, slot: str) -> None:
    default, run = draft.blueprint.definition.slots[slot].default, draft.run
    try:
        run.slots[slot] = None if default is None else draft.world.accept(slot, default, draft.view)
    except ValueError as error:
        draft.decide("bad-value", f"The default of {slot} does not fit: {error}", slot)
    else:
        trail.cover(run, slot, needs_a_yes=run.slots[slot] is not None)


def _grant(draft: Draft, slot: str) -> None:
    """Matches what the customer asked for to the options that have come since."""
    run, wish = draft.run, draft.run.wishes[slot]
    run.wishes = {name: value for name, value in run.wishes.items() if name != slot}
    try:
        run.slots[slot] = draft.world.match(slot, wish, draft.view)
    except ValueError:
        draft.remark("wish_unmatched", text=wish)
    else:
        trail.cover(run, slot, needs_a_yes=True)
        draft.emit(Inferred(slot, draft.view))


def gather(draft: Draft) -> str | None:
    """The event of a complete set of slots. With none complete, it has asked for one."""
    run, node, slots = draft.run, draft.node, draft.blueprint.definition.slots
    for name in node.collects:
        if name in run.wishes and name not in run.slots and runs.has_options(draft, run, name):
            _grant(draft, name)
        if run.slots.get(name) is not None and name in draft.blueprint.dynamic_slots:
            try:
                run.slots[name] = draft.world.accept(name, run.slots[name], draft.view)
            except ValueError:
                draft.decide("cleared", f"{name} is no longer among its options.", name)
                entering.empty(draft, [name])
        # A default stands in for a question, except where the customer wants to change it.
        asked = slots[name].ask and (slots[name].optional or name in run.withdrawn)
        if name not in run.slots and slots[name].default is not None and not asked:
            fill_default(draft, name)
    gaps = {event: [s for s in group if s not in run.slots] for event, group in node.groups.items()}
    if complete := [event for event, missing in gaps.items() if not missing]:
        return max(complete, key=lambda e: bool(run.again and run.again & set(node.groups[e])))
    if viable := [event for event, missing in gaps.items() if run.declined.isdisjoint(missing)]:
        fullest = max(viable, key=lambda event: len(node.groups[event]) - len(gaps[event]))
        ask(draft, min(gaps[fullest], key=draft.blueprint.secrets.__contains__))
    else:
        runs.raise_event(draft, "unable")
    return None
