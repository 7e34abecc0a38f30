"""One class for each kind of state. It declares its events, reads and writes, and how it pauses.

What a kind does when it runs is its entry in `machine/states.py`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

from handrail.definition.conditions import Condition, condition
from handrail.definition.models import Exit, State, seconds
from handrail.definition.origins import Origins
from handrail.definition.rules import Requirement
from handrail.definition.source import Place, Problem
from handrail.definition.template import Reference, references
from handrail.tools.tool import Tool

RESERVED_EVENTS = ("cancel", "unable", "error", "unknown")
LIMIT = "limit"
USER = "user"
OTHERWISE = "else"
_BOOLEAN_SPELLINGS = {"true": "yes", "false": "no"}
_ONE_VALUE = re.compile(r"\{?[\w-]+(?:\.[\w-]+)*(?::[\w-]+)?\}?")


def flow_of(state: str) -> str:
    return state.partition(".")[0]


@dataclass(frozen=True, eq=False)
class Node:
    """One state of one flow."""

    kind: ClassVar[str]
    pauses_for: ClassVar[Literal["consent", "talk", "event"] | None] = None
    """Beside the slots that it collects."""
    is_plumbing: ClassVar[bool] = False
    """It only goes into another flow, or out of its own."""
    must_handle_all: ClassVar[bool] = False
    """An event with no transition is an error on loading, and not only a finding of `check`."""
    needs_a_way_on: ClassVar[bool] = True
    reserved: ClassVar[tuple[str, ...]] = RESERVED_EVENTS

    id: str
    state: State
    targets: Mapping[str, str]
    """The state that each event leads to."""
    groups: Mapping[str, Sequence[str]]
    """What it collects: the event for each complete set of slots."""
    tool: Tool | None
    """What it calls, or the predicate that it branches on."""
    scope: tuple[str, ...]
    rules: tuple[Requirement, ...]
    origins: Origins
    ends: Sequence[str] | None
    """Of the flow that it runs."""

    @property
    def raises(self) -> Sequence[str] | None:
        """The events that it can leave by, or None where its author names them."""
        return None

    @property
    def takes_next(self) -> bool:
        return False

    @property
    def writes(self) -> bool:
        return False

    @property
    def summary(self) -> str:
        """What it acts on, for diagrams."""
        return ""

    @property
    def _acts_on(self) -> Sequence[Reference]:
        return ()

    @property
    def steered_by(self) -> Sequence[Reference]:
        """What its way on depends on the value of."""
        return ()

    @property
    def exits(self) -> Mapping[str, Sequence[str]]:
        """The events that a customer takes in words, each with its description and examples."""
        return {}

    def faults(self) -> Iterator[Problem]:
        """What can be wrong with this kind alone."""
        yield from ()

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
        return tuple(event for event in self.targets if event not in (*self.reserved, LIMIT))

    @cached_property
    def _on_entry(self) -> tuple[Reference, ...]:
        texts = (self.state.say, *self.state.set.values())
        return tuple(reference for text in texts for reference in references(text))

    @cached_property
    def references(self) -> tuple[Reference, ...]:
        return (*self._on_entry, *self._acts_on)

    @cached_property
    def shows(self) -> tuple[Reference, ...]:
        """What the customer is told in this state."""
        return (*references(self.state.say), *references(self.state.confirm))

    @cached_property
    def entry_reads(self) -> frozenset[str]:
        return frozenset[str]().union(*map(self.origins.sources, self._on_entry))

    @cached_property
    def reads(self) -> frozenset[str]:
        """The slots and results that it says, branches on or passes."""
        passed = frozenset(self.tool.slots if self.tool else ())
        return passed.union(*map(self.origins.sources, self.references))

    @cached_property
    def takes_user(self) -> bool:
        chain = self.tool.chain if self.tool else ()
        return any(p.source == USER for tool in chain for p in tool.parameters.values())


class Saying(Node):
    kind, must_handle_all = "say", True

    @property
    def raises(self) -> Sequence[str]:
        return ["next"] if self.state.next or not self.events else self.events[:1]

    @property
    def takes_next(self) -> bool:
        return True


class Collecting(Node):
    kind, must_handle_all = "collect", True

    @property
    def raises(self) -> Sequence[str]:
        return list(self.groups) or ["next"]

    @property
    def takes_next(self) -> bool:
        return True

    @property
    def summary(self) -> str:
        return ", ".join(self.collects)

    def faults(self) -> Iterator[Problem]:
        if self.state.next and isinstance(self.state.collect, dict):
            yield Problem((*self.place, "next"), "Alternatives leave by `on`, under their names.")


class Confirming(Node):
    kind, pauses_for, must_handle_all = "confirm", "consent", True

    @property
    def raises(self) -> Sequence[str]:
        return ["yes", "no"]

    @property
    def _acts_on(self) -> Sequence[Reference]:
        return references(self.state.confirm)


class Calling(Node):
    kind = "call"

    @property
    def raises(self) -> Sequence[str] | None:
        return self.tool.outcomes if self.tool and self.tool.outcomes != ("ok",) else None

    @property
    def writes(self) -> bool:
        return self.tool is not None and not self.tool.read_only

    @property
    def summary(self) -> str:
        return str(self.state.call)

    def faults(self) -> Iterator[Problem]:
        if len(self.groups) > 1:
            message = "Alternatives need a `collect` state of their own."
            yield Problem((*self.place, "collect"), message)
        for event in self.events if self.tool and self.raises is None else ():
            if event != "ok" and event in self.state.on:
                advice = (
                    "Did you mean 'ok'? Or declare it in the annotation: -> Literal[\"ok\", …]."
                )
                message = f"{self.state.call} has no outcome {event!r}. {advice}"
                yield Problem((*self.place, "on", event), message)


class Branching(Node):
    # It neither pauses nor writes, so here "cancel" and "unknown" are only values.
    kind, reserved = "branch", ("error",)

    @cached_property
    def subject(self) -> str | None:
        """The template of the one value that it picks by."""
        name = str(self.state.branch)
        is_value = not self.tool and _ONE_VALUE.fullmatch(name)
        return "{" + name.strip("{}") + "}" if is_value else None

    @cached_property
    def condition(self) -> Condition | None:
        with suppress(ValueError):
            return None if self.tool or self.subject else condition(str(self.state.branch))
        return None

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The values that it has a transition for."""
        return tuple(event for event in self.targets if event != LIMIT)

    def chosen_by(self, value: str) -> str | None:
        events = {event.casefold(): event for event in self.keys} | {e: e for e in self.keys}
        spellings = (value, value.casefold(), _BOOLEAN_SPELLINGS.get(value, value), OTHERWISE)
        return next((events[spelling] for spelling in spellings if spelling in events), None)

    @property
    def raises(self) -> Sequence[str] | None:
        return ["true", "false", "yes", "no", OTHERWISE] if self.condition else None

    @property
    def summary(self) -> str:
        return str(self.state.branch)

    @property
    def _acts_on(self) -> Sequence[Reference]:
        return self.condition.references if self.condition else references(self.subject)

    @property
    def steered_by(self) -> Sequence[Reference]:
        return self._acts_on

    def faults(self) -> Iterator[Problem]:
        if "unable" in self.state.on:
            message = "A branch asks nothing, so it cannot leave by `unable`."
            yield Problem((*self.place, "on", "unable"), message)
        try:
            if not self.tool and not self.subject:
                condition(str(self.state.branch))
        except ValueError as error:
            advice = "For anything else, name a function in tools.py that returns a bool."
            yield Problem((*self.place, "branch"), f"{error} {advice}")


