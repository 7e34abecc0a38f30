"""What a flow goes on to read of a tool's result."""

from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import Node


def fields_read(blueprint: Blueprint, call: Node, outcome: str) -> set[str]:
    tool, fields = call.state.call, set[str]()
    reached = [call.targets[outcome]] if outcome in call.events else []
    for name in reached:
        node = blueprint.nodes[name]
        state = node.state
        conditions = (condition for rule in node.rules for condition in rule.conditions)
        read = (*node.references, *(each for c in conditions for each in c.references))
        links = (link for reference in read for link in blueprint.origins.chain(reference))
        fields |= {link.path[0] for link in links if link.name == tool and link.path}
        # Another call replaces the result.
        if state.call != tool:
            reached += {*blueprint.edges(node).values()}.difference(reached)
    return fields
