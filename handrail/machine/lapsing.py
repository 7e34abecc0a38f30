"""What time does to a conversation: facts and kept ends expire, and a question grows old."""

from collections.abc import Callable
from dataclasses import replace

from handrail.definition.nodes import flow_of
from handrail.machine import keeping, replay, trail
from handrail.machine.draft import Draft
from handrail.machine.snapshot import DESCENT, Fact, Run

LATE_SECONDS = 1800.0
QUESTION = "(question)"
IsOver = Callable[[str, float], bool]
"""Whether the time of a flow, a state or the QUESTION is up, given when it runs out."""


def lapse(draft: Draft, is_over: IsOver) -> None:
    blueprint, snapshot = draft.blueprint, draft.snapshot

    def has_expired(name: str, fact: Fact) -> bool:
        life = blueprint.lives.get(name)
        return life is not None and fact.status == "live" and is_over(name, fact.at + life)

    def has_ended(end: Fact) -> bool:
        return any(has_expired(name, end) for name in (flow_of(end.name), end.frames[-1]))

    def aged(facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
        return tuple(trail.outdated(f) if has_expired(f.frames[-1], f) else f for f in facts)

    for flow in list(snapshot.kept) if blueprint.lives else ():
        if (kept := snapshot.kept.get(flow)) and has_ended(kept.facts[-1]):
            draft.decide("expired", f"{flow}.{kept.end} is no longer kept.")
            keeping.release(draft, flow)
        elif kept:
            snapshot.kept[flow] = replace(kept, facts=aged(kept.facts))
    for run in snapshot.runs if blueprint.lives else ():
        for fact in [fact for fact in run.trail if not fact.kept and fact.event != DESCENT]:
            node = blueprint.nodes[fact.frames[-1]]
            if node.kind == "end" and has_ended(fact):
                trail.outdate_flow(blueprint, run, fact.frames[:-1])
            elif node.kind == "run" and has_expired(node.id, fact):
                trail.outdate_flow(blueprint, run, fact.frames)
        run.trail, run.replay = aged(run.trail), aged(run.replay)
    for run in snapshot.runs:
        if run.asked_at is not None and not run.overdue and _first_check(draft, run) is not None:
            run.overdue = is_over(QUESTION, run.asked_at + LATE_SECONDS)


def _first_check(draft: Draft, run: Run) -> int | None:
    """The first read-only call since the run's last write."""
    for index in range(trail.after_last_write(run.trail), len(run.trail)):
        node = draft.blueprint.nodes[run.trail[index].frames[-1]]
        if node.tool and not node.writes and not run.trail[index].kept:
            return index
    return None


def check_again(draft: Draft) -> None:
    """For a late yes, which is on the trail. It counts if its question reads the same."""
    if (index := _first_check(draft, draft.run)) is not None:
        draft.decide("late-yes", "The yes came late, so the calls behind it are repeated.")
        draft.run.excuse = "checking_again"
        replay.renew(draft, index, ())
