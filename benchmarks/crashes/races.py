"""Two processes deliver one message at the same moment: a redelivery, or a double click."""

import multiprocessing
import random
import sqlite3
import time
from collections import Counter
from contextlib import closing
from functools import partial
from multiprocessing.synchronize import Barrier
from pathlib import Path
from typing import Any

from benchmarks.crashes.customer import Customer, fork, wait
from benchmarks.crashes.till import PIN, Till

_CONTESTED = ("yes", PIN)
"""Each of these sets off two writes."""
_JITTER_SECONDS = 0.005


def _split(till: Till) -> None:
    """The control: a worker with a copy of the store shares no lock and no ledger."""
    original, copy = till.folder / "store.sqlite", till.folder / "copy.sqlite"
    till.agent.close()
    with closing(sqlite3.connect(original)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
    till.agent = till.open(copy)


def _race(
    till: Till, customers: list[Customer], line: Barrier, seed: int, control: bool, side: int
) -> None:
    shared, own = random.Random(seed), random.Random(f"{seed} {side}")
    for customer in customers[side::2]:
        customer.begin()
        customer.send("20", "m1")
    line.wait()
    if control and side:
        _split(till)
    for customer in customers:
        for number, text in enumerate(_CONTESTED):
            message_id = f"race{number}" + ("" if shared.random() < 0.5 else f" from {side}")
            line.wait()
            time.sleep(own.uniform(0, _JITTER_SECONDS))
            customer.send(text, message_id)


def campaign(folder: Path, races: int, seed: int, control: bool) -> dict[str, Any]:
    till = Till(folder)
    customers = [Customer(till, f"c{n}") for n in range(-(-races // len(_CONTESTED)))]
    line = multiprocessing.get_context("fork").Barrier(2, timeout=300)
    race = partial(_race, till, customers, line, seed, control)
    workers = [fork(partial(race, side), 1800) for side in (0, 1)]
    faults = Counter({"failed workers": sum(wait(worker) != 0 for worker in workers)})
    counts = Counter[str]()
    for customer in customers:
        faults.update(customer.faults())
        for number in range(len(_CONTESTED)):
            pair = [r for r in customer.replies() if r["id"].startswith(f"race{number}")]
            if len(pair) == 2:
                one, other = pair
                same = one["id"] == other["id"]
                counts["races"] += 1
                counts["with one message id"] += same
                starts, ends = zip(one["span"], other["span"], strict=True)
                counts["overlapping in time"] += max(starts) < min(ends)
                faults["different replies to one id"] += same and one["text"] != other["text"]
    till.agent.close()
    return {**counts, "faults": dict(faults)}
