"""A definition with its names resolved and its tools attached: all that the machine reads."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from handrail.definition.models import AnyOf, Definition, Exit, Kind, Rule, State, seconds
from handrail.definition.source import Place, Source
from handrail.definition.template import Reference, references
from handrail.language import Language, in_words
from handrail.slots import Slot, Slots
from handrail.tools.mcp import McpServer
from handrail.tools.tool import Tool

RESERVED_EVENTS = ("cancel", "unable", "error", "unknown")
LIMIT = "limit"
USER = "user"
OTHERWISE = "else"
_BOOLEAN_SPELLINGS = {"true": "yes", "false": "no"}
Frames = tuple[str, ...]
"""A state, after the `run` states that called its flow."""


def flow_of(state: str) -> str:
    return state.partition(".")[0]


def digest(value: object, *, in_order: bool = True) -> str:
    text = json.dumps(value, default=str, sort_keys=not in_order)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _meaning(slot: Slot) -> dict[str, object]:
    """A slot without its wording."""
    wording = {"ask", "rephrase", "why", "description", "label", "cues", "personal"}
    meaning = slot.model_dump(exclude=wording, exclude_defaults=True)
    if isinstance(slot.options, list):
        meaning["options"] = sorted(str(getattr(each, "value", each)) for each in slot.options)
    return meaning


@dataclass(frozen=True)
class Requirement:
    """A rule with its facts spelled out. Of each clause, one fact must hold."""

    before: str
    clauses: tuple[tuple[str, ...], ...]
    place: Place

    @property
    def facts(self) -> set[str]:
        return {fact for clause in self.clauses for fact in clause}

    def __str__(self) -> str:
        facts = (f"({' or '.join(c)})" if len(c) > 1 else c[0] for c in self.clauses)
        return f"{self.before} requires {', '.join(facts)}"


@dataclass(frozen=True, eq=False)
class Node:
    """One state of one flow."""

    id: str
    state: State
    kind: Kind
    targets: Mapping[str, str]
    """The state that each event leads to."""
    groups: Mapping[str, Sequence[str]]
    """What it collects: the event for each complete set of slots."""
    tool: Tool | None
    """What it calls, or the predicate that it branches on."""
    scope: tuple[str, ...]
    rules: tuple[Requirement, ...]

    @cached_property
    def flow(self) -> str:
        return flow_of(self.id)

    @property
    def place(self) -> Place:
        return ("flows", self.flow, "states", self.id.partition(".")[2])

    @cached_property
    def collects(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(slot for group in self.groups.values() for slot in group))

    @cached_property
    def events(self) -> tuple[str, ...]:
        """The events that its author named."""
        # A branch neither pauses nor writes, so there "cancel" and "unknown" are only values.
        reserved = ("error",) if self.kind == "branch" else RESERVED_EVENTS
        return tuple(event for event in self.targets if event not in (*reserved, LIMIT))

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The values that a branch has a transition for."""
        return tuple(event for event in self.targets if event != LIMIT)

    def chosen_by(self, value: str) -> str | None:
        """The event that a branch takes for this value."""
        events = {event.casefold(): event for event in self.keys} | {e: e for e in self.keys}
        spellings = (value, value.casefold(), _BOOLEAN_SPELLINGS.get(value, value), OTHERWISE)
        return next((events[spelling] for spelling in spellings if spelling in events), None)

    @cached_property
    def subject(self) -> str | None:
        """The template that a `branch` without a predicate reads."""
        name = self.state.branch
        return None if name is None or self.tool else "{" + name.strip("{}") + "}"

    @cached_property
    def entry_reads(self) -> frozenset[str]:
        texts = (self.state.say, *self.state.set.values())
        return frozenset(reference.source for text in texts for reference in references(text))

    @cached_property
    def references(self) -> tuple[Reference, ...]:
        state = self.state
        texts = (state.say, *state.set.values(), state.confirm, state.open, self.subject)
        return tuple(reference for text in texts for reference in references(text))

    @cached_property
    def shows(self) -> tuple[Reference, ...]:
        """What the customer is told in this state."""
        return (*references(self.state.say), *references(self.state.confirm))

    @cached_property
    def reads(self) -> frozenset[str]:
        """The slots and results that it says, branches on or passes."""
        sources = frozenset(reference.source for reference in self.references)
        return sources.union(self.tool.slots if self.tool else ())

    @property
    def writes(self) -> bool:
        return self.kind == "call" and self.tool is not None and not self.tool.read_only

    @cached_property
    def takes_user(self) -> bool:
        chain = self.tool.chain if self.tool else ()
        return any(p.source == USER for tool in chain for p in tool.parameters.values())

    @cached_property
    def duration(self) -> float | None:
        wait = self.state.wait
        return None if wait in (None, "forever") else seconds(str(wait))

    @cached_property
    def exits(self) -> dict[str, list[str]]:
        """For an open state: each exit's description, then its examples."""
        described = {event: self.state.on.get(event) for event in self.events}
        return {
            event: [way.when, *way.examples] if isinstance(way, Exit) else [event.replace("_", " ")]
            for event, way in described.items()
        }


