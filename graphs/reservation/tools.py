"""Juniper Kitchen's seats and deposits, in a small SQLite database in the home folder."""

import datetime
import os
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from handrail import Card, Outcome, tool

SEATS = 20
SITTING_MINUTES = 90
SITTINGS = range(12 * 60, 22 * 60 + 1, 30)
HOLD_MINUTES = 15
DEPOSIT_A_GUEST = Decimal("10.00")
DECLINED_CARDS = ("0002", "9995")

SCHEMA = """CREATE TABLE IF NOT EXISTS bookings (
    reference TEXT PRIMARY KEY, name TEXT, guests INTEGER, day TEXT, minute INTEGER,
    status TEXT, held_at TEXT DEFAULT CURRENT_TIMESTAMP, card_ending TEXT
)"""
# What was paid for a booking that has changed since, as its guests no longer tell.
DEPOSITS = "CREATE TABLE IF NOT EXISTS deposits (reference TEXT PRIMARY KEY, amount TEXT)"


@contextmanager
def _bookings() -> Iterator[sqlite3.Connection]:
    home = Path(os.environ.get("HANDRAIL_HOME") or ".handrail").expanduser()
    home.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(home / "reservation.sqlite", timeout=20)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        db.execute(SCHEMA)
        db.execute(DEPOSITS)
        db.execute(
            "UPDATE bookings SET status = 'released' "
            "WHERE status = 'held' AND held_at < datetime('now', ?)",
            (f"-{HOLD_MINUTES} minutes",),
        )
        yield db


def _free_seats(db: sqlite3.Connection, day: str, minute: int, besides: str = "") -> int:
    (taken,) = db.execute(
        "SELECT total(guests) FROM bookings "
        "WHERE day = ? AND abs(minute - ?) < ? AND status IN ('held', 'paid') "
        "AND reference != ?",
        (day, minute, SITTING_MINUTES, besides),
    ).fetchone()
    return max(SEATS - int(taken), 0)


def _clock(minute: int) -> datetime.time:
    return datetime.time(*divmod(minute, 60))


def _offer(
    db: sqlite3.Connection, day: str, minute: int, guests: int, besides: str = ""
) -> dict[str, Any]:
    """The nearest time with room on each side of the wanted one."""
    free = [m for m in SITTINGS if _free_seats(db, day, m, besides) >= guests]
    near = [m for m in free if m < minute][-1:] + [m for m in free if m > minute][:1]
    near.sort(key=lambda m: abs(m - minute))
    times = [_clock(m) for m in near]
    return {"times": times, "nearest": next(iter(times), None), "advice": _advice(near)}


def _advice(minutes: list[int]) -> str:
    """For the English sentence only. The agent words the times in any other language."""
    times = [f"{m // 60 % 12 or 12}:{m % 60:02} PM" for m in minutes]
    if not minutes:
        return "That day is full, but you can give me another."
    also = f" There is also room at {times[1]}." if times[1:] else ""
    return f"The nearest time with room is {times[0]}.{also}"


@tool(idempotent=True)
def release_seats(hold: str) -> Literal["ok"]:
    with _bookings() as db:
        db.execute(
            "UPDATE bookings SET status = 'released' WHERE reference = ? AND status != 'cancelled'",
            (hold,),
        )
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
                return Outcome("too_few", left=left, **_offer(db, day, minute, party_size))
            db.execute(
                "INSERT INTO bookings (reference, name, guests, day, minute, status) "
                "VALUES (?, ?, ?, ?, ?, 'held')",
                (hold, name, party_size, day, minute),
            )
    return Outcome("seats_secured", hold=hold, deposit=DEPOSIT_A_GUEST * party_size)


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


