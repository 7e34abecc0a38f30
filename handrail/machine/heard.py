"""The commands of one message, and what has come of them so far."""

from collections.abc import Sequence
from typing import Any, TypeVar

from handrail.machine import looping
from handrail.machine.commands import (
    Act,
    Clarify,
    ClearSlot,
    Command,
    InvalidValue,
    SetSlot,
)
from handrail.machine.draft import Draft
from handrail.machine.snapshot import Phase, Secret

T = TypeVar("T")

# Each message that leaves a question unanswered adds friction, so no question repeats for ever.
PATIENCE = 12
MISS, INVALID, ASIDE, QUESTION = 4, 3, 2, 1


class Heard:
    def __init__(self, draft: Draft, commands: Sequence[Command]) -> None:
        self.draft, self.snapshot, self.commands = draft, draft.snapshot, list(commands)
        self.friction = 0
        self.moved = False
        """Whether a command has been accepted that changes anything."""
        self.unsure = bool(self.all(Clarify) or self.all(InvalidValue))
        run = self.snapshot.run
        self.asked = bool(run and run.phase is Phase.ASK and not self.snapshot.clarifying)
        """Whether the current state's question is the one that this message answers."""
        self.asking = run.asking if run else None
        self.unclear = self.snapshot.clarifying
        self.dropped = False
        """Whether a command has been refused without a word to the customer."""

    def all(self, kind: type[T]) -> list[T]:
        return [command for command in self.commands if isinstance(command, kind)]

    def refuse(self, command: object, reason: str) -> None:
        name = command.value if isinstance(command, Act) else type(command).__name__
        self.draft.decide("refused", f"{name}: {reason}", command)

    def may_set(self, flow: str, command: SetSlot | ClearSlot, is_own: bool = True) -> bool:
        frozen, slot = self.snapshot.frozen, command.slot
        if slot in frozen:
            if command != SetSlot(slot, frozen[slot]):
                self.refuse(command, f"{slot} belongs to a kept flow.")
                self.draft.remark("frozen", slot=slot)
                self.unsure, self.friction = True, max(self.friction, ASIDE)
            return False
        if is_own and slot in looping.bound(self.draft):
            if command != SetSlot(slot, self.draft.run.slots[slot]):
                self.refuse(command, f"{slot} is the entry of a loop.")
                self.unsure, self.friction = True, max(self.friction, ASIDE)
                self.draft.remark("bound", slot=slot)
            return False
        if slot not in self.draft.blueprint.askable(flow):
            self.refuse(command, f"the customer cannot set {slot!r} in {flow}.")
            self.unsure = self.dropped = True
            return False
        return True

    def stored(self, slot: str, value: Any) -> Any:
        return Secret.GIVEN if slot in self.draft.blueprint.secrets else value
