"""A store in PostgreSQL, for workers on many machines."""

import hashlib
import os
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from handrail.errors import StoreError
from handrail.store import port
from handrail.store.databases.sql import Rows, Sql
from handrail.store.port import BusyError, ThreadLocks, unusable
from retrieval.pulse import SILENT, Pulse

CONNECTIONS = 8
"""For each process, beside the one that holds its locks. No turn keeps one while it waits."""
_DEFAULTS = {"connect_timeout": "5", "application_name": "handrail", "tcp_user_timeout": "15000"}
# So that the server notices within ten seconds that a holder's whole machine has gone.
_KEEPALIVE = (
    "SET tcp_keepalives_idle = 4; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3"
)
SILENCE_SECONDS = 6.0
_UPKEEP_SECONDS = 600.0


class _Link(psycopg.Connection[Any]):
    """libpq waits for ever on a server that has stalled with its connections open."""

    patience: float | None = None
    pulse: Pulse

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return super().wait(self._impatient(gen), *arguments, **options)
        except TimeoutError:
            # Before the next in line for this connection finds it closed, and opens another.
            self.pulse.is_silent = True
            self.close()
            raise

    def _limit(self) -> float:
        """What one connection has found out, the others need not wait as long to learn."""
        return self.patience or SILENCE_SECONDS / (6 if self.pulse.is_silent else 1)

    def _impatient(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """psycopg resumes this when the socket is ready, and at short intervals while it is not."""
        heard = time.monotonic()
        try:
            wanted = next(steps)
            while True:
                if ready := (yield wanted):
                    heard = time.monotonic()
                elif time.monotonic() - heard > self._limit():
                    raise TimeoutError(SILENT)
                wanted = steps.send(ready)
        except StopIteration as end:
            return end.value


class _Connection:
    """Takes the `?` marks of the shared queries."""

    def __init__(self, link: _Link) -> None:
        self.link = link

    def execute(self, sql: str, parameters: Sequence[Any] = (), /) -> Rows:
        return self.link.execute(sql.replace("?", "%s"), parameters)

    def executemany(self, sql: str, parameters: Sequence[Sequence[Any]], /) -> None:
        self.link.cursor().executemany(sql.replace("?", "%s"), parameters)


class _Process:
    """The connections of one process. None may cross a fork."""

    def __init__(self, target: str) -> None:
        self.pulse = Pulse(lambda: psycopg.connect(target).close())
        self.idle: list[_Link] = []
        self.free = threading.Semaphore(CONNECTIONS)
        self.locker: _Link | None = None
        self.locking = threading.Lock()
        self.threads = ThreadLocks()


class Postgres(Sql):
    _FIND_META = "SELECT 1 WHERE to_regclass('handrail_meta') IS NOT NULL"

    def __init__(self, url: str, name: str) -> None:
        self.name = name
        try:
            self._target = make_conninfo("", **_DEFAULTS | conninfo_to_dict(url))
        except psycopg.Error:
            # The parser's own message quotes the URL, with its password.
            raise StoreError(f"The URL of the store {name} is not one that libpq reads.") from None
        self._processes: dict[int, _Process] = {}
        self._reached = False

    @property
    def _own(self) -> _Process:
        pid = os.getpid()
        return self._processes.get(pid) or self._processes.setdefault(pid, _Process(self._target))

    @contextmanager
    def _explained(self, own: _Process, patience: float = 0.0) -> Iterator[None]:
        try:
            own.pulse.check(patience)
            yield
        except (psycopg.Error, TimeoutError) as error:
            raise unusable(self.name, error) from None

    @contextmanager
    def _watched(self, own: _Process) -> Iterator[None]:
        """Entered again after each queue, so that those in it do not each wait their turn."""
        if own.pulse.is_silent:
            raise TimeoutError(SILENT)
        try:
            yield
        except (TimeoutError, psycopg.errors.ConnectionTimeout):
            own.pulse.is_silent = True
            raise

    def _connect(self, deadline: float) -> _Link:
        """Waits out a restart, since a result that cannot be saved leaves its write unknown."""
        while not self._own.pulse.is_silent:
            try:
                link = _Link.connect(self._target, autocommit=True)
            except psycopg.errors.ConnectionTimeout:
                raise
            except psycopg.OperationalError:
                if not self._reached or time.monotonic() > deadline:
                    raise
                time.sleep(0.1)
            else:
                self._reached, link.pulse = True, self._own.pulse
                return link
        raise TimeoutError(SILENT)

    def _live(self, own: _Process, deadline: float) -> _Link:
        while True:
            try:
                link = own.idle.pop()
            except IndexError:
                return self._connect(deadline)
            try:
                link.execute("")
            except psycopg.Error:
                link.close()
            else:
                return link

    @contextmanager
    def _reading(self, patience: float = 0.0) -> Iterator[_Connection]:
        own, deadline = self._own, time.monotonic() + port.BUSY_SECONDS
        with self._explained(own, patience), own.free, self._watched(own):
            link = self._live(own, deadline)
            try:
                yield _Connection(link)
            finally:
                link.patience = None
                own.idle.append(link)

    @contextmanager
    def _writing(self) -> Iterator[_Connection]:
        with self._reading(port.SAVING_SECONDS) as connection, connection.link.transaction():
            yield connection

    @contextmanager
    def _migrating(self) -> Iterator[_Connection]:
        with self._writing() as connection:
            connection.link.patience = _UPKEEP_SECONDS
            yield connection

    def _unlock(self, own: _Process, holder: _Link, key: int) -> None:
        try:
            own.pulse.check()
            with self._watched(own):
                holder.execute("SELECT pg_advisory_unlock(%s)", (key,))
        except (psycopg.Error, TimeoutError):
            # A session that has ended holds nothing. Its other holders learn so when they save.
            with holder.lock:
                holder.close()

    def _try_lock(self, own: _Process, key: int) -> _Link | None:
        """One session holds all of a process's locks, so that slow turns use up no connections."""
        sql, deadline = "SELECT pg_try_advisory_lock(%s)", time.monotonic() + port.BUSY_SECONDS
        with self._explained(own), own.locking, self._watched(own):
            if own.locker is not None:
                with suppress(psycopg.OperationalError):
                    return own.locker if own.locker.execute(sql, (key,)).fetchall()[0][0] else None
                own.locker.close()
            own.locker = self._connect(deadline)
            own.locker.execute(_KEEPALIVE)
            return own.locker if own.locker.execute(sql, (key,)).fetchall()[0][0] else None

    @contextmanager
    def lock(self, name: str, seconds: float) -> Iterator[None]:
        own, deadline = self._own, time.monotonic() + seconds
        key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
        # A session can take its own lock twice, so its threads are kept apart here.
        with own.threads.lock(name, seconds):
            while (holder := self._try_lock(own, key)) is None:
                if time.monotonic() >= deadline:
                    raise BusyError
                time.sleep(port.POLL_SECONDS * 4)
            try:
                yield
            finally:
                self._unlock(own, holder, key)

    def _clear_files(self) -> None:
        """VACUUM FULL would stop every worker, so what this leaves is the operator's to clear."""
        with self._reading() as connection:
            connection.link.patience = _UPKEEP_SECONDS
            tables = "handrail_conversations, handrail_ledger, handrail_outbox"
            connection.execute(f"VACUUM (SKIP_LOCKED) {tables}")

    def close(self) -> None:
        if own := self._processes.pop(os.getpid(), None):
            for link in filter(None, [*own.idle, own.locker]):
                link.close()
