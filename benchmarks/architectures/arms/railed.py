"""Handrail, with a model or without, through its public API."""

from langchain_core.language_models import BaseChatModel

from benchmarks.architectures.arms.base import Talk
from benchmarks.architectures.backend import Backend
from handrail import Agent


class Railed:
    def __init__(self, backend: Backend, model: BaseChatModel | None = None) -> None:
        business = backend.business
        self._agent = Agent(
            business.definition,
            backend.code,
            model=model,
            store="memory",
            clock=lambda: business.now,
        )

    def start(self, conversation: str) -> Talk:
        def talk(text: str) -> tuple[str, bool]:
            reply = self._agent.send(conversation, text)
            return reply.text, reply.status == "handed_off"

        return talk

    def close(self) -> None:
        self._agent.close()
