"""A definition's steps, facts and durations in plain words."""

from collections.abc import Iterable

import htpy as h

from handrail.definition.blueprint import Blueprint, Node, Requirement, flow_of

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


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
    state = node.state
    asks = f"asks for {', '.join(node.collects)}" if node.collects else ""
    does = {
        "say": "tells the customer" if state.say else "goes on",
        "collect": "",
        "confirm": "asks for a yes or no",
        "call": f"calls {state.call}",
        "branch": f"decides by {state.branch}",
        "run": f"runs the flow {state.run}",
        "open": "converses freely",
        "wait": "waits" + (f" up to {duration(node.duration)}" if node.duration else ""),
        "handoff": "passes to a person",
        "end": f"ends as {state.end}",
    }.get(node.kind, node.kind)
    return ", then ".join(filter(None, [asks, does]))


def origin(blueprint: Blueprint, fact: str) -> tuple[Node | None, str]:
    """The state that earns a fact, and its event. A flow's end has no one state."""
    flow, _, rest = fact.partition(".")
    name, _, event = rest.partition(".")
    node = blueprint.nodes.get(f"{flow}.{name}") if event else None
    return node, event if node else rest


def meaning(blueprint: Blueprint, fact: str) -> h.Node:
    """What has happened where a fact holds."""
    node, event = origin(blueprint, fact)
    if node is None:
        is_an_end = flow_of(fact) in blueprint.definition.flows
        return _ended(blueprint, flow_of(fact), event) if is_an_end else h.code[fact]
    state, outcome = node.state, h.b[event]
    if state.run:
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


def needs(blueprint: Blueprint, rule: Requirement) -> h.Element:
    clauses = ([meaning(blueprint, fact) for fact in clause] for clause in rule.clauses)
    return h.ul[(h.li["either " * (len(c) > 1), joined(c, ", or ")] for c in clauses)]
