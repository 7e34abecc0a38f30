"""Larchwood Bank's accounts, in a small SQLite database in the home folder. Money is in cents."""

import hashlib
import hmac
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Literal

from handrail import Outcome, tool

TABLES = (
    """CREATE TABLE customers (
        account TEXT PRIMARY KEY, name TEXT, born TEXT, pin TEXT, maiden_name TEXT, pet_name TEXT
    )""",
    "CREATE TABLE entries (reference TEXT PRIMARY KEY, account TEXT, cents INTEGER, what TEXT)",
    "CREATE TABLE reports (reference TEXT PRIMARY KEY, account TEXT, report TEXT)",
)
CUSTOMERS = (
    ("12345678", "Ann Lee", "1988-04-12", "4321", "Cooper", "Nemo"),
    ("87654321", "Omar Haddad", "1975-11-30", "2580", "Mansour", "Biscuit"),
)
ENTRIES = (
    ("S1", "12345678", 129_700, "salary"),
    ("S2", "12345678", -1_200, "monthly maintenance fee"),
    ("S3", "12345678", -3_500, "overdraft fee"),
    ("S4", "87654321", 8_000, "cash deposit"),
)


def _digest(account: str, secret: str) -> str:
    return hashlib.scrypt(secret.casefold().encode(), salt=account.encode(), n=1024, r=8, p=1).hex()


@contextmanager
def _bank() -> Iterator[sqlite3.Connection]:
    home = Path(os.environ.get("HANDRAIL_HOME") or ".handrail").expanduser()
    home.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(home / "bank.sqlite", timeout=20)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            for table in TABLES:
                db.execute(table)
            for account, name, born, *secrets in CUSTOMERS:
                row = (account, name, born, *(_digest(account, secret) for secret in secrets))
                db.execute("INSERT INTO customers VALUES (?, ?, ?, ?, ?, ?)", row)
            db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", ENTRIES)
        yield db


def _balance(db: sqlite3.Connection, account: str) -> Decimal:
    query = "SELECT coalesce(sum(cents), 0) FROM entries WHERE account = ?"
    return Decimal(db.execute(query, (account,)).fetchone()[0]).scaleb(-2)


@tool(read_only=True)
def check_pin(account: str, pin: str) -> Literal["ok", "wrong"]:
    with _bank() as db:
        row = db.execute("SELECT pin FROM customers WHERE account = ?", (account,)).fetchone()
    return "ok" if hmac.compare_digest(row[0] if row else "", _digest(account, pin)) else "wrong"


@tool(read_only=True)
def check_answers(
    full_name: str, birth_date: date, maiden_name: str | None = None, pet_name: str | None = None
) -> Outcome[Literal["ok", "wrong"]]:
    with _bank() as db:
        rows = db.execute(
            "SELECT account, maiden_name, pet_name FROM customers "
            "WHERE name = ? COLLATE NOCASE AND born = ?",
            (full_name, birth_date.isoformat()),
        ).fetchall()
    for account, *stored in rows:
        given = [(s, a) for s, a in zip(stored, (maiden_name, pet_name), strict=True) if a]
        if given and all(hmac.compare_digest(s, _digest(account, a)) for s, a in given):
            return Outcome("ok", account=account)
    return Outcome("wrong")


@tool(read_only=True)
def get_balance(account: str) -> Outcome[Literal["ok"]]:
    """The account's current balance."""
    with _bank() as db:
        return Outcome("ok", balance=_balance(db, account))


@tool(read_only=True)
def recent_transactions(account: str) -> Outcome[Literal["ok"]]:
    with _bank() as db:
        rows = db.execute(
            "SELECT what, cents FROM entries WHERE account = ? ORDER BY rowid DESC LIMIT 3",
            (account,),
        ).fetchall()
    return Outcome(
        "ok", transactions=[f"{what} (${abs(cents) / 100:,.2f})" for what, cents in rows]
    )


@tool(read_only=True)
def check_funds(account: str, amount: Decimal) -> Outcome[Literal["enough", "short"]]:
    with _bank() as db:
        balance = _balance(db, account)
    return Outcome("enough" if amount <= balance else "short", balance=balance)


@tool(idempotent=True)
def reverse_transfer(reference: str) -> Literal["ok"]:
    with _bank() as db:
        db.execute(
            "INSERT OR IGNORE INTO entries SELECT reference || '-R', account, -cents, "
            "'reversal of the ' || what FROM entries WHERE reference = ?",
            (reference,),
        )
    return "ok"


@tool(idempotent=True, undo=reverse_transfer, unchanged=["short"])
def send_money(
    account: str, payee: str, amount: Decimal, idempotency_key: str
) -> Outcome[Literal["ok", "short"]]:
    reference = f"TR-{idempotency_key[:10].upper()}"
    with _bank() as db:
        if not db.execute("SELECT 1 FROM entries WHERE reference = ?", (reference,)).fetchone():
            # Another conversation may have spent the money since this one checked.
            if amount > _balance(db, account):
                return Outcome("short")
            entry = (reference, account, -int(amount * 100), f"transfer to {payee}")
            db.execute("INSERT INTO entries VALUES (?, ?, ?, ?)", entry)
    return Outcome("ok", reference=reference)


@tool(idempotent=True)
def file_report(reporter: str, report: str, idempotency_key: str) -> Outcome[Literal["ok"]]:
    case = f"FR-{idempotency_key[:8].upper()}"
    with _bank() as db:
        db.execute("INSERT OR IGNORE INTO reports VALUES (?, ?, ?)", (case, reporter, report))
    return Outcome("ok", case=case)
