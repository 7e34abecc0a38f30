"""A strict state machine, an LLM-driven agent and Handrail, on identical tasks.

The arms with a model run if HANDRAIL_MODEL is set, against the endpoint in OPENAI_BASE_URL. A run
goes on from the transcripts that its folder already holds.
"""

import argparse
import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel

from benchmarks.architectures import report, running, samples, sgd_tasks
from benchmarks.architectures.arms.base import Arm
from benchmarks.architectures.arms.driven import Driven
from benchmarks.architectures.arms.railed import Railed
from benchmarks.architectures.arms.strict import Strict
from benchmarks.architectures.backend import Backend
from benchmarks.architectures.meter import EndpointError, Meter

WITH_A_MODEL = ("llm", "model")


def parse_arguments(given: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.architectures", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="holds sgd/")
    add("--out", type=Path, required=True, help="for report.md, chart.svg and transcripts/")
    add("--arms", nargs="*", choices=report.ARMS, help="play only these; none only reports")
    add("--split", default="dev", help="of SGD")
    add("--sample", type=int, nargs=2, default=[24, 6], metavar=("SGD", "WRITTEN"),
        help="how many tasks of each set the arms with a model get")  # fmt: skip
    add("--trials", type=int, default=3, help="of each task, without a model")
    add("--model-trials", type=int, default=1, help="of each task, with one")
    add("--only", default="", metavar="REGEX", help="play only such tasks, to share a run out")
    add("--seed", type=int, default=0, help="of the sample and the customer")
    add("--max-tokens", type=int, default=400, help="of one output of the model")
    add("--text-tools", action="store_true", help="for a server that cannot call tools")
    arguments = parser.parse_args(given)
    if not (arguments.data / "sgd" / arguments.split / "schema.json").is_file():
        parser.error(f"{arguments.data} has no sgd/{arguments.split}/schema.json")
    if min(arguments.trials, arguments.model_trials) < 1 or min(arguments.sample) < 0:
        parser.error("trials start at 1, and a sample at 0")
    # No agent may find the model by itself, or the embedded arm would use it.
    arguments.model = os.environ.pop("HANDRAIL_MODEL", None)
    if arguments.arms is None:
        arguments.arms = [arm for arm in report.ARMS if arguments.model or arm not in WITH_A_MODEL]
    if not arguments.model and set(arguments.arms) & set(WITH_A_MODEL):
        parser.error("the arms `llm` and `model` need HANDRAIL_MODEL")
    return arguments


def remember(arguments: argparse.Namespace) -> dict[str, Any]:
    """The folder's settings. Transcripts made with others must not be mixed in."""
    path = arguments.out / "settings.json"
    names = ["split", "seed", *["model", "max_tokens", "text_tools"] * bool(arguments.model)]
    held: dict[str, Any] = json.loads(path.read_bytes()) if path.exists() else {}
    for name in names:
        if held.setdefault(name, getattr(arguments, name)) != getattr(arguments, name):
            sys.exit(f"{arguments.out} holds a run whose {name} is {held[name]}. Use a new folder.")
    arguments.out.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(held), encoding="utf-8")
    return held


def main(given: list[str] | None = None) -> None:
    arguments, meter = parse_arguments(given), Meter()
    settings = remember(arguments)

    def chat() -> BaseChatModel:
        timeout = float(os.environ.get("HANDRAIL_MODEL_TIMEOUT") or 30)
        options = {"max_tokens": arguments.max_tokens, "use_responses_api": False}
        model: BaseChatModel = init_chat_model(
            arguments.model, temperature=0, timeout=timeout, callbacks=[meter], **options
        )
        return model

    builders: dict[str, Callable[[Backend], Arm]] = {
        "strict": Strict,
        "llm": lambda backend: Driven(backend, chat(), arguments.text_tools),
        "embedded": Railed,
        "model": lambda backend: Railed(backend, chat()),
    }
    with TemporaryDirectory() as home:
        os.environ["HANDRAIL_HOME"] = home
        sets = [sgd_tasks.load(arguments.data / "sgd" / arguments.split), samples.load()]
        tasks, sizes = (
            [task for tasks in sets for task in tasks],
            zip(sets, arguments.sample, strict=True),
        )
        few = [task for pair in sizes for task in running.sample(*pair, arguments.seed)]
        for arm in arguments.arms:
            among = few if arm in WITH_A_MODEL else tasks
            count = arguments.model_trials if arm in WITH_A_MODEL else arguments.trials
            work = [task for task in among if re.search(arguments.only, task.id)], count
            try:
                running.run(arm, builders[arm], *work, arguments.out, meter, arguments.seed)
            except EndpointError as error:
                sys.exit(f"{error} Run the same command again to go on.")
    trials = arguments.trials, arguments.model_trials
    print(report.write(arguments.out, tasks, few, *trials, settings.get("model")))


if __name__ == "__main__":
    main()
