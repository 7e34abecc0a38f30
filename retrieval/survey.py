"""The content hash of each file of a folder, without reading the files that have not changed."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path

from retrieval.errors import UnreadableError
from retrieval.formats import edition, load
from retrieval.manifest import Entry, replace_file

# Some file systems count time in steps of two seconds, and would hide a second edit within one.
_SETTLED_NS = 2 * 10**9


def version_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def survey(files: dict[str, Path], cache: Path) -> dict[str, Entry]:
    """An entry for each file, with its version or else the cause that it cannot be loaded."""
    known: dict[str, str] = {}
    with suppress(FileNotFoundError, ValueError, TypeError):
        known = dict(json.loads(cache.read_bytes()))
    settled: dict[str, str] = {}
    entries: dict[str, Entry] = {}
    for name, path in files.items():
        stamp = _stamp(name, path)
        try:
            version = known.get(stamp) or version_of(load(path))
        except UnreadableError as error:
            entries[name] = Entry("", cause=str(error))
            continue
        entries[name] = Entry(version, reader=edition(name))
        if stamp:
            settled[stamp] = version
    if settled != known:
        replace_file(cache, json.dumps(settled))
    return entries


def _stamp(name: str, path: Path) -> str:
    """Changes whenever the file does. Empty where that cannot be relied on."""
    try:
        status = path.stat()
    except OSError:
        return ""
    if time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) < _SETTLED_NS:
        return ""
    return f"{name}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
