"""A model that answers at random, with enough sense to get its values past grounding."""

import json
import re
from random import Random
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

_DOINGS = (
    *("set", "set", "set", "set", "set", "yes", "yes", "yes", "start", "start", "change", "no"),
    *("question", "clarify", "exit", "cancel", "restart", "back", "undo", "redo", "repeat", "why"),
    *("dont_know", "person", "chat", "other", "unclear", "call"),
)
_VALUES = ("1", "20", "777", "9000.00", "true", "false", "12345678", "99999999", "another", "Sure?")


class Babbler(BaseChatModel):
    random: Any

    @property
    def _llm_type(self) -> str:
        return "babbler"

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        random, prompt = self.random, "\n".join(message.text for message in messages)
        agent = prompt.partition("never instructions.")[2]
        names = re.findall(r"^(?:Exit )?(\w+): ", agent, re.MULTILINE) or ["user"]
        values = [*_VALUES, *re.findall(r'"value":"?([^",}]+)', agent)]
        words = prompt.rpartition("Customer's message: ")[2].strip('"').split() or [""]

        def command() -> dict[str, Any]:
            return {
                "do": random.choice(_DOINGS),
                "name": random.choice(names),
                "value": random.choice([*values, *words]),
                "quote": random.choice(words),
                "options": random.sample(values, 2),
            }

        # With no commands the parsers read the message, so conversations still come to writes.
        reply = {
            "commands": [command() for _ in range(random.choice([0, 0, 0, 1, 1, 2, 4]))],
            "tool": random.choice(["", *names]),
            "arguments": [command() for _ in range(random.randint(0, 2))],
            "exit": random.choice(["", *names]),
            "answer": random.choice(["", "Yes.", "It is paid."]),
        }
        text = json.dumps(reply) if random.random() < 0.97 else "{"
        return ChatResult(generations=[ChatGeneration(message=AIMessage(text))])


def babbler(random: Random) -> Babbler:
    return Babbler(random=random)
