"""A chat model that is answered through files, so that anything can stand in for a provider.

`Relay` is for single turns. A prompt with no reply yet is written to `pending-N.md`, and its turn
fails. Whoever answers puts {"id": "…", "reply": …} lines into any `replies*.jsonl` of the folder,
and runs it again. `Waiting` is for whole conversations: it blocks until its desk has the reply.
"""

import hashlib
import json
from itertools import groupby
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from benchmarks.desk import OWN, Desk, Prompt

_A_FILE = 50


class Relay(BaseChatModel):
    folder: Path
    replies: dict[str, Any] = {}  # noqa: RUF012 (Pydantic copies it)
    pending: dict[str, tuple[str, str]] = {}  # noqa: RUF012

    def model_post_init(self, context: Any) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for file in sorted(self.folder.glob("replies*.jsonl")):
            rows = map(json.loads, filter(None, file.read_text(encoding="utf-8").split("\n")))
            self.replies |= {row["id"]: row["reply"] for row in rows}

    @property
    def _llm_type(self) -> str:
        return "relay"

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        system, user = (message.text for message in messages)
        name = hashlib.sha256(f"{system}\0{user}".encode()).hexdigest()[:10]
        if name not in self.replies:
            self.pending[name] = (system, user)
            raise LookupError("This prompt is not answered yet.")
        reply = self.replies[name]
        text = reply if isinstance(reply, str) else json.dumps(reply)
        return ChatResult(generations=[ChatGeneration(message=AIMessage(text))])

    def write_pending(self) -> list[Path]:
        """Prompts that share their system part are listed under it."""
        for old in self.folder.glob("pending-*.md"):
            old.unlink()
        # By id within a system part, so that turns of one conversation do not stand together.
        prompts = sorted(self.pending.items(), key=lambda item: (item[1][0], item[0]))
        files = []
        for start in range(0, len(prompts), _A_FILE):
            parts = []
            for system, same in groupby(prompts[start : start + _A_FILE], lambda item: item[1][0]):
                parts.append(f"# SYSTEM, for each prompt below\n{system}")
                parts += [f"## PROMPT {name}\n{user}" for name, (_, user) in same]
            files.append(self.folder / f"pending-{len(files) + 1}.md")
            files[-1].write_text("\n\n".join(parts) + "\n", encoding="utf-8")
        return files


class Waiting(BaseChatModel):
    desk: Desk
    conversation: str

    @property
    def _llm_type(self) -> str:
        return "relay"

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        system, *others = messages
        parts = [OWN * (message.type == "ai") + message.text for message in others]
        reply = self.desk.ask(Prompt(self.conversation, str(system.text), parts))
        return ChatResult(generations=[ChatGeneration(message=AIMessage(reply))])
