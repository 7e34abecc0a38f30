"""Opens the agent that a command names."""

from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from handrail.runtime.engine import Engine


def opened(
    name: str, *, model: str | None = None, clock: Callable[[], datetime] | None = None
) -> "closing[Engine]":
    from handrail.definition import loader
    from handrail.runtime.assembly import assemble

    return closing(assemble(loader.load(name), model, clock=clock))
