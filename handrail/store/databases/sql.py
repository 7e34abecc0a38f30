"""The tables and queries, which SQLite and PostgreSQL share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from handrail.store import port
from handrail.store.port import Entry, Notice, Query, Row

_NEEDS = {
    "handed_off": "status = 'handed_off'",
    "waiting": "status = 'waiting'",
    "unknown": "doubts > 0",
}
_TABLES = (
    "CREATE TABLE handrail_meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE handrail_conversations (
        id TEXT PRIMARY KEY,
        agent TEXT NOT NULL,
        owner TEXT,
        label BYTEA NOT NULL,
        updated DOUBLE PRECISION NOT NULL,
        due DOUBLE PRECISION,
        status TEXT NOT NULL,
        doubts INTEGER NOT NULL,
        turns INTEGER NOT NULL,
        length INTEGER NOT NULL,
        seal TEXT NOT NULL,
        head TEXT NOT NULL,
        pending BYTEA,
        unseen BYTEA,
        checkpoint BYTEA
    )""",
    "CREATE INDEX handrail_by_due ON handrail_conversations (agent, due) WHERE due IS NOT NULL",
    "CREATE INDEX handrail_by_owner ON handrail_conversations (owner) WHERE owner IS NOT NULL",
    "CREATE INDEX handrail_by_age ON handrail_conversations (updated)",
    *(
        f"CREATE INDEX handrail_{need} ON handrail_conversations (agent, updated) WHERE {condition}"
        for need, condition in _NEEDS.items()
    ),
    """CREATE TABLE handrail_ledger (
        conversation TEXT NOT NULL,
        number INTEGER NOT NULL,
        reference TEXT,
        body BYTEA NOT NULL,
        hash TEXT NOT NULL,
        PRIMARY KEY (conversation, number)
    )""",
    """CREATE INDEX handrail_by_reference ON handrail_ledger (conversation, reference)
        WHERE reference IS NOT NULL""",
)
_SINCE_FORMAT_1 = (
    "ALTER TABLE handrail_conversations ADD COLUMN inbox BYTEA",
    "ALTER TABLE handrail_conversations ADD COLUMN filed TEXT",
    "CREATE INDEX handrail_in_inbox ON handrail_conversations (agent) WHERE inbox IS NOT NULL",
    """CREATE TABLE handrail_outbox (
        conversation TEXT NOT NULL,
        id TEXT NOT NULL,
        body BYTEA NOT NULL,
        agent TEXT NOT NULL,
        due DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (conversation, id)
    )""",
    "CREATE INDEX handrail_outbox_by_due ON handrail_outbox (agent, due)",
)
_NOT_FILED = "(filed NOT IN ('', ?) OR (filed IS NULL AND (status <> 'idle' OR doubts > 0)))"
_COLUMNS = ", ".join(Row._fields)
_LISTED = ", ".join(Row._fields[: Row._fields.index("pending")])
_INSERT = (
    f"INSERT INTO handrail_conversations ({_COLUMNS}) "
    f"VALUES ({', '.join('?' * len(Row._fields))}) ON CONFLICT DO NOTHING"
)
_UPDATE = (
    f"UPDATE handrail_conversations SET {' = ?, '.join(Row._fields[2:-1])} = ?, "
    "checkpoint = COALESCE(?, checkpoint) WHERE id = ? AND seal = ?"
)


class Rows(Protocol):
    @property
    def rowcount(self) -> int: ...
    def fetchone(self) -> Any: ...
    def fetchall(self) -> list[Any]: ...


class Connection(Protocol):
    def execute(self, sql: str, parameters: Sequence[Any] = ..., /) -> Rows: ...
    def executemany(self, sql: str, parameters: Sequence[Sequence[Any]], /) -> object: ...


