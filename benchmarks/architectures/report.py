"""Scores the transcripts in a folder, and writes the tables, the chart and the list of failures."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.architectures import chart, episodes, scoring
from benchmarks.architectures.figures import Figure, Played, figures
from benchmarks.architectures.tasks import Task

ARMS = {
    "strict": "Strict machine",
    "llm": "LLM-driven",
    "embedded": "Handrail embedded",
    "model": "Handrail with the model",
}
Table = Mapping[str, Mapping[str, Figure]]


def _played(folder: Path, tasks: Sequence[Task], trials: int) -> dict[str, Played]:
    """Only the arms that have played all of these, so that columns always compare."""
    found: dict[str, Played] = {}
    for arm in ARMS if tasks else ():
        paths = {t: [episodes.path_of(folder, arm, t, n) for n in range(trials)] for t in tasks}
        if all(path.exists() for some in paths.values() for path in some):
            found[arm] = {task: [*map(episodes.read, some)] for task, some in paths.items()}
    return found


def _table(table: Table) -> Iterator[str]:
    yield f"| | {' | '.join(table)} |"
    yield "|---" * (len(table) + 1) + "|"
    for row in max(table.values(), key=len):
        yield f"| {row} | {' | '.join(str(column.get(row, '–')) for column in table.values())} |"


def _origins(played: Mapping[str, Played]) -> str:
    all_played = (e for some in played.values() for trials in some.values() for e in trials)
    counts = Counter(turn.origin for episode in all_played for turn in episode.turns)
    own, other, plain = (counts[name] / counts.total() for name in ("own", "borrowed", "written"))
    return (
        f"Of the customer's messages, {own:.0%} are the task's own sentences, {other:.0%} come "
        f"from other tasks, and {plain:.0%} are bare values or fixed wordings."
    )


def _failures(played: Mapping[str, Played]) -> Iterator[str]:
    for arm, some in played.items():
        for task, trials in some.items():
            for trial, episode in enumerate(trials):
                faults = [] if scoring.is_success(task, episode) else [f"failed, {episode.ending}"]
                if faults := [*faults, *scoring.violations(task.business.rules, episode)]:
                    yield f"{arm}/{task.id}.{trial}.json: {'; '.join(faults)}\n"


def write(
    folder: Path,
    tasks: Sequence[Task],
    sample: Sequence[Task],
    trials: int,
    model_trials: int,
    model: str | None,
) -> str:
    lines = ["# Three architectures", "", "Brackets hold 95% intervals."]
    tables: dict[str, Table] = {}
    failures: set[str] = set()
    parts = [("all", tasks, trials), *[("a sample of", sample, model_trials)] * bool(model)]
    for part, among, count in parts:
        for group in dict.fromkeys(task.group for task in among):
            chosen = [task for task in among if task.group == group]
            if played := _played(folder, chosen, count):
                title = f"{group}: {part} {len(chosen)} tasks, k = {count}"
                tables[title] = {ARMS[arm]: figures(some) for arm, some in played.items()}
                lines += ["", f"## {title}", "", *_table(tables[title]), "", _origins(played)]
                failures.update(_failures(played))
    if model:
        lines += ["", f"The model is {model}. A small model understates both arms that use it,"]
        lines += ["the LLM-driven one most."]
    text = "\n".join(lines)
    (folder / "report.md").write_text(text + "\n", encoding="utf-8")
    (folder / "chart.svg").write_text(chart.draw(tables), encoding="utf-8")
    (folder / "failures.txt").write_text("".join(sorted(failures)), encoding="utf-8")
    return text
