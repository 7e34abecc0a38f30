"""Plays one conversation, and keeps it as a file, so that a run can be resumed or scored again."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from benchmarks.architectures.arms.base import Arm
from benchmarks.architectures.backend import Backend, Call
from benchmarks.architectures.customer import Customer, Move
from benchmarks.architectures.meter import Meter
from benchmarks.architectures.tasks import Origin, Row, Task

MOST_TURNS = 24


@dataclass(frozen=True)
class Turn:
    customer: str
    origin: Origin
    agrees: bool | None
    answer: str | None
    """What the reply must match, if the customer asked a side question."""
    calls: list[Call]
    agent: str
    seconds: float


@dataclass(frozen=True)
class Episode:
    turns: list[Turn]
    ending: Literal["left", "gave up", "handed off"]
    rows: list[Row]
    fruitless: int = 0
    unreadable: int = 0
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


_FILE = TypeAdapter(Episode)


def play(arm: Arm, backend: Backend, meter: Meter, task: Task, seed: int, trial: int) -> Episode:
    backend.reset()
    meter.reset()
    customer, talk = Customer(task, seed, trial), arm.start(f"{task.id}.{trial}")
    turns: list[Turn] = []
    move: Move | None = customer.open()
    is_handed_off = False
    while move and len(turns) < MOST_TURNS:
        started = time.perf_counter()
        reply, is_handed_off = talk(move.line.text)
        seconds, calls = round(time.perf_counter() - started, 4), backend.take_calls()
        meter.check()
        said = move.line
        turns.append(Turn(said.text, said.origin, move.agrees, move.answer, calls, reply, seconds))
        move = None if is_handed_off else customer.hear(reply)
    return Episode(
        turns,
        "handed off" if is_handed_off else "gave up" if move or customer.gave_up else "left",
        backend.rows(),
        customer.fruitless,
        customer.unreadable,
        meter.calls,
        meter.input_tokens,
        meter.output_tokens,
    )


def path_of(folder: Path, arm: str, task: Task, trial: int) -> Path:
    return folder / "transcripts" / arm / f"{task.id}.{trial}.json"


def save(episode: Episode, path: Path) -> None:
    """Whole or not at all, since a file that exists is never played again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_bytes(_FILE.dump_json(episode, indent=1))
    draft.replace(path)


def read(path: Path) -> Episode:
    return _FILE.validate_json(path.read_bytes())
