"""Opens Chroma, embedded or on a server, and turns its failures into ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import urlsplit

from retrieval.errors import RetrievalError, first_line

if TYPE_CHECKING:
    from chromadb import Collection

# Chroma's public client type lacks `close`.
Client: TypeAlias = Any

BATCH = 2000
_TIMEOUT_SECONDS = 60
_FIRST_REPLY_SECONDS = 5


def embedded(folder: Path) -> Client:
    import chromadb

    return chromadb.PersistentClient(folder, chromadb.config.Settings(anonymized_telemetry=False))


def server(url: str) -> Client:
    import chromadb
    import httpx

    if urlsplit(url).scheme not in ("http", "https"):
        raise RetrievalError("A Chroma server's URL looks like http://localhost:8000.")
    # Chroma's client waits for ever, from its constructor on, and has no setting for that.
    httpx.get(f"{url.rstrip('/')}/api/v2/heartbeat", timeout=_FIRST_REPLY_SECONDS)
    client: Client = chromadb.HttpClient(
        url.rstrip("/"), settings=chromadb.config.Settings(anonymized_telemetry=False)
    )
    client._server._session.timeout = httpx.Timeout(_TIMEOUT_SECONDS)
    return client


def collection(client: Client, name: str, **metadata: str | int) -> "Collection":
    """Created where it is missing. We bring our own vectors, all of unit length."""
    found: Collection = client.get_or_create_collection(
        name,
        configuration={"hnsw": {"space": "ip"}},
        metadata=metadata or None,
        embedding_function=None,
    )
    return found


def all_of(conditions: list[dict[str, Any]]) -> Any:
    """A `where` filter. Chroma refuses an `$and` of one."""
    return conditions[0] if len(conditions) == 1 else {"$and": conditions}


def describe(url: str) -> str:
    """For messages, so without any password."""
    return f"the Chroma server at {url.rpartition('@')[2]}"


@contextmanager
def failures(place: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except RetrievalError:
        raise
    except Exception as error:  # Chroma raises its own, httpx's, the system's and bare ones.
        raise RetrievalError(
            f"Cannot use {place}: {first_line(error)}. {advice}".strip()
        ) from error
