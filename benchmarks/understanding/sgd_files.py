"""Reads Schema-Guided Dialogue's files, and turns its slots into Handrail's."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

Record = dict[str, Any]
NOW = datetime(2019, 3, 1, 9, tzinfo=UTC)


def dialogues(folder: Path) -> Iterator[tuple[Record, Record]]:
    """Each single-service dialogue, after its service's schema."""
    services = {s["service_name"]: s for s in json.loads((folder / "schema.json").read_bytes())}
    for path in sorted(folder.glob("dialogues_*.json")):
        for dialogue in json.loads(path.read_bytes()):
            if len(dialogue["services"]) == 1:
                yield services[dialogue["services"][0]], dialogue


def acts(turn: Record, act: str) -> dict[str, str]:
    actions = (action for action in turn["frames"][0]["actions"] if action["act"] == act)
    return {action["slot"]: next(iter(action["canonical_values"]), "") for action in actions}


def slot_of(schema: Record) -> Record:
    """The schemas give no types, so a slot's values or its name decide."""
    name, values = schema["name"], schema["possible_values"]
    slot = {"description": schema["description"], "ask": f"What is the {name.replace('_', ' ')}?"}
    if schema["is_categorical"]:
        if set(values) == {"True", "False"}:
            return {**slot, "type": "boolean"}
        if all(value.isdigit() for value in values):
            numbers = [int(value) for value in values]
            return {**slot, "type": "integer", "min": min(numbers), "max": max(numbers)}
        return {**slot, "type": "choice", "options": values}
    kinds = {"date": "date", "time": "time", "amount": "money", "days": "integer"}
    kinds |= {"length": "integer", "recipient": "name"}
    return {**slot, "type": next((kinds[w] for w in name.split("_") if w in kinds), "text")}


def canonical(slot: Record, value: str) -> object:
    match slot["type"]:
        case "integer":
            return int(value)
        case "money":
            return f"{float(value):.2f}"
        case "boolean":
            return value == "True"
    return value
