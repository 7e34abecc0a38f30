"""Spares callers the wait for a server that has stopped answering."""

import time
from collections.abc import Callable

from retrieval.chore import Chore

SILENT = "it does not answer"
_GLANCE_SECONDS = 0.25


class Pulse:
    """Once a server has been silent, one heartbeat waits for it, and all else fails at once."""

    def __init__(self, heartbeat: Callable[[], object]) -> None:
        self.is_silent = False
        self._heartbeat, self._listening = heartbeat, Chore(self._listen)
        self._since: float | None = None

    def check(self, patience: float = 0.0) -> None:
        """Raises TimeoutError while it is silent, or else the heartbeat's own error."""
        if self.is_silent:
            # Only a heartbeat that has just set out is worth a glance.
            age = time.monotonic() - since if (since := self._since) else 0
            try:
                self._listening.result(max(patience, _GLANCE_SECONDS - age))
            except TimeoutError:
                raise TimeoutError(SILENT) from None

    def _listen(self) -> None:
        self._since = time.monotonic()
        try:
            self._heartbeat()
            self.is_silent = False
        finally:
            self._since = None
