"""Repeating checks without repeating what only the outside world could give."""

from collections.abc import Iterable

from handrail.machine import trail
from handrail.machine.draft import Draft
from handrail.machine.snapshot import Fact, Run


def refresh(draft: Draft) -> bool:
    """Goes back to the first read-only call or confirmation since the run's own last write."""
    run, nodes = draft.run, draft.blueprint.nodes
    if run.woken and not draft.blueprint.acts_ahead(run.frames):
        return False
    run.stale = False
    for index in range(trail.after_last_write(run.trail), len(run.trail)):
        fact = run.trail[index]
        node = nodes[fact.frames[-1]]
        if not fact.kept and (node.kind == "confirm" or (node.tool and not node.writes)):
            draft.decide("stale", f"Another flow wrote, so {node.id} runs again.")
            index = trail.widen(draft.blueprint, run.trail, index)
            stash(draft, run, (f for f in run.trail[index:] if _came_from_outside(draft, f)))
            trail.rewind(draft.blueprint, run, index)
            return True
    return False


def _came_from_outside(draft: Draft, fact: Fact) -> bool:
    kind = draft.blueprint.nodes[fact.frames[-1]].kind
    outside = kind in ("wait", "open", "handoff") or (kind, fact.event) == ("collect", "unable")
    return outside and fact.status == "live" and not fact.kept


def stash(draft: Draft, run: Run, facts: Iterable[Fact]) -> None:
    """What was stashed for other values is dropped, as it would now count for these."""
    new = tuple(facts)
    if not _has_the_same_values(run):
        run.replay = tuple(fact for fact in run.replay if fact.write)
        run.replay_slots, run.way_back = {}, None
    states = {fact.frames for fact in new}
    run.replay = (*new, *(fact for fact in run.replay if fact.write or fact.frames not in states))
    is_needed = run.replay or run.way_back
    run.replay_slots = run.replay_slots | draft.public(run.slots) if is_needed else {}


def _has_the_same_values(run: Run) -> bool:
    return all(run.slots.get(slot, was) == was for slot, was in run.replay_slots.items())


def find(draft: Draft) -> Fact | None:
    """The stashed fact of the current state. A write is known by its tool, wherever it moved to."""
    run, node = draft.run, draft.node
    for fact in run.replay:
        if fact.write:
            if node.tool and fact.write.tool in (member.name for member in node.tool.chain):
                return fact
        elif (
            fact.frames == run.frames
            and fact.stamp == draft.blueprint.stamps[node.id]
            and fact.event in node.targets
            and _has_the_same_values(run)
        ):
            return fact
    return None
