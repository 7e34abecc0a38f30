"""The few things that the store needs of a database, and SQLite's way of giving them."""

import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from filelock import BaseFileLock, FileLock, Timeout

from handrail.errors import StoreError

BUSY_SECONDS = 10.0
LOCK_SECONDS = 120.0
MEMORY = "memory"
_POLL_SECONDS = 0.005


class Rows(Protocol):
    @property
    def rowcount(self) -> int: ...
    def fetchone(self) -> Any: ...
    def fetchall(self) -> list[Any]: ...


class Connection(Protocol):
    def execute(self, sql: str, parameters: Sequence[Any] = ..., /) -> Rows: ...


class Database(Protocol):
    name: str

    def reading(self) -> AbstractContextManager[Connection]: ...

    def writing(self) -> AbstractContextManager[Connection]:
        """One transaction, on disk when the block ends."""

    def lock(self, name: str) -> AbstractContextManager[None]:
        """Excludes other threads and processes, and frees itself when its holder dies."""

    def scrub(self) -> None:
        """Removes what is left of deleted rows from the files."""

    def close(self) -> None: ...


def connect(url: str | None, home: Path) -> Database:
    if url is None:
        return Sqlite(home / "handrail.sqlite")
    if url in (MEMORY, "sqlite://", "sqlite:///:memory:"):
        return Sqlite(None)
    scheme, separator, rest = url.partition("://")
    if not separator:
        return Sqlite(Path(url))
    if scheme == "sqlite" and rest.startswith("/"):
        return Sqlite(Path(rest[1:]))
    raise StoreError(
        f"A store URL cannot start with {scheme}://. Use sqlite:///relative.db, "
        "sqlite:////absolute.db or memory."
    )


def busy() -> StoreError:
    return StoreError(f"Another turn has held this conversation for {LOCK_SECONDS:.0f} seconds.")


def _acquire(file: Path) -> BaseFileLock:
    """A holder unlinks the file, so a waiter can win a lock on one that nobody else will open.

    The lock counts only if the path led to one and the same file before and after it was won.
    """
    deadline = time.monotonic() + LOCK_SECONDS
    file.parent.mkdir(exist_ok=True, parents=True)
    while time.monotonic() < deadline:
        # While it is open, no new file can take its inode's number.
        with file.open("ab") as before:
            lock = FileLock(file, timeout=0)
            with suppress(Timeout):
                lock.acquire()
                with suppress(FileNotFoundError):
                    if os.path.samestat(os.fstat(before.fileno()), file.stat()):
                        return lock
                lock.release()
        time.sleep(_POLL_SECONDS)
    raise busy()


class Sqlite:
    def __init__(self, path: Path | None) -> None:
        self._path = path.expanduser().absolute() if path else None
        self.name = str(self._path or MEMORY)
        self._guard = threading.RLock()
        self._held: weakref.WeakValueDictionary[str, Any] = weakref.WeakValueDictionary()
        self._opened: tuple[int, sqlite3.Connection] | None = None

    def _connection(self) -> sqlite3.Connection:
        # A connection must not cross a fork.
        if self._opened is None or self._opened[0] != os.getpid():
            if self._path:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(
                self._path or ":memory:",
                BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            # The default raises on an altered row, with the row's text in the error.
            connection.text_factory = lambda data: data.decode(errors="replace")
            # Switching to WAL does not wait for other processes that are doing the same.
            with self.lock("setup"):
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
            raise StoreError(
                f"The store {self.name} cannot be used: {cause}. Turns that were answered are "
                "safe; send this one again when that is put right."
            ) from None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._guard, self._explained():
            yield self._connection()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self.reading() as connection:
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    def lock(self, name: str) -> AbstractContextManager[None]:
        return self._file_lock(name) if self._path else self._thread_lock(name)

    @contextmanager
    def _thread_lock(self, name: str) -> Iterator[None]:
        with self._guard:
            mine = self._held.setdefault(name, threading.Semaphore())
        if not mine.acquire(timeout=LOCK_SECONDS):
            raise busy()
        try:
            yield
        finally:
            mine.release()

    @contextmanager
    def _file_lock(self, name: str) -> Iterator[None]:
        file = Path(f"{self._path}-locks", name)
        with self._explained():
            lock = _acquire(file)
        try:
            yield
        finally:
            # Or there would be a file for every conversation.
            with suppress(OSError):
                file.unlink()
            lock.release()

    def scrub(self) -> None:
        with self.reading() as connection:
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
