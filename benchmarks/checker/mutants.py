"""Unsafe variants of an agent, judged unsafe by plain graph search and not by the checker."""

from collections.abc import Iterator
from dataclasses import replace

from handrail.definition.blueprint import Blueprint
from handrail.definition.models import Exit, State
from handrail.definition.nodes import RESERVED_EVENTS, Node


def _retargeted(state: State, event: str, target: str) -> State:
    if event == "next":
        return state.model_copy(update={"next": target})
    way = state.on[event]
    onward = way.model_copy(update={"next": target}) if isinstance(way, Exit) else target
    return state.model_copy(update={"on": {**state.on, event: onward}})


def _with(blueprint: Blueprint, flow: str, states: dict[str, State]) -> Blueprint:
    definition = blueprint.definition
    body = definition.flows[flow].model_copy(update={"states": states})
    edited = definition.model_copy(update={"flows": {**definition.flows, flow: body}})
    return replace(blueprint, definition=edited, _covered={}, _askable={})


def _local(state: str) -> str:
    return state.partition(".")[2]


def _gives(node: Node, event: str) -> set[str]:
    return {f"{node.id}.{event}", f"{node.state.run}.{event}"}


def _avoids(blueprint: Blueprint, flow: str, goal: str, clause: tuple[str, ...]) -> bool:
    """Whether declared events lead to the goal without any of these facts."""
    seen, ahead = set[str](), [blueprint.start(flow)]
    while ahead:
        node = blueprint.nodes[ahead.pop()]
        if node.id not in seen:
            seen.add(node.id)
            ahead += [
                target
                for event, target in node.targets.items()
                if event not in RESERVED_EVENTS and _gives(node, event).isdisjoint(clause)
            ]
    return goal in seen


def _is_unsafe(blueprint: Blueprint, flow: str) -> bool:
    return any(
        _avoids(blueprint, flow, node.id, clause)
        for node in blueprint.nodes_of(flow)
        for rule in node.rules
        for clause in rule.clauses
    )


def _variants(blueprint: Blueprint, flow: str) -> Iterator[tuple[str, dict[str, State]]]:
    states = blueprint.definition.flows[flow].states
    for node in blueprint.nodes_of(flow):
        name = _local(node.id)
        if node.kind in ("call", "confirm", "run", "wait") and node.events:
            skip = State(next=_local(node.targets[node.events[0]]))
            yield f"drop {node.id}", states | {name: skip}
        for event in node.events:
            for target in states.keys() - {name, _local(node.targets[event])}:
                edited = _retargeted(node.state, event, target)
                yield f"retarget {node.id} —{event}→ {target}", states | {name: edited}


def unsafe_mutants(blueprint: Blueprint) -> Iterator[tuple[str, Blueprint]]:
    for flow in blueprint.definition.flows:
        # A flow whose facts come from its caller cannot be judged alone.
        if not _is_unsafe(blueprint, flow):
            for name, states in sorted(_variants(blueprint, flow), key=lambda pair: pair[0]):
                if _is_unsafe(mutant := _with(blueprint, flow, states), flow):
                    yield name, mutant
