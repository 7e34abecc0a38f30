"""What an arm is to the benchmark, and how the two baselines call a tool."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol
from uuid import uuid4

from handrail import Outcome
from handrail.tools.tool import Tool

Talk = Callable[[str], tuple[str, bool]]
"""From a message to the reply, and whether a person has taken over."""


class Arm(Protocol):
    def start(self, conversation: str) -> Talk: ...

    def close(self) -> None: ...


def call(tool: Tool, arguments: Mapping[str, Any]) -> Outcome[str]:
    key = {"idempotency_key": uuid4().hex} if "idempotency_key" in tool.parameters else {}
    result = tool(**arguments, **key)
    return result if isinstance(result, Outcome) else Outcome(result)
