"""A client that notes each reply it is given, and the judgement of what became of it."""

import os
import signal
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from typing import Any

from benchmarks.crashes.till import PIN, WRITES, Till, append, read
from handrail import Step, StoreError

_MOST_TURNS = 30


def fork(work: Callable[[], object], seconds: int = 120) -> int:
    sys.stdout.flush()
    if child := os.fork():
        return child
    try:
        signal.alarm(seconds)
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def wait(child: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def is_interrupted(steps: list[Step]) -> bool:
    return steps[-1].kind != "reply"


class Customer:
    def __init__(self, till: Till, name: str) -> None:
        self._till, self.name = till, name
        self._journal = till.folder / f"{name}.replies"

    def replies(self) -> list[dict[str, Any]]:
        return read(self._journal)

    def _note(self, message_id: str | None, seen: dict[str, Any], started: float = 0.0) -> None:
        kept = {name: seen[name] for name in ("text", "status", "asking")}
        append(self._journal, {**kept, "id": message_id, "span": [started, time.monotonic()]})

    def send(self, text: str, message_id: str) -> None:
        started = time.monotonic()
        reply = self._till.agent.send(self.name, text, user=self.name, message_id=message_id)
        self._note(message_id, vars(reply), started)

    def begin(self) -> None:
        self.send("pay a bill", "m0")

    def finish(self) -> None:
        """Answers what it was last asked. After a kill, that is the same message with its id."""
        self._till.place[1] = is_interrupted(self._till.agent.steps(self.name))
        while (replies := self.replies())[-1]["status"] != "idle" and len(replies) < _MOST_TURNS:
            if replies[-1]["status"] == "handed_off":
                self._settle()
            else:
                answer = {"amount": "20", "pin": PIN}.get(replies[-1]["asking"], "yes")
                self.send(answer, f"m{len(replies)}")
            self._till.place[1] = False

    def _settle(self) -> None:
        """As a person would: by the ledger, and by what the back end has under the key."""
        agent = self._till.agent
        steps = agent.steps(self.name)
        last = next(step for step in reversed(steps) if step.kind in ("tool", "settled"))
        if last.status == "unknown":
            keys = [write["key"] for write in self._till.writes(self.name)]
            outcome = "ok" if last.details["key"] in keys else "error"
        elif is_interrupted(steps):
            outcome = [step for step in steps if step.kind == "settled"][-1].details["outcome"]
        else:
            self._note(None, dict(steps[-1].details))
            return
        self._note(None, vars(agent.settle(self.name, outcome)))

    def faults(self) -> Counter[str]:
        agent, replies = self._till.agent, self.replies()
        made = Counter(write["tool"] for write in self._till.writes(self.name))
        steps = agent.steps(self.name, personal=True)
        stored, message_id = set(), None
        for step in steps:
            if step.kind == "message":
                message_id = step.details["message_id"]
            elif step.kind == "reply":
                stored.add((message_id, step.details["text"]))
                stored.add((None, step.details["text"]))
                message_id = None
        paid = any("Paid." in reply["text"] for reply in replies)
        faults = {
            "duplicate writes": sum(count - 1 for count in made.values()),
            "missing writes": sum(name not in made for name in WRITES) if paid else 0,
            "lost acknowledged turns": sum((r["id"], r["text"]) not in stored for r in replies),
            "stuck conversations": not paid or steps[-1].details.get("status") != "idle",
            "broken chains": 0,
        }
        try:
            agent.verify(self.name)
        except StoreError:
            faults["broken chains"] = 1
        return Counter({name: int(count) for name, count in faults.items()})
