"""A store in one SQLite file, or in this process's memory."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from handrail.errors import StoreError
from handrail.store import port
from handrail.store.databases.file_lock import file_lock
from handrail.store.databases.sql import Sql
from handrail.store.databases.sqlite_gaps import Gaps
from handrail.store.port import ThreadLocks, unusable

_PAGES_AT_ONCE = 2000
_BRIEFLY = 0.05


class Sqlite(Sql):
    _FIND_META = "SELECT 1 FROM sqlite_master WHERE name = 'handrail_meta'"

    def __init__(self, path: Path | None) -> None:
        self._path = path.expanduser().absolute() if path else None
        self.name = str(self._path or "memory")
        self._guard = threading.RLock()
        self._threads = ThreadLocks()
        self._opened: tuple[int, sqlite3.Connection] | None = None

    def _connection(self) -> sqlite3.Connection:
        # A connection must not cross a fork.
        if self._opened is None or self._opened[0] != os.getpid():
            if self._path:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(
                self._path or ":memory:",
                timeout=port.BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            # The default raises on an altered row, with the row's text in the error.
            connection.text_factory = lambda data: data.decode(errors="replace")
            # Switching to WAL does not wait for other processes that are doing the same.
            with self.lock("setup", port.LOCK_SECONDS):
                connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA secure_delete = ON")
            self._opened = os.getpid(), connection
        return self._opened[1]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise unusable(self.name, cause) from None

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        with self._guard, self._explained():
            yield self._connection()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._reading() as connection:
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    @contextmanager
    def lock(self, name: str, seconds: float) -> Iterator[None]:
        with ExitStack() as stack:
            with self._explained():
                stack.enter_context(
                    file_lock(Path(f"{self._path}-locks", name), seconds)
                    if self._path
                    else self._threads.lock(name, seconds)
                )
            yield

    def _clear_files(self) -> None:
        if self._path is None:
            return
        # Turns keep the shared connection, and wait only while a batch of pages is cleared.
        with self._explained(), closing(sqlite3.connect(self._path, timeout=_BRIEFLY)) as log:
            if gaps := Gaps.of(self._path):
                self._checkpoint(log, "TRUNCATE")
                pages = list(gaps.unclean())
                for start in range(0, len(pages), _PAGES_AT_ONCE):
                    self._clear(gaps, pages[start : start + _PAGES_AT_ONCE], log)
                gaps.sync()
            else:
                self._all("VACUUM")
            self._checkpoint(log, "TRUNCATE")

    def _clear(self, gaps: Gaps, pages: list[int], log: sqlite3.Connection) -> None:
        with self._writing() as connection:
            self._checkpoint(log, "PASSIVE")
            gaps.clear(pages)
            # A cached page would bring its gap back. Any commit empties the others' caches.
            connection.execute("PRAGMA shrink_memory")
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            connection.execute(f"PRAGMA user_version = {version:d}")
        time.sleep(_BRIEFLY)

    def _checkpoint(self, log: sqlite3.Connection, mode: str) -> None:
        """In short attempts, because one that waits for a reader keeps every writer out."""
        deadline = time.monotonic() + port.BUSY_SECONDS
        while True:
            blocked, frames, copied = log.execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
            if not blocked and frames == copied:
                return
            if time.monotonic() > deadline:
                raise StoreError(
                    f"The rows are deleted, but a reader of {self.name} keeps its log from being "
                    "emptied. Erase again when it is done."
                )
            time.sleep(_BRIEFLY)

    def close(self) -> None:
        with self._guard:
            if self._opened and self._opened[0] == os.getpid():
                self._opened[1].close()
            self._opened = None
