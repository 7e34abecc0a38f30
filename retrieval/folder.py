"""Which files a knowledge folder holds."""

import os
from collections.abc import Iterator
from pathlib import Path

from retrieval.errors import RetrievalError

# Left behind by Office, editors, archivers and file managers.
_LITTER_PREFIXES = (".", "~$")
_LITTER_SUFFIXES = ("~", ".tmp")
_LITTER_NAMES = frozenset({"thumbs.db", "desktop.ini", "__macosx", "__pycache__"})


def documents(folder: Path) -> dict[str, Path]:
    """Files by their relative POSIX name. A subfolder that cannot be listed stands for itself."""
    if not folder.is_dir():
        problem = (
            "is a file; name the folder that holds it" if folder.exists() else "does not exist"
        )
        raise RetrievalError(f"The knowledge folder {folder} {problem}.")
    try:
        return dict(_walk(folder, "", frozenset({folder.resolve()})))
    except OSError as error:
        raise RetrievalError(f"Cannot read the folder {folder}: {error.strerror}.") from error


def _walk(folder: Path, prefix: str, above: frozenset[Path]) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.iterdir()):
        if _is_litter(path.name.casefold()):
            continue
        name = prefix + os.fsencode(path.name).decode(errors="backslashreplace")
        try:
            if not path.is_dir():
                yield name, path
            elif (real := path.resolve()) not in above:  # A link to a parent would never end.
                yield from _walk(path, f"{name}/", above | {real})
        except OSError:
            yield name, path


def _is_litter(name: str) -> bool:
    return (
        name.startswith(_LITTER_PREFIXES)
        or name.endswith(_LITTER_SUFFIXES)
        or name in _LITTER_NAMES
    )
