"""The `handrail` command. Each command imports what it needs when it runs."""

import gc
import io
import logging
import os
import sys

import typer

from handrail.cli import chat, check, keys, knowledge, ledger, project, serve, testing
from handrail.cli.terminal import printable
from handrail.errors import HandrailError
from retrieval.errors import RetrievalError

app = typer.Typer(
    help="Business agents that cannot skip a step.",
    no_args_is_help=True,
    add_completion=False,
    # A rich traceback would print local variables, and those can be secrets.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    chat.chat,
    serve.serve,
    knowledge.ingest,
    knowledge.search,
    check.check,
    testing.test,
    project.draw,
    project.init,
    ledger.steps,
    ledger.verify,
    ledger.settle,
    ledger.erase,
    keys.rotate_key,
):
    app.command()(command)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(f"warning: {record.getMessage()}"), file=sys.stderr)


def main(argv: list[str] | None = None) -> None:
    # At the default, the collector walks the libraries again and again while they are imported.
    gc.set_threshold(50_000)
    logging.getLogger("handrail").handlers = [_Warnings(logging.WARNING)]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(argv, prog_name="handrail")
    except (HandrailError, RetrievalError) as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
