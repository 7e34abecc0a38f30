"""Warns where workers would share their checkpoints, and each keep a ledger of its own."""

import logging
from functools import cache

from handrail.store.store import Store

_LOCAL = ("memory", "inmem", "sqlite", "handrail")
_ADVICE = (
    "Replicas that do not share a store split the ledger, and can repeat a write. "
    "Set HANDRAIL_STORE to one PostgreSQL or Redis for all of them."
)
log = logging.getLogger("handrail")


@cache
def _warn_once(store: str, module: str, saver: str) -> None:
    if not any(word in module for word in _LOCAL):
        message = "The checkpoints are in %s, but the ledger is on this machine only, in %s. %s"
        log.warning(message, saver, store, _ADVICE)


def check(store: Store, saver: object) -> None:
    if saver is not None and (name := store.local_name):
        _warn_once(name, type(saver).__module__, type(saver).__name__)


def warn_of_gap() -> None:
    message = "A checkpoint has turns that this ledger lacks, from a crash or another replica. %s"
    log.warning(message, _ADVICE)
