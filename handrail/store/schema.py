"""The store's format version, and the check that the key is the store's own."""

import hmac
import secrets

from handrail.errors import StoreError
from handrail.store.cipher import Cipher
from handrail.store.port import Database

FORMAT = 2
"""Format 1 has no inbox and no outbox."""


def prepare(database: Database, key: str | None) -> Cipher:
    """Sets up a new database, migrates an old one, and refuses one that it cannot read."""
    meta = database.meta() or database.create(_new(key))
    if meta["format"] not in ("1", str(FORMAT)):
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
    if meta["format"] == "1":
        database.migrate()
    return cipher


def _new(key: str | None) -> dict[str, str]:
    salt = secrets.token_bytes(16)
    check = "" if key is None else Cipher(key, salt).name("check")
    return {"format": str(FORMAT), "salt": salt.hex(), "check": check}
