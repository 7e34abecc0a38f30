"""The commands that read or act on stored conversations."""

import json
from datetime import timedelta
from typing import Annotated

import typer

from handrail.cli.arguments import AgentName, ConversationId
from handrail.cli.opening import opened
from handrail.cli.terminal import printable
from handrail.errors import InputError, NoConversationError, StoreError


def steps(
    name: AgentName,
    conversation: ConversationId,
    as_json: Annotated[bool, typer.Option("--json", help="Export JSON Lines.")] = False,
    personal: Annotated[
        bool, typer.Option("--personal", help="Do not mask personal values.")
    ] = False,
) -> None:
    """Show a conversation's ledger."""
    from handrail.cli.timeline import timeline

    with opened(name, model="") as engine:
        ledger = engine.steps(conversation, personal=personal)
    if not ledger:
        raise NoConversationError(conversation)
    for line in (json.dumps(step.to_json()) for step in ledger) if as_json else timeline(ledger):
        print(printable(line))


def verify(
    name: AgentName,
    conversation: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Without it, every conversation.")
    ] = None,
) -> None:
    """Check the hash chains of ledgers. Exit 1 if one is broken."""
    damaged: list[StoreError] = []
    with opened(name, model="") as engine:
        listed = [] if conversation else engine.store.select(on_damage=damaged.append)[::-1]
        for unreadable in damaged:
            print(unreadable)
        for each in [conversation] if conversation else [c.conversation for c in listed]:
            try:
                length = engine.verify(each)
                ending = f", ending {engine.steps(each)[-1].hash}" if length else ""
                print(printable(f"{each}: {length} entries, intact{ending}"))
            except StoreError as error:
                damaged.append(error)
                print(printable(f"{each}: {error}"))
    raise typer.Exit(1 if damaged else 0)


def settle(
    name: AgentName,
    conversation: ConversationId,
    outcome: Annotated[
        str,
        typer.Argument(
            metavar="OUTCOME", help="One of the tool's outcomes, or `error` if it did not write."
        ),
    ],
    fields: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FIELD=VALUE]...", help="What the tool would have returned."),
    ] = None,
) -> None:
    """Say how a write whose result is unknown really ended, and let the conversation go on."""
    from handrail.runtime import actions

    if bad := [field for field in fields or () if "=" not in field]:
        raise InputError(f"Write {bad[0]!r} as FIELD=VALUE.")
    values = dict(field.split("=", 1) for field in fields or ())
    with opened(name) as engine:
        # The customer does not see this terminal, so their next reply says it too.
        action = actions.settle(outcome, values)
        reply = engine.act(conversation, action, delivered=False)
        print(printable(reply.text or "Settled."))


def erase(
    name: AgentName,
    conversation: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="One conversation.")
    ] = None,
    user: Annotated[
        str | None, typer.Option(metavar="ID", help="All of one user's, and their memory.")
    ] = None,
    older_than: Annotated[
        str | None,
        typer.Option(metavar="AGE", help="All that have been idle this long, as in 90d."),
    ] = None,
) -> None:
    """Erase conversations for good, with their ledgers and what was remembered of them."""
    from handrail.definition.models import seconds

    try:
        age = None if older_than is None else timedelta(seconds=seconds(older_than))
    except (ValueError, OverflowError) as error:
        raise InputError(str(error)) from None
    with opened(name, model="") as engine:
        erased = engine.erase(conversation, user, age)
    if conversation and not erased:
        raise NoConversationError(conversation)
    print(f"Erased {erased} conversation{'' if erased == 1 else 's'}.")
