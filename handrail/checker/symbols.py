"""Values as symbols. A symbol gets a meaning only when a branch or a condition looks at it.

A field of a record, an entry of a list, a length and the relation of two values are symbols too,
derived from others. Looking twice gives the same symbol, and so the same meaning.
"""

import itertools
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from handrail.checker.analysis import Analysis
from handrail.checker.domains import LENGTH, UNLISTED, facing, value_of
from handrail.definition import conditions
from handrail.definition.nodes import OTHERWISE
from handrail.definition.template import Reference, template
from handrail.machine.effects import View, at_path
from handrail.machine.snapshot import Result
from handrail.tools.tool import FAILURES, event_name

MARK = "\0"
SAME, ORDER, MEMBER = "=", "<=>", "in"
"""The origins of symbols that stand for a relation between two values."""
_MOST_PASSES = 6
_RELATIONS = {SAME: [SAME, UNLISTED], MEMBER: ["true", "false"]}
DIFFERENCES = {"=": 0, ">": 1, "<": -1}
"""The meaning of an ORDER is those of these signs that are still possible."""
Meanings = Mapping[str, str]


class UndeterminedError(Exception):
    def __init__(self, symbol: str, possibilities: Sequence[str]) -> None:
        self.symbol, self.possibilities = symbol, possibilities


def is_symbol(value: object) -> bool:
    return isinstance(value, str) and MARK in value


def origin(symbol: str) -> str:
    """The slot or field that it came from."""
    return symbol.split(MARK)[1]


def derived(source: str, *bases: Any) -> str:
    return f"{MARK}{source}{MARK}{json.dumps(bases, default=str)}{MARK}"


@lru_cache(maxsize=65536)
def bases(symbol: str) -> tuple[Any, ...]:
    """What it is derived from. Nothing, for one that a customer or a tool gave."""
    parts = symbol.split(MARK)
    return tuple(json.loads(parts[2])) if len(parts) == 4 and parts[2][:1] == "[" else ()


def roots(value: Any) -> list[str]:
    """The symbols that a customer or a tool gave, and that this is or derives from."""
    if not is_symbol(value):
        return []
    return [root for base in bases(value) for root in roots(base)] if bases(value) else [value]


def rebased(value: Any, others: Mapping[str, str]) -> Any:
    """The same derivation from other roots."""
    if not is_symbol(value):
        return value
    parts = [rebased(base, others) for base in bases(value)]
    return derived(origin(value), *parts) if parts else others[value]


def length_of(symbol: str) -> str:
    return derived(f"{LENGTH}({origin(symbol)})", symbol)


