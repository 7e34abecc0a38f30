"""Asking the customer: which slot is next, and whether this run may ask now."""

from contextlib import suppress
from typing import Any

from handrail.machine import entering, lists, runs, trail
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
    if draft.world.offered(slot, draft.view) == []:
        draft.remark("no_options", slot=slot)
        give_up(draft, slot)
    elif entering.readable(draft, spec.ask, spec.rephrase, spec.options) and has_floor(draft):
        run.friction = run.friction if run.asking == slot else 0
        run.asking = slot
        draft.emit(Ask(slot, draft.view, run.friction >= REPHRASE_AT, run.wishes.get(slot)))
        run.wishes = {name: wish for name, wish in run.wishes.items() if name != slot}


def give_up(draft: Draft, slot: str | None) -> None:
    """The question has no answer."""
    run, slots = draft.run, draft.blueprint.definition.slots
    run.friction, run.phase = 0, Phase.ACT if run.stamp else Phase.ENTER
    whole = next((s for s in draft.node.collects if slot in (s, *slots[s].of)), None)
    if slot and slots[slot].optional and not slots[slot].of:
        fill_default(draft, slot)
    elif whole is None:
        runs.raise_event(draft, "unable")
    elif not (slots[whole].of and lists.close(draft, whole)):
        run.declined |= {whole}


def fill_default(draft: Draft, slot: str) -> None:
    default, run = draft.blueprint.definition.slots[slot].default, draft.run
    try:
        run.slots[slot] = None if default is None else draft.world.accept(slot, default, draft.view)
    except ValueError as error:
        draft.decide("bad-value", f"The default of {slot} does not fit: {error}", slot)
    else:
        trail.cover(run, slot, needs_a_yes=run.slots[slot] is not None)


def _take(draft: Draft, slot: str, value: Any) -> None:
    draft.run.slots[slot] = value
    trail.cover(draft.run, slot, needs_a_yes=True)
    draft.emit(Inferred(slot, draft.view))


def _prepare(draft: Draft, name: str) -> None:
    """Settles all that can be settled about a slot without asking."""
    run, slot, world = draft.run, draft.blueprint.definition.slots[name], draft.world
    is_loaded = runs.has_options(draft, run, name)
    if run.slots.get(name) is not None and name in draft.blueprint.dynamic_slots:
        try:
            run.slots[name] = world.accept(name, run.slots[name], draft.view)
        except ValueError:
            draft.decide("cleared", f"{name} is no longer among its options.", name)
            entering.empty(draft, [name])
    if name in run.wishes and is_loaded:
        with suppress(ValueError):
            if name not in run.slots:
                _take(draft, name, world.match(name, run.wishes[name], draft.view))
            run.wishes = {other: wish for other, wish in run.wishes.items() if other != name}
    if name in run.slots or name in run.wishes:
        return
    # A default stands in for a question, except where the customer wants to change it.
    if slot.default is not None and not (slot.ask and (slot.optional or name in run.withdrawn)):
        fill_default(draft, name)
    elif slot.take_sole and len(offered := world.offered(name, draft.view) or ()) == 1:
        value = list(offered) if slot.many else offered[0]
        if world.objection(name, value, draft.view) is None:
            _take(draft, name, value)


def gather(draft: Draft) -> str | None:
    """The event of a complete set of slots. With none complete, it has asked for one."""
    run, node, slots = draft.run, draft.node, draft.blueprint.definition.slots
    wanted: dict[str, str | None] = {}
    for name in node.collects:
        _prepare(draft, name)
        missing = None if name in run.slots else name
        wanted[name] = lists.wanted(draft, name, _prepare) if slots[name].of else missing
    gaps = {event: [s for s in group if wanted[s]] for event, group in node.groups.items()}
    if complete := [event for event, missing in gaps.items() if not missing]:
        return max(complete, key=lambda e: bool(run.again and run.again & set(node.groups[e])))
    if viable := [event for event, missing in gaps.items() if run.declined.isdisjoint(missing)]:
        fullest = max(viable, key=lambda event: len(node.groups[event]) - len(gaps[event]))
        ask(draft, str(wanted[min(gaps[fullest], key=draft.blueprint.secrets.__contains__)]))
    else:
        runs.raise_event(draft, "unable")
    return None
