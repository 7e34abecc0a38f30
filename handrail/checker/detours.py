"""Branches whose ways only say and ask, and then meet again.

Once a run is past one, the way that it took cannot decide anything:

- No rule names a state on it, nothing is set or cleared there, and all that it reads is sure to be
  there. So every way arrives, and arrives again without a pause when checks are repeated.
- What it asks for is read elsewhere only as an optional argument, further on.
- Going back into it reaches nothing that correcting the branch's own slot does not. Only steps that
  can be taken again lie between that slot's question and the branch, and a new value takes any way.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from handrail.definition.nodes import OTHERWISE, Branching, Node

if TYPE_CHECKING:
    from handrail.checker.analysis import Analysis


@dataclass(frozen=True, eq=False)
class Detour:
    branch: str
    states: frozenset[str]
    """Those between the branch and the meeting."""
    meeting: str
    asks: Mapping[str, frozenset[str]]
    """Each slot that it asks for, with the states beyond that pass it to a tool."""


class Finder:
    """For the runs of one flow."""

    def __init__(self, analysis: "Analysis", flow: str) -> None:
        self._analysis, self._blueprint, self._flow = analysis, analysis.blueprint, flow
        self._nodes = {node.id: node for node in self._blueprint.reach(flow)}
        self._untouched = analysis.untouched(flow)
        self._named = {fact.rpartition(".")[0] for fact in analysis.required}
        self._sources: dict[str, set[str]] = {state: set() for state in self._nodes}
        for node in self._nodes.values():
            for target in self._blueprint.edges(node).values():
                self._sources[target].add(node.id)

    def detours(self) -> Iterator[Detour]:
        for node in self._nodes.values():
            is_fork = isinstance(node, Branching) and self._is_plain(node) and self._is_total(node)
            if is_fork and (detour := self._detour(node)):
                yield detour

    def _is_bare(self, node: Node) -> bool:
        state = node.state
        acts = state.set or state.clear or state.limit or node.rules
        return not acts and self._blueprint.secrets.isdisjoint([*node.reads, *node.collects])

    def _is_plain(self, node: Node) -> bool:
        return self._is_bare(node) and node.id not in self._named and not node.state.expires

    def _is_total(self, branch: Branching) -> bool:
        """Whether every value has a way. A predicate answers afresh each time."""
        if branch.tool or OTHERWISE in branch.keys:
            return True
        if branch.condition:
            slots = self._blueprint.definition.slots
            is_given = branch.reads <= self._untouched and not any(
                slots[slot].optional for slot in branch.reads
            )
            return is_given and all(map(branch.chosen_by, ("true", "false")))
        name = str(branch.subject).strip("{}")
        values = self._analysis.closed_values(name)
        if values is None or name not in self._untouched:
            return False
        slot = self._blueprint.definition.slots[name]
        return all(map(branch.chosen_by, values)) and not (slot.optional and slot.default is None)

    def _way(self, state: str) -> list[str]:
        """As far as it only says and asks, and one state more."""
        way = [state]
        while way.count(way[-1]) == 1:
            node = self._nodes[way[-1]]
            is_straight = len(node.targets) == len(node.events) == 1
            if not (node.kind in ("say", "collect") and is_straight and self._is_plain(node)):
                break
            way += node.targets.values()
        return way

    def _detour(self, branch: Node) -> Detour | None:
        ways = [self._way(target) for target in branch.targets.values()]
        meeting = next((s for s in ways[0] if all(s in way for way in ways)), None)
        if meeting is None:
            return None
        states = frozenset(state for way in ways for state in way[: way.index(meeting)])
        inside = [self._nodes[state] for state in states]
        for node in inside:
            if not self._sources[node.id] <= {branch.id, *states}:
                return None
            if not all(self._is_there(source, node) for source in self._analysis.sources_of(node)):
                return None
        asks = {}
        for slot in (slot for node in inside for slot in node.collects):
            users = [n for n in self._users(slot) if n.id not in states]
            is_spare = all(self._only_passes(node, slot) for node in users)
            if slot not in self._untouched or not is_spare or self._is_used_before(slot, branch):
                return None
            asks[slot] = frozenset(node.id for node in users)
        # When checks are repeated, a predicate or a result could turn to a way that still asks.
        is_steady = not branch.tool and len(branch.reads) == 1
        if asks and not (is_steady and self._leads_back(min(branch.reads), branch)):
            return None
        return Detour(branch.id, states, meeting, asks)

    def _users(self, slot: str) -> list[Node]:
        return [node for node in self._nodes.values() if slot in self._analysis.values_of(node)]

    def _only_passes(self, node: Node, slot: str) -> bool:
        read = self._analysis.sources_of(node)
        is_optional = node.tool is not None and node.tool.slots.get(slot) is False
        return is_optional and slot not in {*read, *node.collects}

    def _reached(self, is_closed: Callable[[Node, str], bool]) -> set[str]:
        """The states that a run can come to, where some transitions are closed."""
        found = [self._blueprint.start(self._flow)]
        for state in found:
            node = self._nodes[state]
            ways = self._blueprint.edges(node).items()
            found += {to for event, to in ways if not is_closed(node, event)}.difference(found)
        return set(found)

    def _is_there(self, slot: str, reader: Node) -> bool:
        without = self._reached(lambda node, event: slot in node.groups.get(event, ()))
        is_cleared = any(slot in node.state.clear for node in self._nodes.values())
        return reader.id not in without and not is_cleared

    def _is_used_before(self, slot: str, place: Node) -> bool:
        """Whether a fact that is older than this state's can rest on the slot."""
        users = self._users(slot)
        if any(node.writes for node in users):
            users += [node for node in self._nodes.values() if node.kind == "confirm"]
        earlier = self._reached(lambda node, _: node is place) - {place.id}
        return place.id in self._analysis.beyond(node.id for node in users if node.id in earlier)

    def _leads_back(self, slot: str, branch: Node) -> bool:
        """Whether correcting this slot leads to the branch again, with all else as it was."""
        askers = [node for node in self._nodes.values() if slot in node.collects]
        if slot not in self._untouched or len(askers) != 1 or not self._runs_once(branch.flow):
            return False
        (asker,), between = askers, [branch.id]
        for state in between:
            node = self._nodes[state]
            kinds = node.kind in ("say", "collect", "branch", "call") and not node.writes
            is_steady = node.reads <= self._untouched if node.tool else self._is_plain(node)
            if not (kinds and is_steady and self._is_bare(node) and len(node.groups) <= 1):
                return False
            if node is not asker:
                if state == self._blueprint.start(node.flow):
                    return False
                between += self._sources[state].difference(between)
        return not self._is_used_before(slot, asker)

    def _runs_once(self, flow: str) -> bool:
        callers = [node for node in self._nodes.values() if node.state.run == flow]
        if flow == self._flow:
            return not callers
        return len(callers) == 1 and self._runs_once(callers[0].flow)
