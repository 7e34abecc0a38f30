"""Shiftwren's sales leads, in a small SQLite database in the home folder."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from handrail import Outcome, tool

SCHEMA = """CREATE TABLE IF NOT EXISTS leads (
    reference TEXT PRIMARY KEY, name TEXT, contact TEXT, team_size INTEGER,
    consented_at TEXT DEFAULT CURRENT_TIMESTAMP
)"""


@contextmanager
def _leads() -> Iterator[sqlite3.Connection]:
    home = Path(os.environ.get("HANDRAIL_HOME") or ".handrail").expanduser()
    home.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(home / "lead.sqlite", timeout=20)) as db, db:
        # A lead who withdraws consent must leave the file, and not only the table.
        db.execute("PRAGMA secure_delete = ON")
        db.execute(SCHEMA)
        yield db


@tool(idempotent=True)
def delete_lead(reference: str) -> Literal["ok"]:
    with _leads() as db:
        db.execute("DELETE FROM leads WHERE reference = ?", (reference,))
    return "ok"


@tool(idempotent=True, undo=delete_lead)
def save_lead(
    name: str, contact: str, idempotency_key: str, team_size: int | None = None
) -> Outcome[Literal["ok"]]:
    reference = f"SW-{idempotency_key[:10].upper()}"
    with _leads() as db:
        db.execute(
            "INSERT OR IGNORE INTO leads (reference, name, contact, team_size) VALUES (?, ?, ?, ?)",
            (reference, name, contact, team_size),
        )
    return Outcome("ok", reference=reference)
