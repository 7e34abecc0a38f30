"""What a conversation's row holds for LangGraph: the latest checkpoint of each namespace."""

from dataclasses import dataclass, field
from typing import NamedTuple

import ormsgpack

from handrail.errors import StoreError

FORMAT = 2
"""Format 1 is one packed pair of a checkpoint and its metadata, which is all that `send` needs."""
_PAIR = b"\x92"


class Latest(NamedTuple):
    pair: bytes
    """The checkpoint and its metadata."""
    parent: str | None = None


class Written(NamedTuple):
    """One value that a task wrote in the step after a checkpoint."""

    namespace: str
    checkpoint: str
    task: str
    place: int
    channel: str
    kind: str
    value: bytes


@dataclass
class Checkpoints:
    latest: dict[str, Latest] = field(default_factory=dict)
    """By namespace."""
    writes: list[Written] = field(default_factory=list)

    @classmethod
    def unpack(cls, data: bytes | None) -> "Checkpoints":
        if not data:
            return cls()
        if data.startswith(_PAIR):
            return cls({"": Latest(data)})
        version, *parts = ormsgpack.unpackb(data)
        if version > FORMAT:
            raise StoreError("This conversation was saved by a newer Handrail.")
        latest, writes = parts
        return cls(
            {namespace: Latest(*each) for namespace, each in latest.items()},
            [Written(*each) for each in writes],
        )

    def pack(self) -> bytes:
        if list(self.latest) == [""] and not self.latest[""].parent and not self.writes:
            return self.latest[""].pair
        return ormsgpack.packb([FORMAT, self.latest, self.writes], default=list)
