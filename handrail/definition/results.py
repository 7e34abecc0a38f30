"""What a flow goes on to read of a tool's result, and so what each field has to be."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from handrail.definition.blueprint import Blueprint
from handrail.definition.conditions import ORDERINGS, Condition, Constant, Length, Test
from handrail.definition.nodes import OTHERWISE, Branching, Node
from handrail.definition.template import Reference

Kind = Literal["choice", "boolean", "number", "json", "text", "flag"]
"""A `flag` is only ever asked whether it is set. `json` is a list or object that is looked into."""
_MOST_TELLING: tuple[Kind, ...] = ("boolean", "choice", "number", "json", "text", "flag")


@dataclass(frozen=True)
class Shape:
    kind: Kind
    options: tuple[str, ...] = ()
    """The values that a branch has a way on for."""


def fields_read(blueprint: Blueprint, call: Node, outcome: str) -> dict[str, Shape]:
    tool, uses = call.state.call, dict[str, list[Shape]]()
    reached = [call.targets[outcome]] if outcome in call.events else []
    for name in reached:
        node = blueprint.nodes[name]
        for reference, shape in _uses(node):
            for link in blueprint.origins.chain(reference):
                if link.name == tool and link.path:
                    is_whole = link is reference and len(link.path) == 1
                    uses.setdefault(link.path[0], []).append(shape if is_whole else Shape("json"))
        # Another call replaces the result.
        if node.state.call != tool:
            reached += {*blueprint.edges(node).values()}.difference(reached)
    return {field: _joined(uses[field]) for field in sorted(uses)}


def _joined(shapes: list[Shape]) -> Shape:
    kind = min((shape.kind for shape in shapes), key=_MOST_TELLING.index)
    options = (option for shape in shapes for option in shape.options)
    return Shape(kind, tuple(dict.fromkeys(options)) if kind == "choice" else ())


def _uses(node: Node) -> Iterator[tuple[Reference, Shape]]:
    conditions: list[Condition] = [each for rule in node.rules for each in rule.conditions]
    steering = node.steered_by if isinstance(node, Branching) else ()
    if isinstance(node, Branching) and node.condition:
        conditions.append(node.condition)
    elif isinstance(node, Branching):
        yield from ((reference, _picked(node)) for reference in steering)
    for test in (test for condition in conditions for test in condition.tests):
        yield from _tested(test)
    yield from ((each, Shape("text")) for each in node.references if each not in steering)


def _picked(node: Branching) -> Shape:
    values = tuple(key for key in node.keys if key not in (OTHERWISE, *node.reserved))
    if values and {*values} <= {"true", "false", "yes", "no"}:
        return Shape("boolean") if {*values} & {"true", "false"} else Shape("choice", ("yes", "no"))
    return Shape("text") if OTHERWISE in node.keys else Shape("choice", values)


def _tested(test: Test) -> Iterator[tuple[Reference, Shape]]:
    for side, other in ((test.left, test.right), (test.right, test.left)):
        constant = other.value if isinstance(other, Constant) else ""
        if isinstance(side, Length):
            yield side.of, Shape("text")
        elif not isinstance(side, Reference):
            continue
        elif test.sign == "is" or constant is None:
            yield side, Shape("flag")
        elif isinstance(constant, bool):
            yield side, Shape("boolean")
        elif isinstance(constant, Decimal) and test.sign in ORDERINGS:
            yield side, Shape("number")
        else:
            yield side, Shape("text")
