"""Kills workers with SIGKILL in mid-conversation, and again while they recover."""

import itertools
import os
import random
import signal
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.crashes import search
from benchmarks.crashes.customer import Customer, fork, is_interrupted, wait
from benchmarks.crashes.till import AFTER, BEFORE, PIN, WRITES, Till

_AIMED = 0.25
"""The share of kills that are placed inside a tool. The others come after a random delay."""


def _begin(customers: list[Customer]) -> None:
    for customer in customers:
        customer.begin()


def _customers(till: Till, batch: int) -> Iterator[Customer]:
    """Opening a conversation needs the encoder, which a process that forks must never load."""
    for first in itertools.count(0, batch):
        customers = [Customer(till, f"c{number}") for number in range(first, first + batch)]
        till.agent.close()
        if wait(fork(partial(_begin, customers), 600)):
            raise SystemExit("The conversations could not be opened.")
        yield from customers


def _work(till: Till, customer: Customer, fuse: int = 0, delay: float | None = None) -> int:
    till.agent.close()
    till.place[:] = bytes(2)
    till.fuse = fuse
    child = fork(customer.finish)
    till.fuse = 0
    if delay is not None:
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
    return wait(child)


def _place(till: Till, customer: Customer) -> str:
    if till.place[0] in (BEFORE, AFTER):
        return f"inside a tool, {'before' if till.place[0] == BEFORE else 'after'} its effect"
    steps = till.agent.steps(customer.name)
    if is_interrupted(steps):
        return "after a claim" if steps[-1].kind == "claim" else "after a recorded result"
    if sum(step.kind == "reply" for step in steps) > len(customer.replies()):
        return "after the turn was saved, before its reply"
    return "before anything of the turn was saved"


def campaign(folder: Path, kills: int, seed: int, control: bool) -> dict[str, Any]:
    chance, till = random.Random(seed), Till(folder, lying=control)
    customers = _customers(till, kills // 2 + 2)
    # What this process has imported and compiled, no worker has to.
    next(customers).finish()
    started = time.monotonic()
    _work(till, next(customers))
    span = time.monotonic() - started
    landed, also, faults = Counter[str](), Counter[str](), Counter[str]()
    while landed.total() < kills:
        customer = next(customers)
        for attempt in range(chance.randint(2, 4)):
            aimed = control or chance.random() < _AIMED
            if aimed:
                code = _work(till, customer, fuse=chance.randint(1, 2 * len(WRITES)))
            else:
                # Later kills come sooner, so that they meet the recovery from the last one.
                code = _work(till, customer, delay=chance.uniform(0, span / (2 if attempt else 1)))
            if code != -signal.SIGKILL:
                faults["failed workers"] += code != 0
                span *= 1 if aimed else 0.9
                break
            span *= 1 if aimed else 1.01
            landed[_place(till, customer)] += 1
            also.update({"kills in a recovery": till.place[1], "kills aimed at a tool": int(aimed)})
        faults["failed workers"] += _work(till, customer) != 0
        faults.update(customer.faults())
        steps = till.agent.steps(customer.name)
        also.update(f"settled as {step.status}" for step in steps if step.kind == "settled")
        also["idempotent writes run again"] += sum(bool(s.details.get("retries")) for s in steps)
        also["conversations"] += 1
    stored = b"".join(file.read_bytes() for file in folder.glob("store.sqlite*") if file.is_file())
    faults["PINs in the store"] = len(search.occurrences(PIN, stored))
    till.agent.close()
    return {"kills": landed.total(), "landed": dict(landed), **also, "faults": dict(faults)}
