"""Careless answers to one question: python -m benchmarks.careless FILE... [--misses]

Each line has a slot, a customer's answer, and the value that a clerk would write down, or null
where a clerk would ask again. Whatever the agent then holds is right or wrong, unless it asked.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from handrail import Agent, Definition, Reply

NOW = datetime(2026, 3, 4, 10, tzinfo=ZoneInfo("America/New_York"))
OPENING = "Let us open the measured flow"


def _definition(name: str, slot: dict[str, Any]) -> Definition:
    states = {
        "ASK": {"collect": [name], "next": "REST"},
        "REST": {"wait": "forever", "on": {"done": "END"}},
        "END": {"end": "done"},
    }
    flows = {"details": {"examples": [OPENING], "states": states}}
    return Definition.model_validate({"name": "form", "slots": {name: slot}, "flows": flows})


def same(held: Any, wanted: Any) -> bool:
    """Case and a list's order do not count, nor the parts of an address that were not labelled."""
    if isinstance(held, list) and isinstance(wanted, list):
        return sorted(map(str, held)) == sorted(map(str, wanted))
    if isinstance(wanted, dict) and "street" in wanted:
        return all(same(held.get(part), text) for part, text in wanted.items())
    if isinstance(held, str) and isinstance(wanted, str):
        return held.casefold().rstrip(".") == wanted.casefold().rstrip(".")
    return bool(held == wanted)


def judged(path: Path) -> Iterator[tuple[dict[str, Any], str, Reply]]:
    def question(row: dict[str, Any]) -> str:
        return json.dumps([row["slot"]["type"], row["name"], row["slot"]])

    rows = sorted(map(json.loads, path.read_text("utf-8").splitlines()), key=question)
    for alike in (list(group) for _, group in groupby(rows, question)):
        name = alike[0]["name"]
        with Agent(_definition(name, alike[0]["slot"]), store="memory", clock=lambda: NOW) as agent:
            for number, row in enumerate(alike):
                agent.send(f"c{number}", OPENING)
                reply = agent.send(f"c{number}", row["text"])
                if name not in reply.slots:
                    yield row, "asked", reply
                else:
                    yield row, "right" if same(reply.slots[name], row["value"]) else "wrong", reply


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    for path in arguments.files:
        verdicts, valued = Counter[str](), 0
        for row, verdict, reply in judged(path):
            verdicts[verdict] += 1
            valued += row["value"] is not None
            if arguments.misses and verdict != ("asked" if row["value"] is None else "right"):
                got = reply.slots.get(row["name"], reply.text[:60])
                print(f"{verdict} {row['name']}: {row['text']} = {row['value']} -> {got!r}")
        print(
            f"{path.name}: {verdicts['wrong']} of {verdicts.total()} wrong, "
            f"{verdicts['right']} right of the {valued} that have a value"
        )


if __name__ == "__main__":
    main()
