"""The requests that wait for an outside event. An id is good for one wait, with its values."""

from typing import Any

from handrail.definition.blueprint import digest
from handrail.errors import InputError
from handrail.machine import Machine
from handrail.machine.outside import Waiting
from handrail.runtime.thread import Thread


def _id(thread: Thread, waiting: Waiting) -> str:
    return digest([thread.nonce, waiting.run, waiting.serial, waiting.slots], in_order=False)


def listed(machine: Machine, thread: Thread) -> list[dict[str, Any]]:
    return [
        {"request": _id(thread, w), "state": w.state, "events": list(w.events), "slots": w.slots}
        for w in machine.waiting(thread.snapshot)
    ]


def named(machine: Machine, thread: Thread, request: str) -> Waiting:
    for waiting in machine.waiting(thread.snapshot):
        if _id(thread, waiting) == request:
            return waiting
    raise InputError(
        f"The request {request!r} is no longer waiting: it was decided, withdrawn or changed. "
        "Look at what waits now."
    )
