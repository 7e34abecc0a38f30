"""Values as symbols. A symbol gets a meaning only when a branch looks at it."""

import itertools
import json
from collections.abc import Mapping
from typing import Any

from handrail.checker.analysis import Analysis
from handrail.definition.blueprint import OTHERWISE
from handrail.definition.template import template
from handrail.machine.effects import View
from handrail.machine.snapshot import Result
from handrail.tools.tool import FAILURES, event_name

MARK = "\0"
UNLISTED = "\1"
"""The meaning of a symbol that matches no key of any branch."""
SAME = "="
_PAIR = f"{MARK}{SAME}{MARK}"
Meanings = Mapping[str, str]


class UndeterminedError(Exception):
    def __init__(self, symbol: str) -> None:
        self.symbol = symbol


def is_symbol(value: object) -> bool:
    return isinstance(value, str) and MARK in value


def origin(symbol: str) -> str:
    """The slot or `tool.field` that it came from."""
    return symbol.split(MARK)[1]


def equalities(meanings: Meanings) -> list[list[Any]]:
    """The pairs of values that a path took to be equal."""
    equal = (
        pair for pair, meaning in meanings.items() if pair.startswith(_PAIR) and meaning == SAME
    )
    return [json.loads(pair.removeprefix(_PAIR)) for pair in equal]


class Symbols:
    """The machine's world during a search."""

    timestamp = 0.0
    user = None

    def __init__(self, analysis: Analysis, first: int = 0) -> None:
        self._analysis = analysis
        self._serials = itertools.count(first)
        self.meanings: Meanings = {}

    def fresh(self, source: str) -> str:
        return f"{MARK}{source}{MARK}{next(self._serials)}{MARK}"

    def accept(self, slot: str, value: Any, view: View) -> Any:
        return value

    def match(self, slot: str, wish: Any, view: View) -> Any:
        return wish

    def compose(self, text: str, view: View) -> str:
        return template(text).fill(lambda reference: str(view.read(reference)))

    def equal(self, one: Any, other: Any) -> bool:
        if one == other or not (is_symbol(one) or is_symbol(other)):
            return bool(one == other)
        return self.spell(_PAIR + json.dumps([one, other])) == SAME

    def spell(self, value: Any) -> str:
        if not is_symbol(value):
            return event_name(value)
        if value not in self.meanings:
            raise UndeterminedError(value)
        return self.meanings[value]

    def result(self, tool: str | None, outcome: str) -> Result:
        """A tool is taken to return every field that is read, unless it failed."""
        fields: dict[str, Any] = {}
        paths = () if outcome in FAILURES else self._analysis.fields.get(tool or "", ())
        for path in paths:
            inner = fields
            for key in path[:-1]:
                if not isinstance(inner.get(key), dict):
                    inner[key] = {}
                inner = inner[key]
            inner[path[-1]] = self.fresh(".".join((str(tool), *path)))
        return Result(outcome, fields)

    def possibilities(self, symbol: str) -> list[str]:
        source = origin(symbol)
        if source == SAME:
            return [SAME, UNLISTED]
        keys = sorted(self._analysis.branch_keys.get(source, set()) - {OTHERWISE})
        values = self._analysis.closed_values(source)
        if values is None:
            return [*keys, UNLISTED]
        folded = {key.casefold() for key in keys}
        listed = [v for v in values if v.casefold() in folded or v in ("true", "false")]
        return listed + [value for value in values if value not in listed][:1]
