"""The semantics of a conversation, as pure functions from a snapshot to a move.

The graph runs these functions and the checker explores them, so what is proved is what runs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from handrail.definition.blueprint import Blueprint
from handrail.machine import outside, states, undoing, upgrade
from handrail.machine.commands import Command
from handrail.machine.draft import Draft, World
from handrail.machine.effects import Move
from handrail.machine.hearing import Hearing
from handrail.machine.snapshot import Phase, Result, Snapshot


@dataclass(frozen=True)
class Machine:
    blueprint: Blueprint
    world: World

    def _move(self, snapshot: Snapshot, change: Callable[[Draft], None]) -> Move:
        draft = Draft(self.blueprint, snapshot, self.world)
        change(draft)
        return draft.done()

    def begin(self) -> Snapshot:
        return Snapshot(self.blueprint.version)

    def upgrade(self, snapshot: Snapshot) -> Move:
        return self._move(snapshot, upgrade.upgrade)

    def hear(self, snapshot: Snapshot, commands: Sequence[Command]) -> Move:
        return self._move(snapshot, lambda draft: Hearing(draft, commands).hear())

    def advance(self, snapshot: Snapshot) -> Move:
        """For a snapshot that is not at rest: runs the state that is due, or the next undo."""
        return self._move(snapshot, undoing.request if snapshot.undoing else states.advance)

    def resolve(self, snapshot: Snapshot, result: Result) -> Move:
        """Takes the result that the last move needed."""
        resolve = undoing.resolve if snapshot.undoing else states.resolve
        return self._move(snapshot, lambda draft: resolve(draft, result))

    def forget_secrets(self, snapshot: Snapshot) -> Snapshot:
        """For a turn that goes on in another process."""
        return self._move(snapshot, Draft.drop_secrets).snapshot

    def unask(self, snapshot: Snapshot) -> Snapshot:
        """For a question that the customer never saw: their next message cannot answer it."""
        unasked = snapshot.copy()
        unasked.retreat = unasked.clarifying = None
        if unasked.run and unasked.run.phase is Phase.ASK:
            unasked.run.phase, unasked.run.asking = Phase.ACT, None
        return unasked

    def awaited(self, snapshot: Snapshot) -> list[str]:
        return sorted(outside.awaited(Draft(self.blueprint, snapshot, self.world)))

    def resumes(self, snapshot: Snapshot) -> bool:
        """Whether `resume` would hand the conversation back now."""
        draft = Draft(self.blueprint, snapshot, self.world)
        return snapshot.handoff is not None and outside.holding_back(draft) is None

    def signal(self, snapshot: Snapshot, event: str) -> Move:
        return self._move(snapshot, lambda draft: outside.signal(draft, event))

    def take_over(self, snapshot: Snapshot) -> Move:
        return self._move(snapshot, outside.take_over)

    def fire_timer(self, snapshot: Snapshot) -> Move:
        """Fires the earliest timer, whether or not it is due."""
        return self._move(snapshot, outside.fire_timer)

    def settle(self, snapshot: Snapshot, serial: int, result: Result, undo: bool) -> Move:
        return self._move(snapshot, lambda draft: outside.settle(draft, serial, result, undo))

    def undo(self, snapshot: Snapshot, to: str | None = None) -> Move:
        return self._move(snapshot, lambda draft: outside.undo(draft, to))

    def redo(self, snapshot: Snapshot) -> Move:
        return self._move(snapshot, outside.redo)
