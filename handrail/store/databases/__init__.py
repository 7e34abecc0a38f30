"""The databases that can hold a store, chosen by URL."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from handrail.errors import StoreError
from handrail.store.databases.sqlite import Sqlite
from handrail.store.port import Database

MEMORY = "memory"


@contextmanager
def _extra(name: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise StoreError(
            f"This store needs the `{name}` extra. Install Handrail again with it, "
            f'as in: pip install ".[{name}]"'
        ) from None


def _without_credentials(url: str) -> str:
    return re.sub(r"(?<=://).*@", "", url).partition("?")[0]


def connect(url: str | PathLike[str] | None, home: Path) -> Database:
    if not isinstance(url, str):
        return Sqlite(home / "handrail.sqlite" if url is None else Path(url))
    if url in (MEMORY, "sqlite://", "sqlite:///:memory:"):
        return Sqlite(None)
    scheme, separator, rest = url.partition("://")
    if not separator:
        return Sqlite(Path(url))
    if scheme == "sqlite" and rest.startswith("/"):
        return Sqlite(Path(rest[1:]))
    if scheme.partition("+")[0] in ("postgresql", "postgres"):
        with _extra("postgres"):
            from handrail.store.databases.postgres import Postgres
        return Postgres(f"postgresql://{rest}", _without_credentials(url))
    if scheme in ("redis", "rediss"):
        with _extra("redis"):
            from handrail.store.databases.redis import Redis
        return Redis(url, _without_credentials(url))
    raise StoreError(
        f"A store URL cannot start with {scheme}://. Use sqlite:///relative.db, "
        "sqlite:////absolute.db, postgresql://user@host/name, redis://host or memory."
    )