class Symbols:
    """The machine's world during a search."""

    timestamp = 0.0
    user = None

    def __init__(self, analysis: Analysis, first: int = 0) -> None:
        self._analysis, self._blueprint = analysis, analysis.blueprint
        self._serials = itertools.count(first)
        self.meanings: Meanings = {}

    def fresh(self, source: str) -> str:
        return f"{MARK}{source}{MARK}{next(self._serials)}{MARK}"

    def read(self, reference: Reference, view: View) -> Any:
        origins = self._blueprint.origins
        if not origins.is_field(reference):
            return view.read(reference)
        held, options = view.slots[reference.name], origins.options_of(reference.name)
        if held is None:
            raise KeyError(reference.name)
        return derived(str(reference), held, options and self.read(options, view))

    def accept(self, slot: str, value: Any, view: View) -> Any:
        return value

    def match(self, slot: str, wish: Any, view: View) -> Any:
        return wish

    def mend(self, slot: str, entries: list[Any], view: View) -> list[Any]:
        return list(entries)

    def objection(self, slot: str, value: Any, view: View) -> str | None:
        return None

    def offered(self, slot: str, view: View) -> Sequence[Any] | None:
        return None

    def entries(self, value: Any, slots: Sequence[str], has_parts: bool) -> list[dict[str, Any]]:
        if not is_symbol(value):
            return [e if has_parts else {slots[0]: e} for e in value or ()]
        count = int(self.spell(length_of(value)))
        passes = range(count if count <= _MOST_PASSES else 2)
        return [{slot: derived(slot, value, n) for slot in slots} for n in passes]

    def compose(self, text: str, view: View) -> str:
        return template(text).fill(lambda reference: str(self.read(reference, view)))

    def equal(self, one: Any, other: Any) -> bool:
        if one == other or not (is_symbol(one) or is_symbol(other)):
            return bool(one == other)
        return self.spell(derived(SAME, *sorted((one, other), key=str))) == SAME

    def length(self, value: Any) -> Any:
        value = self._fixed(value)
        return length_of(value) if is_symbol(value) else conditions.length(value)

    def compare(self, sign: str, left: Any, right: Any) -> bool:
        left, right = self._fixed(left), self._fixed(right)
        if not (is_symbol(left) or is_symbol(right)):
            return conditions.compare(sign, left, right)
        symbol, other = (left, right) if is_symbol(left) else (right, left)
        faced = facing(sign, symbol is left)
        if not is_symbol(other) and self._analysis.domains.knows(origin(symbol), faced, other):
            return conditions.compare(faced, value_of(self.spell(symbol)), other)
        if other is None:
            return False
        if sign in (MEMBER, "is"):
            return self.spell(derived(MEMBER, left, right)) == "true"
        pair = sorted((left, right), key=str)
        order, sign = derived(ORDER, *pair), facing(sign, pair[0] is left)
        possible = "=" if left == right else self.meanings.get(order, "".join(DIFFERENCES))
        holding = "".join(s for s in possible if conditions.compare(sign, DIFFERENCES[s], 0))
        if holding and holding != possible:
            failing = "".join(s for s in possible if s not in holding)
            raise UndeterminedError(order, [holding, failing])
        return bool(holding)

    def _fixed(self, value: Any) -> Any:
        """A field of an option that is written in the definition is known once the option is."""
        name, *path = origin(value).split(".") if is_symbol(value) and bases(value) else [""]
        slot = self._blueprint.definition.slots.get(name)
        if not (path and slot and isinstance(slot.options, list) and not slot.many):
            return value
        chosen = self.spell(bases(value)[0])
        for entry in self._blueprint.slots.entries(name, self._blueprint.slots.today()):
            if event_name(entry.value) == chosen:
                return at_path({**entry.fields, "value": entry.value, "label": entry.label}, path)
        return value

    def spell(self, value: Any) -> str:
        # A field that its option lacks is warned of, and searched as one that could be anything.
        with suppress(LookupError):
            value = self._fixed(value)
        if not is_symbol(value):
            return event_name(value)
        if value not in self.meanings:
            raise UndeterminedError(value, self._possibilities(value))
        return self.meanings[value]

    def result(self, tool: str | None, outcome: str) -> Result:
        """A tool is taken to return every field that is read, unless it failed."""
        paths = () if outcome in FAILURES else self._analysis.fields.get(tool or "", ())
        values = {path: self.fresh(".".join((str(tool), *path))) for path in paths}
        return Result(outcome, nested(values))

    def _possibilities(self, symbol: str) -> list[str]:
        source, analysis = origin(symbol), self._analysis
        if source in _RELATIONS:
            return _RELATIONS[source]
        keys, closed = analysis.branch_keys.get(source, set()), analysis.closed_values(source)
        if closed and source in analysis.record_fields:
            return closed
        return analysis.domains.candidates(source, sorted(keys - {OTHERWISE}), closed)


def nested(values: Mapping[tuple[str, ...], Any]) -> dict[str, Any]:
    """A record that has these values at these paths."""
    fields: dict[str, Any] = {}
    for path, value in values.items():
        inner = fields
        for key in path[:-1]:
            if not isinstance(inner.get(key), dict):
                inner[key] = {}
            inner = inner[key]
        inner[path[-1]] = value
    return fields
