"""A store in Redis, for conversations that may expire.

A conversation, its ledger and its notices are one hash, so they are saved and expire together.
"""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

import ormsgpack
import redis
from redis.backoff import NoBackoff
from redis.lock import Lock
from redis.retry import Retry

from handrail.definition.models import seconds as duration
from handrail.errors import StoreError
from handrail.store import port
from handrail.store.port import BusyError, Entry, Notice, Query, Row, unusable

DEFAULT_EXPIRY = "24h"
LEASE_SECONDS = 6.0
_META = "handrail:meta"
_NOTICE = ">"
_BULKY = Row._fields.index("pending")


def _key(name: str) -> str:
    return f"handrail:conversation:{name}"


def _index(agent: str, by: str) -> str:
    return f"handrail:by-{by}:{agent}"


def _is_filed_by(row: Row, version: str) -> bool:
    if row.filed is None:
        return row.status == "idle" and not row.doubts
    return row.filed in ("", version)


def _notices(client: Any, name: str) -> list[str]:
    fields = (field.decode() for field in client.hkeys(_key(name)))
    return sorted(field for field in fields if field.startswith(_NOTICE))


def _matches(row: Row, query: Query) -> bool:
    return (
        query.owner in (None, row.owner)
        and (query.before is None or row.updated < query.before)
        and (query.need in (None, row.status) or (query.need == "unknown" and row.doubts > 0))
        and not (query.not_filed_by and _is_filed_by(row, query.not_filed_by))
    )


def _keep(lock: Lock, released: threading.Event) -> None:
    while not released.wait(LEASE_SECONDS / 4):
        # A holder that has lost its lock learns so when it saves.
        with suppress(redis.RedisError):
            lock.reacquire()


