"""The semantics of a conversation, as pure functions from a snapshot to a move.

The graph runs these functions and the checker explores them, so what is proved is what runs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from handrail.definition.blueprint import Blueprint
from handrail.machine import lapsing, outside, states, undoing, upgrade
from handrail.machine.commands import Command
from handrail.machine.draft import Draft, World
from handrail.machine.effects import Move
from handrail.machine.hearing import Hearing
from handrail.machine.snapshot import Clarifying, Phase, Result, Snapshot


@dataclass(frozen=True)
class Machine:
    blueprint: Blueprint
    world: World

    def _move(self, snapshot: Snapshot, change: Callable[[Draft], None]) -> Move:
        draft = Draft(self.blueprint, snapshot, self.world)
        change(draft)
        outside.deliver(draft)
        return draft.done()

    def begin(self) -> Snapshot:
        return Snapshot(self.blueprint.version)

    def upgrade(self, snapshot: Snapshot) -> Move:
        return self._move(snapshot, upgrade.upgrade)

    def date(self, snapshot: Snapshot, at: float) -> Snapshot:
        return self._move(snapshot, lambda draft: upgrade.date(draft, at)).snapshot

    def lapse(self, snapshot: Snapshot, is_over: lapsing.IsOver | None = None) -> Move:
        """Lets time pass: until now, or just for what `is_over` picks."""
        is_over = is_over or (lambda _, end: self.world.timestamp > end)
        return self._move(snapshot, lambda draft: lapsing.lapse(draft, is_over))

    def ageing(self, snapshot: Snapshot) -> list[str]:
        """The flows and states whose time can still run out, and the question if its can."""
        names = []

        def note(name: str, end: float) -> bool:
            names.append(name)
            return False

        self.lapse(snapshot, note)
        return list(dict.fromkeys(names))

    def hear(self, snapshot: Snapshot, commands: Sequence[Command]) -> Move:
        return self._move(snapshot, lambda draft: Hearing(draft, commands).hear())

    def advance(self, snapshot: Snapshot) -> Move:
        """For a snapshot that is not at rest: runs the state that is due, or the next undo."""
        return self._move(snapshot, undoing.request if snapshot.undoing else states.advance)

    def resolve(self, snapshot: Snapshot, result: Result) -> Move:
        """Takes the result that the last move needed."""
        resolve = undoing.resolve if snapshot.undoing else states.resolve
        return self._move(snapshot, lambda draft: resolve(draft, result))

    def focus(self, snapshot: Snapshot, run: int) -> Snapshot:
        """Of several runs that all wait, makes this the one that a message is about."""
        focused = snapshot.copy()
        focused.runs.sort(key=lambda each: each.id == run)
        return focused

    def forget_secrets(self, snapshot: Snapshot) -> Snapshot:
        """For a turn that goes on in another process."""
        return self._move(snapshot, Draft.drop_secrets).snapshot

    def unask(self, snapshot: Snapshot) -> Snapshot:
        """For a question that the customer never saw: their next message cannot answer it."""
        unasked = snapshot.copy()
        unasked.retreat = snapshot.retreat and replace(snapshot.retreat, asked=False)
        unclear = snapshot.clarifying and snapshot.clarifying.slot
        unasked.clarifying = Clarifying(unclear, None) if unclear else None
        if unasked.run and unasked.run.phase is Phase.ASK:
            unasked.run.phase, unasked.run.asking = Phase.ACT, None
        return unasked

    def waiting(self, snapshot: Snapshot) -> list[outside.Waiting]:
        return outside.waiting(Draft(self.blueprint, snapshot, self.world))

    def awaited(self, snapshot: Snapshot) -> list[str]:
        return sorted({event for each in self.waiting(snapshot) for event in each.events})

    def resumes(self, snapshot: Snapshot) -> bool:
        """Whether `resume` would hand the conversation back now."""
        draft = Draft(self.blueprint, snapshot, self.world)
        return snapshot.handoff is not None and outside.holding_back(draft) is None

    def signal(self, snapshot: Snapshot, event: str, run: int | None = None) -> Move:
        return self._move(snapshot, lambda draft: outside.signal(draft, event, run))

    def take_over(self, snapshot: Snapshot) -> Move:
        return self._move(snapshot, outside.take_over)

    def fire_timer(self, snapshot: Snapshot) -> Move:
        """Fires the earliest timer, whether or not it is due."""
        return self._move(snapshot, outside.fire_timer)

    def settle(
        self, snapshot: Snapshot, serial: int, result: Result, undo: bool, hand_back: bool = True
    ) -> Move:
        return self._move(snapshot, lambda d: outside.settle(d, serial, result, undo, hand_back))

    def undo(self, snapshot: Snapshot, to: str | None = None) -> Move:
        return self._move(snapshot, lambda draft: outside.undo(draft, to))

    def redo(self, snapshot: Snapshot) -> Move:
        return self._move(snapshot, outside.redo)
