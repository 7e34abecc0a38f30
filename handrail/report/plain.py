"""A definition's steps, facts and durations in plain words."""

from collections.abc import Iterable
from math import inf

import htpy as h

from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import Node, Waiting, flow_of
from handrail.definition.rules import Part, Requirement

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))
_VERBS = {
    "confirm": "asks for a yes or no",
    "call": "calls",
    "branch": "decides by",
    "run": "runs the flow",
    "open": "converses freely",
    "handoff": "passes to a person",
    "collect": "asks for",
}


def count(amount: float, noun: str) -> str:
    return f"{amount:,.10g} {noun}{'s' * (amount != 1)}"


def duration(seconds: float) -> str:
    unit, size = next((each for each in _UNITS if seconds % each[1] == 0), ("second", 1))
    return count(seconds / size, unit)


def joined(parts: Iterable[h.Node], joint: str = ", ") -> list[h.Node]:
    return [each for part in parts for each in (joint, part)][1:]


def number(blueprint: Blueprint, rule: Requirement) -> int:
    return blueprint.rules.index(rule) + 1


def step(node: Node) -> str:
    """What a state does."""
    if isinstance(node, Waiting):
        return f"waits up to {duration(node.duration)}" if node.duration else "waits"
    if node.state.end is not None:
        return f"ends as {node.state.end}"
    if node.kind == "say":
        return "tells the customer" if node.state.say else "goes on"
    first = f"asks for {', '.join(node.collects)}, then " if node.tool and node.collects else ""
    return f"{first}{_VERBS.get(node.kind, node.kind)} {node.summary}".strip()


def life_of_end(blueprint: Blueprint, flow: str, end: str) -> float:
    """In seconds, and infinite with no limit. Of states that end alike, the longest counts."""
    own = (blueprint.lives.get(n.id, inf) for n in blueprint.nodes_of(flow) if n.state.end == end)
    return min(blueprint.lives.get(flow, inf), max(own, default=inf))


def origin(blueprint: Blueprint, fact: str) -> tuple[Node | None, str]:
    """The state that earns a fact, and its event. A flow's end has no one state."""
    flow, _, rest = fact.partition(".")
    name, _, event = rest.partition(".")
    node = blueprint.nodes.get(f"{flow}.{name}") if event else None
    return node, event if node else rest


def meaning(blueprint: Blueprint, fact: Part) -> h.Node:
    """What has happened where a fact holds."""
    if not isinstance(fact, str):
        return [h.code[fact.text], " is true"]
    node, event = origin(blueprint, fact)
    if node is None:
        return _ended(blueprint, flow_of(fact), event)
    state, outcome = node.state, h.b[event]
    if state.run and event in (node.ends or ()):
        return _ended(blueprint, state.run, event)
    if state.confirm and event in ("yes", "no"):
        return ["the customer has said ", outcome, " to ", h.q[state.confirm]]
    if node.tool and event in node.tool.outcomes:
        return [h.code[node.tool.name], " has answered ", outcome]
    if event in node.groups:
        return (
            f"the customer has given: {', '.join(map(blueprint.slots.label, node.groups[event]))}"
        )
    if node.kind == "wait" and event in node.events:
        late = event == "timeout"
        return [
            "the wait at ",
            h.code[node.id],
            *([" has run out"] if late else [" has ended with the outside event ", outcome]),
        ]
    return ["the step ", h.code[node.id], f", which {step(node)}, has been left by ", outcome]


def _ended(blueprint: Blueprint, flow: str, end: str) -> h.Node:
    description = blueprint.definition.flows[flow].description
    return [
        "the flow ",
        h.q[description] if description else h.code[flow],
        " has ended as ",
        h.b[end],
    ]


def needs(blueprint: Blueprint, rule: Requirement) -> h.Node:
    clauses = ([meaning(blueprint, part) for part in clause] for clause in rule.clauses)
    return [
        h.p["Only where ", h.code[rule.when.text], ":"] if rule.when else None,
        h.ul[(h.li["either " * (len(c) > 1), joined(c, ", or ")] for c in clauses)],
    ]
