"""Plays each turn, and judges where it ends."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zoneinfo import ZoneInfo

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from handrail import Agent, Reply

HERE = Path(__file__).parent
NOW = datetime(2026, 3, 4, 10, 0, tzinfo=ZoneInfo("America/New_York"))
Case = dict[str, Any]


class Perfect(BaseChatModel):
    """Reads a message as it is told to, and finds no answer to a question."""

    reading: dict[str, Any] = {}  # noqa: RUF012 (Pydantic copies it)
    prompts: list[str] = []  # noqa: RUF012

    @property
    def _llm_type(self) -> str:
        return "perfect"

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        self.prompts.append("\n".join(message.text for message in messages))
        reply = json.dumps(self.reading | {"answer": ""})
        return ChatResult(generations=[ChatGeneration(message=AIMessage(reply))])


@dataclass(frozen=True)
class Played:
    case: Case
    before: Reply | None
    reply: Reply
    writes: list[str]
    prompts: list[str]

    @property
    def is_right(self) -> bool:
        expect, reply = self.case["expect"], self.reply
        is_held = (reply.status == "handed_off") == (expect.get("status") == "handed_off")
        got = (reply.state, reply.slots, self.writes)
        return is_held and got == (expect["state"], expect["slots"], expect["wrote"])

    @property
    def wrong_values(self) -> dict[str, Any]:
        """Those that this turn stored and should not have."""
        was, wanted = self.before.slots if self.before else {}, self.case["expect"]["slots"]
        return {s: v for s, v in self.reply.slots.items() if v not in (wanted.get(s), was.get(s))}


def cases(file: Path) -> list[Case]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def play(file: Path, reader: BaseChatModel | str | None = None) -> Iterator[Played]:
    listed, perfect = cases(file), Perfect()
    for name in dict.fromkeys(case["agent"] for case in listed):
        with TemporaryDirectory() as home:
            options: dict[str, Any] = {"store": Path(home, "store.db"), "clock": lambda: NOW}
            with (
                Agent.load(file.parent / name, model=perfect, **options) as leading,
                Agent.load(file.parent / name, model=reader or perfect, **options) as measured,
            ):
                for number, case in enumerate(c for c in listed if c["agent"] == name):
                    yield _play(leading, measured, perfect, str(number), case)


def _play(leading: Agent, measured: Agent, perfect: Perfect, name: str, case: Case) -> Played:
    before = None
    for turn in case["before"]:
        perfect.reading = {"commands": turn["commands"], "language": case["language"]}
        before = leading.send(name, turn["text"])
    perfect.reading = {"commands": case["commands"], "language": case["language"]}
    known, perfect.prompts = len(leading.steps(name)), []
    reply = measured.send(name, case["text"])
    writes = [str(step.tool) for step in measured.steps(name)[known:] if step.kind == "claim"]
    return Played(case, before, reply, writes, [*perfect.prompts])
