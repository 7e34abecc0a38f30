"""Who a request comes from: an operator, a back end with the key, or one customer's browser."""

import base64
import hmac
import json
import time
from dataclasses import dataclass
from typing import Self

from handrail import settings
from handrail.errors import InputError
from handrail.server.refusals import Refusal


@dataclass(frozen=True)
class Caller:
    operator: bool = False
    conversation: str | None = None
    """The only one that a token opens."""
    user: str | None = None

    def reach(self, conversation: str) -> None:
        if self.conversation not in (None, conversation):
            raise Refusal(403, "This token is for another conversation.")

    def speaking_as(self, user: str | None) -> str | None:
        """A browser that could name its user could read another customer's memory."""
        if self.conversation is None:
            return user
        if user not in (None, self.user):
            raise Refusal(403, "This token is for another user.")
        return self.user


def _unauthorised(message: str) -> Refusal:
    return Refusal(401, message, {"WWW-Authenticate": "Bearer"})


def _same(given: str, key: str | None) -> bool:
    return key is not None and hmac.compare_digest(given.encode(), key.encode())


def _encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


@dataclass(frozen=True, repr=False)
class Keys:
    api: str | None
    operator: str | None

    @classmethod
    def from_settings(cls) -> Self:
        keys = cls(settings.api_key(), settings.operator_key())
        if not all(key.isascii() and key.isprintable() for key in vars(keys).values() if key):
            raise InputError("HANDRAIL_API_KEY and HANDRAIL_OPERATOR_KEY must be plain ASCII.")
        return keys

    def _signature(self, agent: str, claims: str) -> str:
        signed = f"token {agent} {claims}".encode()
        return _encode(hmac.digest(str(self.api).encode(), signed, "sha256"))

    def token(self, agent: str, conversation: str, user: str | None, expires: float) -> str:
        """Signed and not stored, so that every worker honours it."""
        if self.api is None:
            raise Refusal(400, "Tokens are signed with HANDRAIL_API_KEY, which is not set.")
        claims = _encode(json.dumps([conversation, user, expires]).encode())
        return f"{claims}.{self._signature(agent, claims)}"

    def identify(self, agent: str, authorization: str) -> Caller:
        scheme, _, given = authorization.partition(" ")
        given = given.strip() if scheme.lower() == "bearer" else ""
        if _same(given, self.operator):
            return Caller(operator=True)
        if self.api is None or _same(given, self.api):
            return Caller(operator=self.operator is None)
        claims, _, signature = given.partition(".")
        if not _same(signature, self._signature(agent, claims)):
            raise _unauthorised("Send the key in the header `Authorization: Bearer KEY`.")
        conversation, user, expires = json.loads(base64.urlsafe_b64decode(claims + "=="))
        if time.time() > expires:
            raise _unauthorised("This token has expired.")
        return Caller(conversation=conversation, user=user)
