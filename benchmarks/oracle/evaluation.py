"""Judges a condition with Python's own evaluator, on what tools were given and returned."""

from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

from benchmarks.oracle.guards import Condition
from benchmarks.oracle.log import Values

Records = Mapping[str, tuple[str, str]]


class _Empty(tuple[()]):
    """An argument that was not given: false, with no entries, and neither above nor below."""

    def __lt__(self, other: object) -> bool:
        return False

    __le__ = __gt__ = __ge__ = __lt__


class _Record(str):
    """The value of an option, with its fields."""


def tools(condition: Condition, records: Records) -> set[str]:
    """Every name that may be a tool whose result it reads."""
    return {records[name][0] if name in records else name for name in condition.names}


def truth(
    condition: Condition, arguments: Values, results: Mapping[str, Values], records: Records
) -> bool | None:
    """None where it reads a result or a field that is not there."""
    names = dict(_names(arguments, results, records))
    try:
        return bool(eval(condition.text, {"__builtins__": {"len": len}}, names))
    except (NameError, AttributeError):
        return None


def _names(
    arguments: Values, results: Mapping[str, Values], records: Records
) -> Iterator[tuple[str, Any]]:
    yield from ((tool, SimpleNamespace(**fields)) for tool, fields in results.items())
    for name, value in arguments.items():
        if value is None:
            yield name, _Empty()
        elif name in records:
            (tool, field), record = records[name], _Record(value)
            for option in results.get(tool, {}).get(field, ()):
                vars(record).update(option if option["value"] == value else {})
            yield name, record
        else:
            yield name, SimpleNamespace(**value) if isinstance(value, dict) else value
