"""`handrail check`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from handrail.cli import progress
from handrail.cli.arguments import AgentName
from handrail.cli.terminal import printable

if TYPE_CHECKING:
    from handrail.checker.check import Report
    from handrail.definition.source import Source

ASSUMPTIONS = (
    "Values are abstract: a branch tries each of its keys and one other value. "
    "A tool may give any declared outcome, with every field that is read, or fail. Other flows "
    "may write, be kept or use up a limit at any pause. Conversations may be of any length."
)


def check(
    name: AgentName,
    as_json: Annotated[bool, typer.Option("--json", help="Write one JSON object.")] = False,
    max_moves: Annotated[
        int, typer.Option(min=1, metavar="N", help="Give up after this many moves of the machine.")
    ] = 3_000_000,
    page: Annotated[
        Path | None,
        typer.Option("--report", metavar="FILE", help="Also write an HTML page for an auditor."),
    ] = None,
) -> None:
    """Prove the rules. Exit 1 on a counterexample or a fault, and 2 where it could not finish."""
    from handrail.checker.check import Checker, Finding, Report
    from handrail.cli.jsonl import claim_stdout
    from handrail.definition import loader
    from handrail.definition.source import LocatedError, Problem, Source
    from handrail.errors import DefinitionError

    output = claim_stdout() if as_json else None
    try:
        blueprint = loader.load(name)
        checker = Checker(blueprint, max_moves)
        with progress.shown(lambda: f"Searching: {checker.moves:,} moves so far"):
            source, report = blueprint.source, checker.check()
    except DefinitionError as error:
        blueprint = None
        located = error if isinstance(error, LocatedError) else None
        source = located.source if located else Source()
        problems = located.problems if located else [Problem((), str(error))]
        report = Report(
            findings=[Finding(problem, "error") for problem in problems], complete=False
        )
    if output:
        print(json.dumps(_as_json(source, report), indent=2), file=output, flush=True)
    else:
        _show(source, report)
    if page:
        from handrail.report.page import write

        write(page, name, blueprint, source, report)
    raise typer.Exit(report.exit_code)


def _as_json(source: "Source", report: "Report") -> dict[str, Any]:
    file = source.file and str(source.file)
    return {
        "ok": report.exit_code == 0,
        "complete": report.complete,
        "rules": [
            {"rule": str(rule), "verdict": verdict, "file": file, "line": source.line(rule.place)}
            for rule, verdict in report.rules.items()
        ],
        "findings": [
            {
                "severity": finding.severity,
                "code": finding.problem.code,
                "message": finding.problem.message,
                "file": file,
                "line": source.line(finding.problem.place),
                "conversation": [
                    {"speaker": who, "text": text} for who, text in finding.conversation
                ],
            }
            for finding in report.findings
        ],
        "positions": report.positions,
        "seconds": round(report.seconds, 3),
        "assumptions": ASSUMPTIONS,
    }


def _show(source: "Source", report: "Report") -> None:
    colours = {"proved": "green", "violated": "red", "error": "red"}
    for rule, verdict in report.rules.items():
        typer.secho(f"{verdict:<9} ", fg=colours.get(verdict, "yellow"), nl=False)
        typer.echo(printable(str(rule)))
    for finding in report.findings:
        line = source.line(finding.problem.place)
        where = f"{source.file}:{line}: " if source.file and line else ""
        typer.secho(printable(f"\n{where}{finding.severity}: "), bold=True, nl=False)
        typer.echo(printable(finding.problem.message))
        for who, text in finding.conversation:
            typer.secho(printable(f"  {who:>8}  {text}"), dim=not who, bold=who == "FAULT")
    if any(finding.conversation for finding in report.findings):
        typer.secho("\nThe values in a counterexample are made up. No tool was run.", dim=True)
    if report.positions:
        typer.echo(f"\nSearched {report.positions:,} positions in {report.seconds:.2f} s.")
        typer.secho(ASSUMPTIONS, dim=True)
