"""Quillmere's filed documents, in a small SQLite database. The MCP tools are in server.py."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from handrail import Outcome, tool

SCHEMA = (
    "CREATE TABLE IF NOT EXISTS documents (reference TEXT PRIMARY KEY, text TEXT, summary TEXT)"
)


@contextmanager
def _documents() -> Iterator[sqlite3.Connection]:
    home = Path(os.environ.get("HANDRAIL_HOME") or ".handrail").expanduser()
    home.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(home / "documents.sqlite", timeout=20)) as db, db:
        # A discarded text must leave the file, and not only the table.
        db.execute("PRAGMA secure_delete = ON")
        db.execute(SCHEMA)
        yield db


def translation_need(
    language: str, written_in: str
) -> Literal["needed", "unwanted", "same_language"]:
    if language == "none":
        return "unwanted"
    return "same_language" if language == written_in else "needed"


@tool(idempotent=True)
def discard_document(document: str) -> Literal["ok"]:
    with _documents() as db:
        db.execute("DELETE FROM documents WHERE reference = ?", (document,))
    return "ok"


@tool(idempotent=True, undo=discard_document)
def file_document(text: str, summary: str, idempotency_key: str) -> Outcome[Literal["ok"]]:
    document = f"QM-{idempotency_key[:10].upper()}"
    with _documents() as db:
        db.execute("INSERT OR IGNORE INTO documents VALUES (?, ?, ?)", (document, text, summary))
    return Outcome("ok", document=document)


@tool(read_only=True)
def read_original(document: str) -> Outcome[Literal["ok"]]:
    """The text that was summarised, and its length in words."""
    with _documents() as db:
        query = "SELECT text FROM documents WHERE reference = ?"
        (text,) = db.execute(query, (document,)).fetchone()
    return Outcome("ok", words=len(text.split()), text=text)
