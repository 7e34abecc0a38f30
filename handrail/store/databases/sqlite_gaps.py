"""Clears what `secure_delete` leaves in a SQLite file, without rewriting the file.

SQLite zeroes a row that it deletes. But when it has earlier moved the row to another page, a copy
can stay in the unallocated gap of the first. No statement short of VACUUM reaches that gap, and
SQLite never reads it: https://www.sqlite.org/fileformat.html#b_tree_pages
"""

import os
import struct
import sys
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
"""By the first byte of a b-tree page. Other pages in use begin with a page's number."""
_MOST_PAGES = 2**25
"""From here on, a page's number can begin with such a byte."""
_CELLS = struct.Struct(">HH")
_READ_BYTES = 2**20
_opening = threading.Lock()
_descriptors: dict[tuple[int, int], int] = {}


def _descriptor(path: Path) -> int:
    """Kept while the file exists: closing any would drop the locks that SQLite holds on it."""
    with _opening:
        for gone in [key for key, each in _descriptors.items() if not os.fstat(each).st_nlink]:
            os.close(_descriptors.pop(gone))
        status = path.stat()
        if (key := (status.st_dev, status.st_ino)) not in _descriptors:
            _descriptors[key] = os.open(path, os.O_RDWR)
        return _descriptors[key]


class Gaps:
    def __init__(self, path: Path) -> None:
        self._file = _descriptor(path)
        self._header = os.pread(self._file, 100, 0)
        size = int.from_bytes(self._header[16:18])
        self._size = 65536 if size == 1 else size

    @classmethod
    def of(cls, path: Path) -> "Gaps | None":
        """None where the file is not laid out as this module knows it."""
        if sys.platform == "win32":
            return None
        gaps = cls(path)
        has_reserve, has_pointer_maps = gaps._header[20], any(gaps._header[52:56])
        is_small = path.stat().st_size < gaps._size * _MOST_PAGES // 2
        return gaps if is_small and not has_reserve and not has_pointer_maps else None

    def unclean(self) -> Iterator[int]:
        """The offsets of pages with something in their gap. It needs no lock."""
        # The first page holds the schema.
        offset = self._size
        while data := os.pread(self._file, _READ_BYTES, offset):
            for page in range(0, len(data) - self._size + 1, self._size):
                if self._unclean_gap(data, page):
                    yield offset + page
            offset += _READ_BYTES

    def clear(self, pages: Iterable[int]) -> None:
        """The caller holds the write lock, and has copied all of the log into the file."""
        for page in pages:
            data = os.pread(self._file, self._size, page)
            if len(data) == self._size and (gap := self._unclean_gap(data, 0)):
                os.pwrite(self._file, bytes(len(gap)), page + gap.start)

    def sync(self) -> None:
        os.fsync(self._file)

    def _unclean_gap(self, data: bytes, page: int) -> range | None:
        if (header := _HEADER_BYTES.get(data[page])) is None:
            return None
        cells, content = _CELLS.unpack_from(data, page + 3)
        start, end = header + 2 * cells, content or 65536
        if start >= end or end > self._size or data.startswith(bytes(end - start), page + start):
            return None
        return range(start, end)
