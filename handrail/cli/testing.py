"""`handrail test`."""

import re
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from handrail import settings
from handrail.cli import knowledge, progress
from handrail.cli.arguments import AgentName
from handrail.cli.opening import opened
from handrail.cli.terminal import printable
from handrail.errors import DefinitionError, InputError, NoConversationError

if TYPE_CHECKING:
    from handrail.testing.bench import Bench


def _say(text: str) -> None:
    print(printable(text), flush=True)


def test(
    name: AgentName,
    repeat: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Also sample each scenario N times with the model."),
    ] = None,
    record: Annotated[
        str | None, typer.Option(metavar="ID", help="Save this conversation as a scenario instead.")
    ] = None,
) -> None:
    """Run generated conversations and written scenarios, in embedded mode. Exit 1 if one fails."""
    from handrail.testing.bench import Bench

    if record is not None:
        _record(name, record)
        return
    if repeat and not settings.model():
        raise InputError(
            "--repeat samples a model, and embedded mode never varies. Set HANDRAIL_MODEL."
        )
    with Bench(name) as bench:
        bench.services.manuals.index(knowledge.ingest_with_progress)
        passed = [_generated(bench), _scenarios(bench)]
    if repeat:
        with Bench(name, with_model=True) as bench:
            _sample(bench, repeat)
    raise typer.Exit(0 if all(passed) else 1)


def _generated(bench: "Bench") -> bool:
    from handrail.checker.check import Checker
    from handrail.testing import generated

    checker, outcomes = Checker(bench.blueprint, forceable=True), generated.Outcomes()
    with progress.shown(
        lambda: f"Generating: {checker.moves:,} moves, {outcomes.conversations} conversations"
    ):
        generated.run(bench, checker, outcomes)
    _say(f"Generated: {outcomes.conversations} conversations, with every tool's outcome forced.")
    wanted = Counter(goal.kind for goal in outcomes.goals)
    covered = Counter(goal.kind for goal in outcomes.covered & outcomes.goals)
    for kind in sorted(wanted, reverse=True):
        done, total = covered[kind], wanted[kind]
        _say(f"  coverage of {kind}: {done}/{total} ({done * 100 // total}%)")
    for cause, conversation in outcomes.failures.items():
        _say(f"  FAILED {conversation}: {cause}")
    for goal in sorted(goal.name for goal in outcomes.goals - outcomes.covered)[:20]:
        _say(f"  not covered: {goal}")
    for edge in outcomes.impossible:
        _say(f"  no conversation can take {edge}")
    for message, cause in outcomes.misread.items():
        _say(f"  warning: {message} was read otherwise, so its commands were sent. {cause}")
    if outcomes.misread:
        _say("  A warning fails nothing: it is about a wording, and the step was still tested.")
    return not outcomes.failures


def _scenarios(bench: "Bench") -> bool:
    from handrail.testing import scenario

    paths, failed = scenario.files(bench.blueprint), 0
    _say(f"Scenarios: {len(paths)}.")
    for path in paths:
        try:
            failure = scenario.run(bench, *scenario.load(path, bench.blueprint))
        except DefinitionError as error:
            failure = str(error)
        failed += failure is not None
        _say(f"  FAILED {failure}" if failure else f"  passed {path.name}")
    return not failed


def _sample(bench: "Bench", trials: int) -> None:
    from handrail.testing import scenario

    _say(f"Sampled with {settings.model()}, {trials} times each. These are estimates, not proofs.")
    counts = []
    for path in scenario.files(bench.blueprint):
        loaded = scenario.load(path, bench.blueprint)
        failures = [failure for _ in range(trials) if (failure := scenario.run(bench, *loaded))]
        counts.append(trials - len(failures))
        _say(f"  {path.name}: {counts[-1]}/{trials} passed. {failures[0] if failures else ''}")
    for k in sorted({k for k in (1, 2, 4, 8, trials) if k <= trials} if counts else ()):
        mean = sum(scenario.pass_power(count, trials, k) for count in counts) / len(counts)
        _say(f"  pass^{k} = {mean:.2f}")
    listed = bench.services.store.select()
    steps = (step for each in listed for step in bench.engine.steps(each.conversation))
    calls = Counter(step.status for step in steps if step.kind == "model")
    _say(
        f"  Of {calls.total()} model calls, {calls['error']} failed and fell back to embedded mode."
    )


def _record(name: str, conversation: str) -> None:
    from handrail.project import files
    from handrail.testing import recording, scenario
    from handrail.understanding.scene import Scene

    with opened(name, model="") as engine:
        blueprint, steps = engine.services.blueprint, engine.steps(conversation, personal=True)
    if not steps:
        raise NoConversationError(conversation)
    recorded = recording.scenario_of(Scene(blueprint, steps[0].at), steps)
    file = re.sub(r"[^\w-]+", "-", conversation)[:100] + ".yaml"
    files.create(blueprint.folder / scenario.FOLDER, {file: files.as_yaml(recorded)})
    _say(f"Saved {blueprint.folder / scenario.FOLDER / file}. It holds the customer's own words.")
