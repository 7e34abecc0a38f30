"""Encryption at rest. With no key, the same calls pass data through."""

import hashlib
import hmac
import json
import os
from contextlib import suppress
from typing import TYPE_CHECKING

from handrail.errors import StoreError

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_NONCE_BYTES = 12
_KEY_BYTES = 32
_INHERITANCE = "keys"


class Cipher:
    def __init__(self, key: str | None, salt: bytes) -> None:
        self.salt, self._mac_key = salt, b""
        self._keys: list[bytes] = []
        """The one that seals, and then those that a rotation has retired."""
        self._aeads: list[AESGCM] = []
        if key is not None:
            from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

            derived = Scrypt(salt, 2 * _KEY_BYTES, n=2**15, r=8, p=1).derive(key.encode())
            self._mac_key = derived[_KEY_BYTES:]
            self._add(derived[:_KEY_BYTES])

    def _add(self, key: bytes) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        self._keys.append(key)
        self._aeads.append(AESGCM(key))

    def handed_to(self, successor: "Cipher") -> bytes:
        """The key of the digests goes too: names stay, and so do hashes that an auditor holds."""
        return successor.seal(b"".join([self._mac_key, *self._keys]), _INHERITANCE)

    def inherit(self, handed: bytes) -> None:
        keys = self.open(handed, _INHERITANCE)
        self._mac_key = keys[:_KEY_BYTES]
        for start in range(_KEY_BYTES, len(keys), _KEY_BYTES):
            self._add(keys[start : start + _KEY_BYTES])

    def digest(self, data: bytes) -> str:
        """With a key, only its holder can compute this, so only they could forge a chain."""
        if self._mac_key:
            return hmac.new(self._mac_key, data, "sha256").hexdigest()
        return hashlib.sha256(data).hexdigest()

    def name(self, *parts: str) -> str:
        """Stands in for an identifier, which may itself be personal."""
        return self.digest(json.dumps(parts).encode())[:32]

    def seal(self, data: bytes, owner: str) -> bytes:
        """`owner` binds the data to its row, so that it cannot be moved to another."""
        if not self._aeads:
            return data
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._aeads[0].encrypt(nonce, data, owner.encode())

    def open(self, data: bytes, owner: str) -> bytes:
        if not self._aeads:
            return bytes(data)
        from cryptography.exceptions import InvalidTag

        for aead in self._aeads:
            with suppress(InvalidTag, ValueError):
                return aead.decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], owner.encode())
        raise StoreError("Encrypted data in the store has been altered.")
