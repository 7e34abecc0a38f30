"""Juniper Kitchen's seats and deposits, in a small SQLite database in the home folder."""

import datetime
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Literal

from handrail import Card, Outcome, tool

SEATS = 20
SITTING_MINUTES = 90
HOLD_MINUTES = 15
DEPOSIT_A_GUEST = Decimal("10.00")
DECLINED_CARDS = ("0002", "9995")

SCHEMA = """CREATE TABLE IF NOT EXISTS bookings (
    reference TEXT PRIMARY KEY, name TEXT, guests INTEGER, day TEXT, minute INTEGER,
    status TEXT, held_at TEXT DEFAULT CURRENT_TIMESTAMP, card_ending TEXT
)"""


@contextmanager
def _bookings() -> Iterator[sqlite3.Connection]:
    home = Path(os.environ.get("HANDRAIL_HOME") or ".handrail").expanduser()
    home.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(home / "reservation.sqlite", timeout=20)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        db.execute(SCHEMA)
        db.execute(
            "UPDATE bookings SET status = 'released' "
            "WHERE status = 'held' AND held_at < datetime('now', ?)",
            (f"-{HOLD_MINUTES} minutes",),
        )
        yield db


def _free_seats(db: sqlite3.Connection, day: str, minute: int) -> int:
    (taken,) = db.execute(
        "SELECT total(guests) FROM bookings "
        "WHERE day = ? AND abs(minute - ?) < ? AND status IN ('held', 'paid')",
        (day, minute, SITTING_MINUTES),
    ).fetchone()
    return max(SEATS - int(taken), 0)


@tool(idempotent=True)
def release_seats(hold: str) -> Literal["ok"]:
    with _bookings() as db:
        db.execute("UPDATE bookings SET status = 'released' WHERE reference = ?", (hold,))
    return "ok"


@tool(idempotent=True, undo=release_seats, unchanged=["too_few"])
def hold_seats(
    party_size: int, date: datetime.date, time: datetime.time, name: str, idempotency_key: str
) -> Outcome[Literal["seats_secured", "too_few"]]:
    hold = f"JK-{idempotency_key[:8].upper()}"
    day, minute = date.isoformat(), time.hour * 60 + time.minute
    with _bookings() as db:
        if not db.execute("SELECT 1 FROM bookings WHERE reference = ?", (hold,)).fetchone():
            if (left := _free_seats(db, day, minute)) < party_size:
                nearest = _nearest(db, day, minute, party_size)
                return Outcome("too_few", left=left, nearest=nearest, advice=_advice(nearest))
            db.execute(
                "INSERT INTO bookings (reference, name, guests, day, minute, status) "
                "VALUES (?, ?, ?, ?, ?, 'held')",
                (hold, name, party_size, day, minute),
            )
    return Outcome("seats_secured", hold=hold, deposit=DEPOSIT_A_GUEST * party_size)


def _nearest(db: sqlite3.Connection, day: str, minute: int, guests: int) -> datetime.time | None:
    free = [m for m in range(12 * 60, 22 * 60 + 1, 30) if _free_seats(db, day, m) >= guests]
    return datetime.time(*divmod(min(free, key=lambda m: abs(m - minute)), 60)) if free else None


def _advice(nearest: datetime.time | None) -> str:
    """For the English sentence only. The agent words `nearest` in any other language."""
    if nearest is None:
        return "That day is full, but you can give me another."
    return f"The nearest time with room is {nearest.hour % 12 or 12}:{nearest.minute:02} PM."


@tool(idempotent=True)
def refund_deposit(hold: str) -> Literal["ok"]:
    with _bookings() as db:
        db.execute(
            "UPDATE bookings SET status = 'held', card_ending = NULL "
            "WHERE reference = ? AND status = 'paid'",
            (hold,),
        )
    return "ok"


@tool(idempotent=True, undo=refund_deposit, unchanged=["failed"])
def charge_deposit(hold: str, card: Card) -> Outcome[Literal["paid", "failed"]]:
    if card.last4 in DECLINED_CARDS:
        return Outcome("failed", reason="declined")
    with _bookings() as db:
        guests, day, minute, status = db.execute(
            "SELECT guests, day, minute, status FROM bookings WHERE reference = ?", (hold,)
        ).fetchone()
        # A hold that has lapsed is honoured if nobody has taken its seats.
        if status == "released" and _free_seats(db, day, minute) < guests:
            return Outcome("failed", reason="the hold lapsed")
        db.execute(
            "UPDATE bookings SET status = 'paid', card_ending = ? WHERE reference = ?",
            (card.last4, hold),
        )
    return Outcome("paid", amount=DEPOSIT_A_GUEST * guests)