@dataclass(frozen=True)
class _Booking:
    reference: str
    guests: int
    day: str
    minute: int
    status: str
    deposit: Decimal

    def shown(self) -> dict[str, Any]:
        return {"guests": self.guests, "date": self.day, "time": _clock(self.minute)}

    def changed(
        self, date: datetime.date | None, time: datetime.time | None, guests: int | None
    ) -> "_Booking":
        return replace(
            self,
            guests=guests or self.guests,
            day=date.isoformat() if date else self.day,
            minute=time.hour * 60 + time.minute if time else self.minute,
        )

    def fits(self, db: sqlite3.Connection) -> bool:
        return _free_seats(db, self.day, self.minute, self.reference) >= self.guests


def _words(name: str) -> set[str]:
    letters = unicodedata.normalize("NFKD", name.casefold().replace("-", " "))
    return set("".join(c for c in letters if c.isalnum() or c.isspace()).split())


def _booking(db: sqlite3.Connection, reference: str, name: str) -> _Booking | None:
    """Every tool asks for both, so none can be led to a booking by a name alone."""
    row = db.execute(
        "SELECT name, guests, day, minute, status, amount FROM bookings "
        "LEFT JOIN deposits USING (reference) WHERE reference = ?",
        (reference,),
    ).fetchone()
    if row is None:
        return None
    under, guests, day, minute, status, amount = row
    # "Lee" finds Ann Lee's table, and "Ann Lee" one under Lee.
    given, held = _words(name), _words(under)
    if not (given & held and (given <= held or held <= given)):
        return None
    deposit = Decimal(amount) if amount else DEPOSIT_A_GUEST * guests
    return _Booking(reference, guests, day, minute, status, deposit)


@tool(read_only=True)
def find_booking(
    reference: str, holder: str, today: datetime.date
) -> Outcome[Literal["found", "no_match", "cancelled", "past"]]:
    with _bookings() as db:
        booking = _booking(db, reference, holder)
    if booking is None or booking.status == "held":
        return Outcome("no_match")
    if booking.status != "paid":
        return Outcome("cancelled")
    if booking.day < today.isoformat():
        return Outcome("past", date=booking.day)
    return Outcome("found", deposit=booking.deposit, **booking.shown())


@tool(read_only=True)
def check_change(
    reference: str,
    holder: str,
    new_date: datetime.date | None = None,
    new_time: datetime.time | None = None,
    new_party_size: int | None = None,
) -> Outcome[Literal["free", "too_few", "same"]]:
    with _bookings() as db:
        if (booking := _booking(db, reference, holder)) is None:
            raise LookupError("No booking has that reference and name.")
        new = booking.changed(new_date, new_time, new_party_size)
        if new == booking:
            return Outcome("same")
        if new.fits(db):
            return Outcome("free", **new.shown())
        offer = _offer(db, new.day, new.minute, new.guests, reference)
    return Outcome("too_few", **new.shown(), **offer)


@tool(idempotent=True, unchanged=["too_few", "gone"])
def change_booking(
    reference: str,
    holder: str,
    new_date: datetime.date | None = None,
    new_time: datetime.time | None = None,
    new_party_size: int | None = None,
) -> Literal["changed", "too_few", "gone"]:
    """One transaction, so the old seats are given up only for the new ones."""
    with _bookings() as db:
        booking = _booking(db, reference, holder)
        if booking is None or booking.status != "paid":
            return "gone"
        new = booking.changed(new_date, new_time, new_party_size)
        if not new.fits(db):
            return "too_few"
        db.execute("INSERT OR IGNORE INTO deposits VALUES (?, ?)", (reference, str(new.deposit)))
        db.execute(
            "UPDATE bookings SET guests = ?, day = ?, minute = ? WHERE reference = ?",
            (new.guests, new.day, new.minute, reference),
        )
    return "changed"


@tool(idempotent=True, unchanged=["gone"])
def cancel_booking(reference: str, holder: str) -> Literal["cancelled", "gone"]:
    with _bookings() as db:
        booking = _booking(db, reference, holder)
        if booking is None or booking.status not in ("paid", "cancelled"):
            return "gone"
        db.execute("UPDATE bookings SET status = 'cancelled' WHERE reference = ?", (reference,))
    return "cancelled"
