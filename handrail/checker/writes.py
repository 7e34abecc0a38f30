"""Guards of a write that hold, and still promise less than they seem to."""

from collections.abc import Iterator

from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import Node, flow_of
from handrail.definition.source import Problem
from handrail.definition.template import Reference, references

WARNINGS = ("unshown-argument", "never-expires")


def find(blueprint: Blueprint) -> Iterator[Problem]:
    lasting: dict[str, str] = {}
    for write in (node for node in blueprint.nodes.values() if node.writes):
        facts = sorted({fact for rule in write.rules for fact in rule.facts})
        yield from _unshown(blueprint, write, facts)
        lasting = dict.fromkeys(_lasting(blueprint, facts), write.id) | lasting
    for flow, write_id in lasting.items():
        message = f"A kept end of {flow} guards {write_id}, and never expires. Give it `expires`."
        yield Problem(("flows", flow, "keep"), message, "never-expires")


def _lasting(blueprint: Blueprint, facts: list[str]) -> set[str]:
    """The kept flows behind these facts, but for those of which one fact expires."""
    lasting, expiring = set[str](), set[str]()
    for fact in facts:
        state = fact.rpartition(".")[0]
        node = blueprint.nodes.get(state)
        flow = (node and node.state.run) or flow_of(fact)
        kept = blueprint.definition.flows[flow].keep
        is_an_end = node is None or node.state.run is not None
        if fact.rpartition(".")[2] in kept if is_an_end else kept:
            ends = (
                n.id for n in blueprint.nodes_of(flow) if n.state.end == fact.rpartition(".")[2]
            )
            (expiring if {state, flow, *ends} & blueprint.lives.keys() else lasting).add(flow)
    return lasting - expiring


def around(blueprint: Blueprint, write: Node) -> dict[str, Node]:
    """The states that can be in one run with this one."""
    flows = (flow for flow in blueprint.definition.flows if write in blueprint.reach(flow))
    return {node.id: node for flow in flows for node in blueprint.reach(flow)}


def _unshown(blueprint: Blueprint, write: Node, facts: list[str]) -> Iterator[Problem]:
    assert write.tool is not None
    states = (fact.removesuffix(".yes") for fact in facts)
    confirms = [n for s in states if (n := blueprint.nodes.get(s)) and n.pauses_for == "consent"]
    # A rule about a tool names the confirmations of other flows too.
    nodes = around(blueprint, write)
    confirms = [node for node in confirms if node.id in nodes]
    if not confirms:
        return
    shown = accounted_for(blueprint, list(nodes.values()), {r for n in confirms for r in n.shows})
    filled = {slot for node in nodes.values() for slot in (*node.collects, *node.state.set)}
    slots = [slot for slot in write.tool.slots if slot in filled]
    for slot in (s for s in slots if s not in shown | blueprint.secrets | fixed(blueprint)):
        message = (
            f"{write.id} passes {slot} to {write.tool.name}, and {confirms[0].id} never shows it. "
            f"Put {{{slot}}} in the question."
        )
        yield Problem((*confirms[0].place, "confirm"), message, "unshown-argument")


def accounted_for(blueprint: Blueprint, nodes: list[Node], shown: set[Reference]) -> set[str]:
    """The slots that are shown, that what is shown derives from, or that only copy those."""
    sources: dict[str, list[set[Reference]]] = {}
    for node in nodes:
        for slot, value in node.state.set.items():
            sources.setdefault(slot, []).append({_plain(r) for r in references(value)})
    shown = {_plain(reference) for reference in shown}
    behind = list(shown)
    for reference in behind:
        if blueprint.origins.is_result(reference):
            inputs = {Reference(slot) for slot in blueprint.tools[reference.name].slots}
        elif reference.path:
            inputs = {Reference(reference.name)}
        else:
            inputs = set[Reference]().union(*sources.get(reference.name, ()))
        behind += inputs.difference(behind)
    accounted = set(behind)
    asked = {slot for node in nodes for slot in node.collects}
    for _ in sources:
        # A copy of a slot that is set again need not be what was shown.
        steady = {
            r for r in accounted if r.path or len(sources.get(r.name, ())) + (r.name in asked) < 2
        }
        for slot, origins in sources.items():
            if slot not in asked and all(origin and origin <= steady for origin in origins):
                accounted.add(Reference(slot))
    return {reference.name for reference in accounted if not reference.path}


def _plain(reference: Reference) -> Reference:
    return Reference(reference.name, reference.path)


def fixed(blueprint: Blueprint) -> set[str]:
    """What a kept flow asks for says who the customer is, and is no part of the deal."""
    kept = (name for name, flow in blueprint.definition.flows.items() if flow.keep)
    nodes = [node for flow in kept for node in blueprint.reach(flow)]
    return {slot for node in nodes for slot in (*node.collects, *node.state.set)}
