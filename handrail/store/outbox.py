"""The notices that were saved with their turns, until the webhook accepts them."""

import time
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass

from handrail.store.cipher import Cipher
from handrail.store.port import BusyError, Database, Notice


@dataclass(frozen=True)
class Outbox:
    """It knows conversations by their stored names, and goes by the real time."""

    database: Database
    cipher: Cipher
    agent: str

    def due(self, limit: int) -> list[str]:
        return self.database.notifying(self.agent, time.time(), limit)

    def taken(self, name: str) -> Generator[Notice, None, None]:
        """A conversation's first notice, for as long as one is due and no other worker has it.

        The lock is not the conversation's, so a slow receiver holds up no turn.
        """
        with suppress(BusyError), self.database.lock(f"outbox-{name}", 0):
            while notice := self.database.first_notice(self.agent, name, time.time()):
                yield Notice(notice.id, self.cipher.open(notice.body, name))

    def dismiss(self, name: str, notice: Notice) -> None:
        self.database.dismiss(self.agent, name, notice.id)

    def postpone(self, name: str, seconds: float) -> None:
        self.database.postpone(self.agent, name, time.time() + seconds)

    def postponed(self) -> int:
        return self.database.postponed(self.agent)
