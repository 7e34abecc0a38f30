"""Values that a run still holds though the state that gave them has left its trail, as on a retry.

The trail is always a path from the flow's start. So where every path to a reader of a value passes
a state that gives it, a leftover is replaced before anything can read it. A run with the leftover
and a run without it then make the same moves.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import LIMIT, RESERVED_EVENTS, Node
from handrail.definition.template import references, result_of

if TYPE_CHECKING:
    from handrail.checker.analysis import Analysis

Giving = Callable[[Node], Iterable[str]]
"""The events by which a state is left with a value given anew."""


class Leftovers:
    """Those that no run of one flow can read."""

    def __init__(self, analysis: "Analysis", flow: str) -> None:
        self._analysis, self._blueprint, self._flow = analysis, analysis.blueprint, flow
        self._nodes = list(self._blueprint.reach(flow))
        slots = self._blueprint.definition.slots.values()
        texts = (text for slot in slots for text in (slot.ask, slot.rephrase, slot.options))
        asked = (self._blueprint.origins.sources(r) for text in texts for r in references(text))
        # What is kept outlives its trail, and a question or its options can be needed at any pause.
        self._lasting = analysis.keepable.union(*asked)

    def results(self) -> frozenset[str]:
        """By their tools."""
        called = self._analysis.fields.keys() & {node.state.call for node in self._nodes}
        return frozenset(filter(self._is_called_first, called))

    def constants(self) -> frozenset[str]:
        """Slots that only one state fills, and always with the same value.

        Any other value could differ from its leftover, which would drop the stashed facts.
        """
        return frozenset(s for n in self._nodes for s in n.state.set if self._is_set_first(s, n))

    def _is_called_first(self, tool: str) -> bool:
        def giving(node: Node) -> Iterable[str]:
            return node.tool.outcomes if node.tool and node.state.call == tool else ()

        read = (self._read_by(node) for node in _before(self._blueprint, self._flow, giving))
        return result_of(tool) not in self._lasting.union(*read)

    def _is_set_first(self, slot: str, setter: Node) -> bool:
        blueprint, values_of = self._blueprint, self._analysis.values_of
        others = [node for node in self._nodes if node is not setter]
        is_constant = not references(setter.state.set[slot]) and not any(
            slot in node.state.set or (node.state.each and slot in values_of(node))
            for node in others
        )
        is_own = slot not in {*blueprint.askable(self._flow), *self._lasting, *blueprint.secrets}
        # By these two it can be left before it has set anything.
        is_sure = setter.targets.keys().isdisjoint((LIMIT, "error"))
        if not (is_constant and is_own and is_sure) or blueprint.definition.slots[slot].of:
            return False
        before = _before(blueprint, self._flow, lambda n: n.events if n is setter else ())
        # The fact of a yes, an outside event or a loop takes note of slots that it does not name.
        return not any(
            (node.pauses_for and node.targets)
            or node.state.each
            or slot in self._read_by(node)
            or (node is not setter and slot in values_of(node))
            for node in before
        )

    def _read_by(self, node: Node) -> frozenset[str]:
        """In its templates and conditions, and in the rules of the tools that it offers a model."""
        blueprint = self._blueprint
        tools = (blueprint.tools[name] for name in node.state.tools)
        rules = (rule for tool in tools for rule in blueprint.rules_about(tool))
        tested = (r for rule in rules for each in rule.conditions for r in each.references)
        return self._analysis.sources_of(node).union(*map(blueprint.origins.sources, tested))


def _before(blueprint: Blueprint, flow: str, giving: Giving) -> set[Node]:
    """The states that a run of a flow can come to with none of these events on its trail."""
    own, inner = [blueprint.nodes[blueprint.start(flow)]], set[Node]()
    for node in own:
        closed = set(giving(node))
        if callee := node.state.run:
            within = _before(blueprint, callee, giving)
            inner |= within
            # A pass of a loop takes its facts with it.
            if not node.state.each:
                ends = (each.state.end for each in within if each.flow == callee)
                closed |= set(node.ends or ()).difference(ends)
        closed -= {*RESERVED_EVENTS, LIMIT}
        ways = (blueprint.nodes[to] for event, to in node.targets.items() if event not in closed)
        own += set(ways).difference(own)
    return inner.union(own)
