"""An agent that makes four writes, and the back end whose own log judges it."""

import asyncio
import json
import mmap
import os
import signal
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from handrail import Agent, Definition, tool

PIN = "7391"
WRITES = ("hold", "book", "charge", "receipt")
BEFORE, AFTER = 1, 2
_WORK_SECONDS = 0.002

_STATES = {
    "AMOUNT": {"collect": ["amount"], "next": "CONFIRM"},
    "CONFIRM": {"confirm": "Pay {amount}?", "on": {"yes": "HOLD", "no": "STOP"}},
    "HOLD": {"call": "hold", "on": {"ok": "BOOK", "error": "CONFIRM"}},
    "BOOK": {"call": "book", "on": {"ok": "CHARGE", "error": "REBOOK"}},
    "REBOOK": {"confirm": "Book again?", "on": {"yes": "BOOK", "no": "STOP"}},
    "CHARGE": {"collect": ["pin"], "call": "charge", "on": {"ok": "RECEIPT", "error": "RECHARGE"}},
    "RECHARGE": {"say": "Nothing was charged.", "clear": ["pin"], "next": "CHARGE"},
    "RECEIPT": {"call": "receipt", "on": {"ok": "DONE", "error": "RESEND"}},
    "RESEND": {"confirm": "Send the receipt again?", "on": {"yes": "RECEIPT", "no": "STOP"}},
    "DONE": {"say": "Paid.", "end": "paid"},
    "STOP": {"end": "stopped"},
}
_SLOTS = {
    "amount": {"type": "money", "currency": "USD", "ask": "How much?"},
    "pin": {"type": "pattern", "pattern": r"\d{4}", "secret": True, "ask": "Your PIN?"},
}


def append(file: Path, entry: dict[str, Any]) -> None:
    """One system call, so that a kill leaves the whole line or none of it."""
    with file.open("ab", buffering=0) as log:
        log.write(json.dumps(entry).encode() + b"\n")


def read(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_bytes().splitlines()] if file.exists() else []


class Till:
    def __init__(self, folder: Path, *, lying: bool = False) -> None:
        """A `lying` till declares every write idempotent, though only `hold` is."""
        self.folder, self._lying = folder, lying
        folder.mkdir(parents=True, exist_ok=True)
        self.place = mmap.mmap(-1, 2)
        """Shared with forked workers: where one is in a tool, and whether it is recovering."""
        self.fuse = 0
        """The worker kills itself at this many more places inside tools."""
        self.agent = self.open(folder / "store.sqlite")

    def open(self, store: Path) -> Agent:
        @tool(idempotent=True)
        def hold(user: str, idempotency_key: str) -> None:
            self._write("hold", user, idempotency_key)

        @tool
        def book(user: str, idempotency_key: str) -> None:
            self._write("book", user, idempotency_key)

        @tool
        def charge(user: str, pin: str, idempotency_key: str) -> None:
            assert pin == PIN
            self._write("charge", user, idempotency_key)

        @tool
        async def receipt(user: str, idempotency_key: str) -> None:
            await asyncio.sleep(0)
            self._write("receipt", user, idempotency_key)

        tools = [hold, book, charge, receipt]
        flows = {"pay": {"examples": ["pay a bill"], "states": _STATES}}
        definition = {"name": "till", "memory": False, "slots": _SLOTS, "flows": flows}
        return Agent(
            Definition.model_validate(definition),
            [replace(each, idempotent=True) for each in tools] if self._lying else tools,
            model="",
            store=store,
        )

    def writes(self, user: str) -> list[dict[str, Any]]:
        return read(self.folder / f"{user}.writes")

    def _write(self, name: str, user: str, key: str) -> None:
        self._pass(BEFORE)
        entry = {"tool": name, "key": key}
        # The other three log their key for the person who settles, and do not honour it.
        if name != "hold" or entry not in self.writes(user):
            append(self.folder / f"{user}.writes", entry)
        self._pass(AFTER)
        self.place[0] = 0

    def _pass(self, place: int) -> None:
        self.place[0] = place
        self.fuse -= 1
        if self.fuse == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(_WORK_SECONDS)
