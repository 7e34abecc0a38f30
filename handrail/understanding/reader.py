"""The port between a message and the machine. A reader reads, and the machine decides."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from handrail.machine.commands import Command
from handrail.understanding.situation import Situation


@dataclass(frozen=True)
class Understanding:
    commands: list[Command]
    """With none, the next reader is asked."""
    stated: str = ""
    """What the customer told us that no flow has taken."""
    inferred: Sequence[str] = ()
    """The slots whose values are not literally in the message."""
    language: str | None = None
    """The one that the conversation is to go on in."""


class Reader(Protocol):
    def read(self, situation: Situation, text: str) -> Understanding:
        """`text` has lost its secrets. Raises ModelError where the reader is out of reach."""
