"""Changes a store's key. Whenever it is killed, one of the two keys opens everything."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from handrail.errors import InputError, StoreError
from handrail.store import port, schema
from handrail.store.cipher import Cipher
from handrail.store.port import Database


@dataclass(frozen=True)
class Rotation:
    conversations: int
    damaged: list[str]
    """The stored names of those with a part that no key opens. That part is left as it is."""


def rotate(database: Database, old: str, new: str) -> Rotation:
    if old == new:
        raise InputError("HANDRAIL_NEW_KEY is the same as HANDRAIL_KEY. Choose another.")
    if not database.meta():
        raise StoreError(f"There is no store at {database.name}. Check HANDRAIL_STORE.")
    with database.lock("rotation", port.LOCK_SECONDS):
        cipher, names = _switch(database, old, new), database.names()
        damaged: set[str] = set()
        for name in names:
            with database.lock(name, port.LOCK_SECONDS):
                database.reseal(name, _sealer(cipher, name, damaged))
        database.scrub()
    return Rotation(len(names), sorted(damaged))


def _switch(database: Database, old: str, new: str) -> Cipher:
    """One write, after which the new key opens all that the old one sealed."""
    try:
        return schema.prepare(database, new)
    except schema.WrongKeyError:
        salt = secrets.token_bytes(16)
        keys = schema.prepare(database, old).handed_to(Cipher(new, salt))
    database.amend({"salt": salt.hex(), "keys": keys.hex()})
    return schema.prepare(database, new)


def _sealer(cipher: Cipher, name: str, damaged: set[str]) -> Callable[[bytes], bytes]:
    def seal_again(data: bytes) -> bytes:
        try:
            return cipher.seal(cipher.open(data, name), name)
        except StoreError:
            damaged.add(name)
            return data

    return seal_again
