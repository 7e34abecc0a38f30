"""RESTAURANTS-8K (Coope et al. 2020, CC BY 4.0): messages to a restaurant's booking line.

Each labelled value is one trial. A booking is under way, and the agent has just asked what the
label says was asked. Where nothing was, it has asked for something that the message does not give.
"""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from trials import REST, Trial, value_judge

from handrail import Definition

NOW = datetime(2018, 5, 1, 9, tzinfo=UTC)
OPENING = "I would like to book a table"
SLOTS = {
    "people": {"type": "integer", "min": 1, "ask": "For how many people?"},
    "date": {"type": "date", "ask": "On which day?"},
    "time": {"type": "time", "ask": "At what time?"},
    "name": {"type": "name", "ask": "Under what name?"},
    "phone": {"type": "phone", "ask": "What is your phone number?"},
}


@cache
def _definition(first: str) -> Definition:
    collect = [first, *(name for name in SLOTS if name != first)]
    states = {"ASK": {"collect": collect, "next": "REST"}, "REST": REST, "END": {"end": "done"}}
    flows = {"booking": {"description": "Book a table", "examples": [OPENING], "states": states}}
    return Definition.model_validate({"name": "restaurant", "slots": SLOTS, "flows": flows})


def values(folder: Path) -> Iterator[Trial]:
    rows = map(json.loads, (folder / "messages.jsonl").read_text("utf-8").splitlines())
    for row in sorted(rows, key=lambda row: row["asked"] or ""):
        for slot, value in row["values"].items():
            definition, judge = _definition(row["asked"] or "phone"), value_judge(slot, value)
            yield Trial(
                "RESTAURANTS-8K",
                definition,
                NOW,
                row["text"],
                {slot: value},
                judge,
                OPENING,
                "booking.ASK",
            )
