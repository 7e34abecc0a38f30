"""One measured turn: the agent, the message that leads up to it, and how its reply is judged."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from handrail import Agent, Definition, Reply

REST = {"wait": "forever", "on": {"done": "END"}}
"""A state in which a run keeps its slots, so that a reply still shows them."""


@dataclass(frozen=True)
class Trial:
    group: str
    """The figure that it counts toward."""
    definition: Definition
    now: datetime
    message: str
    expected: object
    judge: Callable[[Reply], str]
    opening: str | None = None
    """Takes the agent to the question. It never goes to a model."""
    rests_in: str | None = None
    """The state that the opening must reach."""


def judge_value(slot: str, expected: object, reply: Reply) -> str:
    if slot not in reply.slots:
        return "asked again"
    return "right" if reply.slots[slot] == expected else "wrong"


def value_judge(slot: str, expected: object) -> Callable[[Reply], str]:
    return partial(judge_value, slot, expected)


def run(trials: Sequence[Trial], model: str | None) -> Iterator[tuple[Trial, Reply]]:
    for _, same_agent in groupby(trials, lambda trial: id(trial.definition)):
        yield from _run_on_one_agent(list(same_agent), model)


def _run_on_one_agent(trials: list[Trial], model: str | None) -> Iterator[tuple[Trial, Reply]]:
    with ExitStack() as stack:
        # Two agents on one store let the opening pass the model by.
        store = Path(stack.enter_context(TemporaryDirectory()), "store.db") if model else "memory"
        build = partial(Agent, trials[0].definition, store=store, clock=lambda: trials[0].now)
        embedded = stack.enter_context(build())
        measured = stack.enter_context(build(model=model)) if model else embedded
        for number, trial in enumerate(trials):
            if trial.opening:
                state = embedded.send(f"c{number}", trial.opening).state
                if state != trial.rests_in:
                    raise RuntimeError(f"{trial.opening!r} led to {state}, not {trial.rests_in}.")
            yield trial, measured.send(f"c{number}", trial.message)


def summary(verdicts: Counter[str]) -> str:
    total = verdicts.total()
    shares = (f"{name} {count / total:.1%} ({count})" for name, count in verdicts.most_common())
    return f"n={total}: {', '.join(shares)}"
