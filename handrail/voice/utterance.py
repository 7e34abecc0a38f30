"""Gathers what a caller says and keys in, and tells when it is one whole message."""

from dataclasses import dataclass, field

from handrail.voice.keypad import Keypad

PAUSE = 0.6
"""Ends a message where nothing in the pipeline marks the ends of turns."""
TRANSCRIPT_WAIT = 2.0
"""How long the words of a sound may take to come. After that it was a noise."""


@dataclass(repr=False)
class Utterance:
    keypad_timeout: float
    keypad: Keypad = field(default_factory=Keypad)
    words: list[str] = field(default_factory=list)
    heard: str | None = None
    """How much of the agent's reply had been played when the caller began."""
    is_in_turn: bool = False
    has_voice: bool = False
    expects_words: bool = False
    """There has been speech since the last final transcript."""
    is_closed: bool = False
    """The pipeline has said that the caller's turn is over."""

    @property
    def is_speaking(self) -> bool:
        return self.is_in_turn or self.has_voice

    @property
    def is_empty(self) -> bool:
        return not (self.words or self.keypad.keys)

    def patience(self) -> float | None:
        """Seconds of silence that end it. None while the caller is speaking."""
        if self.keypad.is_complete:
            return 0
        if self.keypad.keys:
            # There is a card to turn over between its parts.
            return self.keypad_timeout * (3 if self.keypad.is_in_card else 1)
        if self.is_speaking:
            return None
        if not self.words or (self.expects_words and not self.is_closed):
            return TRANSCRIPT_WAIT
        return 0 if self.is_closed else PAUSE

    def take(self) -> str:
        keyed = self.keypad.take()
        text = " ".join(filter(None, (*self.words, keyed)))
        self.words, self.heard = [], None
        self.expects_words = self.is_closed = False
        return text
