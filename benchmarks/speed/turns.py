"""What a turn costs: beside other frameworks, late in a conversation, and at scale."""

import sqlite3
import statistics
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.load.customers import BOOKING
from benchmarks.speed import arms
from benchmarks.speed.arms import Send
from handrail import Agent, Definition
from handrail.definition import loader

TURNS = len(arms.script(0))
_CLOCKS = {"wall": time.perf_counter, "cpu": time.process_time}
Times = dict[str, float]
"""Milliseconds by each clock. The processor's leaves out the disk, and other programs."""


def _timed(send: Send, conversation: str, turn: int) -> Times:
    """Turn number `turn` of one booking after another."""
    text = arms.script(turn // TURNS)[turn % TURNS]
    started = {name: clock() for name, clock in _CLOCKS.items()}
    said = send(conversation, text)
    taken = {name: (clock() - started[name]) * 1000 for name, clock in _CLOCKS.items()}
    if (arms.BOOKED in said) != (text == "yes"):
        raise SystemExit(f"The booking went astray: {text!r} got {said!r}.")
    return taken


def _median(turns: Sequence[Times]) -> Times:
    return {name: statistics.median(turn[name] for turn in turns) for name in _CLOCKS}


def _ratio(one: Times, other: Times) -> Times:
    return {name: one[name] / other[name] for name in _CLOCKS}


def _interleaved(senders: Mapping[str, Send], bookings: int) -> dict[str, Times]:
    """The arms take each turn one after another, so that a busy machine slows all alike."""
    times: dict[str, list[Times]] = {name: [] for name in senders}
    for turn in range((bookings + 3) * TURNS):
        for name, send in senders.items():
            times[name].append(_timed(send, f"c{turn // TURNS}", turn))
    return {name: _median(taken[3 * TURNS :]) for name, taken in times.items()}


def frameworks(folder: Path, bookings: int) -> dict[str, Any]:
    senders = {
        "handrail": arms.handrail(folder / "handrail"),
        "langgraph, sync": arms.langgraph(folder / "sync", "sync"),
        "langgraph, exit": arms.langgraph(folder / "exit", "exit"),
        "burr": arms.burr(folder / "burr"),
    }
    ms = _interleaved(senders, bookings)
    return {"ms": ms, **{f"to {name}": _ratio(ms["handrail"], ms[name]) for name in [*ms][1:]}}


def _size(file: Path) -> float:
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return file.stat().st_size / 1e6


def length(folder: Path, bookings: int) -> dict[str, Any]:
    """The six turns around the 500th against those around the 10th, once for every 20 bookings."""
    send, sizes = arms.handrail(folder / "store"), {}
    early, late = [], []
    for number in range(max(bookings // 20, 1)):
        for turn in range(498):
            _timed(send, f"long{number}", turn)
            if number == 0 and turn + 1 in (125, 250):
                sizes[turn + 1] = _size(folder / "store")
        for turn in range(498, 504):
            if number == 0 and turn == 500:
                sizes[500] = _size(folder / "store")
            late.append(_timed(send, f"long{number}", turn))
        early += [_timed(send, f"short{number}", turn) for turn in range(12)][6:]
    ratio = _ratio(_median(late), _median(early))
    return {"turn 500 to turn 10": ratio, "MB after so many turns": sizes}


def _crowd(file: Path, count: int) -> None:
    """Copies one real conversation's rows under other ids, as taking the turns would take hours."""
    send = arms.handrail(file)
    for turn in range(TURNS):
        _timed(send, "original", turn)
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("CREATE TEMP TABLE names (name)")
        connection.executemany(
            "INSERT INTO names VALUES (lower(hex(randomblob(16))))", [()] * count
        )
        for table in ("handrail_conversations", "handrail_ledger"):
            rest = [row[1] for row in connection.execute(f"PRAGMA table_info({table})")][1:]
            connection.execute(f"CREATE TEMP TABLE original AS SELECT * FROM {table}")
            copies = f"SELECT name, {', '.join(rest)} FROM names, original ORDER BY name"
            connection.execute(f"INSERT INTO {table} {copies}")
            connection.execute("DROP TABLE original")


def _wide(file: Path, flows: int) -> Agent:
    """The booking among other flows of as many states, each with two slots of its own."""
    blueprint = loader.load(BOOKING)
    data = blueprint.definition.model_dump(exclude_unset=True, exclude={"knowledge"})
    book = data["flows"]["book"]
    for number in range(flows - 1):
        code, size = f"code{number}", f"size{number}"
        data["slots"][code] = {"type": "pattern", "pattern": r"[A-Z]\d{5}", "ask": "Which code?"}
        data["slots"][size] = {"type": "integer", "ask": "What size?"}
        details = {"collect": [code, size, "party", "date", "time"], "next": "CHECK"}
        data["flows"][f"other{number}"] = book | {
            "examples": [f"order spare part {number}", f"I need part number {number} replaced"],
            "states": book["states"] | {"DETAILS": details},
        }
    return Agent(Definition.model_validate(data), blueprint.tools.values(), model="", store=file)


def scale(folder: Path, bookings: int) -> dict[str, Any]:
    _crowd(folder / "crowded", 100_000)
    senders = {
        "small": arms.handrail(folder / "small"),
        "100,000 conversations": arms.handrail(folder / "crowded"),
        "150 flows": arms.handrail(folder / "wide", _wide(folder / "wide", 150)),
    }
    ms = _interleaved(senders, bookings)
    return {"ms": ms, **{name: _ratio(ms[name], ms["small"]) for name in [*ms][1:]}}
