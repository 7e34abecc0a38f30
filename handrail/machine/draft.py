"""A private copy of a snapshot, changed in place while one move is worked out."""

from collections.abc import Sequence
from typing import Any, Protocol

from handrail.definition.blueprint import Blueprint
from handrail.definition.conditions import Judge
from handrail.definition.nodes import Node
from handrail.definition.template import Reference
from handrail.machine import trail
from handrail.machine.effects import VERBATIM, Decision, Effect, Move, Remark, View, Wish
from handrail.machine.snapshot import Fact, Retreat, Run, Snapshot


class World(Judge, Protocol):
    """The time, and the ways in which a value can decide where the machine goes."""

    @property
    def timestamp(self) -> float: ...

    @property
    def user(self) -> str | None: ...

    def read(self, reference: Reference, view: View) -> Any:
        """A slot, or a field of a result or of a record. Raises LookupError where it has none."""

    def entries(self, value: Any, slots: Sequence[str], has_parts: bool) -> list[dict[str, Any]]:
        """What each pass of a loop over this value puts in these slots."""

    def mend(self, slot: str, entries: list[Any], view: View) -> list[Any]:
        """A list's entries, without the values that are no longer among their options."""

    def objection(self, slot: str, value: Any, view: View) -> str | None:
        """What the slot's validator has against a value."""

    def offered(self, slot: str, view: View) -> Sequence[Any] | None:
        """The values of a slot's options, where they are known."""

    def accept(self, slot: str, value: Any, view: View) -> Any:
        """The canonical value. Raises ValueError for one that the slot cannot hold."""

    def match(self, slot: str, wish: Any, view: View) -> Any:
        """The option that the customer asked for before it was loaded. Raises ValueError."""

    def compose(self, text: str, view: View) -> str:
        """The template of a `set`, with its values in it."""

    def equal(self, one: Any, other: Any) -> bool: ...

    def spell(self, value: Any) -> str:
        """The value as a key of a branch's `on`."""


class Draft:
    def __init__(self, blueprint: Blueprint, snapshot: Snapshot, world: World) -> None:
        self.blueprint = blueprint
        self.snapshot = snapshot.copy()
        self.world = world
        self.effects: list[Effect] = []

    @property
    def run(self) -> Run:
        return self.snapshot.runs[-1]

    @property
    def node(self) -> Node:
        return self.blueprint.nodes[self.run.state]

    @property
    def view(self) -> View:
        return View.of(self.snapshot)

    def read(self, reference: Reference) -> Any:
        return self.world.read(reference, View(self.run.slots, self.run.results))

    def say(self, text: str) -> None:
        """For a sentence that is worded already."""
        self.emit(Remark(VERBATIM, {"text": text}))

    def emit(self, effect: Effect) -> None:
        self.effects.append(effect)

    def remark(self, sentence: str, /, *, filler: bool = False, **fields: Any) -> None:
        self.emit(Remark(sentence, fields, self.view, filler))

    def decide(self, code: str, reason: str, subject: Any = None) -> None:
        run = self.snapshot.run
        self.emit(Decision(code, reason, run.state if run else None, subject))

    def drop_pending(self) -> None:
        """A question about going back, or about a change, lapses. The customer is told."""
        retreat, unclear = self.snapshot.retreat, self.snapshot.clarifying
        if retreat and not retreat.agreed:
            self.remark("wish_dropped", wish=self.wish(retreat))
        elif unclear and unclear.slot in self.view.slots:
            self.remark("wish_dropped", wish=Wish("change", "", {}, (str(unclear.slot),)))
        self.snapshot.retreat = self.snapshot.clarifying = None

    def wish(self, retreat: Retreat) -> Wish:
        is_ended = retreat.goal == "reverse"
        flow = self.snapshot.finished[-1].request.flow if is_ended else self.run.flow
        return Wish(retreat.goal, flow, retreat.values, retreat.cleared)

    def serial(self) -> int:
        self.snapshot.serial += 1
        return self.snapshot.serial

    def public(self, values: dict[str, Any]) -> dict[str, Any]:
        return {slot: v for slot, v in values.items() if slot not in self.blueprint.secrets}

    def drop_secrets(self) -> None:
        for run in self.snapshot.runs:
            run.slots = self.public(run.slots)

    def _is_unspent_yes(self, fact: Fact) -> bool:
        return fact.status == "live" and trail.is_yes(self.blueprint, fact)

    def done(self) -> Move:
        if self.snapshot.at_rest:
            self.drop_secrets()
            for run in self.snapshot.runs:
                run.renewed, run.excuse = frozenset(), None
                # A yes is carried over the repeating of its checks, and never over a pause.
                run.replay = tuple(f for f in run.replay if not self._is_unspent_yes(f))
        return Move(self.snapshot, tuple(self.effects))
