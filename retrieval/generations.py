"""Where an index lives.

A published generation is never written again. An embedded Chroma client goes stale when another
process writes its collection, so ingestion builds a new one aside and then switches the manifest.
"""

import secrets
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from filelock import FileLock

from retrieval import chroma
from retrieval.link import ChromaServer, Link
from retrieval.manifest import GENERATION, Manifest, replace_file

if TYPE_CHECKING:
    from chromadb import Collection

_ABANDONED_AFTER_NS = 24 * 3600 * 10**9


def new_generation() -> str:
    return f"{time.time_ns():020d}-{secrets.token_hex(4)}"


class Generations(ABC):
    place: str
    """Names the storage in messages."""

    @abstractmethod
    def live(self) -> Manifest | None: ...

    @abstractmethod
    def revision(self) -> object:
        """Differs after each `publish`, and is cheap enough to ask before every search."""

    @abstractmethod
    def create(self, generation: str) -> AbstractContextManager["Collection"]: ...

    @abstractmethod
    def open(self, generation: str) -> AbstractContextManager["Collection"]: ...

    @abstractmethod
    def publish(self, manifest: Manifest) -> None:
        """Makes a generation live, and deletes those that nobody needs."""

    @abstractmethod
    def close(self) -> None: ...


class EmbeddedGenerations(Generations):
    """One Chroma database a generation, so that a killed writer can damage only its own."""

    def __init__(self, root: Path) -> None:
        self.place = f"the index in {root}"
        self._root = root
        self._manifest = root / "manifest.json"

    def live(self) -> Manifest | None:
        try:
            manifest = Manifest.loads(self._manifest.read_bytes())
        except FileNotFoundError:
            return None
        return manifest if manifest and self._exists(manifest.generation) else None

    def revision(self) -> object:
        try:
            status = self._manifest.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    @contextmanager
    def create(self, generation: str) -> Iterator["Collection"]:
        self._sweep()
        try:
            with chroma.embedded(self._root / generation, "chunks") as collection:
                yield collection
            chroma.scrub(self._root / generation)
        except BaseException:
            self._sweep()
            raise

    @contextmanager
    def open(self, generation: str) -> Iterator["Collection"]:
        folder = self._root / generation
        with ExitStack() as opened:
            # Opening writes to the database, and would make a new one where it was just deleted.
            with self._opening():
                if not self._exists(generation):
                    raise FileNotFoundError(f"generation {generation} is missing")
                collection = opened.enter_context(chroma.embedded(folder, "chunks"))
                collection.get(limit=1, include=["embeddings"])
                chroma.scrub(folder)
            yield collection

    def publish(self, manifest: Manifest) -> None:
        replace_file(self._manifest, manifest.dumps())
        self._sweep()

    def close(self) -> None:
        """Each generation is closed by whoever opened it."""

    def _exists(self, generation: str) -> bool:
        return (self._root / generation / "chroma.sqlite3").exists()

    def _opening(self) -> FileLock:
        return FileLock(self._root / "open.lock")

    def _sweep(self) -> None:
        """A reader that loses its generation in mid-search retries on the live one."""
        kept = self._manifest.read_text("utf-8", "replace") if self._manifest.exists() else ""
        with self._opening():
            for path in self._root.iterdir():
                if GENERATION.fullmatch(path.name) and path.name not in kept:
                    shutil.rmtree(path, ignore_errors=True)


class ServerGenerations(Generations):
    """One collection a generation. The manifest is on the server too, so hosts share the index."""

    def __init__(self, server: ChromaServer | str, name: str) -> None:
        self._link = Link(server)
        self.place = self._link.place
        self._name = f"handrail-{name}"
        self._pointer: Collection | None = None

    def live(self) -> Manifest | None:
        found = self._published("documents")
        manifest = Manifest.loads(found[0]) if found else None
        names = {collection.name for collection in self._link.client.list_collections()}
        return manifest if manifest and self._of(manifest.generation) in names else None

    def revision(self) -> object:
        found = self._published("metadatas")
        return found[0]["published"] if found else None

    @contextmanager
    def create(self, generation: str) -> Iterator["Collection"]:
        client = self._link.client
        try:
            yield chroma.collection(client, self._of(generation))
        except BaseException:
            self._delete(generation)
            raise

    @contextmanager
    def open(self, generation: str) -> Iterator["Collection"]:
        yield self._link.client.get_collection(self._of(generation), embedding_function=None)

    def publish(self, manifest: Manifest) -> None:
        client, before = self._link.client, self._published("metadatas")
        replaced = before[0]["generation"] if before else None
        record = {"generation": manifest.generation, "published": new_generation()}
        chroma.collection(client, self._name).upsert("manifest", [1.0], record, manifest.dumps())
        for collection in client.list_collections():
            other = collection.name.removeprefix(f"{self._name}-")
            # No lock spans hosts, so a recent generation may be one that another is building.
            if (
                GENERATION.fullmatch(other)
                and other != manifest.generation
                and (other == replaced or time.time_ns() - int(other[:20]) > _ABANDONED_AFTER_NS)
            ):
                self._delete(other)

    def close(self) -> None:
        self._link.close()
        self._pointer = None

    def _of(self, generation: str) -> str:
        return f"{self._name}-{generation}"

    def _delete(self, generation: str) -> None:
        # Whatever is left is swept by a later run.
        with suppress(Exception):
            self._link.client.delete_collection(self._of(generation))

    def _published(self, part: Literal["documents", "metadatas"]) -> Any:
        try:
            if self._pointer:
                return self._pointer.get(["manifest"], include=[part])[part]
        except Exception as error:
            if not chroma.is_missing(error):
                raise
        self._pointer = pointer = chroma.collection(self._link.client, self._name)
        return pointer.get(["manifest"], include=[part])[part]
