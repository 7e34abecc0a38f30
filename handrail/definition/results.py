"""What a flow goes on to read of a tool's result."""

from handrail.definition.blueprint import Blueprint, Node
from handrail.definition.template import references


def fields_read(blueprint: Blueprint, call: Node, outcome: str) -> set[str]:
    tool, fields = call.state.call, set[str]()
    reached = [call.targets[outcome]] if outcome in call.events else []
    for name in reached:
        node = blueprint.nodes[name]
        state = node.state
        for text in (state.say, state.confirm, state.open, node.subject, *state.set.values()):
            fields |= {each.path[0] for each in references(text) if each.name == tool and each.path}
        # Another call replaces the result.
        if state.call != tool:
            reached += {*blueprint.edges(node).values()}.difference(reached)
    return fields
