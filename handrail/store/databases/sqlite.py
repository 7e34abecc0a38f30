"""A store in one SQLite file, or in this process's memory."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from handrail.errors import StoreError
from handrail.store import database
from handrail.store.database import BusyError, ThreadLocks, unusable
from handrail.store.databases.sql import Sql


def _acquire(file: Path, seconds: float) -> BaseFileLock:
    """A holder unlinks the file, so a waiter can win a lock on one that nobody else will open.

    The lock counts only if the path led to one and the same file before and after it was won.
    """
    deadline = time.monotonic() + seconds
    file.parent.mkdir(exist_ok=True, parents=True)
    while True:
        # While it is open, no new file can take its inode's number.
        with file.open("ab") as before:
            lock = FileLock(file, timeout=0)
            with suppress(Timeout):
                lock.acquire()
                with suppress(FileNotFoundError):
                    if os.path.samestat(os.fstat(before.fileno()), file.stat()):
                        return lock
                lock.release()
        if time.monotonic() >= deadline:
            raise BusyError
        time.sleep(database.POLL_SECONDS)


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
                database.BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            # The default raises on an altered row, with the row's text in the error.
            connection.text_factory = lambda data: data.decode(errors="replace")
            # Switching to WAL does not wait for other processes that are doing the same.
            with self.lock("setup", database.LOCK_SECONDS):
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

    def lock(self, name: str, seconds: float) -> AbstractContextManager[None]:
        return self._file_lock(name, seconds) if self._path else self._threads.lock(name, seconds)

    @contextmanager
    def _file_lock(self, name: str, seconds: float) -> Iterator[None]:
        file = Path(f"{self._path}-locks", name)
        with self._explained():
            lock = _acquire(file, seconds)
        try:
            yield
        finally:
            # Or there would be a file for every conversation.
            with suppress(OSError):
                file.unlink()
            lock.release()

    def scrub(self) -> None:
        with self._reading() as connection:
            connection.execute("VACUUM")
            blocked, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if blocked:
            raise StoreError(
                f"The rows are deleted, but a reader of {self.name} keeps its log from being "
                "emptied. Erase again when it is done."
            )

    def close(self) -> None:
        with self._guard:
            if self._opened and self._opened[0] == os.getpid():
                self._opened[1].close()
            self._opened = None
