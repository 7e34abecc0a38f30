"""An agent set up for a test: conversations in memory, a clock to hand, and tools that obey."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Self
from unittest import mock

from handrail.definition import loader
from handrail.runtime.assembly import assemble
from handrail.runtime.incoming import Incoming
from handrail.runtime.reply import Reply
from handrail.store.databases import MEMORY
from handrail.tools.execution import Executor


class Bench:
    def __init__(self, agent: str | PathLike[str], *, with_model: bool = False) -> None:
        self.now = datetime.now().astimezone()
        model = None if with_model else ""
        self.engine = assemble(loader.load(agent), model, MEMORY, clock=lambda: self.now)
        self.services = self.engine.services
        self.services.webhook = None
        self.blueprint = self.services.blueprint
        self._count = 0

    @contextmanager
    def conversation(self, execute: Executor) -> Iterator[str]:
        """A new conversation, with an empty home folder for tools that keep their data there."""
        services, home = self.services, self.services.home
        services.manuals.index()
        self._count += 1
        with (
            tempfile.TemporaryDirectory(prefix="handrail-test-") as scratch,
            mock.patch.dict(os.environ, HANDRAIL_HOME=scratch),
        ):
            os.environ.pop("HANDRAIL_CHROMA", None)
            services.execute, services.home = execute, Path(scratch)
            try:
                yield f"test-{self._count}"
            finally:
                services.home = home
                if memory := vars(services).pop("memory", None):
                    memory.close()

    def say(self, conversation: str, text: str, user: str | None = None) -> Reply:
        return self.engine.send(Incoming(conversation, text, user))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.close()
