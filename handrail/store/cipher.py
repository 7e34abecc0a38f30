"""Encryption at rest. With no key, the same calls pass data through."""

import hashlib
import hmac
import json
import os

from handrail.errors import StoreError

_NONCE_BYTES = 12


class Cipher:
    def __init__(self, key: str | None, salt: bytes) -> None:
        self._aead = None
        self._mac_key = b""
        if key is not None:
            from cryptography.hazmat.primitives.ciphers.aead import AESGCM
            from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

            derived = Scrypt(salt, 64, n=2**15, r=8, p=1).derive(key.encode())
            self._aead, self._mac_key = AESGCM(derived[:32]), derived[32:]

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
        if self._aead is None:
            return data
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._aead.encrypt(nonce, data, owner.encode())

    def open(self, data: bytes, owner: str) -> bytes:
        if self._aead is None:
            return bytes(data)
        from cryptography.exceptions import InvalidTag

        try:
            return self._aead.decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], owner.encode())
        except (InvalidTag, ValueError):
            raise StoreError("Encrypted data in the store has been altered.") from None
