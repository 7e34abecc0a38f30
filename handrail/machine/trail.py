"""The ordered facts of a run: which hold, which a change voids, and where going back lands."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from handrail.definition.blueprint import Blueprint, Frames
from handrail.definition.template import result_of
from handrail.machine.snapshot import DESCENT, Fact, Run


def first_within(trail: Sequence[Fact], frames: Frames) -> int:
    """Where the facts of a state begin, counting those of a flow that it ran."""
    depth = len(frames)
    return next((i for i, fact in enumerate(trail) if fact.frames[:depth] == frames), len(trail))


def own_writes(facts: Iterable[Fact]) -> list[Fact]:
    """A kept flow never runs again, so its writes are in nobody's way."""
    return [fact for fact in facts if fact.write and not fact.kept]


def after_last_write(trail: Sequence[Fact]) -> int:
    return max((i + 1 for i, fact in enumerate(trail) if fact.write and not fact.kept), default=0)


def is_yes(blueprint: Blueprint, fact: Fact) -> bool:
    node = blueprint.nodes.get(fact.frames[-1])
    return fact.event == "yes" and node is not None and node.pauses_for == "consent"


def void(blueprint: Blueprint, run: Run, slots: Collection[str]) -> None:
    """Voids the facts that rest on these slots, or on a result or a `set` of a voided fact."""
    tainted, facts = set(slots), []
    for fact in run.trail:
        if tainted.isdisjoint(fact.rests):
            facts.append(fact)
            continue
        # Without these slots, so that filling them again does not jump back here.
        facts.append(replace(fact, status="void", rests=fact.rests.difference(slots)))
        tainted.update(assignment.slot for assignment in fact.assigned)
        if call := blueprint.nodes[fact.frames[-1]].state.call:
            tainted.add(result_of(call))
    run.trail = tuple(facts)


def spend(blueprint: Blueprint, run: Run) -> None:
    run.trail = tuple(
        replace(fact, status="spent", covers=frozenset()) if is_yes(blueprint, fact) else fact
        for fact in run.trail
    )


def outdated(fact: Fact) -> Fact:
    return replace(fact, status="outdated") if fact.status == "live" else fact


def outdate_flow(blueprint: Blueprint, run: Run, caller: Frames) -> None:
    """Outdates the facts of the flow that this state ran, and the ends of the flows around it."""

    def is_affected(fact: Fact) -> bool:
        is_end = blueprint.nodes[fact.frames[-1]].kind == "end"
        frames = fact.frames[:-1] if is_end else fact.frames
        is_around = caller[: len(frames)] == frames and fact.event != DESCENT
        return is_around or fact.frames[: len(caller)] == caller

    run.trail = tuple(outdated(fact) if is_affected(fact) else fact for fact in run.trail)


def cover(run: Run, slot: str, needs_a_yes: bool) -> None:
    """An argument that was empty at a yes has been filled."""

    def covering(fact: Fact) -> Fact:
        fact = replace(fact, rests=fact.rests | {slot}, covers=fact.covers - {slot})
        return outdated(replace(fact, given={slot: None, **fact.given})) if needs_a_yes else fact

    run.trail = tuple(covering(fact) if slot in fact.covers else fact for fact in run.trail)


def revise(run: Run, slot: str, was: object) -> None:
    """A list has changed while it was collected, so what came before is about the old entries."""
    cover(run, slot, needs_a_yes=True)
    run.trail = tuple(
        outdated(replace(fact, given={slot: was, **fact.given}))
        if slot in fact.rests and not fact.write
        else fact
        for fact in run.trail
    )


def widen(blueprint: Blueprint, trail: Sequence[Fact], index: int) -> int:
    """Moves a cut back to the yes that a cut write spent, and to where a cut call got a secret."""
    while True:
        cut = trail[index:]
        wrote = bool(own_writes(cut))
        secrets = {
            slot
            for fact in cut
            if not fact.kept
            for slot in blueprint.nodes[fact.frames[-1]].reads & blueprint.secrets
        }
        secrets -= {slot for fact in cut for slot in blueprint.nodes[fact.frames[-1]].collects}
        earlier = [
            position
            for position in range(after_last_write(trail[:index]), index)
            if not (fact := trail[position]).kept
            and (
                (wrote and is_yes(blueprint, fact))
                or secrets.intersection(blueprint.nodes[fact.frames[-1]].collects)
            )
        ]
        if not earlier:
            return index
        index = earlier[0]


def take_back_results(blueprint: Blueprint, run: Run, cut: Iterable[Fact]) -> None:
    """Each tool that these facts called has its last result on the trail again, or none."""
    calls = (blueprint.nodes.get(fact.frames[-1]) for fact in cut if fact.result)
    for tool in {node.state.call for node in calls if node and node.state.call}:
        run.results.pop(tool, None)
        for fact in run.trail:
            if fact.result and blueprint.nodes[fact.frames[-1]].state.call == tool:
                run.results[tool] = fact.result


def rewind(blueprint: Blueprint, run: Run, index: int, changed: Collection[str] = ()) -> None:
    """Cuts the trail, takes back what the cut states set and got, and enters the first again."""
    cut, run.trail = run.trail[index:], run.trail[:index]
    undone = [fact for fact in cut if not fact.kept]
    for assignment in reversed([a for fact in undone for a in fact.assigned] + [*run.assigned]):
        if assignment.slot not in changed and run.slots.get(assignment.slot) == assignment.value:
            run.slots.pop(assignment.slot, None)
            run.slots.update((assignment.slot, value) for value in assignment.previous)
    take_back_results(blueprint, run, undone)
    run.move(cut[0].frames if cut else run.frames)
    run.again = frozenset(changed)
