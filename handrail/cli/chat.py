"""`handrail chat`."""

from datetime import datetime
from typing import Annotated

import typer

from handrail.cli import jsonl, knowledge
from handrail.cli.arguments import AgentName
from handrail.cli.opening import opened
from handrail.errors import InputError


def chat(
    name: AgentName = "reservation",
    conversation: Annotated[
        str | None, typer.Option(metavar="ID", help="Carry on with this conversation.")
    ] = None,
    now: Annotated[
        str | None, typer.Option(metavar="ISO", help="Hold the clock at this date and time.")
    ] = None,
    user: Annotated[
        str | None, typer.Option(metavar="ID", help="Who is talking, for long-term memory.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Read and write JSON Lines.")] = False,
) -> None:
    """Talk to an agent, after indexing its manuals where they are new or changed."""
    try:
        moment = None if now is None else datetime.fromisoformat(now)
    except ValueError:
        raise InputError(f"--now is {now!r}. Write it as 2026-03-01T19:30.") from None
    # Before the agent's own code is imported, since that may print.
    replies = jsonl.claim_stdout() if as_json else None

    from handrail.cli.dialogue import Dialogue
    from handrail.runtime.probing import probe

    with opened(name, clock=(lambda: moment) if moment else None) as engine:
        engine.services.manuals.index(knowledge.ingest_with_progress)
        probe(engine.services.model)
        if replies:
            jsonl.serve(engine, replies, conversation, user)
        else:
            Dialogue(engine, name, conversation, user).run()