class Running(Node):
    kind, is_plumbing = "run", True

    @cached_property
    def each(self) -> Reference | None:
        """The list for each of whose entries it runs its flow."""
        name = self.state.each
        return next(iter(references(name and "{" + name.strip("{}") + "}")), None)

    @cached_property
    def binds(self) -> Sequence[str]:
        """The slots that an entry fills."""
        slot = self.origins.slots.get(str(self.each))
        return [self.state.as_] if self.state.as_ else slot.of if slot else ()

    @property
    def raises(self) -> Sequence[str] | None:
        return self.ends

    @property
    def takes_next(self) -> bool:
        return self.each is not None

    @property
    def summary(self) -> str:
        return f"{self.state.run} for each of {self.each}" if self.each else str(self.state.run)

    @property
    def _acts_on(self) -> Sequence[Reference]:
        return [self.each] if self.each else ()

    @property
    def steered_by(self) -> Sequence[Reference]:
        return self._acts_on

    def faults(self) -> Iterator[Problem]:
        if self.state.each is None:
            return
        place, slot = (*self.place, "each"), self.origins.slots.get(str(self.each))
        if self.each is None or (slot and not (slot.many or slot.of)):
            yield Problem(place, "Name a `list` slot, a `choice` with `many`, or a {tool.field}.")
        elif bool(self.state.as_) == bool(slot and slot.of):
            yield Problem(place, "A `list` fills its `of` slots. Any other needs `as: SLOT`.")
        if not self.state.next:
            yield Problem(place, "A loop needs `next`. An end that is in `on` breaks it off.")


class Opening(Node):
    kind, pauses_for, needs_a_way_on = "open", "talk", False

    @property
    def exits(self) -> Mapping[str, Sequence[str]]:
        described = {event: self.state.on.get(event) for event in self.events}
        return {
            event: [way.when, *way.examples] if isinstance(way, Exit) else [event.replace("_", " ")]
            for event, way in described.items()
        }

    @property
    def _acts_on(self) -> Sequence[Reference]:
        return references(self.state.open)


class Waiting(Node):
    kind, pauses_for = "wait", "event"

    @cached_property
    def duration(self) -> float | None:
        return None if self.state.wait == "forever" else seconds(str(self.state.wait))

    @property
    def summary(self) -> str:
        return str(self.state.wait)

    def faults(self) -> Iterator[Problem]:
        if self.duration is None and "timeout" in self.targets:
            yield Problem((*self.place, "on", "timeout"), "`wait: forever` never times out.")


class HandingOff(Node):
    kind, pauses_for, needs_a_way_on = "handoff", "event", False


class Ending(Node):
    kind, is_plumbing, needs_a_way_on = "end", True, False

    def faults(self) -> Iterator[Problem]:
        for event in self.state.on:
            yield Problem((*self.place, "on", event), "An `end` state has no transitions.")


KINDS = {node.kind: node for node in Node.__subclasses__()}
