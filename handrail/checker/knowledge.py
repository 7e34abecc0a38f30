"""Faults in which parts of the manuals an agent names, and in who may read them."""

from collections.abc import Iterator

from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import Node
from handrail.definition.source import Place, Problem
from handrail.errors import suggest
from retrieval.scopes import is_within, scope_names, unmatched

WARNINGS = ("unread-knowledge", "unguarded-knowledge")


def find(blueprint: Blueprint) -> Iterator[Problem]:
    yield from _unmatched(blueprint)
    for entry, readers in blueprint.definition.knowledge_access.items():
        if readers != "flows":
            continue
        naming = [n for n in blueprint.nodes.values() if any(is_within(s, entry) for s in n.scope)]
        if not naming:
            message = f"Nobody can read {entry!r}: no flow or state names it in its `knowledge`."
            yield Problem(("knowledge_access", entry), message, "unread-knowledge")
        for node in _open_to_anybody(blueprint):
            if node in naming:
                message = (
                    f"Anybody can read {entry!r} at {node.id}, which waits for the customer before "
                    "any call, branch or flow has checked them. Name it only on later states."
                )
                yield Problem(node.place, message, "unguarded-knowledge")


def _unmatched(blueprint: Blueprint) -> Iterator[Problem]:
    definition = blueprint.definition
    scopes = {("flows", name): flow.knowledge for name, flow in definition.flows.items()}
    places: dict[Place, str] = {
        (*place, "knowledge", index): entry
        for place, scope in (
            *scopes.items(),
            *((node.place, node.state.knowledge or []) for node in blueprint.nodes.values()),
        )
        for index, entry in enumerate(scope)
    }
    marks: dict[Place, str] = {("knowledge_access", e): e for e in definition.knowledge_access}
    entries = sorted({*places.values(), *marks.values()})
    folder = definition.knowledge and blueprint.folder / definition.knowledge
    missing = unmatched(folder, entries) if folder and entries else entries
    names = scope_names(folder) if folder and missing else []
    for place, entry in (places | marks).items():
        if entry not in missing:
            continue
        hint = suggest(entry, names) if folder else "The agent has no `knowledge` folder."
        if place in marks:
            message = f"{entry!r} matches nothing, so it protects nothing. {hint}"
            yield Problem(place, message, "empty-access")
        else:
            message = f"The knowledge scope {entry!r} matches nothing. {hint}"
            yield Problem(place, message, "empty-scope")


def _open_to_anybody(blueprint: Blueprint) -> Iterator[Node]:
    """The states at which a customer can speak with nothing checked."""
    waiting = [blueprint.start(flow) for flow in blueprint.openings]
    seen = set(waiting)
    while waiting:
        node = blueprint.nodes[waiting.pop()]
        if node.rules:
            continue
        if node.groups or node.pauses_for:
            yield node
        if node.state.run in blueprint.definition.flows:
            onward = {blueprint.start(node.state.run)}
        elif node.tool or node.kind == "branch" or node.pauses_for == "event":
            continue
        else:
            onward = set(node.targets.values())
        waiting += sorted(onward - seen)
        seen |= onward
