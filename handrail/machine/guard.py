"""Enforces the rules: a required fact must hold, be fresh, and be about these values."""

from collections.abc import Collection, Sequence
from typing import Any

from handrail.definition.conditions import Condition
from handrail.definition.nodes import USER
from handrail.definition.rules import Part, Requirement, spelled
from handrail.definition.template import Reference
from handrail.machine import evidence, keeping, replay, runs, trail
from handrail.machine.draft import Draft
from handrail.machine.evidence import Difference


def passes(draft: Draft, rules: Sequence[Requirement], arguments: Collection[str] = ()) -> bool:
    """Where it does not, the run has been sent back to earn what is missing, or stopped."""
    if not (broken := check(draft, rules, arguments)):
        return True
    if not renew(draft, rules, arguments):
        for rule, reason in broken.items():
            draft.decide("blocked", reason, rule)
        draft.remark("blocked", step=draft.run.state, flow=draft.run.flow)
        runs.finish(draft)
    return False


def check(
    draft: Draft, rules: Sequence[Requirement], arguments: Collection[str]
) -> dict[Requirement, str]:
    """Each rule that does not hold, with the reason."""
    broken = {}
    for rule, clauses in _unmet(draft, rules, arguments).items():
        lacking, verb = ", ".join(map(spelled, clauses)), "does" if len(clauses) == 1 else "do"
        when = f"{rule.when.text}, " if rule.when else ""
        broken[rule] = f"{rule.before} is due, {when}and {lacking} {verb} not hold."
    return broken


def _unmet(
    draft: Draft, rules: Sequence[Requirement], arguments: Collection[str]
) -> dict[Requirement, list[tuple[Part, ...]]]:
    holding, found = _holding(draft, rules, arguments) if rules else set(), {}
    for rule in rules:
        clauses = [clause for clause in rule.clauses if holding.isdisjoint(clause)]
        # A value that cannot be judged makes a rule apply, and never makes one hold.
        if clauses and (rule.when is None or _is_true(draft, rule.when, in_doubt=True)):
            conditions = ((c, [p for p in c if isinstance(p, Condition)]) for c in clauses)
            found[rule] = [c for c, own in conditions if not any(_is_true(draft, p) for p in own)]
    return {rule: clauses for rule, clauses in found.items() if clauses}


def _is_true(draft: Draft, condition: Condition, in_doubt: bool = False) -> bool:
    def read(reference: Reference) -> Any:
        # A tool would be given nothing for an empty slot, too.
        return draft.read(reference) if reference.path else draft.run.slots.get(reference.name)

    try:
        return condition.holds(read, draft.world)
    except (LookupError, ValueError):
        return in_doubt


def _holding(draft: Draft, rules: Sequence[Requirement], arguments: Collection[str]) -> set[str]:
    run, required = draft.run, {name for rule in rules for name in rule.facts}
    ends = (end for flow, end in draft.snapshot.kept.items() if flow not in run.unkept)
    placed = [*enumerate(run.trail), *((-1, fact) for end in ends for fact in end.facts)]
    return {
        fact.name
        for index, fact in placed
        if fact.name in required and fact.status == "live"
        if not evidence.difference(draft, fact, index, arguments)
    }


def renew(draft: Draft, rules: Sequence[Requirement], arguments: Collection[str]) -> bool:
    """Goes back for the facts that are lacking. False where the run never had them."""
    run, nodes = draft.run, draft.blueprint.nodes
    clauses = [clause for unmet in _unmet(draft, rules, arguments).values() for clause in unmet]
    lacking = {name for clause in clauses for name in clause if isinstance(name, str)}
    for flow, end in list(draft.snapshot.kept.items()):
        had = {fact.name for fact in end.facts if fact.status in ("live", "outdated")}
        if evidence.difference(draft, end.facts[-1], -1, arguments):
            had |= {f.name for f in run.trail if nodes[f.frames[-1]].state.run == flow}
        if flow not in run.unkept and lacking.intersection(had):
            keeping.release(draft, flow)
    differing = {
        index: found
        for index, fact in enumerate(run.trail)
        if fact.status in ("live", "outdated")
        if (found := evidence.difference(draft, fact, index, arguments))
    }
    due = {
        index: names
        for index, fact in enumerate(run.trail)
        if (names := lacking.intersection([fact.name, *fact.stands_for]))
        if (not differing[index].final if index in differing else fact.status == "outdated")
    }
    if any(all(names.isdisjoint(clause) for names in due.values()) for clause in clauses):
        return False
    names = {run.trail[index].name for index in due}
    if names & run.renewed:
        draft.decide("unsteady", f"What {', '.join(sorted(names))} rests on has changed again.")
        runs.raise_event(draft, "error")
        return True
    run.renewed |= names
    mendable = {index: found for index, found in differing.items() if not found.final}
    _explain(draft, due.keys(), mendable)
    since = min([*due, *(found.since for found in mendable.values())])
    replay.renew(draft, since, {*due, *mendable})
    return True


def _explain(draft: Draft, due: Collection[int], differing: dict[int, Difference]) -> None:
    run, blueprint = draft.run, draft.blueprint
    for index in sorted(due):
        fact = run.trail[index]
        # Only an empty slot or a list can change with no correction.
        before = {s: was for s, was in fact.given.items() if was is None or isinstance(was, list)}
        filled = (s for s, was in before.items() if run.slots.get(s) not in (None, was))
        names = differing[index].names if index in differing else tuple(filled)
        if names == (USER,):
            draft.decide("other-user", f"{fact.name} was for another user.")
        elif names:
            draft.decide("ask-again", f"{fact.name} was not about this {', '.join(names)}.")
        else:
            draft.decide("expired", f"{fact.name} is out of date, so it is earned again.")
        run.excuse = "asking_again" if names else "checking_again"
        if trail.is_yes(blueprint, fact):
            unshown = set(names) - blueprint.nodes[fact.frames[-1]].reads - {USER}
            for slot in sorted(unshown.intersection(fact.given)):
                draft.remark("not_yet_agreed", slot=slot)
                run.excuse = None
