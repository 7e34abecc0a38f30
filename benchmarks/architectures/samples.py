"""The model-written tasks for the sample agents, which `written/*.yaml` hold."""

import runpy
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from benchmarks.architectures.tasks import Business, Detour, Line, Need, Row, Rules, Task, Value
from handrail import settings
from handrail.definition import loader
from handrail.tools.tool import Tool

GROUP = "Model-written"
NOW = datetime(2026, 3, 2, 9, tzinfo=UTC)
Record = dict[str, Any]


def _database(agent: str) -> Path:
    return settings.home() / f"{agent}.sqlite"


def _rows(agent: str, query: str) -> list[Row]:
    if not _database(agent).exists():
        return []
    with closing(sqlite3.connect(_database(agent))) as db:
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(query)]


def _business(agent: str, file: Record) -> Business:
    blueprint = loader.load(agent)
    definition, code = blueprint.definition, runpy.run_path(str(blueprint.folder / "tools.py"))
    validators = [code[slot.validator] for slot in definition.slots.values() if slot.validator]
    rules = file["rules"] | {"needs": [Need(**need) for need in file["rules"]["needs"]]}
    return Business(
        definition.model_copy(update={"knowledge": blueprint.folder / str(definition.knowledge)}),
        [*(item for item in code.values() if isinstance(item, Tool)), *validators],
        NOW,
        file["policy"].strip(),
        Rules(**rules),
        lambda: _database(agent).unlink(missing_ok=True),
        partial(_rows, agent, file["rows"]),
        file["read_back"],
        file["cues"],
    )


def _value(value: Any) -> Value:
    if isinstance(value, dict):
        return Value(value, (" and ".join(f"{n} of {name}" for name, n in value.items()),))
    return Value(value, (str(value),))


def _line(entry: Record, wants: dict[str, Value]) -> Line:
    """`gives` names values that the customer already wanted, and `sets` holds new ones."""
    values = {slot: wants[slot] for slot in entry.get("gives", ())}
    values |= {slot: _value(value) for slot, value in entry.get("sets", {}).items()}
    return Line(entry["say"], "own", values)


def _task(agent: str, name: str, entry: Record, file: Record, business: Business) -> Task:
    wants = {slot: _value(v) for slot, v in (file["wants"] | entry.get("wants", {})).items()}
    options = ("at", "hears", "agrees", "answer", "is_last")
    detours = [
        Detour(_line(detour, wants), **{key: detour[key] for key in options if key in detour})
        for detour in entry.get("detours", ())
    ]
    held = [*wants.items(), *(pair for d in detours for pair in d.line.values.items())]
    return Task(
        f"{agent}-{name}",
        GROUP,
        business,
        wants,
        requests=[_line(entry, wants), *(Line(text, "borrowed") for text in file["requests"])],
        answers=[
            Line(wording.format(value.spoken[0]), "borrowed", {slot: value})
            for slot, value in held
            for wording in file["answers"][slot]
        ],
        objections=[],
        yeses=[Line(text, "borrowed") for text in file["yeses"]],
        detours=detours,
        goal=[{field: [value] for field, value in row.items()} for row in entry["goal"]],
        reaches=entry.get("reaches"),
        is_scripted=True,
    )


def load() -> list[Task]:
    tasks = []
    for path in sorted((Path(__file__).parent / "written").glob("*.yaml")):
        file = YAML(typ="safe").load(path)
        business = _business(path.stem, file)
        tasks += [
            _task(path.stem, name, entry, file, business) for name, entry in file["tasks"].items()
        ]
    return tasks
