"""`handrail ingest` and `handrail search`."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from handrail import settings
from handrail.cli.terminal import printable
from handrail.errors import InputError
from retrieval import RetrievalError

if TYPE_CHECKING:
    from retrieval import Excerpt, Index, Report

_LOGGED_STEPS = 10


def ingest(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[FOLDER]", help="Without it, each folder of knowledge/."),
    ] = None,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Start afresh, as after changing the embedding model.")
    ] = False,
    show: Annotated[
        Path | None,
        typer.Option("--show", metavar="FILE", help="Print what is read from FILE. Index nothing."),
    ] = None,
) -> None:
    """Index a folder of documents. Run again, it embeds only what changed."""
    if show:
        if folder or rebuild:
            raise InputError("--show takes one file, and neither a folder nor --rebuild.")
        _show_file(show)
        return
    for each in [_manuals_in(folder)] if folder else _knowledge_folders():
        with settings.index(each) as index:
            report = ingest_with_progress(index, rebuild=rebuild)
        if not report.changed:
            _name_skipped(report)
        if not report.documents:
            raise InputError(f"{each} holds no document that can be indexed.")
        print(printable(f"{each}: {_summary(report)}"))


def search(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A folder of documents.")],
    query: Annotated[
        str | None,
        typer.Argument(metavar="[QUERY]", help="Without it, one a line from standard input."),
    ] = None,
    k: Annotated[int, typer.Option("-k", min=1, help="How many excerpts to show.")] = 3,
    scope: Annotated[
        list[str] | None,
        typer.Option("--scope", help="Search only this file, folder or file#heading."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Read and write JSON Lines.")] = False,
) -> None:
    """Show what would be retrieved, after indexing what is new or changed."""
    entries = scope or []
    _check_scope(folder, entries)
    show = _show_json if as_json else _show_text
    with settings.index(folder) as index:
        ingest_with_progress(index)
        if query is not None:
            show(index.search(_not_blank(query), scope=entries, k=k))
            return
        if sys.stdin.isatty():
            _tell("Type one query a line. Ctrl-D ends.")
        for raw in sys.stdin.buffer:
            if not (line := raw.decode("utf-8-sig", "replace").strip()):
                continue
            try:
                text, history = _request(line) if as_json else (line, [])
                show(index.search(text, scope=entries, k=k, history=history))
            except (InputError, RetrievalError) as error:
                if as_json:
                    print(json.dumps({"error": str(error)}), flush=True)
                else:
                    _tell(str(error))


def ingest_with_progress(index: "Index", *, rebuild: bool = False) -> "Report":
    """Shows progress and skipped files on standard error, and nothing when nothing changed."""
    if sys.stderr.isatty():
        report = _ingest_with_bar(index, rebuild)
    else:

        def log(done: int, total: int, document: str) -> None:
            if done == total or done % max(_LOGGED_STEPS, total // _LOGGED_STEPS) == 0:
                _tell(f"Indexing {index.folder.name}: {done}/{total} files")

        report = index.ingest(log, rebuild=rebuild)
    if report.changed:
        _name_skipped(report)
    return report


def _show_file(path: Path) -> None:
    from retrieval.errors import UnreadableError
    from retrieval.formats import load, reading
    from retrieval.formats.display import display

    if path.is_dir():
        raise InputError(f"{path} is a folder. Give --show one of its files.")
    try:
        read = reading(load(path), path.suffix)
    except UnreadableError as error:
        raise InputError(f"{path}: {error}") from error
    print(printable(display(read.blocks)), flush=True)
    for note in read.notes:
        _tell(f"In {path.name}: {note}")


def _ingest_with_bar(index: "Index", rebuild: bool) -> "Report":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn

    name = TextColumn("{task.description}", markup=False)
    bar = Progress(
        *(SpinnerColumn(), TextColumn("Indexing"), BarColumn(), MofNCompleteColumn(), name),
        console=Console(stderr=True),
        transient=True,
    )
    task = bar.add_task("")

    def advance(done: int, total: int, document: str) -> None:
        bar.update(task, completed=done, total=total, description=printable(document))
        bar.start()

    try:
        return index.ingest(advance, rebuild=rebuild)
    finally:
        if bar.live.is_started:
            bar.stop()


def _manuals_in(folder: Path) -> Path:
    """Of an agent's own folder, which other commands take, only the manuals are documents."""
    if not (folder / "agent.yaml").is_file():
        return folder
    from handrail.definition import loader

    if not (knowledge := loader.load(folder).definition.knowledge):
        raise InputError(f"{folder} is an agent, and its agent.yaml names no `knowledge` folder.")
    return folder / str(knowledge)


def _knowledge_folders() -> list[Path]:
    root = Path("knowledge") if Path("knowledge").is_dir() else settings.bundled("knowledge")
    folders = [path for path in sorted(root.glob("[!._]*")) if path.is_dir()]
    return folders or [root]


def _check_scope(folder: Path, scope: Sequence[str]) -> None:
    from handrail.errors import suggest
    from retrieval import scope_names, unmatched

    if scope and (wrong := unmatched(folder, scope)):
        hint = suggest(wrong[0], scope_names(folder))
        raise InputError(f"Nothing in {folder} matches the scope {wrong[0]!r}. {hint}")


def _request(line: str) -> tuple[str, list[str]]:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The request is not valid JSON: {error}.") from None
    if not isinstance(request, dict) or not isinstance(request.get("query"), str):
        raise InputError('A request is an object with a string "query".')
    history = request.get("history") or []
    if isinstance(history, list):
        said = [turn.get("text") if isinstance(turn, dict) else turn for turn in history]
        if all(isinstance(text, str) for text in said):
            return _not_blank(request["query"]), [str(text) for text in said]
    raise InputError('"history" is a list of strings, or of objects with a "text".')


def _not_blank(query: str) -> str:
    if not query.strip():
        raise InputError("The query is empty.")
    return query


def _show_json(excerpts: Sequence["Excerpt"]) -> None:
    print(json.dumps({"sources": [asdict(excerpt) for excerpt in excerpts]}), flush=True)


def _show_text(excerpts: Sequence["Excerpt"]) -> None:
    for rank, excerpt in enumerate(excerpts, 1):
        typer.secho(printable(f"{rank}. {excerpt.citation}"), bold=True)
        typer.echo(indent("\n".join(map(printable, excerpt.text.splitlines())), "   ") + "\n")
    if not excerpts:
        typer.echo("Nothing was found.")


def _summary(report: "Report") -> str:
    counts = {
        "added": report.added,
        "updated": report.updated,
        "removed": report.removed,
        "unchanged": report.unchanged,
        "skipped": len(report.skipped),
    }
    files = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    return f"{files}. Chunks: {report.chunks:,} in the index, {report.embedded:,} newly embedded."


def _name_skipped(report: "Report") -> None:
    for document, cause in report.skipped:
        _tell(f"Skipped {document}: {cause}")
    for document, note in report.notes:
        _tell(f"In {document}: {note}")


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
