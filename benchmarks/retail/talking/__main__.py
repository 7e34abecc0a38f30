import argparse
import logging
import os
import random
import threading
from datetime import UTC, datetime
from multiprocessing.pool import ThreadPool
from pathlib import Path

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel

from benchmarks.desk import Desk, shard, write
from benchmarks.relay import Waiting
from benchmarks.retail import talking, tasks
from benchmarks.retail.building import build
from benchmarks.retail.talking.arms import Driven, Railed
from benchmarks.retail.talking.playing import Transcript, play
from benchmarks.retail.talking.report import SAVED, report
from benchmarks.retail.talking.watching import Watched
from handrail import settings

TASKS, SEED = 24, 0
NOW = datetime(2024, 5, 15, 15, tzinfo=UTC)
AT_ONCE = 4
"""With a provider, whose rate is limited."""
_building = threading.Lock()


def drawn(data: Path) -> dict[str, tasks.Task]:
    """By labels that tell a stand-in nothing about the task."""
    every = tasks.load(data)
    chosen = random.Random(SEED).sample(every, min(TASKS, len(every)))
    return {f"c{number:02}": task for number, task in enumerate(chosen, 1)}


def _converse(
    task: tasks.Task, data: Path, arm: str, customer: BaseChatModel, model: BaseChatModel
) -> Transcript:
    shop = Watched(tasks.database(data))
    if arm == "llm":
        return play(task, shop, customer, Driven(shop, data, model).answer)
    # The first build makes the folder of manuals that the others share.
    with _building:
        reader = model if isinstance(model, Waiting) else settings.model()
        # Prompts state the time, and a stored reply is found by its prompt.
        agent = build(shop, data, reader, clock=lambda: NOW)
    with agent:
        return play(task, shop, customer, Railed(agent).answer)


def run(data: Path, arm: str, relay: Path | None, part: slice, saved: Path) -> None:
    chosen = drawn(data)
    mine = list(chosen)[part]
    desks = [Desk(relay / side) for side in ("customer", "agent")] if relay else []
    for desk in desks:
        desk.open(list(chosen), mine)
    tasks.database(data)

    def one(label: str) -> None:
        file = saved / f"{label}.json"
        file.unlink(missing_ok=True)
        models = [Waiting(desk=desk, conversation=label) for desk in desks]
        models = models or [init_chat_model(settings.model(), **settings.model_options())] * 2
        try:
            transcript = _converse(chosen[label], data, arm, *models)
            write(file, SAVED.dump_json(transcript, indent=1).decode())
        except Exception:
            logging.exception("%s broke off, and has no transcript.", label)
        for desk in desks:
            desk.close(label)

    with ThreadPool(TASKS if relay else AT_ONCE) as pool:
        pool.map(one, mine, chunksize=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=talking.__doc__)
    parser.add_argument("data", type=Path, help="the folder with db.json, tasks.json and policy.md")
    parser.add_argument("--arm", choices=("handrail", "llm"), required=True)
    parser.add_argument("--relay", type=Path, metavar="FOLDER", help="one for each arm")
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="by default the relay's")
    parser.add_argument("--shard", type=shard, default="1/1", metavar="I/N")
    parser.add_argument("--report", action="store_true", help="only report on what is saved")
    arguments = parser.parse_args()
    data, arm, relay = arguments.data, arguments.arm, arguments.relay
    folder = arguments.out or relay or settings.home() / "retail"
    saved = folder / "transcripts" / arm
    if not (data / "tasks.json").exists():
        parser.error(f"{data} has no tasks.json.")
    if not arguments.report:
        if relay:
            if (relay / "arm").exists() and (relay / "arm").read_text(encoding="utf-8") != arm:
                parser.error(f"{relay} serves the other arm. Give each arm its own folder.")
            write(relay / "arm", arm)
            # A call that timed out would be read by the embedded reader in the model's place.
            os.environ["HANDRAIL_MODEL_TIMEOUT"] = "999999"
        elif not settings.model():
            parser.error("Set HANDRAIL_MODEL, or give --relay.")
        run(data, arm, relay, arguments.shard, saved)
    text = report(saved, len(drawn(data)))
    write(folder / f"report-{arm}.txt", text + "\n")
    print(text)


if __name__ == "__main__":
    main()
