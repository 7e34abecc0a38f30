"""How well messages are understood, through the public API: python benchmarks/understanding DATA

With HANDRAIL_MODEL set, the measured turns go to that model. Each data set's module states its
method.
"""

import argparse
import os
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import clinc
import nlupp
import restaurant8k
import sgd
from langchain_core.globals import set_llm_cache
from outputs import Outputs
from trials import Trial, run, summary

ROWS: dict[str, tuple[str, Callable[[Path], Iterator[Trial]]]] = {
    "answers": ("sgd/{split}", sgd.answers),
    "confirmations": ("sgd/{split}", sgd.confirmations),
    "values": ("nlupp", nlupp.values),
    "bookings": ("restaurant8k", restaurant8k.values),
    "requests": ("clinc150", clinc.requests),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds a folder for each data set")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--split", default="dev", help="of SGD")
    parser.add_argument("--sample", type=int, metavar="N", help="measure N turns of each row")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    parser.add_argument(
        "--outputs", type=Path, help="keep the model's outputs here, and reuse them"
    )
    parser.add_argument("--misses", action="store_true", help="print each turn that went wrong")
    arguments = parser.parse_args()
    for row in arguments.rows:
        folder = ROWS[row][0].format(split=arguments.split)
        if not (arguments.data / folder).is_dir():
            parser.error(f"{arguments.data} has no folder {folder}")
    return arguments


def sample(trials: list[Trial], size: int, seed: int) -> list[Trial]:
    """At random, but with a quarter at least for a small group, and with like agents together."""
    shuffled = random.Random(seed).sample(trials, len(trials))
    groups = dict.fromkeys(trial.group for trial in trials)
    floor = [t for g in groups for t in [t for t in shuffled if t.group == g][: size // 4]]
    chosen = list({id(trial): trial for trial in floor + shuffled}.values())[:size]
    return sorted(chosen, key=lambda trial: [*trial.definition.flows, *trial.definition.slots])


def measure(trials: list[Trial], model: str | None, misses: bool) -> list[bool]:
    """Prints a row's figures, and returns for each turn whether it needed no model call."""
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    unaided = []
    for trial, reply in run(trials, model):
        verdict = trial.judge(reply)
        verdicts[trial.group][verdict] += 1
        unaided.append(reply.model_calls == 0)
        if misses and verdict not in ("right", trial.expected):
            heard = f"{reply.state} {reply.slots} {reply.text[:60]!r}"
            print(f"  {verdict}: {trial.message!r} is {trial.expected} -> {heard}", flush=True)
    for group, counts in sorted(verdicts.items()):
        print(f"{group}, {summary(counts)}", flush=True)
    return unaided


def main() -> None:
    arguments = parse_arguments()
    # Only the measured turn may go to the model, so no agent is left to find it by itself.
    model = os.environ.pop("HANDRAIL_MODEL", None)
    if model and arguments.outputs:
        set_llm_cache(Outputs(arguments.outputs, model))
    unaided: list[bool] = []
    with TemporaryDirectory() as home:
        os.environ["HANDRAIL_HOME"] = home
        for row in arguments.rows:
            folder, load = ROWS[row]
            trials = list(load(arguments.data / folder.format(split=arguments.split)))
            if arguments.sample:
                trials = sample(trials, arguments.sample, arguments.seed)
            unaided += measure(trials, model, arguments.misses)
    if model:
        print(f"No model call: {sum(unaided) / len(unaided):.1%} of {len(unaided)} turns")


if __name__ == "__main__":
    main()
