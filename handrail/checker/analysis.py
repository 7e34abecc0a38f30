"""What can be read off the definition, to decide what the search must tell apart."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import Node, flow_of
from handrail.definition.template import Reference, references, result_of


def onward(blueprint: Blueprint, starts: Iterable[str], into_flows: bool = True) -> set[str]:
    """The states that these lead to, themselves included."""
    seen, ahead = set[str](), list(starts)
    while ahead:
        if (state := ahead.pop()) not in seen:
            seen.add(state)
            node = blueprint.nodes[state]
            ahead += (blueprint.edges(node) if into_flows else node.targets).values()
    return seen


@dataclass
class Analysis:
    blueprint: Blueprint
    _openings: dict[str, str] = field(default_factory=dict)

    def references_of(self, node: Node) -> Iterator[Reference]:
        state, slots = node.state, self.blueprint.definition.slots
        asked = (
            getattr(slots[s], key) for s in node.collects for key in ("ask", "rephrase", "options")
        )
        texts = (state.say, state.confirm, state.open, state.handoff, state.note, node.subject)
        for text in (*texts, *state.set.values(), *asked):
            yield from references(text)

    @cached_property
    def fields(self) -> dict[str, list[tuple[str, ...]]]:
        """For each tool, the paths into its result that anything reads."""
        found: dict[str, set[tuple[str, ...]]] = {}
        for node in self.blueprint.nodes.values():
            for reference in self.references_of(node):
                if reference.path:
                    found.setdefault(reference.name, set()).add(reference.path)
        return {tool: sorted(paths) for tool, paths in found.items()}

    @cached_property
    def branch_keys(self) -> dict[str, set[str]]:
        """For each slot and `tool.field` whose value can reach a branch, the keys that it meets."""
        keys: dict[str, set[str]] = {}
        nodes = self.blueprint.nodes.values()
        for node in nodes:
            for reference in references(node.subject):
                keys.setdefault(str(reference), set()).update(node.keys)
        copies = [
            (slot, str(reference))
            for node in nodes
            for slot, value in node.state.set.items()
            for reference in references(value)
        ]
        for _ in copies:
            for target, source in copies:
                if target in keys:
                    keys.setdefault(source, set()).update(keys[target])
        return keys

    @cached_property
    def required(self) -> frozenset[str]:
        return frozenset(f for rule in self.blueprint.rules for c in rule.clauses for f in c)

    @cached_property
    def joins(self) -> frozenset[str]:
        """The states with more than one way in. Every loop has one."""
        blueprint = self.blueprint
        ways_in = Counter(t for node in blueprint.nodes.values() for t in node.targets.values())
        ways_in.update(map(blueprint.start, blueprint.definition.flows))
        return frozenset(state for state, count in ways_in.items() if count > 1)

    @cached_property
    def loop_heads(self) -> frozenset[str]:
        """The states at which a path can come back to itself."""
        targets = {state: self.blueprint.nodes[state].targets.values() for state in self.joins}
        return frozenset(s for s in targets if s in onward(self.blueprint, targets[s], False))

    @cached_property
    def anything_writes(self) -> bool:
        return any(node.writes for node in self.blueprint.nodes.values())

    @cached_property
    def anything_waits(self) -> bool:
        return any(node.kind == "wait" for node in self.blueprint.nodes.values())

    def beyond(self, states: Iterable[str]) -> set[str]:
        """The states that can follow these, also in the flows that run theirs."""
        found, nodes = onward(self.blueprint, states), self.blueprint.nodes.values()
        while True:
            called = {flow_of(state) for state in found}
            callers = (node for node in nodes if node.state.run in called)
            more = onward(self.blueprint, (t for node in callers for t in node.targets.values()))
            if more <= found:
                return found
            found |= more

    def opening(self, flow: str) -> str:
        """A message that starts the flow and, if there is one, gives it no value."""
        if flow not in self._openings:
            blueprint, setting = self.blueprint, self.blueprint.slots.today()
            body, slots = blueprint.definition.flows[flow], blueprint.askable(flow)
            texts = filter(None, [*body.examples, body.description])
            plain = (text for text in texts if not blueprint.slots.read(text, slots, setting))
            self._openings[flow] = next(plain, body.examples[0])
        return self._openings[flow]

    def early_slots(self, flow: str) -> set[str]:
        """The slots for which being given before they are asked for can change what happens.

        For any other slot, giving it early is the same as answering when asked, less a pause.
        """
        nodes, slots = list(self.blueprint.reach(flow)), self.blueprint.definition.slots
        assigned = {slot for node in nodes for slot in node.state.set}
        cleared = {slot for node in nodes for slot in node.state.clear}
        optional = {s for n in nodes if n.tool for s, needed in n.tool.slots.items() if not needed}
        defaulted = {s for s in self.branch_keys if s in slots and slots[s].default is not None}
        return (assigned | (cleared & optional) | defaulted) & set(self.blueprint.askable(flow))

    def callers_handle_giving_up(self, flow: str) -> bool:
        callers = (node for node in self.blueprint.reach(flow) if node.kind == "run")
        return any(event in node.targets for node in callers for event in ("cancel", "unable"))

    def _values(self, node: Node) -> set[str]:
        """The slots and results that a state has anything to do with."""
        state = node.state
        values = {*node.collects, *node.reads, *state.set, *state.clear}
        values |= {reference.source for reference in self.references_of(node)}
        values |= {slot for name in state.tools for slot in self.blueprint.tools[name].slots}
        return values | ({result_of(str(state.call))} if state.call in self.fields else set())

    def values_in(self, flow: str) -> set[str]:
        return {value for node in self.blueprint.reach(flow) for value in self._values(node)}

    def flows_in(self, flow: str) -> set[str]:
        """The flows that it runs, or whose facts its rules name."""
        blueprint, found = self.blueprint, set[str]()
        for node in blueprint.reach(flow):
            listed = (
                r for name in node.state.tools for r in blueprint.rules_about(blueprint.tools[name])
            )
            facts = (fact for rule in (*node.rules, *listed) for c in rule.clauses for fact in c)
            found |= {node.flow, *map(flow_of, facts)}
        return found

    @cached_property
    def private(self) -> dict[str, set[str]]:
        """For each flow, the slots and results that no other flow uses."""
        used = {
            flow: {value for node in self.blueprint.nodes_of(flow) for value in self._values(node)}
            for flow in self.blueprint.definition.flows
        }
        users = Counter(value for values in used.values() for value in values)
        return {flow: {v for v in values if users[v] == 1} for flow, values in used.items()}
