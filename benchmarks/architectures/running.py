"""Chooses the tasks, and plays every conversation that the folder does not hold yet."""

import random
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import groupby, zip_longest
from pathlib import Path

from benchmarks.architectures import episodes
from benchmarks.architectures.arms.base import Arm
from benchmarks.architectures.backend import Backend
from benchmarks.architectures.meter import Meter
from benchmarks.architectures.tasks import Business, Task


def sample(tasks: Sequence[Task], size: int, seed: int) -> list[Task]:
    """Seeded, and even among the businesses. Their order stays, for a server's prompt cache."""
    piles: dict[Business, list[Task]] = defaultdict(list)
    for task in random.Random(seed).sample(tasks, len(tasks)):
        piles[task.business].append(task)
    chosen = [task for layer in zip_longest(*piles.values()) for task in layer if task][:size]
    return [task for task in tasks if task in chosen]


def run(
    name: str,
    build: Callable[[Backend], Arm],
    tasks: Sequence[Task],
    trials: int,
    folder: Path,
    meter: Meter,
    seed: int,
) -> int:
    """Returns how many conversations it played."""
    due = [(task, trial) for task in tasks for trial in range(trials)]
    due = [pair for pair in due if not episodes.path_of(folder, name, *pair).exists()]
    for business, pairs in groupby(due, lambda pair: pair[0].business):
        print(f"{name}: {business.definition.name}", file=sys.stderr, flush=True)
        backend = Backend(business)
        with closing(build(backend)) as arm:
            for task, trial in pairs:
                episode = episodes.play(arm, backend, meter, task, seed, trial)
                episodes.save(episode, episodes.path_of(folder, name, task, trial))
    return len(due)
