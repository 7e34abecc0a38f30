"""Scopes: lists of files, folders and `file#heading`, relative to the knowledge folder."""

import posixpath
import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from retrieval.chunks import split
from retrieval.errors import UnreadableError
from retrieval.excerpt import Excerpt
from retrieval.folder import documents
from retrieval.formats import read, supported

_NUMBER = re.compile(
    r"^(?:(?:[^\W\d]+ )?(?:\d|[IVX]+\b)[\d.]*[.):]?|\(?\w{1,4}[.)][\d.]*) (?:[-–] )?"
)


def in_scope(excerpt: Excerpt, scope: Sequence[str]) -> bool:
    """An empty scope holds everything. A heading holds its subsections."""
    return not scope or any(_holds(entry, excerpt) for entry in scope)


def unmatched(folder: Path, scope: Sequence[str]) -> list[str]:
    """The entries that name no document or heading. Only files with a `#` entry are opened."""
    files = _files(folder)

    def matches(entry: str) -> bool:
        return any(
            _under(entry, name)
            or (
                _heading(entry, name) is not None
                and any(_holds(entry, excerpt) for excerpt in _excerpts(name, path))
            )
            for name, path in files.items()
        )

    return [entry for entry in scope if not matches(entry)]


def scope_names(folder: Path) -> list[str]:
    """Every valid entry."""
    names: list[str] = []
    for name, path in _files(folder).items():
        names += [parent.as_posix() for parent in Path(name).parents[:-1]]
        names.append(name)
        for excerpt in _excerpts(name, path):
            names += [f"{name}#{heading}" for heading in excerpt.headings]
    return list(dict.fromkeys(names))


def cited(folder: Path, entries: Sequence[str]) -> dict[str, list[Excerpt]]:
    """The text that each entry names. One that names no file is a heading, in any file."""
    files = _files(folder)
    text_of = cache(lambda name: _excerpts(name, files[name]))

    def passage(entry: str) -> list[Excerpt]:
        named = {n: entry for n in files if _under(entry, n) or _heading(entry, n) is not None}
        scopes = named or {name: f"{name}#{entry}" for name in files}
        return [e for name, scope in scopes.items() for e in text_of(name) if _holds(scope, e)]

    return {entry: passage(entry) if _path(entry) != "." else [] for entry in entries}


def _files(folder: Path) -> dict[str, Path]:
    return {name: path for name, path in documents(folder).items() if supported(path)}


def _excerpts(name: str, path: Path) -> list[Excerpt]:
    try:
        return split(read(path), name)
    except UnreadableError:
        return []


def _holds(entry: str, excerpt: Excerpt) -> bool:
    if _under(entry, excerpt.document):
        return True
    heading = _heading(entry, excerpt.document)
    if heading is None:
        return False
    # A heading's automatic number changes whenever a section is added above it.
    bare = [_NUMBER.sub("", name) for name in excerpt.headings]
    names = (excerpt.title, excerpt.section, *excerpt.headings, *bare, " ".join(bare))
    return heading in map(_slug, (*names, _NUMBER.sub("", excerpt.title)))


def _under(entry: str, document: str) -> bool:
    place = _path(entry)
    return place == "." or f"{_path(document)}/".startswith(f"{place}/")


def _heading(entry: str, document: str) -> str | None:
    """Matched against the document's name, since a file's name may itself hold a `#`."""
    prefix, whole = f"{_path(document)}#", _path(entry)
    return (_slug(whole[len(prefix) :]) or None) if whole.startswith(prefix) else None


@lru_cache(maxsize=4096)
def _path(name: str) -> str:
    # macOS stores accents decomposed, and editors type them composed.
    return posixpath.normpath(unicodedata.normalize("NFC", name.strip()).replace("\\", "/"))


def _slug(heading: str) -> str:
    """Equal for a heading as written and as a link's anchor: `Wire transfers`, `wire-transfers`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", heading).casefold()))
