"""The values that a fact was about, and whether they are those that a call is about to get."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from handrail.definition.nodes import USER, Node
from handrail.definition.template import Reference, references
from handrail.machine import trail
from handrail.machine.draft import Draft
from handrail.machine.effects import View
from handrail.machine.snapshot import Fact


@dataclass(frozen=True)
class Difference:
    names: tuple[str, ...]
    """The arguments that a fact was not about, or `user`."""
    since: int
    """Where in the trail the two parted."""
    final: bool
    """Going back could not bring them together."""


def read(draft: Draft, node: Node) -> dict[str, Any]:
    """What a state says, branches on or passes. A slot that is empty is None."""
    view, found = draft.view, dict[str, Any]()
    for reference in node.references:
        with suppress(LookupError):
            found[str(reference)] = draft.read(reference)
    found |= {slot: view.slots.get(slot) for slot in (node.tool.slots if node.tool else ())}
    return draft.public(found)


def given(draft: Draft) -> dict[str, Any]:
    """What the fact of the current state is about, with all that those values came from."""
    run, node, found = draft.run, draft.node, dict[str, Any]()
    here = len(run.trail)
    sources = [_call_before(draft, tool, here) for tool in _tools(draft, node.references)]
    sources += [_setter(draft, slot, here) for slot in node.reads]
    for index in sorted({index for index in sources if index is not None}):
        found |= run.trail[index].given if run.trail[index].status == "live" else {}
    if node.pauses_for == "event":
        found |= draft.public(run.slots)
    if node.pauses_for == "consent" or node.takes_user:
        found[USER] = draft.world.user
    return found | read(draft, node)


def fetched(draft: Draft, slot: str, source: object) -> None:
    """A tool that is first called after an outside event may bring what was decided with it."""
    run, tools = draft.run, _tools(draft, references(source))
    run.trail = tuple(
        replace(fact, given={name: v for name, v in fact.given.items() if name != slot})
        if tools and slot not in fact.rests and not fact.kept and _came_first(draft, index, tools)
        else fact
        for index, fact in enumerate(run.trail)
    )


def _tools(draft: Draft, read: Iterable[Reference]) -> list[str]:
    return [tool for tool in map(draft.blueprint.origins.tool_behind, read) if tool]


def _came_first(draft: Draft, index: int, tools: Collection[str]) -> bool:
    return all(_call_before(draft, tool, index) is None for tool in tools)


def is_same(draft: Draft, one: Any, other: Any) -> bool:
    return one is other if one is None or other is None else draft.world.equal(one, other)


def reads_the_same(draft: Draft, fact: Fact) -> bool:
    """Whether the current state would say and pass what it did when it recorded this fact."""
    now = read(draft, draft.node).items()
    return all(v is None or is_same(draft, fact.given.get(name, v), v) for name, v in now)


def difference(draft: Draft, fact: Fact, at: int, slots: Collection[str]) -> Difference | None:
    """`slots` are the arguments, and `at` is the fact's place in the trail, or -1 for none."""
    run = draft.run
    due = draft.public({slot: run.slots.get(slot) for slot in slots}) | {USER: draft.world.user}
    names = [n for n, v in due.items() if not is_same(draft, fact.given.get(n, v), v)]
    is_set = any(index is not None and index > at for index in (_setter(draft, n) for n in names))
    since = at
    for slot in (slot for slot in due if slot not in fact.given):
        for index in _parted_results(draft, fact, at, slot):
            names, since = [*names, slot], min(since, index)
    stale = [slot for slot in due if _shows_a_newer_one(draft, fact, at, slot)]
    is_final = is_set or bool(stale) or draft.blueprint.nodes[fact.frames[-1]].writes
    return Difference((*names, *stale), since, is_final) if names or stale else None


def _shows_a_newer_one(draft: Draft, fact: Fact, at: int, slot: str) -> bool:
    """A question showed a field as it is now, while the slot has it from before a write."""
    facts, blueprint = draft.run.trail, draft.blueprint
    if not trail.is_yes(blueprint, fact) or slot in fact.given:
        return False
    for copied, call in _copied(draft, slot):
        (tool,), result = _tools(draft, [copied]), facts[call].result
        seen = _call_before(draft, tool, max(at, 0)) or 0
        is_shown = str(copied) in fact.given and blueprint.tools[tool].read_only
        if result and is_shown and trail.own_writes(facts[call:seen]):
            with suppress(LookupError):
                old = draft.world.read(copied, View(draft.run.slots, {tool: result}))
                if not is_same(draft, fact.given[str(copied)], old):
                    return True
    return False


def _call_before(draft: Draft, tool: str, end: int) -> int | None:
    facts, nodes = draft.run.trail, draft.blueprint.nodes
    calls = (i for i in reversed(range(end)) if facts[i].result)
    return next((i for i in calls if nodes[facts[i].frames[-1]].state.call == tool), None)


def _setter(draft: Draft, slot: str, end: int | None = None) -> int | None:
    """The place of the state whose `set` gave a slot its value. The current one comes last."""
    run = draft.run
    groups = [*(fact.assigned for fact in run.trail), run.assigned][:end]
    for index in reversed(range(len(groups))):
        for assignment in groups[index]:
            if assignment.slot == slot:
                return index if assignment.value == run.slots.get(slot) else None
    return None


def _copied(draft: Draft, slot: str, end: int | None = None) -> Iterator[tuple[Reference, int]]:
    """The fields of results that a slot was filled from, each with the place of its call."""
    run, index = draft.run, _setter(draft, slot, end)
    if index is None:
        return
    state = run.trail[index].frames[-1] if index < len(run.trail) else run.state
    for reference in references(draft.blueprint.nodes[state].state.set.get(slot)):
        if (tool := draft.blueprint.origins.tool_behind(reference)) is None:
            yield from _copied(draft, reference.name, index)
        elif (call := _call_before(draft, tool, index)) is not None:
            yield reference, call


def _parted_results(draft: Draft, fact: Fact, at: int, slot: str) -> Iterator[int]:
    """Where a tool was called twice, and the fact saw one result while the slot has the other."""
    facts = draft.run.trail
    for copied, call in _copied(draft, slot):
        (tool,) = _tools(draft, [copied])
        seen = _call_before(draft, tool, max(at, 0))
        if seen == call:
            continue
        is_later = seen is None or call > seen
        first = call if seen is None else min(seen, call)
        # Across a write, or in a call with other arguments, a result is meant to differ.
        has_written = bool(trail.own_writes(facts[first : max(seen or 0, call)]))
        if not is_later and (has_written or facts[call].status == "void"):
            continue
        result = facts[call].result
        assert result is not None
        for name, value in fact.given.items():
            owner, *path = name.split(".")
            reference = Reference(owner, tuple(path))
            if _tools(draft, [reference]) == [tool] and (
                name == str(copied) or (is_later and not has_written)
            ):
                with suppress(LookupError):
                    other = draft.world.read(reference, View(draft.run.slots, {tool: result}))
                    if not is_same(draft, value, other):
                        yield first