class Redis:
    def __init__(self, url: str, name: str) -> None:
        self.name = name
        address, _, query = url.partition("?")
        options = dict(parse_qsl(query))
        try:
            self._expiry = max(duration(options.pop("expiry", DEFAULT_EXPIRY)), 1)
        except ValueError as error:
            raise StoreError(f"The expiry of the store {name} is wrong. {error}") from None
        try:
            self._client: Any = redis.Redis.from_url(
                f"{address}?{urlencode(options)}",
                socket_timeout=port.BUSY_SECONDS,
                max_connections=10_000,
                retry=Retry(NoBackoff(), 1),
            )
        except ValueError:
            raise StoreError(f"The URL of the store {name} is not one that Redis reads.") from None
        self._meta: bytes | None = None

    @contextmanager
    def _explained(self) -> Iterator[Any]:
        try:
            yield self._client
        except redis.RedisError as error:
            # A failed transaction's message quotes its commands before the cause.
            raise unusable(self.name, str(error).rpartition("caused error: ")[2]) from None

    def meta(self) -> dict[str, str]:
        with self._explained() as client:
            self._meta = client.get(_META)
        return ormsgpack.unpackb(self._meta) if self._meta else {}

    def create(self, meta: dict[str, str]) -> dict[str, str]:
        with self._explained() as client:
            client.set(_META, ormsgpack.packb(meta), nx=True)
        return self.meta()

    def migrate(self) -> None:
        """A row of format 1 reads as it is."""
        self._meta = ormsgpack.packb(self.meta() | {"format": "2"})
        with self._explained() as client:
            client.set(_META, self._meta)

    def load(self, name: str) -> Row | None:
        with self._explained() as client:
            row, rest, checkpoint = client.hmget(_key(name), "row", "rest", "checkpoint")
        return row and Row(
            **ormsgpack.unpackb(row), **ormsgpack.unpackb(rest), checkpoint=checkpoint
        )

    def _expire(self, batch: Any, row: Row, *, is_notifying: bool) -> None:
        """A timer is waited for, and so is whatever a person or the webhook has still to take."""
        key, life = _key(row.id), self._expiry + max((row.due or 0) - row.updated, 0)
        if row.pending or row.doubts or row.inbox or is_notifying:
            life = float("inf")
            batch.persist(key)
        else:
            batch.pexpire(key, round(life * 1000))
        batch.zadd(_index(row.agent, "expiry"), {row.id: time.time() + life})

    def save(
        self, row: Row, entries: Sequence[Entry], seal: str | None, notices: Sequence[Notice] = ()
    ) -> bool:
        key, named = _key(row.id), list(row._asdict().items())

        def write(batch: Any) -> bool:
            if batch.hget(key, "seal") != (seal and seal.encode()):
                return False
            fields = {"row": ormsgpack.packb(dict(named[:_BULKY])), "seal": row.seal}
            fields["rest"] = ormsgpack.packb(dict(named[_BULKY:-1]))
            fields |= {"checkpoint": row.checkpoint} if row.checkpoint else {}
            fields |= {str(entry.number): ormsgpack.packb(entry._asdict()) for entry in entries}
            fields |= {f"{_NOTICE}{notice.id}": notice.body for notice in notices}
            for entry in entries:
                if entry.reference and (field := f"@{entry.reference}"):
                    known: Any = fields.get(field) or batch.hget(key, field) or b""
                    fields[field] = b"%s %d" % (known, entry.number)
            has_notices = batch.zscore(_index(row.agent, "notice"), row.id) is not None
            batch.multi()
            batch.hset(key, mapping=fields)
            batch.zremrangebyscore(_index(row.agent, "expiry"), "-inf", time.time() - 60)
            self._expire(batch, row, is_notifying=has_notices or bool(notices))
            for by, score in {"due": row.due, "inbox": row.inbox and 0}.items():
                if score is None:
                    batch.zrem(_index(row.agent, by), row.id)
                else:
                    batch.zadd(_index(row.agent, by), {row.id: score})
            if notices:
                batch.zadd(_index(row.agent, "notice"), {row.id: 0})
            # A server that restarted empty must get back the salt that these names were made with.
            batch.set(_META, self._meta, nx=True)
            return True

        # It is tried again where the hash changes meanwhile, as when a notice is dismissed.
        with self._explained() as client:
            return bool(client.transaction(write, key, value_from_callable=True))

    def entries(self, name: str, reference: str | None = None, after: int = 0) -> list[Entry]:
        with self._explained() as client:
            if reference:
                numbers = (client.hget(_key(name), f"@{reference}") or b"").split()
            else:
                numbers = [n for n in client.hkeys(_key(name)) if n.isdigit() and int(n) > after]
            packed = client.hmget(_key(name), numbers) if numbers else []
        return sorted(Entry(**ormsgpack.unpackb(entry)) for entry in packed if entry)

    def select(self, query: Query) -> list[Row]:
        by = "inbox" if query.in_inbox else "expiry" if query.due_by is None else "due"
        index = _index(query.agent, by)
        with self._explained() as client, client.pipeline(transaction=False) as batch:
            names = client.zrangebyscore(index, "-inf", query.due_by or "+inf")
            for name in names:
                batch.hget(_key(name.decode()), "row")
            packed = batch.execute()
            gone = [name for name, row in zip(names, packed, strict=True) if row is None]
            if gone and query.due_by is not None:
                client.zrem(index, *gone)
        rows = (Row(**ormsgpack.unpackb(row)) for row in packed if row)
        found = sorted((row for row in rows if _matches(row, query)), key=lambda row: row.updated)
        return found[::-1][: query.limit]

    def delete(self, row: Row) -> None:
        with self._explained() as client, client.pipeline() as batch:
            batch.delete(_key(row.id))
            for by in ("expiry", "due", "inbox", "notice"):
                batch.zrem(_index(row.agent, by), row.id)
            batch.execute()

    def notifying(self, agent: str, due_by: float, limit: int) -> list[str]:
        with self._explained() as client:
            names = client.zrangebyscore(_index(agent, "notice"), "-inf", due_by, 0, limit)
        return [name.decode() for name in names]

    def first_notice(self, agent: str, name: str, due_by: float) -> Notice | None:
        with self._explained() as client:
            due = client.zscore(_index(agent, "notice"), name)
            fields = _notices(client, name) if due is not None and due <= due_by else []
            body = fields and client.hget(_key(name), fields[0])
        return Notice(fields[0].removeprefix(_NOTICE), body) if body else None

    def postpone(self, agent: str, name: str, due: float) -> None:
        with self._explained() as client:
            client.zadd(_index(agent, "notice"), {name: due}, xx=True)

    def dismiss(self, agent: str, name: str, notice: str) -> None:
        def write(batch: Any) -> None:
            row = self.load(name) if _notices(batch, name) == [_NOTICE + notice] else None
            batch.multi()
            batch.hdel(_key(name), _NOTICE + notice)
            if row:
                batch.zrem(_index(agent, "notice"), name)
                self._expire(batch, row, is_notifying=False)

        with self._explained() as client:
            client.transaction(write, _key(name))

    def postponed(self, agent: str) -> int:
        with self._explained() as client:
            return int(client.zcount(_index(agent, "notice"), "(0", "+inf"))

    @contextmanager
    def lock(self, name: str, seconds: float) -> Iterator[None]:
        with self._explained() as client:
            pause = port.POLL_SECONDS * 4
            lock = Lock(client, f"handrail:lock:{name}", LEASE_SECONDS, pause, thread_local=False)
            if not lock.acquire(blocking_timeout=seconds):
                raise BusyError
        released = threading.Event()
        threading.Thread(target=_keep, args=(lock, released), daemon=True).start()
        try:
            yield
        finally:
            released.set()
            with suppress(redis.RedisError):
                lock.release()

    def scrub(self) -> None:
        """Redis drops deleted keys from its files when it next rewrites them."""

    def close(self) -> None:
        self._client.close()
