"""Fields that a definition reads, and that their record is known not to have."""

from collections.abc import Iterator, Sequence
from typing import Any

from handrail.checker.layouts import Layout, entries_of, layouts, results_of
from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import Branching, Running
from handrail.definition.source import Place, Problem
from handrail.definition.template import Reference, references
from handrail.errors import suggest
from handrail.slots.types.address import PARTS

WARNINGS = ("unknown-field",)
_OF_A_SLOT = ("ask", "rephrase", "why", "options", "suggest", "show")
_OF_A_STATE = ("say", "confirm", "open", "handoff", "note")
_ADDRESS = dict.fromkeys(PARTS, str)


class _NoFieldError(LookupError):
    def __init__(self, owner: str, key: str, known: Sequence[str]) -> None:
        super().__init__(f"{owner} has no field {key!r}. {suggest(key, known)}")


def find(blueprint: Blueprint) -> Iterator[Problem]:
    worded = (blueprint, *blueprint.translations.values())
    for place, reference in dict.fromkeys(pair for each in worded for pair in _mentions(each)):
        try:
            _read(blueprint, reference)
        except _NoFieldError as error:
            yield Problem(place, str(error), "unknown-field")


def _mentions(blueprint: Blueprint) -> Iterator[tuple[Place, Reference]]:
    texts: list[tuple[Place, object]] = []
    for name, slot in blueprint.definition.slots.items():
        texts += [(("slots", name, key), getattr(slot, key)) for key in _OF_A_SLOT]
    for node in blueprint.nodes.values():
        texts += [((*node.place, key), getattr(node.state, key)) for key in _OF_A_STATE]
        texts += [((*node.place, "set", slot), value) for slot, value in node.state.set.items()]
        if isinstance(node, Branching | Running):
            key = "branch" if isinstance(node, Branching) else "each"
            texts += [((*node.place, key), reference) for reference in node.steered_by]
    for rule in blueprint.rules:
        texts += [(rule.place, r) for condition in rule.conditions for r in condition.references]
    for place, text in texts:
        yield from ((place, Reference(r.name, r.path)) for r in references(text) if r.path)


def _read(blueprint: Blueprint, reference: Reference) -> list[Layout]:
    """All that a reference can be. A field is wrong only if none of its owner's layouts has it."""
    if blueprint.origins.is_result(reference):
        chain = blueprint.tools[reference.name].chain
        found = [layout for tool in chain for layout in results_of(tool.returns)]
    else:
        found = _records(blueprint, reference.name)
    for depth, key in enumerate(reference.path):
        if None in found or not found:
            return [None]
        records = [layout for layout in found if isinstance(layout, dict)]
        kinds = [record[key] for record in records if key in record]
        if key.isdecimal():
            kinds += [kind for layout in found if isinstance(layout, list) for kind in layout]
        if not kinds and [] not in found:
            owner = str(Reference(reference.name, reference.path[:depth]))
            raise _NoFieldError(owner, key, [name for record in records for name in record])
        found = [layout for kind in kinds for layout in layouts(kind)]
    return found


def _records(blueprint: Blueprint, name: str) -> list[Layout]:
    """What the fields of a slot are read from."""
    slot = blueprint.definition.slots[name]
    if slot.of:
        return [{part: _held(blueprint, part) for part in slot.of}]
    if slot.type != "choice":
        return layouts(_held(blueprint, name))
    options: list[Layout] = [None]
    if isinstance(slot.options, list):
        entries = blueprint.slots.entries(name, blueprint.slots.today())
        options = [dict(entry.fields) for entry in entries]
    elif (source := blueprint.origins.options_of(name)) and source.path:
        try:
            options = entries_of(_read(blueprint, source))
        except _NoFieldError:
            return [None]  # It is reported at the slot's `options`.
    named = {"value": Any, "label": str}
    return [option | named if isinstance(option, dict) else None for option in options]


def _held(blueprint: Blueprint, name: str) -> object:
    """The kind of a slot's own value, where a choice is only its option's `value`."""
    slot = blueprint.definition.slots[name]
    if slot.many or slot.type == "items" or blueprint.slots.is_custom(name):
        return Any
    return _ADDRESS if slot.type == "address" else str
