"""One entry of a ledger."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Step:
    """What `details` holds depends on `kind`. Those of a tool call are attributes too."""

    number: int
    at: datetime
    kind: str
    state: str | None
    details: Mapping[str, Any]
    hash: str = ""

    @property
    def tool(self) -> str | None:
        return self.details.get("tool")

    @property
    def input(self) -> Any:
        return self.details.get("input")

    @property
    def output(self) -> Any:
        return self.details.get("output")

    @property
    def status(self) -> str | None:
        return self.details.get("status")

    def to_json(self) -> dict[str, Any]:
        head = {"number": self.number, "at": self.at.isoformat(), "kind": self.kind}
        return {**head, "state": self.state, **self.details, "hash": self.hash}


def _step(number: int, at: str, kind: str, state: str | None, details: Any, digest: str) -> Step:
    moment = datetime.fromisoformat(at)
    return Step(number=number, at=moment, kind=kind, state=state, details=details, hash=digest)


def step_from_json(data: Mapping[str, Any]) -> Step:
    details = dict(data)
    number, at, kind, state, digest = map(details.pop, ("number", "at", "kind", "state", "hash"))
    return _step(number, at, kind, state, details, digest)


def encode(at: datetime, kind: str, state: str | None, details: Mapping[str, Any]) -> bytes:
    body = [at.isoformat(), kind, state, details]
    return json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def decode(number: int, body: bytes, digest: str) -> Step:
    at, kind, state, details = json.loads(body)
    return _step(number, at, kind, state, details, digest)
