"""The tables, their format version, and the check that the key is the store's own."""

import hmac
import secrets

from handrail.errors import StoreError
from handrail.store.cipher import Cipher
from handrail.store.database import Database

FORMAT = 1

# Identifiers are digests, and every BYTEA is encrypted where there is a key.
_TABLES = (
    """CREATE TABLE handrail_conversations (
        id TEXT PRIMARY KEY,
        agent TEXT NOT NULL,
        owner TEXT,
        label BYTEA NOT NULL,
        updated DOUBLE PRECISION NOT NULL,
        due DOUBLE PRECISION,
        status TEXT NOT NULL,
        turns INTEGER NOT NULL,
        length INTEGER NOT NULL,
        seal TEXT NOT NULL,
        head TEXT NOT NULL,
        pending BYTEA,
        unseen BYTEA,
        checkpoint BYTEA
    )""",
    "CREATE INDEX handrail_by_due ON handrail_conversations (agent, due) WHERE due IS NOT NULL",
    "CREATE INDEX handrail_by_owner ON handrail_conversations (owner) WHERE owner IS NOT NULL",
    """CREATE TABLE handrail_ledger (
        conversation TEXT NOT NULL,
        number INTEGER NOT NULL,
        reference TEXT,
        body BYTEA NOT NULL,
        hash TEXT NOT NULL,
        PRIMARY KEY (conversation, number)
    )""",
    """CREATE INDEX handrail_by_reference ON handrail_ledger (conversation, reference)
        WHERE reference IS NOT NULL""",
)
_META = "CREATE TABLE IF NOT EXISTS handrail_meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)"


def prepare(database: Database, key: str | None) -> Cipher:
    """Creates the tables in a new database, and refuses one that this Handrail cannot read."""
    with database.reading() as connection:
        connection.execute(_META)
        meta = dict(connection.execute("SELECT name, value FROM handrail_meta").fetchall())
    meta = meta or _create(database, key)
    if meta["format"] != str(FORMAT):
        raise StoreError(
            f"The store {database.name} has format {meta['format']}, and this Handrail reads "
            f"format {FORMAT}. Upgrade Handrail."
        )
    if bool(meta["check"]) != (key is not None):
        raise StoreError(
            f"The store {database.name} is encrypted. Set HANDRAIL_KEY."
            if key is None
            else f"The store {database.name} was made without a key. Unset HANDRAIL_KEY, or "
            "use a new store."
        )
    cipher = Cipher(key, bytes.fromhex(meta["salt"]))
    if key is not None and not hmac.compare_digest(meta["check"], cipher.name("check")):
        raise StoreError(f"HANDRAIL_KEY is not the key of the store {database.name}.")
    return cipher


def _create(database: Database, key: str | None) -> dict[str, str]:
    salt = secrets.token_bytes(16)
    check = "" if key is None else Cipher(key, salt).name("check")
    meta = {"format": str(FORMAT), "salt": salt.hex(), "check": check}
    with database.writing() as connection:
        # Another process may have come first.
        if made := connection.execute("SELECT name, value FROM handrail_meta").fetchall():
            return dict(made)
        for statement in _TABLES:
            connection.execute(statement)
        for entry in meta.items():
            connection.execute("INSERT INTO handrail_meta VALUES (?, ?)", entry)
    return meta
