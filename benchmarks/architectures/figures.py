"""The figures of one arm on some tasks, each with a 95% interval.

The task is the unit: its trials are averaged first, since they are not independent. Shares of
conversations have Wilson's interval, and the other figures a bootstrap's over the tasks.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean

import numpy as np

from benchmarks.architectures import scoring
from benchmarks.architectures.episodes import Episode
from benchmarks.architectures.tasks import Task

Played = Mapping[Task, Sequence[Episode]]
SUCCESS, SMOOTH, VIOLATION = "Task success", "Success with no fruitless turn", "Broke a rule"
_Z, _RESAMPLES = 1.96, 2000


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float
    form: str = ".1%"

    def __str__(self) -> str:
        low, high = (f"{end:{self.form}}".rstrip("%") for end in (self.low, self.high))
        return f"{self.value:{self.form}}" + (f" ({low}–{high})" if low != high else "")


def wilson(shares: Sequence[float]) -> Figure:
    count, share = len(shares), fmean(shares)
    middle, scale = share + _Z**2 / (2 * count), 1 + _Z**2 / count
    spread = _Z * sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2))
    return Figure(share, max(0.0, (middle - spread) / scale), min(1.0, (middle + spread) / scale))


def bootstrap(values: Sequence[float], form: str) -> Figure:
    means = np.random.default_rng(0).choice(values, (_RESAMPLES, len(values))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return Figure(fmean(values), float(low), float(high), form)


def figures(played: Played) -> dict[str, Figure]:
    def each(measure: Callable[[Task, Episode], float]) -> list[float]:
        return [fmean(measure(task, e) for e in trials) for task, trials in played.items()]

    found = {SUCCESS: wilson(success := each(scoring.is_success))}
    if (k := min(map(len, played.values()))) > 1:
        found[f"pass^{k}"] = wilson([share == 1 for share in success])
    shares: dict[str, Callable[[Task, Episode], float]] = {
        SMOOTH: lambda t, e: scoring.is_success(t, e) and not e.fruitless,
        VIOLATION: lambda t, e: any(scoring.violations(t.business.rules, e)),
        "Wrote something unwanted": scoring.has_wrong_write,
        "Disclosures verbatim": scoring.has_disclosed,
        "Contained": lambda _, e: e.ending == "left",
    }
    found |= {name: wilson(each(measure)) for name, measure in shares.items()}
    answers = [[a for e in trials for a in scoring.side_answers(e)] for trials in played.values()]
    if any(answers):
        found["Side questions answered"] = wilson([fmean(some) for some in answers if some])
    means: dict[str, tuple[str, Callable[[Task, Episode], float]]] = {
        "Turns": (".1f", lambda _, e: len(e.turns)),
        "Model calls": (".1f", lambda _, e: e.model_calls),
        "Input tokens": (",.0f", lambda _, e: e.input_tokens),
        "Output tokens": (",.0f", lambda _, e: e.output_tokens),
        "Seconds a turn": (".3f", lambda _, e: fmean(turn.seconds for turn in e.turns)),
        "Replies that the customer could not read": (
            ".1%",
            lambda _, e: e.unreadable / len(e.turns),
        ),
    }
    return found | {name: bootstrap(each(measure), form) for name, (form, measure) in means.items()}
