"""Opening requests, through `Agent.send`: python -m benchmarks.openings FILE...

Each line of a file is {"agent": "shop", "text": "…", "flow": "…"}, where `agent` is a sample or a
folder. Each message opens a conversation. It has started another flow if any flow but its own
starts, and is asked about if its own is among the choices of the reply. A call for a
person counts as the flow "person".
"""

import argparse
import json
import os
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from handrail import Agent, Reply

NOW = datetime(2026, 3, 4, 9, 0, tzinfo=UTC)
STARTED, ASKED, ANOTHER, NEITHER = (
    "started its flow",
    "asked about it",
    "started another",
    "neither",
)


def verdict(flow: str, reply: Reply, agent: Agent) -> str:
    read = (step for step in agent.steps(reply.conversation) if step.kind == "understood")
    commands = [command for step in read for command in step.details["commands"]]
    started = {command["flow"] for command in commands if command["do"] == "start"}
    if any(c["do"] == "person" for c in commands):
        started = {"person"}
    if started:
        return STARTED if started == {flow} else ANOTHER
    return ASKED if any(choice["value"] == flow for choice in reply.choices) else NEITHER


def rows(file: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line]


def outcomes(file: Path) -> Iterator[tuple[str, str, Reply]]:
    """Each message, what came of it, and the reply."""
    by_agent = itemgetter("agent")
    for name, own in groupby(sorted(rows(file), key=by_agent), by_agent):
        with Agent.load(name, store="memory", clock=lambda: NOW) as agent:
            for number, row in enumerate(own):
                reply = agent.send(f"c{number}", row["text"])
                yield row["text"], verdict(row["flow"], reply, agent), reply


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each one that went wrong")
    arguments = parser.parse_args()
    with TemporaryDirectory() as home:
        os.environ["HANDRAIL_HOME"] = home
        for file in arguments.files:
            counts = Counter[str]()
            for text, outcome, reply in outcomes(file):
                counts[outcome] += 1
                if arguments.misses and outcome != STARTED:
                    print(f"  {outcome}: {text!r} -> {reply.text[-100:]!r}")
            shares = (f"{name} {counts[name]}" for name in (STARTED, ASKED, ANOTHER, NEITHER))
            print(f"{file.name}, n={counts.total()}: {', '.join(shares)}")


if __name__ == "__main__":
    main()
