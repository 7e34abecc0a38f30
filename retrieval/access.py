"""Which excerpts may be read, where parts of a knowledge folder are not for everybody."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from retrieval.excerpt import UNKNOWN, Excerpt
from retrieval.scopes import in_scope, is_within


@dataclass(frozen=True)
class Access:
    """Each field holds scope entries. An excerpt under several must pass them all."""

    internal: tuple[str, ...] = ()
    """Never for a customer."""
    locked: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    """A key opens what it names, if that is a locked entry or lies inside one."""
    wants_internal: bool = False
    """Admits what is internal, and nothing else."""

    @property
    def marks(self) -> tuple[str, ...]:
        return (*self.internal, *self.locked)

    def at(self, scope: Sequence[str]) -> "Access":
        keys = (key for key in scope if any(is_within(key, lock) for lock in self.locked))
        return replace(self, keys=tuple(sorted(keys)))

    def admits(self, excerpt: Excerpt) -> bool:
        is_internal = any(in_scope(excerpt, [entry]) for entry in self.internal)
        return is_internal == self.wants_internal and all(
            any(is_within(key, lock) and in_scope(excerpt, [key]) for key in self.keys)
            for lock in self.locked
            if in_scope(excerpt, [lock])
        )

    def admits_foreign(self, excerpt: Excerpt) -> bool:
        """Another retriever may name a document by a longer path, or not at all."""
        if not self.marks or excerpt.document == UNKNOWN:
            return not self.marks
        parts = excerpt.document.replace("\\", "/").split("/")
        # Its chunks may also run across headings, so a marked heading stands for its whole file.
        wide = replace(self, internal=_files(self.internal), locked=_files(self.locked))
        named = [replace(excerpt, document="/".join(parts[at:])) for at in range(len(parts))]
        marked = [each for each in named if in_scope(each, wide.marks)] or [excerpt]
        return all(map(wide.admits, marked))


def _files(entries: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*entries, *(entry.partition("#")[0] for entry in entries)]))


EVERYTHING = Access()
