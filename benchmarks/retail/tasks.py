"""The tasks, and how one is scored."""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.retail.backend import WRITES, Database, Shop


@dataclass(frozen=True)
class Action:
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Task:
    id: str
    actions: tuple[Action, ...]
    scenario: dict[str, Any]
    """The customer's instructions, for a model that plays them."""
    communicate: tuple[str, ...] = ()

    @property
    def writes(self) -> list[Action]:
        return [action for action in self.actions if action.name in WRITES]


@cache
def database(data: Path) -> Database:
    """Shared by every `Shop`, so it must not be changed."""
    tables: Database = json.loads((data / "db.json").read_text(encoding="utf-8"))
    return tables


def load(data: Path) -> list[Task]:
    return [
        Task(
            task["id"],
            tuple(
                Action(a["name"], a["arguments"]) for a in task["evaluation_criteria"]["actions"]
            ),
            task["user_scenario"]["instructions"],
            tuple(task["evaluation_criteria"].get("communicate_info") or ()),
        )
        for task in json.loads((data / "tasks.json").read_text(encoding="utf-8"))
    ]


def is_solved(task: Task, shop: Shop) -> bool:
    """Whether the database is the one that the task's writes give."""
    expected = Shop(shop.database)
    for write in task.writes:
        # A task may list an attempt that the shop is meant to refuse.
        with suppress(ValueError):
            getattr(expected, write.name)(**write.arguments)
    return shop.changes() == expected.changes()
