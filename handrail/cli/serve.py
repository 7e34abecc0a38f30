"""`handrail serve`."""

from typing import Annotated

import typer

from handrail.cli import knowledge
from handrail.cli.arguments import AgentName
from handrail.cli.opening import opened


def serve(
    name: AgentName,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Beyond loopback, set HANDRAIL_API_KEY.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="NUMBER", min=0, max=65535)] = 8000,
) -> None:
    """Serve an agent over HTTP, with its console."""
    from handrail.server import access, process

    keys = access.Keys.from_settings()
    with process.bind(host, port, keys) as listener, opened(name) as engine:
        engine.services.manuals.index(knowledge.ingest_with_progress)
        process.run(engine, keys, listener)
