"""A private copy of a snapshot, changed in place while one move is worked out."""

from typing import Any, Protocol

from handrail.definition.blueprint import Blueprint, Node
from handrail.machine.effects import Decision, Effect, Move, Remark, View
from handrail.machine.snapshot import Run, Snapshot


class World(Protocol):
    """The time, and the ways in which a value can decide where the machine goes."""

    @property
    def timestamp(self) -> float: ...

    def accept(self, slot: str, value: Any, view: View) -> Any:
        """The canonical value. Raises ValueError for one that the slot cannot hold."""

    def fill(self, text: str, view: View) -> str:
        """A template with its values in it."""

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

    def emit(self, effect: Effect) -> None:
        self.effects.append(effect)

    def remark(self, sentence: str, /, *, filler: bool = False, **fields: Any) -> None:
        self.emit(Remark(sentence, fields, self.view, filler))

    def decide(self, code: str, reason: str, subject: Any = None) -> None:
        run = self.snapshot.run
        self.emit(Decision(code, reason, run.state if run else None, subject))

    def serial(self) -> int:
        self.snapshot.serial += 1
        return self.snapshot.serial

    def public(self, values: dict[str, Any]) -> dict[str, Any]:
        return {slot: v for slot, v in values.items() if slot not in self.blueprint.secrets}

    def drop_secrets(self) -> None:
        for run in self.snapshot.runs:
            run.slots = self.public(run.slots)

    def done(self) -> Move:
        if self.snapshot.at_rest:
            self.drop_secrets()
        return Move(self.snapshot, tuple(self.effects))
