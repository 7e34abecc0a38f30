"""NLU++ (Casanueva et al. 2022, CC BY 4.0): every labelled date, time, amount and count.

Each value is one trial, in which the agent asks for its slot. It is measured twice: answered with
the labelled words alone, and with the whole message, which is often itself a question. For the
whole message the agent has all the typed slots that the message is labelled with. The locale is
en_GB, and a money slot is in the currency of its label.
"""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from trials import REST, Trial, value_judge

from handrail import Definition

NOW = datetime(2022, 3, 15, 9, tzinfo=UTC)
OPENING = "Let us open the measured flow"
TYPES = {
    **dict.fromkeys(("date", "date_from", "date_to"), "date"),
    **dict.fromkeys(("time", "time_from", "time_to"), "time"),
    **dict.fromkeys(("people", "adults", "kids", "rooms", "number"), "integer"),
    "amount_of_money": "money",
}


@cache
def _definition(names: tuple[str, ...], currency: str) -> Definition:
    slots = {
        name: {"type": TYPES[name], "ask": f"What is the {name.replace('_', ' ')}?"}
        | ({"currency": currency} if TYPES[name] == "money" else {})
        for name in names
    }
    states = {"ASK": {"collect": names, "next": "REST"}, "REST": REST, "END": {"end": "done"}}
    flows = {"details": {"examples": [OPENING], "states": states}}
    return Definition.model_validate(
        {"name": "nlupp", "locale": "en_GB", "slots": slots, "flows": flows}
    )


def _canonical(kind: str, value: Any) -> object:
    match kind:
        case "date":
            return "{year:04}-{month:02}-{day:02}".format(**value)
        case "time":
            return "{hour:02}:{minute:02}".format(**value)
        case "money":
            return f"{next(iter(value.values())):.2f}"
    return value


def _trials(folder: Path, whole: bool) -> Iterator[Trial]:
    for path in sorted(folder.glob("*/fold*.json")):
        for example in json.loads(path.read_bytes()):
            labels = example.get("slots", {})
            # A few labels have no normalised value.
            names = [n for n in TYPES if isinstance(labels.get(n, {}).get("value"), dict | int)]
            unit = labels["amount_of_money"]["value"] if "amount_of_money" in names else {}
            currency = next((c for c in ("EUR", "GBP") if c in unit.values()), "USD")
            for name in names:
                expected = _canonical(TYPES[name], labels[name]["value"])
                others = [other for other in names if whole and other != name]
                yield Trial(
                    "NLU++ whole messages" if whole else "NLU++ labelled words",
                    _definition((name, *others), currency),
                    NOW,
                    example["text"] if whole else labels[name]["text"],
                    {name: expected},
                    value_judge(name, expected),
                    OPENING,
                    "details.ASK",
                )


def values(folder: Path) -> Iterator[Trial]:
    trials = [*_trials(folder, whole=False), *_trials(folder, whole=True)]
    # Building an agent takes longer than a turn, so the trials of each stay together.
    yield from sorted(trials, key=lambda trial: trial.definition.model_dump_json())
