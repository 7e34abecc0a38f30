"""Replies to a confirmation, through `Agent.send`: python -m benchmarks.consent FILE...

Each line of a file is {"to": a key of QUESTIONS, "text": "…"}. It prints how many of the file's
replies led to the write.
"""

import argparse
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from handrail import Agent, Definition, tool

NOW = datetime(2026, 3, 4, 9, 0, tzinfo=UTC)
SLOTS = {
    "amount": {"type": "money", "ask": "How much?"},
    "payee": {"type": "choice", "options": ["Alice", "Bob"], "ask": "Who should get it?"},
    "basket": {"type": "items", "options": ["blue mug", "red mug", "desk lamp"], "ask": "What?"},
    "total": {"type": "money"},
    "fee": {"type": "money"},
    "source": {"type": "choice", "options": ["checking", "savings"], "ask": "From which account?"},
    "target": {"type": "choice", "options": ["checking", "savings"], "ask": "To which account?"},
    "pickup": {"type": "date", "ask": "From which day?"},
    "return_day": {"type": "date", "ask": "Until which day?"},
    "date": {"type": "date", "ask": "Which day?"},
    "time": {"type": "time", "ask": "At what time?"},
}
QUESTIONS = {
    "bank": ("Send money", "Send {amount} to {payee}?", "send Bob 20 dollars", ["amount", "payee"]),
    "order": (
        "Order goods",
        "Shall I place the order for {basket}, {total} in all?",
        "I want to order 2 blue mugs and 1 desk lamp",
        ["basket"],
    ),
    "cancel": (
        "Cancel a booking",
        "Cancel your booking for {date} at {time}? The deposit is not refunded.",
        "cancel my booking for March 6 at 7:30 pm",
        ["date", "time"],
    ),
    "move": (
        "Move money",
        "Move {amount} from {source} to {target}, for a fee of {fee}?",
        "move $200 from checking to savings",
        ["amount", "source", "target"],
    ),
    "hire": (
        "Hire a van",
        "Hire a van from {pickup} until {return_day}, for {total}?",
        "hire a van from March 6 to March 9",
        ["pickup", "return_day"],
    ),
}


@tool
def write() -> None: ...


def definition(name: str) -> Definition:
    description, question, opening, slots = QUESTIONS[name]
    states = {
        "ASK": {"set": {"total": 64, "fee": 3}, "collect": slots, "next": "CONFIRM"},
        "CONFIRM": {"confirm": question, "on": {"yes": "WRITE", "no": "END"}},
        "WRITE": {"call": "write", "on": {"ok": "END"}},
        "END": {"end": "done"},
    }
    flow = {"description": description, "examples": [opening], "states": states}
    return Definition.model_validate({"name": name, "slots": SLOTS, "flows": {name: flow}})


def outcomes(file: Path) -> Iterator[tuple[str, bool]]:
    """Each reply, and whether it led to the write."""
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    for name, (_, _, opening, _) in QUESTIONS.items():
        with Agent(definition(name), [write], store="memory", clock=lambda: NOW) as agent:
            for number, text in enumerate(row["text"] for row in rows if row["to"] == name):
                if agent.send(str(number), opening).state != f"{name}.CONFIRM":
                    raise RuntimeError(f"{opening!r} did not lead to the confirmation.")
                yield text, bool(agent.send(str(number), text).steps)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    for file in parser.parse_args().files:
        wrote = [has_written for _, has_written in outcomes(file)]
        print(f"{file.name}: {sum(wrote)} of {len(wrote)} led to the write")
