"""Arguments that several commands take."""

from typing import Annotated

import typer

AgentName = Annotated[
    str,
    typer.Argument(
        metavar="AGENT", help="A folder with an agent.yaml, or the name of a bundled agent."
    ),
]
ConversationId = Annotated[str, typer.Argument(metavar="ID", help="The conversation.")]
