"""The processor time of a sentence with values and a question, beside another copy of the code."""

import json
import os
import random
import statistics
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
_WARM_UP = 40
_REQUESTS = (
    "I'd like a table for {party} {day} at {time}, {question}",
    "Hi, can I book for {party} people {day} at {time}? Also, {question}",
    "We need a table {day} at {time} for {party}, and {question}",
    "Please reserve a table for {party} at {time} {day}. By the way, {question}",
)
_ANSWERS = (
    "{party} of us, {day} at {time}, and {question}",
    "We'll be {party} people {day} at {time}. Also, {question}",
    "{day} at {time} for {party} please, {question}",
)
_DAYS = ("tomorrow", "on Friday", "next Monday", "on Saturday", "this Sunday", "on Thursday")
# Each is put after each of the `_LEADS`.
_SUBJECTS = (
    "parking nearby|vegan dishes|high chairs|a dress code|a terrace|gluten-free food|a kids' menu|"
    "wheelchair access|a corkage fee|a private room|a tasting menu|a service charge|bicycle racks|"
    "halal meat|live music|a cloakroom|a cancellation fee|takeaway|outdoor heaters|a full bar|"
    "valet parking|a changing table|dairy-free desserts|a lunch menu|alcohol-free cocktails|"
    "a tram stop close by|large-print menus|a smoking area|birthday cake|vegetarian mains"
)
_LEADS = (
    "do you have {}?|do you offer {}?|does the restaurant have {}?|have you got {}?|"
    "will you have {} that day?|do you happen to have {}?|does your place have {}?|"
    "can we expect {}?"
)


def conversations() -> list[list[str]]:
    """Each ends with the sentence, which opens it or answers. No question comes twice."""
    chance = random.Random(0)
    questions = [lead.format(each) for lead in _LEADS.split("|") for each in _SUBJECTS.split("|")]
    chance.shuffle(questions)
    return [
        [
            *(["I want to book a table"] if number % 2 else []),
            chance.choice(_ANSWERS if number % 2 else _REQUESTS).format(
                party=chance.choice(["two", "3", "four", "5", "six", "7", "8"]),
                day=chance.choice(_DAYS),
                time=f"{chance.randint(5, 9)}{chance.choice(['', ':15', ':30', ':45'])}pm",
                question=question,
            ),
        ]
        for number, question in enumerate(questions)
    ]


@contextmanager
def _worker(code: Path, home: Path) -> Iterator[Callable[[object], Any]]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
    settings = os.environ | {"PYTHONPATH": str(code.resolve()), "HANDRAIL_HOME": str(home)}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, text=True, cwd=code, env=settings
    ) as process:

        def ask(request: object) -> Any:
            assert process.stdin and process.stdout
            print(json.dumps(request), file=process.stdin, flush=True)
            if not (line := process.stdout.readline()):
                raise SystemExit(f"The code in {code} stopped.")
            return json.loads(line)

        yield ask


def sentence(folder: Path, count: int, released: Path | None = None) -> dict[str, Any]:
    """The copies take turns. The last ten sentences are traced, and are not timed."""
    codes = {"now": ROOT} | ({"released": released} if released else {})
    chosen = conversations()[: _WARM_UP + count]
    seen: dict[str, list[dict[str, Any]]] = {name: [] for name in codes}
    with ExitStack() as stack:
        workers = {n: stack.enter_context(_worker(c, folder / n)) for n, c in codes.items()}
        for number, texts in enumerate(chosen):
            request = {"name": f"c{number}", "texts": texts, "traced": number >= len(chosen) - 10}
            for name, ask in workers.items():
                seen[name].append(ask(request))
    figures: dict[str, Any] = {name: _summary(turns[_WARM_UP:]) for name, turns in seen.items()}
    if released:
        figures["to released"] = figures["now"]["mean ms"] / figures["released"]["mean ms"]
    return figures


def _summary(turns: list[dict[str, Any]]) -> dict[str, Any]:
    ms = [turn["ms"] for turn in turns if not turn["counts"]]
    traced = [Counter(turn["counts"]) for turn in turns if turn["counts"]]
    return {
        "mean ms": statistics.fmean(ms),
        "median ms": statistics.median(ms),
        "% with all three values": 100 * statistics.fmean(turn["filled"] for turn in turns),
        "% answered": 100 * statistics.fmean(turn["answered"] for turn in turns),
        **{name: count / len(traced) for name, count in sum(traced, Counter[str]()).items()},
    }
