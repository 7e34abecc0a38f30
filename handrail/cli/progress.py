"""Tells whoever is waiting that a long piece of work is still going on."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 2.0


@contextmanager
def shown(describe: Callable[[], str]) -> Iterator[None]:
    """Writes a line to standard error every few seconds, and nothing for work that is quick."""
    done, started = threading.Event(), time.monotonic()

    def tell() -> None:
        while not done.wait(QUIET_SECONDS):
            print(f"{describe()} ({time.monotonic() - started:.0f} s)", file=sys.stderr, flush=True)

    teller = threading.Thread(target=tell, daemon=True)
    teller.start()
    try:
        yield
    finally:
        done.set()
        teller.join()
