"""Opens embedded Chroma and any client's collections, and turns their failures into ours."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from retrieval.errors import RetrievalError, first_line

if TYPE_CHECKING:
    from chromadb import Collection

# Chroma's public client type lacks `close`.
Client: TypeAlias = Any

BATCH = 300
"""The most records that Chroma Cloud reads or writes at once."""
# hnswlib's header: a version, an offset and a capacity, then the count and size of its elements.
_VECTOR_HEADER = struct.Struct("=20xQQ")


@contextmanager
def embedded(folder: Path, name: str) -> Iterator["Collection"]:
    """The one collection of the database in `folder`, both created where they are missing."""
    import chromadb

    settings = chromadb.config.Settings(anonymized_telemetry=False)
    client: Client = chromadb.PersistentClient(folder, settings)
    with client:
        # Vectors are flushed as they are added, so that a reader has nothing to replay and write.
        yield collection(client, name, sync_threshold=2)


def scrub(folder: Path) -> None:
    """Zeroes the unused slots of the vector files. Nothing may be adding vectors meanwhile.

    Chroma fills them with uninitialised memory of this process, which can hold a card number from
    the turn in progress, or another user's words that erasure would never find.
    """
    for header in folder.glob("*/header.bin"):
        count, size = _VECTOR_HEADER.unpack_from(header.read_bytes())
        for name, used in (("data_level0.bin", count * size), ("length.bin", count * 4)):
            with header.with_name(name).open("r+b") as file:
                file.seek(used)
                if (spare := file.read()).strip(b"\0"):
                    file.seek(used)
                    file.write(bytes(len(spare)))


def collection(
    client: Client, name: str, metadata: dict[str, Any] | None = None, **hnsw: int
) -> "Collection":
    """Created where it is missing. We bring our own vectors."""
    found: Collection = client.get_or_create_collection(
        name,
        configuration={"hnsw": {"space": "cosine", **hnsw}},
        metadata=metadata,
        embedding_function=None,
    )
    return found


def all_of(conditions: list[dict[str, Any]]) -> Any:
    """A `where` filter. Chroma refuses an `$and` of one."""
    return conditions[0] if len(conditions) == 1 else {"$and": conditions}


def is_missing(error: BaseException) -> bool:
    """Whether a collection has gone, as it has from a server that came back empty."""
    from chromadb.errors import NotFoundError

    return isinstance(error, NotFoundError)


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
