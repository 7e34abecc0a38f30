"""A lock on a file that exists only while it is held, as there is one for every conversation."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from handrail.store.port import POLL_SECONDS, BusyError

# The filelock package takes a tenth of a whole turn.
if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _won(descriptor: int, file: Path) -> bool:
    """A holder unlinks the file, so a waiter can lock one that nobody else will open."""
    try:
        _take(descriptor)
        return os.path.samestat(os.fstat(descriptor), file.stat())
    except (BlockingIOError, PermissionError, FileNotFoundError):
        return False


@contextmanager
def file_lock(file: Path, seconds: float) -> Iterator[None]:
    deadline = time.monotonic() + seconds
    if not file.parent.is_dir():
        file.parent.mkdir(exist_ok=True, parents=True)
    while True:
        with file.open("ab", buffering=0) as opened:
            if _won(opened.fileno(), file):
                try:
                    yield
                finally:
                    with suppress(OSError):
                        file.unlink()
                return
        if time.monotonic() >= deadline:
            raise BusyError
        time.sleep(POLL_SECONDS)
