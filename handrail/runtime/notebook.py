"""Long-term memory as turns use it: a turn leaves its note here, and does not wait for Chroma."""

import logging
import threading
from collections import deque
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from handrail.errors import StoreError
from handrail.store.store import Store
from retrieval import RetrievalError

if TYPE_CHECKING:
    from retrieval import Memory, Recollection

MAX_WAITING = 10_000
_CATCH_UP_SECONDS = 2.0
_CLOSING_SECONDS = 10.0
_RETRY_SECONDS = 1.0
log = logging.getLogger("handrail")


@dataclass(frozen=True)
class Said:
    user: str
    conversation: str
    stored_as: str
    text: str
    at: datetime


class Notebook:
    def __init__(self, memory: "Memory", store: Store) -> None:
        self._memory, self._store = memory, store
        self._changed = threading.Condition()
        self._waiting: deque[Said] = deque()
        self._writing: Said | None = None
        self._writer: threading.Thread | None = None
        self._is_failing = self._is_closed = False

    def remember(self, said: Said) -> None:
        with self._changed:
            if len(self._waiting) >= MAX_WAITING:
                log.warning("Long-term memory is %d notes behind, and drops one.", MAX_WAITING)
                return
            self._waiting.append(said)
            if self._writer is None:
                # No daemon, so a program that ends without closing its agent loses nothing.
                self._writer = threading.Thread(
                    target=self._write_all, name="handrail-memory", daemon=False
                )
                self._writer.start()

    def recall(
        self, user: str, query: str, *, now: datetime, exclude: str, k: int
    ) -> "list[Recollection]":
        def has_caught_up() -> bool:
            behind = (s.user == user and s.stored_as != exclude for s in self._waiting)
            return self._is_failing or not any(behind)

        with self._changed:
            self._changed.wait_for(has_caught_up, _CATCH_UP_SECONDS)
        return self._memory.recall(user, query, now=now, exclude=exclude, k=k)

    def forget(
        self,
        *,
        user: str | None = None,
        conversation: str | None = None,
        before: datetime | None = None,
    ) -> None:
        def is_meant(said: Said) -> bool:
            is_old = before is None or said.at < before
            return is_old and user in (None, said.user) and conversation in (None, said.stored_as)

        with self._changed:
            self._waiting = deque(said for said in self._waiting if not is_meant(said))
            if not self._changed.wait_for(
                lambda: not (self._writing and is_meant(self._writing)), _CLOSING_SECONDS / 2
            ):
                raise RetrievalError("Long-term memory is still writing one of these notes.")
        self._memory.forget(user=user, conversation=conversation, before=before)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
            if not self._changed.wait_for(lambda: self._writer is None, _CLOSING_SECONDS):
                self._give_up()
        self._memory.close()

    def _write_all(self) -> None:
        while said := self._next():
            try:
                self._write(said)
            except (RetrievalError, StoreError) as error:
                self._retry_later(error)
                continue
            except Exception as error:
                log.error("A note was lost to %s.", type(error).__name__)
            with self._changed:
                self._is_failing = False
                if self._waiting and self._waiting[0] is said:
                    self._waiting.popleft()

    def _next(self) -> Said | None:
        with self._changed:
            self._writing = self._waiting[0] if self._waiting else None
            if self._writing is None:
                self._writer = None
            self._changed.notify_all()
            return self._writing

    def _write(self, said: Said) -> None:
        self._memory.remember(said.user, said.stored_as, said.text, said.at)
        # Another worker may have erased the conversation while its note waited here.
        if self._store.read(said.conversation).user != said.user:
            self._memory.forget(user=said.user, conversation=said.stored_as)

    def _retry_later(self, error: Exception) -> None:
        with self._changed:
            if not self._is_failing:
                log.warning("Long-term memory cannot be written, so its notes wait: %s", error)
            self._is_failing, self._writing = True, None
            self._changed.notify_all()
            if self._is_closed or not threading.main_thread().is_alive():
                self._give_up()
            else:
                # To the back, so that one user's damaged files hold up nobody else for good.
                self._waiting.rotate(-1)
                self._changed.wait(_RETRY_SECONDS)

    def _give_up(self) -> None:
        if self._waiting:
            log.warning("%d notes were never written to long-term memory.", len(self._waiting))
        self._waiting.clear()
