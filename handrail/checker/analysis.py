"""What can be read off the definition, to decide what the search must tell apart."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from handrail.checker.detours import Detour, Finder
from handrail.checker.domains import Domains
from handrail.checker.leftovers import Leftovers
from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import Branching, Node, Running, flow_of
from handrail.definition.template import Reference, references, result_of
from handrail.tools.tool import event_name


def onward(blueprint: Blueprint, starts: Iterable[str], into_flows: bool = True) -> set[str]:
    """The states that these lead to, themselves included."""
    seen, ahead = set[str](), list(starts)
    while ahead:
        if (state := ahead.pop()) not in seen:
            seen.add(state)
            node = blueprint.nodes[state]
            ahead += (blueprint.edges(node) if into_flows else node.targets).values()
    return seen


def binds(node: Node) -> Sequence[str]:
    return node.binds if isinstance(node, Running) else ()


def _tested(node: Node) -> list[Reference]:
    return [r for rule in node.rules for each in rule.conditions for r in each.references]


@dataclass(frozen=True)
class Relevance:
    """What cannot decide anything in the runs of one flow."""

    detours: dict[str, Detour]
    """By the branch, and by each state on its ways."""
    idle: frozenset[str]
    """The slots and `tool.field`s whose meaning only picks the way through one detour."""
    opaque: frozenset[str]
    """The slots of which it only matters whether they are filled, and whether they have changed."""
    replaced: frozenset[str]
    """The tools whose result is read only while its call is on the trail."""
    constants: frozenset[str]
    """The slots that are read only while the one state that sets them is on the trail."""
    never_talks: bool
    """No state is open, so nothing takes up what the customer came for."""


@dataclass
class Analysis:
    blueprint: Blueprint
    _openings: dict[str, str] = field(default_factory=dict)
    _relevance: dict[str, Relevance] = field(default_factory=dict)
    _givable: dict[str, tuple[str, ...]] = field(default_factory=dict)
    _sources: dict[str, frozenset[str]] = field(default_factory=dict)
    _ahead: dict[str, set[str]] = field(default_factory=dict)
    _values: dict[str, set[str]] = field(default_factory=dict)

    @cached_property
    def domains(self) -> Domains:
        return Domains(self.blueprint)

    def references_of(self, node: Node) -> Iterator[Reference]:
        """With the options that each record among them is found in."""
        state, slots = node.state, self.blueprint.definition.slots
        specs = [slots[s] for name in node.collects for s in (name, *slots[name].of)]
        asked = [getattr(spec, key) for spec in specs for key in ("ask", "rephrase", "options")]
        asked += [slots[slot].options for slot in binds(node)]
        texts = (state.handoff, state.note, *asked)
        found = [*node.references, *_tested(node), *(r for text in texts for r in references(text))]
        return (link for reference in found for link in self.blueprint.origins.chain(reference))

    def sources_of(self, node: Node) -> frozenset[str]:
        if node.id not in self._sources:
            each = map(self.blueprint.origins.sources, self.references_of(node))
            self._sources[node.id] = frozenset[str]().union(*each)
        return self._sources[node.id]

    def _paths(self, is_wanted: Callable[[Reference], bool]) -> dict[str, list[tuple[str, ...]]]:
        found: dict[str, set[tuple[str, ...]]] = {}
        for node in self.blueprint.nodes.values():
            for reference in filter(is_wanted, self.references_of(node)):
                found.setdefault(reference.name, set()).add(reference.path)
        return {name: sorted(paths) for name, paths in found.items()}

    @cached_property
    def fields(self) -> dict[str, list[tuple[str, ...]]]:
        """For each tool, the paths into its result that anything reads."""
        return self._paths(self.blueprint.origins.is_result)

    @cached_property
    def record_fields(self) -> dict[str, list[tuple[str, ...]]]:
        """For each slot, the paths into its option's record that anything reads."""
        return self._paths(self.blueprint.origins.is_field)

    @cached_property
    def branch_keys(self) -> dict[str, set[str]]:
        """For each slot and `tool.field` whose value can reach a branch, the keys that it meets."""
        keys: dict[str, set[str]] = {}
        nodes = self.blueprint.nodes.values()
        for node in (node for node in nodes if isinstance(node, Branching)):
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
        return frozenset(f for rule in self.blueprint.rules for f in rule.facts)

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
    def passive(self) -> frozenset[Node]:
        """The states that neither ask nor write, give nothing that is read, and head no loop."""
        return frozenset(
            node
            for node in self.blueprint.nodes.values()
            if node.kind in ("say", "branch", "call")
            and not (node.writes or node.groups)
            and node.id not in self.loop_heads
            and node.state.call not in self.fields
            and node.reads.isdisjoint(self.blueprint.secrets)
        )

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
            plain = (
                text for text in texts if not blueprint.slots.read(text, slots, setting, False)
            )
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
        tested = {r.name for each in self.domains.conditions for r in each.references}
        decisive = (self.branch_keys.keys() | tested) & slots.keys()
        defaulted = {slot for slot in decisive if slots[slot].default is not None}
        # An optional slot is asked for in spite of its default.
        defaulted = {slot for slot in defaulted if not slots[slot].optional}
        # A rule's condition reads a slot whether or not its way asked for it.
        ruled = {reference.name for node in nodes for reference in _tested(node)}
        ruled -= {slot for node in nodes if node.rules for slot in node.reads}
        return (assigned | (cleared & optional) | defaulted | ruled) & set(self.givable(flow))

    def givable(self, flow: str) -> tuple[str, ...]:
        """A list is given whole, which stands for every way of giving its parts."""
        if flow not in self._givable:
            blueprint, slots = self.blueprint, self.blueprint.definition.slots
            parts = {part for name in blueprint.lists(flow) for part in slots[name].of}
            parts -= {slot for node in blueprint.reach(flow) for slot in node.collects}
            self._givable[flow] = tuple(s for s in blueprint.askable(flow) if s not in parts)
        return self._givable[flow]

    def callers_handle_giving_up(self, flow: str) -> bool:
        callers = (node for node in self.blueprint.reach(flow) if node.kind == "run")
        return any(event in node.targets for node in callers for event in ("cancel", "unable"))

    def values_of(self, node: Node) -> set[str]:
        """The slots and results that a state has anything to do with."""
        if node.id not in self._values:
            self._values[node.id] = self._used_by(node)
        return self._values[node.id]

    def _used_by(self, node: Node) -> set[str]:
        state = node.state
        values = {*node.collects, *node.reads, *state.set, *state.clear, *binds(node)}
        values |= self.sources_of(node)
        values |= {slot for name in state.tools for slot in self.blueprint.tools[name].slots}
        return values | ({result_of(str(state.call))} if state.call in self.fields else set())

    def values_from(self, state: str) -> set[str]:
        """The slots and results that this state, or any that can follow, has to do with."""
        if state not in self._ahead:
            nodes = (self.blueprint.nodes[each] for each in self.beyond([state]))
            self._ahead[state] = {value for node in nodes for value in self.values_of(node)}
        return self._ahead[state]

    @cached_property
    def keepable(self) -> set[str]:
        """The slots and results that a kept end can fix."""
        flows = self.blueprint.definition.flows
        return {value for flow in flows if flows[flow].keep for value in self.values_in(flow)}

    def untouched(self, flow: str) -> set[str]:
        """The slots that only the customer changes, and that no other slot derives from."""
        blueprint = self.blueprint
        found = set(blueprint.askable(flow)) - self.keepable - blueprint.secrets
        found -= {*blueprint.dynamic_slots, *self._copied}
        for name in blueprint.lists(flow):
            found -= {name, *blueprint.definition.slots[name].of}
        nodes = blueprint.reach(flow)
        return found.difference(*([*n.state.set, *n.state.clear, *binds(n)] for n in nodes))

    @cached_property
    def _copied(self) -> set[str]:
        texts = [text for node in self.blueprint.nodes.values() for text in node.state.set.values()]
        options = [slot.options for slot in self.blueprint.definition.slots.values()]
        loops = (n.each for n in self.blueprint.nodes.values() if isinstance(n, Running) and n.each)
        return self._named([*loops, *(r for text in (*texts, *options) for r in references(text))])

    def _named(self, found: Iterable[Reference]) -> set[str]:
        """The origins of the symbols that these are, or derive from."""
        origins = self.blueprint.origins
        links = [link for reference in found for link in origins.chain(reference)]
        return {*map(str, links), *(link.name for link in links if origins.is_field(link))}

    def decided_by(self, node: Node) -> set[str]:
        """The slots and `tool.field`s whose values, and not just their presence, steer a state."""
        return self._named([*node.steered_by, *_tested(node)])

    def relevance(self, flow: str) -> Relevance:
        """The one place that says which values can matter. All else is told apart.

        Tools and predicates give any outcome whatever they are passed, and a sentence is said
        whatever is in it. So a value steers the machine only where `decided_by` names it, or by
        being compared with an older one. An untouched slot never is: it changes only by a
        correction, which cuts the facts that saw it. So passed over, defaulted and given are alike.
        """
        if flow not in self._relevance:
            detours = {
                state: detour
                for detour in Finder(self, flow).detours()
                for state in (detour.branch, *detour.states)
            }
            nodes = list(self.blueprint.reach(flow))
            # Two states that look at one value must agree about it.
            looks = Counter(value for node in nodes for value in self.decided_by(node))
            forks = (node for node in nodes if node.id in detours and not node.tool)
            idle = {v for node in forks for v in self.decided_by(node) if looks[v] == 1}
            idle -= self._copied | {slot for node in nodes for slot in node.state.set}
            opaque = self.untouched(flow) - (looks.keys() - idle)
            leftovers = Leftovers(self, flow)
            self._relevance[flow] = Relevance(
                detours,
                frozenset(idle),
                frozenset(opaque),
                leftovers.results(),
                leftovers.constants(),
                never_talks=all(node.pauses_for != "talk" for node in nodes),
            )
        return self._relevance[flow]

    def closed_values(self, name: str) -> list[str] | None:
        """All the values of a slot that has only a few."""
        blueprint = self.blueprint
        slot = blueprint.definition.slots.get(name)
        if slot and slot.type == "boolean":
            return ["true", "false"]
        if slot and slot.type == "choice" and not slot.many and name not in blueprint.dynamic_slots:
            options = blueprint.slots.options(name, blueprint.slots.today())
            return [event_name(value) for value in options.values()]
        return None

    def values_in(self, flow: str) -> set[str]:
        return {value for node in self.blueprint.reach(flow) for value in self.values_of(node)}

    def flows_in(self, flow: str) -> set[str]:
        """The flows that it runs, or whose facts its rules name."""
        blueprint, found = self.blueprint, set[str]()
        for node in blueprint.reach(flow):
            listed = (
                r for name in node.state.tools for r in blueprint.rules_about(blueprint.tools[name])
            )
            facts = (fact for rule in (*node.rules, *listed) for fact in rule.facts)
            found |= {node.flow, *map(flow_of, facts)}
        return found

    @cached_property
    def private(self) -> dict[str, set[str]]:
        """For each flow, the slots and results that no other flow uses."""
        used = {
            flow: {
                value for node in self.blueprint.nodes_of(flow) for value in self.values_of(node)
            }
            for flow in self.blueprint.definition.flows
        }
        users = Counter(value for values in used.values() for value in values)
        return {flow: {v for v in values if users[v] == 1} for flow, values in used.items()}
