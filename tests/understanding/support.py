"""Small agents that are unlike the samples, and the messages that lead to their questions."""

import json
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from handrail import Agent, Reply

AGENTS = Path(__file__).parent / "agents"
NOW = datetime(2026, 3, 3, 9, 0, tzinfo=ZoneInfo("UTC"))  # a Tuesday

STAY = "I'd like to book a room"
TO_ADULTS = f"{STAY} from March 6 to March 8"
TO_ROOM = f"{TO_ADULTS} for 2 adults and 1 child"
TO_EXTRAS = (TO_ROOM, "Lake Cabin")
TO_GUEST = (*TO_EXTRAS, "breakfast")
TO_WISHES = (*TO_GUEST, "Ann Lee")
TO_CONFIRM = (*TO_WISHES, "none")
TO_CARD = ("I need a taxi at 7 pm for 3 passengers", "$5")
TICKET = "I want to report a problem"
CLOSE = "I want to close an account"


def lines(text: str) -> list[str]:
    """Wordings, set apart by bars or line ends."""
    return [said.strip() for said in text.replace("\n", "|").split("|") if said.strip()]


class Customer:
    """Each call is a new conversation, and gives the reply to its last message."""

    def __init__(self, name: str, **options: Any) -> None:
        """`name` is one of these agents, or else a sample."""
        source = AGENTS / name if (AGENTS / name).exists() else name
        self.agent = Agent.load(source, store="memory", clock=lambda: NOW, **options)
        self._numbers = count()

    def __call__(self, *messages: str) -> Reply:
        conversation = f"c{next(self._numbers)}"
        return [self.agent.send(conversation, message) for message in messages][-1]

    def stored(self, reply: Reply) -> str:
        """What the ledger holds of the customer's words, and of how they were read."""
        steps = self.agent.steps(reply.conversation)
        return json.dumps(
            [step.details for step in steps if step.kind in ("message", "understood")]
        )
