"""What a conversation's tools have returned, for a model to read and to answer from."""

import json

from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import flow_of
from handrail.definition.rules import Part
from handrail.machine.snapshot import Snapshot
from handrail.runtime import ledger
from handrail.runtime.turn import Turn
from handrail.understanding.situation import Returned

_ENTRIES = 400
"""Of the ledger, which is about fifty turns."""


def returned(turn: Turn, snapshot: Snapshot) -> list[Returned]:
    """The last result of each call with the same arguments, oldest first."""
    record, found = turn.record, dict[str, Returned]()
    steps = [*record.steps(after=max(record.length - _ENTRIES, 0)), *turn.output.steps]
    for entry in map(ledger.entry_of, steps):
        if isinstance(entry, ledger.Called | ledger.Settled):
            call = json.dumps([entry.tool, entry.input], sort_keys=True)
            found.pop(call, None)
            found[call] = Returned(entry.tool, entry.input, entry.outcome, entry.output)
    seen = {each.tool for each in found.values()}
    held = (item for run in snapshot.runs for item in run.results.items() if item[0] not in seen)
    older = [Returned(tool, {}, result.outcome, result.fields) for tool, result in held]
    blueprint = turn.scene.blueprint
    return [each for each in (*older, *found.values()) if _is_open(blueprint, snapshot, each.tool)]


def _is_open(blueprint: Blueprint, snapshot: Snapshot, name: str) -> bool:
    """What was read behind a verification is closed again once that has expired."""
    tool, flows = blueprint.tool_named(name), blueprint.definition.flows
    lapsed = {flow for flow in flows if flows[flow].keep} - snapshot.kept.keys()

    def has_lapsed(fact: Part) -> bool:
        if not isinstance(fact, str):
            return False
        state, _, event = fact.rpartition(".")
        node = blueprint.nodes.get(state)
        flow = (node and node.state.run) or flow_of(fact)
        return flow in lapsed and event in flows[flow].keep

    rules = [rule for node in blueprint.nodes.values() if node.tool is tool for rule in node.rules]
    rules += blueprint.rules_about(tool) if tool else []
    return not any(all(map(has_lapsed, clause)) for rule in rules for clause in rule.clauses)
