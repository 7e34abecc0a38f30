"""`handrail chat` for a person at a terminal."""

import contextlib
import re
import secrets
import shlex
import sys
import textwrap
from collections.abc import Iterator
from shutil import get_terminal_size

import typer

from handrail import settings
from handrail.cli import jsonl
from handrail.cli.terminal import printable
from handrail.cli.timeline import timeline
from handrail.errors import HandrailError, InputError, suggest
from handrail.runtime import actions, ledger
from handrail.runtime.engine import Engine
from handrail.runtime.incoming import Incoming
from handrail.runtime.reply import Reply
from handrail.understanding.model import RECOMMENDED

_COMMANDS = {
    "/1": "presses a choice",
    "/event": "NAME [REQUEST] sends an outside event",
    "/steps": "shows the ledger",
    "/resume": "picks up the last conversation",
    "/quit": "leaves",
}


def _quietly(text: str) -> None:
    typer.secho(printable(text), dim=True)


class Dialogue:
    def __init__(
        self, engine: Engine, name: str, conversation: str | None, user: str | None
    ) -> None:
        self.engine, self.name, self.user = engine, name, user
        self.services = engine.services
        self.conversation = conversation or secrets.token_hex(3)
        self.interactive = sys.stdin.isatty() and sys.stdout.isatty()
        self.choices: list[str] = []

    def run(self) -> None:
        self._introduce()
        with contextlib.suppress(EOFError, KeyboardInterrupt):
            for line in self._lines():
                try:
                    text = line if isinstance(line, str) else jsonl.decode(line)
                    if text.strip() in ("/quit", "/exit"):
                        break
                    self._handle(text)
                except HandrailError as error:
                    typer.secho(printable(f"error: {error}"), fg="red", err=True)
        if self.services.store.read(self.conversation).exists:
            again = ["handrail", "chat", self.name, "--conversation", self.conversation]
            _quietly(f"\nTo carry on, type /resume next time, or run: {shlex.join(again)}")

    def _lines(self) -> Iterator[str | bytes | None]:
        if not self.interactive:
            yield from jsonl.lines(sys.stdin.buffer)
            return
        # Importing it gives `input` line editing. Its history stays in memory.
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401
        while True:
            try:
                yield input("\nyou> ")
            except UnicodeDecodeError:
                yield b"\xff"

    def _introduce(self) -> None:
        blueprint = self.services.blueprint
        mode = settings.model() or "embedded mode"
        typer.secho(printable(f"{blueprint.definition.name} ({mode})"), bold=True)
        if not settings.model():
            _quietly(f"To use a model, set HANDRAIL_MODEL={RECOMMENDED} and OPENAI_API_KEY.")
        _quietly("; ".join(f"{command} {does}" for command, does in _COMMANDS.items()) + ".")
        examples = [blueprint.definition.flows[flow].examples[0] for flow in blueprint.startable]
        if examples:
            _quietly("Try: " + ", or ".join(f'"{example}"' for example in examples[:3]))
        if blueprint.definition.test_data:
            _quietly(blueprint.definition.test_data)
        self._recap()

    def _recap(self) -> None:
        steps = self.engine.steps(self.conversation, personal=True)
        for last in ledger.only(ledger.Replied, steps)[-1:]:
            _quietly(f"\nCarrying on with conversation {self.conversation}.")
            self._show(Reply(text=last.text, state=last.state, status=last.status))

    def _handle(self, text: str) -> None:
        command, _, argument = text.strip().partition(" ")
        if re.fullmatch(r"/\d{1,4}([ ,/]+\d{1,4})*", text.strip()):
            self._press([int(number) for number in re.findall(r"\d+", text)])
        elif not (command.startswith("/") and command[1:].isalpha()):
            self._show(self.engine.send(Incoming(self.conversation, text, self.user)))
        elif command == "/event":
            named = re.fullmatch(r"(.+?)(?:\s+([0-9a-f]{12}))?", argument.strip() or "?")
            assert named is not None
            action = actions.signal(named[1], request=named[2])
            self._show(self.engine.act(self.conversation, action))
        elif command == "/steps":
            _quietly("\n".join(timeline(self.engine.steps(self.conversation))))
        elif command == "/resume":
            latest = (each.conversation for each in self.services.store.select(limit=2))
            others = [name for name in latest if name != self.conversation]
            if not others:
                raise InputError("There is no other conversation.")
            self.conversation = others[0]
            self._recap()
        else:
            raise InputError(f"There is no command {command}. {suggest(command, _COMMANDS)}")

    def _press(self, numbers: list[int]) -> None:
        for number in numbers:
            if not 0 < number <= len(self.choices):
                raise InputError(f"There is no choice {number}. {len(self.choices)} are on offer.")
        ids = [self.choices[number - 1] for number in numbers]
        self._show(self.engine.send(Incoming(self.conversation, None, self.user, choice=ids)))

    def _show(self, reply: Reply) -> None:
        width = min(get_terminal_size().columns, 100)
        for line in printable(reply.text).splitlines():
            typer.secho(textwrap.fill(line, width) if self.interactive else line, fg="cyan")
        self.choices = [choice["id"] for choice in reply.choices]
        if labels := [f"/{n} {choice['label']}" for n, choice in enumerate(reply.choices, 1)]:
            _quietly("  " + ("   " if sum(map(len, labels)) < 70 else "\n  ").join(labels))
        notes = [
            reply.state or "no flow",
            *([] if reply.status in ("idle", "active") else [reply.status]),
        ]
        calls = map(ledger.entry_of, reply.steps)
        notes += [f"{c.tool}: {c.outcome}" for c in calls if isinstance(c, ledger.Ended)]
        notes += dict.fromkeys(source.document for source in reply.sources)
        _quietly(f"  [{' · '.join(notes)}]")
        for each in reply.waiting:
            values = ", ".join(f"{slot} {value}" for slot, value in each["slots"].items())
            _quietly(f"  /event {'|'.join(each['events'])} {each['request']}  {values}".rstrip())
        if reply.summary:
            _quietly(textwrap.indent(reply.summary, "  | "))
            _quietly("  Nobody is there in this terminal. /event resume hands it back.")