class Sql(ABC):
    _FIND_META: str
    """A query that has a row if the table `handrail_meta` exists."""

    @abstractmethod
    def _reading(self) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def _writing(self) -> AbstractContextManager[Connection]:
        """One transaction, on disk when the block ends."""

    @abstractmethod
    def lock(self, name: str, seconds: float) -> AbstractContextManager[None]: ...

    def _all(self, sql: str, *values: Any) -> list[Any]:
        with self._reading() as connection:
            return connection.execute(sql, values).fetchall()

    def meta(self) -> dict[str, str]:
        exists = self._all(self._FIND_META)
        return dict(self._all("SELECT name, value FROM handrail_meta")) if exists else {}

    def create(self, meta: dict[str, str]) -> dict[str, str]:
        with self.lock("tables", port.LOCK_SECONDS):
            if made := self.meta():
                return made
            with self._writing() as connection:
                for statement in (*_TABLES, *_SINCE_FORMAT_1):
                    connection.execute(statement)
                connection.executemany("INSERT INTO handrail_meta VALUES (?, ?)", [*meta.items()])
        return meta

    def migrate(self) -> None:
        with self.lock("tables", port.LOCK_SECONDS):
            if self.meta()["format"] == "1":
                with self._writing() as connection:
                    for statement in _SINCE_FORMAT_1:
                        connection.execute(statement)
                    connection.execute("UPDATE handrail_meta SET value = '2' WHERE name = 'format'")

    def load(self, name: str) -> Row | None:
        rows = self._all(f"SELECT {_COLUMNS} FROM handrail_conversations WHERE id = ?", name)
        return Row(*rows[0]) if rows else None

    def save(
        self, row: Row, entries: Sequence[Entry], seal: str | None, notices: Sequence[Notice] = ()
    ) -> bool:
        sql, values = (_INSERT, row[:]) if seal is None else (_UPDATE, (*row[2:], row.id, seal))
        with self._writing() as connection:
            if connection.execute(sql, values).rowcount != 1:
                return False
            connection.executemany(
                "INSERT INTO handrail_ledger VALUES (?, ?, ?, ?, ?)",
                [(row.id, *entry) for entry in entries],
            )
            for notice in notices:
                connection.execute(
                    "INSERT INTO handrail_outbox VALUES (?, ?, ?, ?, 0)",
                    (row.id, *notice, row.agent),
                )
        return True

    def entries(self, name: str, reference: str | None = None, after: int = 0) -> list[Entry]:
        condition, value = ("reference = ?", reference) if reference else ("number > ?", after)
        rows = self._all(
            "SELECT number, reference, body, hash FROM handrail_ledger "
            f"WHERE conversation = ? AND {condition}",
            *(name, value),
        )
        # Sorted here, as ORDER BY would lead SQLite away from the index of references.
        return sorted(map(Entry._make, rows))

    def select(self, query: Query) -> list[Row]:
        tests = {
            "agent = ?": query.agent,
            "due <= ?": query.due_by,
            "owner = ?": query.owner,
            "updated < ?": query.before,
            _NOT_FILED: query.not_filed_by,
        }
        given = {test: value for test, value in tests.items() if value is not None}
        conditions = " AND ".join([*given, *([_NEEDS[query.need]] if query.need else [])])
        conditions += " AND inbox IS NOT NULL" * query.in_inbox
        sql = f"SELECT {_LISTED} FROM handrail_conversations WHERE {conditions}"
        # Without a limit, ORDER BY could make a planner walk every row in order of age.
        sql += f" ORDER BY updated DESC LIMIT {query.limit:d}" if query.limit else ""
        rows = [Row(*row) for row in self._all(sql, *given.values())]
        return sorted(rows, key=lambda row: row.updated)[::-1]

    def delete(self, row: Row) -> None:
        with self._writing() as connection:
            connection.execute("DELETE FROM handrail_conversations WHERE id = ?", (row.id,))
            for table in ("handrail_ledger", "handrail_outbox"):
                connection.execute(f"DELETE FROM {table} WHERE conversation = ?", (row.id,))

    def notifying(self, agent: str, due_by: float, limit: int) -> list[str]:
        sql = "SELECT conversation FROM handrail_outbox WHERE agent = ? AND due <= ? ORDER BY due"
        rows = self._all(f"{sql} LIMIT {limit:d}", agent, due_by)
        return list(dict.fromkeys(name for (name,) in rows))

    def first_notice(self, agent: str, name: str, due_by: float) -> Notice | None:
        own = "FROM handrail_outbox WHERE conversation = ?"
        rows = self._all(
            f"SELECT id, body {own} AND (SELECT MIN(due) {own}) <= ? ORDER BY id LIMIT 1",
            *(name, name, due_by),
        )
        return Notice(*rows[0]) if rows else None

    def postpone(self, agent: str, name: str, due: float) -> None:
        with self._writing() as connection:
            sql = "UPDATE handrail_outbox SET due = ? WHERE conversation = ?"
            connection.execute(sql, (due, name))

    def dismiss(self, agent: str, name: str, notice: str) -> None:
        with self._writing() as connection:
            sql = "DELETE FROM handrail_outbox WHERE conversation = ? AND id = ?"
            connection.execute(sql, (name, notice))

    def postponed(self, agent: str) -> int:
        sql = "SELECT COUNT(DISTINCT conversation) FROM handrail_outbox WHERE agent = ? AND due > 0"
        return int(self._all(sql, agent)[0][0])
