"""A worked chat for a business, to show a small model: the usual way through its flow that writes.

Shown another business's chat, the model asks for that one's fields.
"""

import json
from collections.abc import Iterator

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage

from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import Node
from handrail.definition.template import references
from handrail.slots import Setting


def _path(blueprint: Blueprint, flow: str) -> Iterator[Node]:
    """By each state's first transition, as far as an end or a wait."""
    node, seen = blueprint.nodes[blueprint.start(flow)], set()
    while node.id not in seen and node.kind not in ("end", "wait", "handoff"):
        seen.add(node.id)
        yield from _path(blueprint, node.state.run) if node.state.run else [node]
        node = blueprint.nodes[node.targets[node.events[0]]]


def worked_chat(blueprint: Blueprint, setting: Setting) -> Iterator[AnyMessage]:
    slots, declared = blueprint.slots, blueprint.definition.slots
    flow = next(f for f in blueprint.startable if any(n.writes for n in _path(blueprint, f)))
    known: dict[str, str] = {}

    def asking(question: str) -> AIMessage:
        values = "; ".join(f"{slots.label(slot)}: {value}" for slot, value in known.items())
        return AIMessage(f"I have {values}. {question}" if values else question)

    yield HumanMessage(f"Can you help? {blueprint.definition.flows[flow].description}, please.")
    for node in _path(blueprint, flow):
        for slot in next(iter(node.groups.values()), ()):
            if declared[slot].default is not None:
                known[slot] = slots.show(slot, declared[slot].default, setting)
            elif slot not in known and not declared[slot].optional:
                yield asking(f"What is the {slots.label(slot)}?")
                known[slot] = slots.example(slot, setting, len(known))
                yield HumanMessage(f"It's {known[slot]}.")
        if node.kind == "confirm":
            # One with no value in it is a declaration, which must be put word for word.
            is_fixed = not references(node.state.confirm)
            yield asking(str(node.state.confirm) if is_fixed else "Is that right?")
            yield HumanMessage("Yes, that sounds good.")
        if node.kind == "call" and node.tool:
            arguments = {slot: known[slot] for slot in node.tool.slots if slot in known}
            call = json.dumps([{"name": node.tool.name, "arguments": arguments}])
            yield AIMessage(f"<tool_call>{call}</tool_call>")
            result = {"outcome": node.tool.success} | ({"reference": "F7"} if node.writes else {})
            yield ToolMessage(json.dumps(result), tool_call_id="example")
    yield AIMessage("Done. Your reference is F7.")
