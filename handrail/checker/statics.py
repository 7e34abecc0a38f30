"""Faults that show in the definition itself, with no search."""

from collections.abc import Iterator, Sequence

from handrail.checker import citations, fields, knowledge, writes
from handrail.checker.analysis import Analysis, onward
from handrail.definition.blueprint import Blueprint
from handrail.definition.languages import UNTRANSLATED, gaps
from handrail.definition.nodes import OTHERWISE, Branching, Node, Running, Waiting
from handrail.definition.source import Problem
from handrail.definition.template import references

Problems = Iterator[Problem]
WARNINGS = (
    "unguarded-write",
    "open-ended-branch",
    "ask-again",
    UNTRANSLATED,
    *fields.WARNINGS,
    *writes.WARNINGS,
    *knowledge.WARNINGS,
)


def find(analysis: Analysis) -> Problems:
    blueprint = analysis.blueprint
    reachable = onward(blueprint, map(blueprint.start, blueprint.openings))
    undos = {tool.undo.name for tool in blueprint.tools.values() if tool.undo}
    for node in blueprint.nodes.values():
        if node.id not in reachable and blueprint.start(node.flow) in reachable:
            yield Problem(
                node.place, f"{node.id} is unreachable: nothing leads to it.", "unreachable"
            )
        elif node.id not in reachable and node.id == blueprint.start(node.flow):
            message = f"{node.id} is unreachable: its flow has no `examples`, and no flow runs it."
            yield Problem(node.place, message, "unreachable")
        yield from _outcomes(analysis, node)
        yield from _constants(blueprint, node)
        if node.writes and not node.rules and node.state.call not in undos:
            message = f"{node.id} calls {node.state.call}, which writes, and no rule guards it."
            yield Problem(node.place, message, "unguarded-write")
    yield from fields.find(blueprint)
    yield from writes.find(blueprint)
    yield from _traps(blueprint)
    yield from knowledge.find(blueprint)
    yield from citations.find(blueprint)
    yield from gaps(blueprint.definition)


def _traps(blueprint: Blueprint) -> Problems:
    nodes = blueprint.nodes
    ending = {
        n.id for n in nodes.values() if n.kind == "end" or (n.kind == "handoff" and not n.events)
    }
    while (
        more := {n.id for n in nodes.values() if ending.intersection(n.targets.values())} - ending
    ):
        ending |= more
    for node in nodes.values():
        if node.id not in ending:
            message = (
                f"{node.id} has no way to an end: it is a dead end, or in a loop with no exit."
            )
            yield Problem(node.place, message, "no-end")


def _outcomes(analysis: Analysis, node: Node) -> Problems:
    possible: Sequence[str] = ()
    if isinstance(node, Running) and not node.each:
        possible = node.ends or ()
    elif node.tool:
        possible = node.tool.outcomes
    elif isinstance(node, Waiting) and node.duration is not None:
        possible = ["timeout"]
    elif isinstance(node, Branching) and node.condition:
        possible = ["true", "false"]
    elif isinstance(node, Branching) and OTHERWISE not in node.targets:
        name = str(references(node.subject)[0])
        values = analysis.closed_values(name)
        if values is None:
            message = f"{node.id} has no `else`, so any other value of {name} is an error."
            yield Problem(node.place, message, "open-ended-branch")
        slot = analysis.blueprint.definition.slots.get(name)
        skippable = slot is not None and slot.optional and slot.default is None
        possible = [*(values or ()), *(["None"] if skippable else [])]
    for outcome in possible:
        event = node.chosen_by(outcome) if isinstance(node, Branching) else outcome
        if event not in node.targets:
            message = f"{node.id} leaves the outcome {outcome!r} unhandled. Add it to `on`."
            yield Problem((*node.place, "on"), message, "unhandled-outcome")


def _constants(blueprint: Blueprint, node: Node) -> Problems:
    for slot, value in node.state.set.items():
        if value is not None and not references(value) and slot not in blueprint.dynamic_slots:
            try:
                blueprint.slots.accept(slot, value, blueprint.slots.today())
            except ValueError as error:
                message = f"{slot} cannot be set to {value!r}: {error}"
                yield Problem((*node.place, "set", slot), message, "bad-value")
