"""Marubridge Market's members and applications, and a stand-in for the business registry."""

import hashlib
import hmac
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from handrail import Outcome, tool

TABLES = (
    "CREATE TABLE members (email TEXT PRIMARY KEY, access_code TEXT)",
    "CREATE TABLE registry (number TEXT PRIMARY KEY, name TEXT, representative TEXT, officer TEXT)",
    """CREATE TABLE applications (
        reference TEXT PRIMARY KEY, number TEXT, company TEXT, representative TEXT, email TEXT,
        status TEXT DEFAULT 'pending', consented_at TEXT DEFAULT CURRENT_TIMESTAMP
    )""",
)
MEMBERS = (("mina@example.com", "246810"), ("joon@example.com", "135790"))
REGISTRY = (
    ("123-45-67891", "Hanbit Trading", "Mina Park", "mina@example.com"),
    ("987-65-43215", "Blue Heron Foods", "Joon Kim", "joon@example.com"),
)
CHECK_WEIGHTS = (1, 3, 7, 1, 3, 7, 1, 3, 5)
LEGAL_FORMS = frozenset({"co", "company", "corp", "inc", "limited", "ltd"})


def _digest(email: str, code: str) -> str:
    return hashlib.scrypt(code.encode(), salt=email.encode(), n=1024, r=8, p=1).hex()


@contextmanager
def _market() -> Iterator[sqlite3.Connection]:
    home = Path(os.environ.get("HANDRAIL_HOME") or ".handrail").expanduser()
    home.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(home / "onboarding.sqlite", timeout=20)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            for table in TABLES:
                db.execute(table)
            for email, code in MEMBERS:
                db.execute("INSERT INTO members VALUES (?, ?)", (email, _digest(email, code)))
            db.executemany("INSERT INTO registry VALUES (?, ?, ?, ?)", REGISTRY)
        yield db


def has_check_digit(number: str) -> None:
    """The last digit of a Korean business registration number follows from the other nine."""
    *digits, check = map(int, number.replace("-", ""))
    total = sum(digit * weight for digit, weight in zip(digits, CHECK_WEIGHTS, strict=True))
    if (total + digits[-1] * 5 // 10 + check) % 10:
        raise ValueError("That number's check digit is wrong, so it probably has a typo.")


def _words(name: str) -> set[str]:
    """A set, because the family name may come first or last."""
    return set(re.findall(r"\w+", name.casefold()))


@tool(read_only=True)
def check_access_code(email: str, access_code: str) -> Literal["ok", "wrong"]:
    email = email.casefold()
    with _market() as db:
        row = db.execute("SELECT access_code FROM members WHERE email = ?", (email,)).fetchone()
    matches = hmac.compare_digest(row[0] if row else "", _digest(email, access_code))
    return "ok" if matches else "wrong"


@tool(read_only=True)
def check_registry(
    email: str, company_name: str, registration_number: str, representative: str
) -> Literal["listed", "unknown_number", "other_name", "other_representative", "not_listed"]:
    with _market() as db:
        row = db.execute(
            "SELECT name, representative, officer FROM registry WHERE number = ?",
            (registration_number,),
        ).fetchone()
    if row is None:
        return "unknown_number"
    name, registered_representative, officer = row
    if _words(company_name) - LEGAL_FORMS != _words(name) - LEGAL_FORMS:
        return "other_name"
    if _words(representative) != _words(registered_representative):
        return "other_representative"
    return "listed" if email.casefold() == officer else "not_listed"


def _close(application: str, status: str) -> str:
    """The status that it has afterwards. Only a pending application changes."""
    with _market() as db:
        db.execute(
            "UPDATE applications SET status = ? WHERE reference = ? AND status = 'pending'",
            (status, application),
        )
        query = "SELECT status FROM applications WHERE reference = ?"
        return str(db.execute(query, (application,)).fetchone()[0])


@tool(idempotent=True)
def withdraw_application(application: str) -> Literal["ok"]:
    _close(application, "withdrawn")
    return "ok"


@tool(idempotent=True, undo=withdraw_application, unchanged=["duplicate"])
def submit_application(
    email: str,
    company_name: str,
    registration_number: str,
    representative: str,
    idempotency_key: str,
) -> Outcome[Literal["submitted", "duplicate"]]:
    application = f"MB-{idempotency_key[:8].upper()}"
    with _market() as db:
        if db.execute(
            "SELECT 1 FROM applications "
            "WHERE number = ? AND reference != ? AND status IN ('pending', 'approved')",
            (registration_number, application),
        ).fetchone():
            return Outcome("duplicate")
        db.execute(
            "INSERT OR IGNORE INTO applications (reference, number, company, representative, email)"
            " VALUES (?, ?, ?, ?, ?)",
            (application, registration_number, company_name, representative, email),
        )
    return Outcome("submitted", application=application)


@tool(idempotent=True, unchanged=["withdrawn"])
def activate_seller(application: str) -> Literal["ok", "withdrawn"]:
    # A withdrawal whose answer was lost leaves the conversation waiting for a decision.
    return "ok" if _close(application, "approved") == "approved" else "withdrawn"


@tool(idempotent=True)
def reject_application(application: str) -> Literal["ok"]:
    _close(application, "rejected")
    return "ok"


@tool(idempotent=True)
def expire_application(application: str) -> Literal["ok"]:
    _close(application, "expired")
    return "ok"
