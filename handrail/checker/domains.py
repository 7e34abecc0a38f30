"""The few values that stand for all that a symbol can be.

Conditions compare a value only with constants that the definition names. So one value from each
stretch between those constants, and each constant itself, cover every way that they can come out.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Any

from handrail.definition.blueprint import Blueprint
from handrail.definition.conditions import ORDERINGS, Condition, Constant, Length, compare, number
from handrail.definition.nodes import Branching, Running
from handrail.definition.template import references
from handrail.tools.tool import event_name

UNLISTED = "\1"
"""The meaning of a symbol that matches no key of any branch, and no constant."""
LENGTH = "len"
PASSES = (1, 2, 0)
"""The lengths that a list is tried with. A third pass of a loop begins as the second does."""
_WORDS = {"true": True, "false": False, "None": None}
_CENT = Decimal("0.01")


def value_of(meaning: str) -> Any:
    return _WORDS.get(meaning, meaning)


def facing(sign: str, is_left: bool) -> str:
    """The sign as it reads with the value on its left, and the constant on its right."""
    return sign if is_left else sign.translate(str.maketrans("<>", "><"))


@dataclass
class Domains:
    blueprint: Blueprint
    _candidates: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def conditions(self) -> list[Condition]:
        branches = (n for n in self.blueprint.nodes.values() if isinstance(n, Branching))
        own = [node.condition for node in branches if node.condition]
        return own + [condition for rule in self.blueprint.rules for condition in rule.conditions]

    @cached_property
    def _tests(self) -> dict[str, set[tuple[str, Any]]]:
        """For each slot and field, the signs and constants that its value can meet."""
        found: dict[str, set[tuple[str, Any]]] = {}
        for test in (test for condition in self.conditions for test in condition.tests):
            for one, other in ((test.left, test.right), (test.right, test.left)):
                if isinstance(other, Constant) and test.sign != "in":
                    name = LENGTH if isinstance(one, Length) else str(one)
                    sign = facing(test.sign, one is test.left)
                    found.setdefault(name, set()).add((sign, other.value))
        copies = [
            (slot, str(reference))
            for node in self.blueprint.nodes.values()
            for slot, value in node.state.set.items()
            for reference in references(value)
        ]
        for _ in copies:
            for target, source in copies:
                found.setdefault(source, set()).update(found.get(target, ()))
        return found

    def knows(self, origin: str, sign: str, constant: Any) -> bool:
        return (sign, constant) in self._tests.get(_pooled(origin), ())

    def candidates(self, origin: str, keys: Iterable[str], closed: list[str] | None) -> list[str]:
        """One for each way in which the keys of branches and all the conditions can come out."""
        if origin not in self._candidates:
            keys, tests = list(keys), sorted(self._tests.get(_pooled(origin), ()), key=str)
            folded, distinct = {key.casefold() for key in keys}, dict[object, str]()
            for meaning in closed or [*keys, *self._around(origin, tests)]:
                is_own = (
                    meaning.casefold() in folded
                    or (bool(keys) and meaning in _WORDS)
                    or self._is_counted(origin, meaning)
                )
                distinct.setdefault((is_own and meaning, *_outcomes(meaning, tests)), meaning)
            self._candidates[origin] = list(distinct.values())
        return self._candidates[origin]

    def _is_counted(self, origin: str, meaning: str) -> bool:
        return origin in (f"{LENGTH}({name})" for name in self.looped) and int(meaning) in PASSES

    def _around(self, origin: str, tests: list[tuple[str, Any]]) -> Iterator[str]:
        slot = self.blueprint.definition.slots.get(origin)
        constants = [constant for sign, constant in tests if sign != "is"]
        numbers = {n for n in map(number, constants) if n is not None}
        is_number = _pooled(origin) == LENGTH or (
            slot and slot.type in ("integer", "number", "money")
        )
        if is_number or any(isinstance(constant, Decimal) for constant in constants):
            yield from self._numbers(
                origin,
                numbers | ({Decimal()} if len(constants) < len(tests) or not numbers else set()),
            )
        else:
            is_ordered = any(sign in ORDERINGS for sign, _ in tests)
            for constant in (constant for constant in constants if isinstance(constant, str)):
                yield from _neighbours(constant) if is_ordered else [constant]
            yield from [] if is_ordered else [UNLISTED]
        # What the customer gives is never empty. A slot that is skipped holds no symbol.
        if slot is None and _pooled(origin) != LENGTH:
            yield from (event_name(c) for _, c in tests if c is None or isinstance(c, bool))
            yield from ["false"] * any(isinstance(constant, bool) for _, constant in tests)

    def _numbers(self, origin: str, constants: set[Decimal]) -> Iterator[str]:
        ordered, slot = sorted(constants), self.blueprint.definition.slots.get(origin)
        near = [c + step for step in (1, 0, -1, _CENT, -_CENT) for c in ordered]
        near += [(low + high) / 2 for low, high in pairwise(ordered)]
        near += [Decimal(int(c)) + step for c in ordered for step in (0, 1, -1)]
        near += [n for n in map(number, (slot.min, slot.max) if slot else ()) if n is not None]
        for value in [*map(Decimal, PASSES), *near] if _pooled(origin) == LENGTH else near:
            if self._can_be(origin, value):
                yield format(value.normalize(), "f")

    def _can_be(self, origin: str, value: Decimal) -> bool:
        blueprint = self.blueprint
        if _pooled(origin) == LENGTH:
            name = origin.removeprefix(f"{LENGTH}(").removesuffix(")")
            slot = blueprint.definition.slots.get(name)
            least, most = (
                (max(slot.least, 1), slot.most) if slot and slot.of else (int(bool(slot)), value)
            )
            return value == int(value) and least <= value <= most
        with suppress(ValueError):
            if origin in blueprint.definition.slots and origin not in blueprint.dynamic_slots:
                blueprint.slots.accept(origin, format(value, "f"), blueprint.slots.today())
            return True
        return False

    @cached_property
    def looped(self) -> dict[str, Running]:
        """Each loop, by the slot or field that it is over, or that is copied there."""
        nodes = self.blueprint.nodes.values()
        found = {str(n.each): n for n in nodes if isinstance(n, Running) and n.each}
        for slot, value in (item for node in nodes for item in node.state.set.items()):
            found |= {str(r): found[slot] for r in references(value) if slot in found}
        return found


def _pooled(origin: str) -> str:
    return LENGTH if origin.startswith(f"{LENGTH}(") else origin


def _outcomes(meaning: str, tests: Iterable[tuple[str, Any]]) -> Iterator[object]:
    value = value_of(meaning)
    for sign, constant in tests:
        try:
            yield compare(sign, value, constant)
        except ValueError:
            yield None


def _neighbours(text: str) -> list[str]:
    """A date, a time or any other text, with one just before it and one just after."""
    with suppress(ValueError, OverflowError):
        return [str(date.fromisoformat(text) + timedelta(days)) for days in (1, 0, -1)]
    with suppress(ValueError):
        moment = datetime.fromisoformat(f"2000-01-02T{text}")
        return [f"{moment + timedelta(minutes=step):%H:%M}" for step in (1, 0, -1)]
    return [f"{text} ", text, text[:-1]]
