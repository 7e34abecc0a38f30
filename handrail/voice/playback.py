"""How much of one reply has reached the caller's ear."""

from dataclasses import dataclass, field


@dataclass
class Playback:
    lines: list[str] = field(default_factory=list)
    """As the engine wrote them, and as far as it has."""
    is_written: bool = False
    played: int = 0
    """How many lines the output has played to their end."""
    has_sound: bool = False
    """Some of the next line has been played."""
    is_stopped: bool = False
    """It was interrupted, or its voice failed, so nothing more of it counts."""
    heard_before: str | None = None
    """Where the turn failed: what was heard of the reply that is still the engine's last."""

    def sound(self) -> None:
        self.has_sound |= not self.is_stopped

    def reach(self, count: int) -> None:
        """The output has passed the end of so many lines. One that made no sound is not heard."""
        self.is_stopped |= not self.has_sound
        if not self.is_stopped:
            self.played, self.has_sound = count, False

    @property
    def is_heard(self) -> bool:
        return self.is_written and self.played == len(self.lines)

    @property
    def heard(self) -> str:
        """The whole lines, and the first letter of one that broke off: it tells that it began."""
        if self.heard_before is not None:
            return self.heard_before
        begun = self.lines[self.played] if self.has_sound and self.lines[self.played :] else ""
        letters = [each for each in begun if each.isalnum()]
        return "\n".join([*self.lines[: self.played], *letters[:-1][:1]])
