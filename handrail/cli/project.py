"""`handrail draw` and `handrail init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from handrail.cli.arguments import AgentName
from handrail.cli.terminal import printable
from handrail.errors import InputError, suggest


def draw(
    name: AgentName,
    flow: Annotated[str | None, typer.Option(metavar="NAME", help="Only this flow.")] = None,
) -> None:
    """Write the agent's states and transitions as a Mermaid diagram."""
    from handrail.definition import loader
    from handrail.project import drawing

    blueprint = loader.load(name)
    flows = list(blueprint.definition.flows)
    if flow is not None and flow not in flows:
        raise InputError(f"There is no flow {flow!r}. {suggest(flow, flows)}")
    print(printable(drawing.draw(blueprint, [flow] if flow else flows)))


def init(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="FOLDER", help="With --from, it defaults to the diagram's name."),
    ] = None,
    diagram: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Start from a Mermaid stateDiagram-v2."),
    ] = None,
) -> None:
    """Start a project: a small working agent, or the skeleton of a diagram."""
    from handrail.project import files, mermaid, skeleton

    folder = folder or (diagram and Path(diagram.stem))
    if folder is None:
        raise InputError("Name the folder to create: handrail init FOLDER.")
    name = folder.resolve().name or "agent"
    agent = skeleton.skeleton(mermaid.read(diagram), name) if diagram else None
    files.create(folder, files.project(name, agent))
    quoted = shlex.quote(str(folder))
    print(printable(f"Created {name}. Try `handrail chat {quoted}` and `handrail check {quoted}`."))
