"""The store's format version, and the check that the key is the store's own."""

import hmac
import secrets
from contextlib import suppress

from handrail.errors import StoreError
from handrail.store.cipher import Cipher
from handrail.store.port import Database, unusable

FORMAT = 2
"""Format 1 has no inbox and no outbox, and its key was never rotated."""


class WrongKeyError(StoreError):
    pass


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
    if key is not None and "keys" in meta:
        # A wrong key inherits nothing, and so fails the check.
        with suppress(StoreError):
            cipher.inherit(bytes.fromhex(meta["keys"]))
    if key is not None and not hmac.compare_digest(meta["check"], cipher.name("check")):
        raise WrongKeyError(f"HANDRAIL_KEY is not the key of the store {database.name}.")
    if meta["format"] == "1":
        database.migrate()
    return cipher


def require_current(database: Database, cipher: Cipher) -> None:
    """A worker that outlives a rotation must not go on sealing with the retired key."""
    if database.meta().get("salt") not in (None, cipher.salt.hex()):
        raise unusable(database.name, "its key was rotated, so restart with the new HANDRAIL_KEY")


def _new(key: str | None) -> dict[str, str]:
    salt = secrets.token_bytes(16)
    check = "" if key is None else Cipher(key, salt).name("check")
    return {"format": str(FORMAT), "salt": salt.hex(), "check": check}
