"""Who a request comes from: an operator, a back end with the key, or one customer's browser."""

import base64
import hmac
import json
import re
import secrets
import time
from dataclasses import dataclass
from typing import Self

from handrail import settings
from handrail.errors import InputError
from handrail.server.refusals import Refusal

_ORIGIN = re.compile(r"(https?)://([a-z0-9_.-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/?")
_USUAL_PORTS = {"http": "80", "https": "443"}


@dataclass(frozen=True)
class Caller:
    operator: bool = False
    conversation: str | None = None
    """The only one that a token opens."""
    user: str | None = None
    origin: str | None = None
    """The site of an anonymous visitor."""
    may_read: bool = True

    def reach(self, conversation: str) -> None:
        if self.conversation not in (None, conversation):
            raise Refusal(403, "This token is for another conversation.")

    def read(self) -> None:
        if not self.may_read:
            raise _unauthorised(
                "Reading a conversation needs HANDRAIL_OPERATOR_KEY as the bearer key. "
                "To give a back end a key of its own, set HANDRAIL_API_KEY."
            )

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


def _origin(listed: str) -> str:
    """As a browser would send it."""
    if not (match := _ORIGIN.fullmatch(listed.lower())):
        raise InputError(
            f"HANDRAIL_WIDGET_ORIGINS has {listed!r}, which is not an origin. Write each as "
            "https://shop.example or http://localhost:3000: in ASCII, with no path and no wildcard."
        )
    scheme, host, port = match.groups()
    return f"{scheme}://{host}" + ("" if port in (None, _USUAL_PORTS[scheme]) else f":{port}")


@dataclass(frozen=True, repr=False)
class Keys:
    api: str | None
    operator: str | None
    origins: frozenset[str] = frozenset()
    """The sites whose visitors need no key."""

    @classmethod
    def from_settings(cls) -> Self:
        api, operator = settings.api_key(), settings.operator_key()
        if not all(key.isascii() and key.isprintable() for key in (api, operator) if key):
            raise InputError("HANDRAIL_API_KEY and HANDRAIL_OPERATOR_KEY must be plain ASCII.")
        origins = frozenset(map(_origin, settings.widget_origins()))
        if origins and api is None:
            raise InputError(
                "HANDRAIL_WIDGET_ORIGINS needs HANDRAIL_API_KEY, which signs the visitors' tokens. "
                "Set it to something long and random."
            )
        return cls(api, operator, origins)

    def _signature(self, agent: str, claims: str) -> str:
        # With neither key all is open to this machine, and a token only narrows that.
        key = self.api or self.operator or ""
        return _encode(hmac.digest(key.encode(), f"token {agent} {claims}".encode(), "sha256"))

    def token(
        self,
        agent: str,
        conversation: str,
        user: str | None,
        expires: float,
        origin: str | None = None,
    ) -> str:
        """Signed and not stored, so that every worker honours it. A visitor's has an `origin`."""
        if self.api is None and origin is None:
            raise Refusal(400, "Tokens are signed with HANDRAIL_API_KEY, which is not set.")
        site = [] if origin is None else [origin]
        claims = _encode(json.dumps([conversation, user, expires, *site]).encode())
        return f"{claims}.{self._signature(agent, claims)}"

    def _admitted(self, origin: str | None) -> str:
        """With no API key, the gate lets through only this server's own pages."""
        if not origin:
            raise Refusal(403, "A visitor's request must have the header `Origin`.")
        if self.api is not None and origin not in self.origins:
            raise Refusal(
                403,
                f"Anonymous visitors are not allowed from {origin[:200]}. List it in "
                "HANDRAIL_WIDGET_ORIGINS, or give the widget a token.",
            )
        return origin

    def new_visitor(self, origin: str | None) -> Caller:
        conversation = f"visitor-{secrets.token_hex(12)}"
        return Caller(conversation=conversation, origin=self._admitted(origin))

    def identify(self, agent: str, authorization: str, origin: str | None = None) -> Caller:
        scheme, _, given = authorization.partition(" ")
        given = given.strip() if scheme.lower() == "bearer" else ""
        if _same(given, self.operator):
            return Caller(operator=True)
        if _same(given, self.api):
            return Caller(operator=self.operator is None)
        claims, _, signature = given.partition(".")
        if _same(signature, self._signature(agent, claims)):
            return self._bearer(claims, origin)
        if self.api is None:
            return Caller(operator=self.operator is None, may_read=self.operator is None)
        raise _unauthorised("Send the key in the header `Authorization: Bearer KEY`.")

    def _bearer(self, claims: str, origin: str | None) -> Caller:
        conversation, user, expires, *site = json.loads(base64.urlsafe_b64decode(claims + "=="))
        if time.time() > expires:
            raise _unauthorised("This token has expired.")
        if site and origin not in (None, *site):
            raise Refusal(403, "This token is for another site.")
        visited = self._admitted(*site) if site else None
        return Caller(conversation=conversation, user=user, origin=visited)