@dataclass(eq=False)
class Blueprint:
    definition: Definition
    source: Source
    folder: Path
    tools: Mapping[str, Tool]
    predicates: Mapping[str, Tool]
    servers: Mapping[str, McpServer]
    slots: Slots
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
        return Node(
            f"{flow}.{name}",
            state,
            state.kind,
            {event: f"{flow}.{target}" for event, target in targets.items()},
            groups,
            tool,
            tuple(scope),
            (*own, *(self.rules_about(tool) if tool and state.call else ())),
        )

    @cached_property
    def rules(self) -> tuple[Requirement, ...]:
        found = [
            self._requirement(rule, rule.before, None, ("rules", index))
            for index, rule in enumerate(self.definition.rules)
        ]
        for name, flow in self.definition.flows.items():
            found += [
                self._requirement(rule, f"{name}.{rule.before}", name, ("flows", name, "rules", i))
                for i, rule in enumerate(flow.rules)
            ]
        return tuple(found)

    def _requirement(self, rule: Rule, before: str, flow: str | None, place: Place) -> Requirement:
        own = self.definition.flows[flow].states if flow else {}
        clauses = (item.any if isinstance(item, AnyOf) else [item] for item in rule.require)
        return Requirement(
            before,
            tuple(
                tuple(f"{flow}.{fact}" if fact.split(".")[0] in own else fact for fact in clause)
                for clause in clauses
            ),
            place,
        )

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
        return tuple(name for name, slot in slots.items() if slot.personal and not slot.secret)

    @cached_property
    def dynamic_slots(self) -> tuple[str, ...]:
        """The slots whose options come from a tool's result."""
        slots = self.definition.slots
        return tuple(name for name, slot in slots.items() if references(slot.options))

    def askable(self, flow: str) -> tuple[str, ...]:
        """The slots that the customer may fill in a run of this flow."""
        if flow not in self._askable:
            names = (slot for node in self.reach(flow) for slot in node.collects)
            self._askable[flow] = tuple(
                name for name in dict.fromkeys(names) if self.definition.slots[name].ask
            )
        return self._askable[flow]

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
        acts = {"clear", "set", "collect", "confirm", "call", "branch", "run", "end"}
        slots = self.definition.slots
        return digest(
            [
                node.kind,
                node.state.model_dump(include=acts, exclude_defaults=True),
                [_meaning(slots[name]) for name in node.collects],
                node.tool and [node.tool.slots, node.tool.read_only],
            ],
            in_order=False,
        )

    @cached_property
    def version(self) -> str:
        """Changes with any edit to the slots, flows or rules, or to a called tool's signature."""
        parts = {"slots", "flows", "rules"}
        return digest(
            [self.definition.model_dump(include=parts, exclude_defaults=True), self.stamps]
        )
