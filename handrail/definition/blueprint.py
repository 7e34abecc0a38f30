"""A definition with its names resolved and its tools attached: all that the machine reads."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from handrail.definition import rules
from handrail.definition.models import Definition, Exit, State, seconds
from handrail.definition.nodes import KINDS, LIMIT, RESERVED_EVENTS, Node
from handrail.definition.origins import Origins
from handrail.definition.rules import Requirement
from handrail.definition.source import Source
from handrail.definition.template import references
from handrail.language import Language, in_words
from handrail.slots import Slot
from handrail.tools.mcp import McpServer
from handrail.tools.tool import Tool

if TYPE_CHECKING:
    from handrail.english.values.parsers import Parsers

Frames = tuple[str, ...]
"""A state, after the `run` states that called its flow."""


def digest(value: object, *, in_order: bool = True) -> str:
    text = json.dumps(value, default=str, sort_keys=not in_order)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _meaning(slot: Slot) -> dict[str, object]:
    """A slot without its wording."""
    wording = {"ask", "rephrase", "why", "description", "label", "cues", "personal", "show"}
    meaning = slot.model_dump(exclude=wording | {"suggest"}, exclude_defaults=True)
    if isinstance(slot.options, list):
        meaning["options"] = sorted(str(getattr(each, "value", each)) for each in slot.options)
    return meaning


@dataclass(eq=False)
class Blueprint:
    definition: Definition
    source: Source
    folder: Path
    tools: Mapping[str, Tool]
    predicates: Mapping[str, Tool]
    servers: Mapping[str, McpServer]
    slots: "Parsers"
    language: Language
    translations: dict[str, "Blueprint"] = field(default_factory=dict)
    """The same agent in each of its languages, the default first. They share one version."""
    _covered: dict[Frames, frozenset[str]] = field(default_factory=dict)
    _askable: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def default(self) -> "Blueprint":
        return next(iter(self.translations.values()))

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return {
            f"{flow}.{name}": self._node(flow, name, state)
            for flow, body in self.definition.flows.items()
            for name, state in body.states.items()
        }

    def _node(self, flow: str, name: str, state: State) -> Node:
        targets = {e: way.next if isinstance(way, Exit) else way for e, way in state.on.items()}
        if state.next is not None:
            targets["next"] = state.next
        onward = next((event for event in targets if event not in RESERVED_EVENTS), "next")
        if state.limit:
            targets[LIMIT] = state.limit.then
        groups = state.collect or {}
        if isinstance(groups, list):
            groups = {"next" if state.next else onward: groups}
        tool = self.tools.get(state.call or "") or self.predicates.get(state.branch or "")
        own = [rule for rule in self.rules if rule.before == f"{flow}.{name}"]
        scope = (
            self.definition.flows[flow].knowledge if state.knowledge is None else state.knowledge
        )
        return KINDS[state.kind](
            f"{flow}.{name}",
            state,
            {event: f"{flow}.{target}" for event, target in targets.items()},
            groups,
            tool,
            tuple(scope),
            (*own, *(self.rules_about(tool) if tool and state.call else ())),
            self.origins,
            self.ends(state.run) if state.run in self.definition.flows else None,
        )

    @cached_property
    def rules(self) -> tuple[Requirement, ...]:
        return rules.resolved(self.definition)

    @cached_property
    def origins(self) -> Origins:
        return Origins(self.definition.slots, self.tools.keys())

    def tool_named(self, name: str) -> Tool | None:
        """Also finds a fallback or an undo that is known only to the tool that names it."""
        members = [member for tool in self.tools.values() for member in tool.chain]
        members += [member.undo for member in members if member.undo]
        return self.tools.get(name) or next((m for m in members if m.name == name), None)

    def rules_about(self, tool: Tool) -> list[Requirement]:
        names = {member.name for member in tool.chain}
        return [rule for rule in self.rules if rule.before in names]

    def start(self, flow: str) -> str:
        return f"{flow}.{next(iter(self.definition.flows[flow].states))}"

    def edges(self, node: Node) -> dict[str, str]:
        """A state's transitions, and the way into the flow that it runs."""
        flow = node.state.run
        return {**node.targets, **({f"run {flow}": self.start(flow)} if flow else {})}

    def nodes_of(self, flow: str) -> list[Node]:
        return [self.nodes[f"{flow}.{name}"] for name in self.definition.flows[flow].states]

    def reach(self, flow: str, seen: set[str] | None = None) -> Iterator[Node]:
        """The states of a flow and of the flows that it runs, each of those where it is run."""
        seen = seen or {flow}
        for node in self.nodes_of(flow):
            yield node
            callee = node.state.run
            if callee in self.definition.flows and callee not in seen:
                seen.add(callee)
                yield from self.reach(callee, seen)

    def ends(self, flow: str) -> list[str]:
        states = self.definition.flows[flow].states.values()
        return list(dict.fromkeys(state.end for state in states if state.end is not None))

    @cached_property
    def startable(self) -> tuple[str, ...]:
        return tuple(name for name, flow in self.definition.flows.items() if flow.examples)

    @cached_property
    def secrets(self) -> frozenset[str]:
        return frozenset(name for name, slot in self.definition.slots.items() if slot.secret)

    @cached_property
    def personal(self) -> tuple[str, ...]:
        slots = self.definition.slots
        own = {name for name, slot in slots.items() if slot.personal and not slot.secret}
        return tuple(name for name, slot in slots.items() if own.intersection([name, *slot.of]))

    @cached_property
    def dynamic_slots(self) -> tuple[str, ...]:
        """The slots whose options come from a tool's result."""
        slots = self.definition.slots
        return tuple(name for name, slot in slots.items() if references(slot.options))

    def written(self, flow: str) -> set[str]:
        """The slots that a run of this flow can pass to a write."""
        tools = (node.tool for node in self.reach(flow) if node.writes and node.tool)
        return {slot for tool in tools for slot in tool.slots}

    def askable(self, flow: str) -> tuple[str, ...]:
        """The slots that the customer may fill in a run of this flow."""
        if flow not in self._askable:
            collected = (slot for node in self.reach(flow) for slot in node.collects)
            names = (n for slot in collected for n in (slot, *self.definition.slots[slot].of))
            self._askable[flow] = tuple(
                name for name in dict.fromkeys(names) if self.definition.slots[name].ask
            )
        return self._askable[flow]

    def lists(self, flow: str) -> list[str]:
        return [slot for slot in self.askable(flow) if self.definition.slots[slot].of]

    def behind_options(self, slot: str) -> set[str]:
        """The slots whose values decide what a slot's options are, or those of its entries."""
        parts = self.definition.slots[slot].of
        found, ahead = set[str](), [slot, *parts]
        for name in ahead:
            options = self.origins.options_of(name)
            tool = options and self.tools.get(self.origins.tool_behind(options) or "")
            sources = {
                *(self.origins.sources(options) if options else ()),
                *(tool.slots if tool else ()),
            }
            ahead += (sources & self.definition.slots.keys()) - found
            found |= sources
        return found.difference(parts)

    @cached_property
    def openings(self) -> tuple[str, ...]:
        """The flows that a run can begin with."""
        return tuple(dict.fromkeys([*self.startable, *filter(None, [self.definition.handoff])]))

    def reverses(self, flow: str) -> bool:
        """Whether a flow may be about cancelling, ending or changing something that exists."""
        body = self.default.definition.flows[flow]
        tools = [node.state.call or "" for node in self.reach(flow) if node.writes]
        about = " . ".join([*map(in_words, [flow, *tools]), body.description or "", *body.examples])
        return self.language.has(about, "reversing", "cancel", "change")

    @cached_property
    def lives(self) -> dict[str, float]:
        """In seconds, for each flow and state that expires."""
        spans = {name: flow.expires for name, flow in self.definition.flows.items()}
        spans |= {name: node.state.expires for name, node in self.nodes.items()}
        return {name: seconds(span) for name, span in spans.items() if span}

    def covered(self, frames: Frames) -> frozenset[str]:
        """The arguments of every write that can be the next one after a yes in this state."""
        if frames not in self._covered:
            onward = (*frames[:-1], self.nodes[frames[-1]].targets["yes"])
            tools = (node.tool for node in self._until_writes(onward, {frames}) if node.writes)
            slots = frozenset(slot for tool in tools if tool for slot in tool.slots)
            self._covered[frames] = slots - self.secrets
        return self._covered[frames]

    def acts_ahead(self, frames: Frames) -> bool:
        """Whether a write or a rule can still be reached from this state."""
        return any(node.writes or node.rules for node in self._until_writes(frames, set()))

    def _until_writes(self, start: Frames, seen: set[Frames]) -> Iterator[Node]:
        ahead = [start]
        while ahead:
            if (here := ahead.pop()) not in seen:
                seen.add(here)
                yield (node := self.nodes[here[-1]])
                ahead += [] if node.writes else self._following(here)

    def _following(self, frames: Frames) -> list[Frames]:
        node = self.nodes[frames[-1]]
        onward = [(*frames[:-1], target) for target in node.targets.values()]
        if node.state.run:
            onward.append((*frames, self.start(node.state.run)))
        for depth in range(1, len(frames)):
            targets = self.nodes[frames[depth - 1]].targets
            onward += [(*frames[: depth - 1], targets[e]) for e in RESERVED_EVENTS if e in targets]
        if node.state.end and len(frames) > 1:
            target = self.nodes[frames[-2]].targets.get(node.state.end)
            onward += [(*frames[:-2], target)] if target else []
        return onward

    @cached_property
    def stamps(self) -> dict[str, str]:
        """For each state, a digest of what its facts mean. Wording and edges are left out."""
        return {node.id: self._stamp(node) for node in self.nodes.values()}

    def _stamp(self, node: Node) -> str:
        acts = {"clear", "set", "collect", "confirm", "call", "branch", "run", "end", "each", "as_"}
        slots = self.definition.slots
        return digest(
            [
                node.kind,
                node.state.model_dump(include=acts, exclude_defaults=True),
                [_meaning(slots[n]) for name in node.collects for n in (name, *slots[name].of)],
                node.tool and [node.tool.slots, node.tool.read_only],
            ],
            in_order=False,
        )

    @cached_property
    def version(self) -> str:
        """Changes with any edit to the slots, flows or rules, or to a called tool's signature."""
        parts = {"slots", "flows", "rules", "handoff"}
        # Where a rule comes from is nothing to a conversation.
        cited = {"rules": {"__all__": {"source"}}}
        aside: dict[str, Any] = {**cited, "flows": {"__all__": cited}}
        body = self.definition.model_dump(include=parts, exclude=aside, exclude_defaults=True)
        return digest([body, self.stamps])
