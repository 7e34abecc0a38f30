"""Real values for the symbols of a path, which mean what the path took them to."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from handrail.checker.analysis import Analysis
from handrail.checker.domains import UNLISTED, value_of
from handrail.checker.symbols import (
    DIFFERENCES,
    MEMBER,
    ORDER,
    SAME,
    Meanings,
    bases,
    derived,
    is_symbol,
    length_of,
    nested,
    origin,
)
from handrail.definition.conditions import number
from handrail.definition.template import template
from handrail.machine.effects import View
from handrail.slots import Found, Setting
from handrail.tools.tool import event_name
from handrail.understanding.scene import Scene

_OPTIONS = ("Red", "Green", "Blue", "Amber", "Violet", "Silver", "Coral", "Olive", "Indigo", "Teal")
_EXAMPLES, _SPARE_OPTIONS, _SOME_NUMBER = 6, 2, 100


class Instances:
    def __init__(
        self, analysis: Analysis, scene: Scene, meanings: Meanings, given: Iterable[str]
    ) -> None:
        """`given` are the symbols that the customer gives on the path."""
        self._analysis, self._scene, self._meanings = analysis, scene, meanings
        self._blueprint, self._slots = analysis.blueprint, analysis.blueprint.definition.slots
        self._uses: dict[str, Iterator[int]] = {}
        self._values: dict[str, Any] = {}
        self._said: dict[str, str] = {}
        self._names = itertools.chain(_OPTIONS, (f"Option {n}" for n in itertools.count(11)))
        self._picks = [pick for symbol in given for pick in self._parts(symbol)]
        self.view = View()

    def said(self, symbol: str) -> str:
        """How a customer would type it. Empty where no example is known."""
        self.of(symbol)
        return self._said.get(symbol, "")

    def of(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.of(item) for key, item in value.items()}
        if not is_symbol(value):
            return value
        if value not in self._values:
            self._values[value] = None  # so that two related values do not wait for each other
            self._values[value] = self._chosen(value, origin(value))
        return self._values[value]

    def _count(self, symbol: str) -> int:
        slot = self._slots.get(origin(symbol))
        return int(
            self._meanings.get(length_of(symbol), max(slot.least if slot and slot.of else 1, 1))
        )

    def _entries(self, symbol: str) -> list[dict[str, str]]:
        """As the search derives them."""
        source = origin(symbol)
        loop, slot = self._analysis.domains.looped.get(source), self._slots.get(source)
        parts = loop.binds if loop else (slot.of or [source]) if slot else [f"{source}[]"]
        return [{p: derived(p, symbol, n) for p in parts} for n in range(self._count(symbol))]

    def _is_several(self, symbol: str) -> bool:
        slot = self._slots.get(origin(symbol))
        is_entry = len(bases(symbol)) == 2 and isinstance(bases(symbol)[1], int)
        return not is_entry and bool(slot and (slot.of or slot.many))

    def _parts(self, symbol: str) -> list[str]:
        entries = self._entries(symbol) if self._is_several(symbol) else [{"": symbol}]
        return [part for entry in entries for part in entry.values()]

    def _chosen(self, symbol: str, source: str) -> Any:
        if self._is_several(symbol):
            return self._several(symbol, source)
        if source in self._slots:
            return self._for_slot(source, symbol)
        takers = [s for s in self._slots if str(self._blueprint.origins.options_of(s)) == source]
        if takers:
            return self._options(symbol, takers)
        if source in self._analysis.domains.looped or length_of(symbol) in self._meanings:
            return [self.of(part) for entry in self._entries(symbol) for part in entry.values()]
        for node in self._blueprint.nodes.values():
            for slot, text in node.state.set.items():
                is_free = self._slots[slot].type == "text" and symbol not in self._meanings
                is_copied = isinstance(text, str) and str(template(text).sole_reference) == source
                if is_copied and not is_free:
                    return self._for_slot(slot, symbol)
        meaning = self._meanings.get(symbol, UNLISTED)
        if meaning != UNLISTED:
            return value_of(meaning)
        return next(self._related(symbol), f"‹{source}›")

    def _several(self, symbol: str, slot: str) -> list[Any]:
        entries = [self.of(entry) for entry in self._entries(symbol)]
        if self._slots[slot].of:
            return entries
        values = [value for entry in entries for value in entry.values()]
        for relation, meaning in self._meanings.items():
            if origin(relation) == MEMBER and bases(relation)[1] == symbol:
                member = self.of(bases(relation)[0])
                values = (
                    [member, *values[1:]]
                    if meaning == "true"
                    else [v for v in values if v != member]
                )
        said = {str(self.of(part)): self.said(part) for part in self._parts(symbol)}
        self._said[symbol] = " and ".join(said.get(str(value), str(value)) for value in values)
        return values

    def _options(self, symbol: str, slots: list[str]) -> list[dict[str, Any]]:
        """A record for each option that is picked on the path, with the fields that are read."""
        is_looped = origin(symbol) in self._analysis.domains.looped
        # A loop's entry is also an option of the slot that holds the list.
        picks = [p for p in self._picks if {*map(origin, (p, *bases(p)[:1]))} & {*slots}]
        if is_looped:
            picks = [part for entry in self._entries(symbol) for part in entry.values()]
        count = self._count(symbol) if is_looped or length_of(symbol) in self._meanings else None
        spare = _SPARE_OPTIONS if count is None else count - len(picks)
        picks += [derived(slots[0], symbol, -n - 1) for n in range(spare)]
        records = {}
        for pick in picks:
            paths = [(s, path) for s in slots for path in self._analysis.record_fields.get(s, ())]
            fields = {p: self.of(derived(".".join((s, *p)), pick, symbol)) for s, p in paths}
            name = self.of(pick)
            records[name] = nested(fields) | {"value": name, "label": name}
        return list(records.values())

    def _related(self, symbol: str) -> Iterator[Any]:
        """Values that stand in the relations that the path assumed."""
        for relation, meaning in self._meanings.items():
            kind, pair = origin(relation), bases(relation)
            if kind not in (SAME, ORDER, MEMBER) or symbol not in pair:
                continue
            is_first = pair[0] == symbol
            if kind == MEMBER and (is_first or pair[1] is True):
                yield from [meaning == "true"] * (pair[1] is True)
                continue
            other = self.of(pair[is_first])
            if kind == MEMBER:
                yield [other] * (meaning == "true")
            elif other is None:
                yield from [_SOME_NUMBER] * (
                    kind == ORDER and origin(symbol) not in self._slots and self._is_ordered(symbol)
                )
            elif meaning[0] == "=":
                yield other
            elif kind == ORDER and (near := number(other)) is not None:
                yield str(near + DIFFERENCES[meaning[0]] * (1 if is_first else -1))

    def _is_ordered(self, symbol: str) -> bool:
        tests = (test for each in self._analysis.domains.conditions for test in each.tests)
        return any(t.sign != "==" and origin(symbol) in map(str, (t.left, t.right)) for t in tests)

    def _for_slot(self, slot: str, symbol: str) -> Any:
        slots, meaning = self._blueprint.slots, self._meanings.get(symbol)
        setting = replace(self._scene.setting(self.view, slot), values={})
        wanted = meaning if meaning not in (None, UNLISTED) else next(self._related(symbol), None)
        if slot in self._blueprint.dynamic_slots:
            self._said[symbol] = name = next(self._names) if wanted is None else str(wanted)
            return name
        if wanted is None:
            self._said[symbol], value = self._example(slot, meaning is not None, setting)
            return value
        spelled = event_name(wanted)
        reading = slots.parse(slot, {"true": "yes", "false": "no"}.get(spelled, spelled), setting)
        if not isinstance(reading, Found):
            return wanted
        self._said[symbol] = slots.show(slot, reading.value, setting)
        return reading.value[0] if self._slots[slot].many else reading.value  # type: ignore[index]

    def _example(self, slot: str, is_unlisted: bool, setting: Setting) -> tuple[str, Any]:
        """A valid value that is new."""
        slots, view = self._blueprint.slots, self.view
        listed = {key.casefold() for key in self._analysis.branch_keys.get(slot, ())}
        # Two symbols stand for different values, and for no constant of the definition.
        nodes = self._blueprint.nodes.values()
        taken = [*view.slots.values(), *(v for n in nodes for v in n.state.set.values())]
        taken += [v for s, v in self._values.items() if origin(s) != slot or bases(s)]
        first = next(self._uses.setdefault(slot, itertools.count()))
        tries = range(first, first + _EXAMPLES)
        for count, avoided in (
            *((n, taken) for n in tries),
            *((n, [view.slots.get(slot)]) for n in tries),
        ):
            text = slots.example(slot, setting, count)
            reading = slots.parse(slot, text, setting) if text else None
            value = getattr(reading, "value", None)
            value = value[0] if isinstance(value, list) and self._slots[slot].many else value
            is_new = isinstance(reading, Found) and value not in avoided and [value] not in avoided
            if is_new and not (is_unlisted and event_name(value).casefold() in listed):
                return text, value
        return "", f"{slots.label(slot)} {first + 1}"
