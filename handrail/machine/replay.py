"""Repeating checks without repeating what only the outside world could give."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from handrail.machine import evidence, trail
from handrail.machine.draft import Draft
from handrail.machine.snapshot import PASSED, WROTE, Fact, Run


def refresh(draft: Draft) -> bool:
    """Goes back to the first read-only call or confirmation since the run's own last write."""
    run, nodes = draft.run, draft.blueprint.nodes
    if run.woken and not draft.blueprint.acts_ahead(run.frames):
        return False
    run.stale = False
    for index in range(trail.after_last_write(run.trail), len(run.trail)):
        fact = run.trail[index]
        node = nodes[fact.frames[-1]]
        if not fact.kept and (node.pauses_for == "consent" or (node.tool and not node.writes)):
            draft.decide("stale", f"Another flow wrote, so {node.id} runs again.")
            run.excuse = "checking_again" if run.woken else run.excuse
            index = trail.widen(draft.blueprint, run.trail, index)
            stash(draft, run, (f for f in run.trail[index:] if _came_from_outside(draft, f)))
            trail.rewind(draft.blueprint, run, index)
            return True
    return False


def renew(draft: Draft, since: int, due: Collection[int]) -> None:
    """Goes back to a place in the trail, to earn the facts at `due` again.

    What lies before a write stands. After it, all is repeated in silence but for what came from
    outside, and a confirmation, which counts if it reads the same.
    """
    run, blueprint, again = draft.run, draft.blueprint, set(due)
    for index in {since, *due}:
        fact = run.trail[index]
        if (kind := blueprint.nodes[fact.frames[-1]].kind) in ("run", "end"):
            start = trail.first_within(run.trail, fact.frames[: -1 if kind == "end" else None])
            again |= {i for i in range(start, index) if run.trail[i].status == "outdated"}
            since = min(since, start)
    since = trail.widen(blueprint, run.trail, since)
    stash(draft, run, _spared(draft, since, again))
    trail.rewind(blueprint, run, since)


def _spared(draft: Draft, since: int, again: Collection[int]) -> Iterator[Fact]:
    facts, blueprint = draft.run.trail, draft.blueprint
    nodes = [blueprint.nodes[fact.frames[-1]] for fact in facts]
    writes = [
        i for i, node in enumerate(nodes) if (node.writes or facts[i].write) and not facts[i].kept
    ]
    written = max((index for index in writes if index not in again), default=-1)
    secrets = blueprint.secrets & {slot for index in again for slot in nodes[index].reads}
    for index in range(since, len(facts)):
        fact, node = facts[index], nodes[index]
        spent_on = next((write for write in writes if write > index), None)
        if fact.kept or index in again or (node.pauses_for == "consent" and spent_on in again):
            continue
        acts = node.is_plumbing or secrets.intersection(node.collects)
        if (
            fact.event in (PASSED, WROTE)
            or node.writes
            or (index < written and not acts)
            or _came_from_outside(draft, fact)
        ):
            yield fact
        elif node.pauses_for == "consent":
            yield from [fact] * (fact.status == "live")
        elif not node.pauses_for:
            yield replace(fact, status="retraced")


def _came_from_outside(draft: Draft, fact: Fact) -> bool:
    node = draft.blueprint.nodes[fact.frames[-1]]
    outside = node.pauses_for in ("event", "talk") or (node.kind, fact.event) == (
        "collect",
        "unable",
    )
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
            is_own = node.tool and fact.write.tool in (member.name for member in node.tool.chain)
            # In a loop, the same tool has written for other entries too.
            is_same = all(run.slots.get(s) == v for s, v in fact.write.arguments.items())
            if is_own and (is_same or fact.event != WROTE):
                return fact
        elif (
            fact.frames == run.frames
            and fact.stamp == draft.blueprint.stamps[node.id]
            and (fact.event in node.targets or fact.status == "retraced")
            and _has_the_same_values(run)
            and all(run.slots.get(slot) is None for slot in fact.covers)
            and evidence.reads_the_same(draft, fact)
        ):
            return fact
    return None
