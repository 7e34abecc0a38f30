"""What is saved of a conversation between turns."""

import secrets
from dataclasses import dataclass, field
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from handrail.errors import StoreError
from handrail.machine.snapshot import Snapshot

FORMAT = 2
"""Format 1 has no times or values in its facts. `lifecycle.load` gives it those."""
HISTORY = 20
EARLIER = 6
RECENT_STEPS = 5
Role = Literal["disclosure", "notice", "answer", "remark", "question"]
Told = list[tuple[Role, str]]


@dataclass
class Thread:
    snapshot: Snapshot
    format: int = FORMAT
    nonce: str = field(default_factory=lambda: secrets.token_hex(12))
    """In every idempotency key, so that a reused conversation id never reuses a key."""
    turns: int = 0
    language: str = ""
    """Empty for the agent's default."""
    is_language_given: bool = False
    """The caller has named it, so no model changes it."""
    disclosed: bool = False
    history: list[tuple[str, str]] = field(default_factory=list)
    """The last utterances, each with its speaker."""
    earlier: list[tuple[str, str]] = field(default_factory=list)
    """What the customer stated outside any flow, each with its time, for the next flow."""
    recent_steps: list[str] = field(default_factory=list)
    said: list[str] = field(default_factory=list)
    """The last reply, without its question."""
    question: str = ""
    """The last question, in the words that the customer saw."""
    told: Told = field(default_factory=list)
    """The reply to the last message in its parts, until the next shows how much was heard."""
    seen: tuple[str, int] = ("", 0)
    """A digest of what the caller last said was seen, and how often it has said so again."""
    offer: tuple[str, str] = ("", "")
    """A digest of the question that has choices, and what their ids begin with."""
    last_flow: str | None = None
    """The one that was started last, unless a question has been answered since."""
    reread: list[str] = field(default_factory=list)
    """Choices, by run, that the opening request has been searched for."""
    secrets_asked: list[str] = field(default_factory=list)
    """The secret slots that this conversation has ever asked for."""
    secrets_fresh: list[str] = field(default_factory=list)
    """Those that came up since the customer last answered anything else."""

    def add_utterance(self, speaker: str, text: str) -> None:
        self.history = [*self.history, (speaker, text[:1000])][-HISTORY:]


_adapter = TypeAdapter(Thread)


def dump(thread: Thread) -> str:
    """Text, because checkpointers differ in which numbers and characters they can hold."""
    return _adapter.dump_json(thread).decode()


def load(text: str) -> Thread:
    try:
        thread = _adapter.validate_json(text)
    except ValidationError:
        thread = None
    if thread is None or thread.format > FORMAT:
        raise StoreError("This conversation was saved by a newer Handrail, or has been altered.")
    return thread
