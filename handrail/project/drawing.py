"""Writes an agent as a Mermaid state diagram."""

import re
from collections.abc import Iterator, Sequence

from handrail.definition.blueprint import Blueprint


def _text(text: str) -> str:
    """Anything that Mermaid could take for syntax or markup goes as an entity code."""
    return re.sub(r"[^\w ,.'?!/-]|-(?=-)", lambda match: f"#{ord(match[0])};", text)


def _identifiers(names: Sequence[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for number, name in enumerate(names):
        plain = re.sub(r"\W", "_", name)
        found[name] = f"{plain}_{number}" if plain in found.values() else plain
    return found


def draw(blueprint: Blueprint, flows: Sequence[str]) -> str:
    # A suffix keeps a flow's name from being one of Mermaid's own words, such as `state`.
    ids = _identifiers([*blueprint.nodes, *(f"{flow}.flow." for flow in flows)])
    lines = ["stateDiagram-v2"]
    for flow in flows:
        body = [f"    {line}" for line in _flow(blueprint, flow, ids)]
        if len(flows) > 1:
            box = ids[f"{flow}.flow."]
            body = [f'    state "{_text(flow)}" as {box} {{', *(f"    {b}" for b in body), "    }"]
        lines += body
    return "\n".join(lines)


def _flow(blueprint: Blueprint, flow: str, ids: dict[str, str]) -> Iterator[str]:
    nodes = blueprint.nodes_of(flow)
    for node in nodes:
        is_plain = not (node.summary or node.state.handoff) or node.kind == "collect"
        action = "" if is_plain else f" / {node.kind} {node.summary}".rstrip()
        label = node.id.partition(".")[2] + action
        yield f'state "{_text(label)}" as {ids[node.id]}'
    yield f"[*] --> {ids[blueprint.start(flow)]}"
    for node in nodes:
        for event, target in node.targets.items():
            label = "" if event == "next" else f": {_text(event)}"
            yield f"{ids[node.id]} --> {ids[target]}{label}"
        if node.state.end is not None:
            yield f"{ids[node.id]} --> [*]: {_text(node.state.end)}"
