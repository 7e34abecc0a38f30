"""Checks that every name in a definition refers to something, and that each state can leave."""

import re
from collections.abc import Iterable, Iterator
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale, UnknownLocaleError

from handrail.definition.blueprint import Blueprint
from handrail.definition.conditions import ORDERINGS, Condition, Constant, number
from handrail.definition.models import Definition, Exit
from handrail.definition.nodes import LIMIT, RESERVED_EVENTS, Branching, Node, Opening, Running
from handrail.definition.source import Place, Problem
from handrail.definition.template import Reference, has_stray_brace, references, template
from handrail.errors import suggest
from handrail.language import OPEN_LISTS, default_sentences, fields_of, offered_fields
from handrail.slots.types import TYPES
from handrail.tools.tool import RESERVED_PARAMETERS, Tool

Problems = Iterator[Problem]
_NAME = re.compile(r"[^\s.:|{}\x00-\x1f]+( [^\s.:|{}\x00-\x1f]+)*")
_FORMS = {"date": "2026-03-01", "time": "19:30"}
_SLOT_NAME = re.compile(r"[\w-]+")


def _known(place: Place, what: str, name: str, valid: Iterable[str]) -> Problems:
    if name not in valid:
        yield Problem(place, f"There is no {what} {name!r}. {suggest(name, valid)}")


def settings(definition: Definition) -> Problems:
    """What must be right before anything can be built from the definition."""
    try:
        Locale.parse(definition.locale.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        yield Problem(("locale",), f"{definition.locale!r} is no locale. Write one such as en_GB.")
    if definition.timezone:
        try:
            ZoneInfo(definition.timezone)
        except (KeyError, ValueError, OSError):
            yield from _known(("timezone",), "zone", definition.timezone, available_timezones())
    for name in definition.words:
        yield from _known(("words", name), "word list", name, OPEN_LISTS)
    for name, sentence in definition.sentences.items():
        yield from _known(("sentences", name), "sentence", name, default_sentences())
        for used in sorted(fields_of(sentence)) if name in default_sentences() else ():
            yield from _known(("sentences", name), "field", used, offered_fields(name))
    for name in definition.slots:
        if name in RESERVED_PARAMETERS or not _SLOT_NAME.fullmatch(name):
            yield Problem(
                ("slots", name),
                "A slot's name is letters, digits, _ and -, and not user or idempotency_key.",
            )
    for name, flow in definition.flows.items():
        places = [("flows", name), *(("flows", name, "states", state) for state in flow.states)]
        for place in places:
            if not _NAME.fullmatch(place[-1]):
                yield Problem(place, "A name cannot be empty, or have any of . : | { } in it.")


def structure(blueprint: Blueprint) -> Problems:
    definition = blueprint.definition
    for name, slot in definition.slots.items():
        for key in ("ask", "rephrase", "why", "options", "suggest", "show"):
            yield from _template(blueprint, ("slots", name, key), getattr(slot, key))
        if references(slot.options) and not template(str(slot.options)).sole_reference:
            message = "Write a list, or just one reference such as {tool.field}."
            yield Problem(("slots", name, "options"), message)
        if slot.suggest is not None and not template(slot.suggest).sole_reference:
            message = "Write just one reference such as {tool.field}."
            yield Problem(("slots", name, "suggest"), message)
        yield from _parts(blueprint, name)
    if definition.handoff is not None:
        yield from _known(("handoff",), "flow", definition.handoff, definition.flows)
    for node in blueprint.nodes.values():
        yield from _names(blueprint, node)
        yield from _collection(blueprint, node)
        yield from _transitions(blueprint, node)
        yield from node.faults()
    for name, flow in definition.flows.items():
        for index, end in enumerate(flow.keep):
            yield from _known(("flows", name, "keep", index), "end", end, blueprint.ends(name))
        for node in blueprint.nodes_of(name):
            callee = node.state.run
            if callee in definition.flows and any(
                inner.state.run == name for inner in blueprint.reach(callee)
            ):
                yield Problem(
                    (*node.place, "run"),
                    f"Recursive run: {callee!r} leads back to {name!r}. Loop with `next` instead.",
                    "recursive-run",
                )
    yield from _rules(blueprint)


def _parts(blueprint: Blueprint, name: str) -> Problems:
    slots, origins = blueprint.definition.slots, blueprint.origins
    for index, part in enumerate(slots[name].of):
        place = ("slots", name, "of", index)
        yield from _known(place, "slot", part, slots)
        spec = slots.get(part)
        if spec and (spec.secret or spec.of or not (spec.ask or spec.default is not None)):
            yield Problem(place, f"{part!r} needs an `ask`, and can be no secret and no list.")
    options = origins.options_of(name)
    if options and name in origins.sources(options):
        yield Problem(("slots", name, "options"), f"The options of {name} come from {name} itself.")


def _template(blueprint: Blueprint, place: Place, text: object) -> Problems:
    slots = blueprint.definition.slots
    if has_stray_brace(text):
        yield Problem(
            place,
            "A brace here is no {slot} or {tool.field}. Write {{ or }} for one. "
            "To format a field, name a slot after a colon, as in {tool.field:amount}.",
        )
    for reference in references(text):
        if blueprint.origins.is_result(reference):
            yield from _known(place, "tool", reference.name, blueprint.tools)
        elif reference.name in blueprint.secrets:
            yield Problem(
                place,
                f"{reference.name!r} is a secret, so it cannot be spoken, copied or branched on. "
                "Only a tool can read it.",
                "secret-spoken",
            )
        elif reference.path:
            yield from _field(blueprint, place, reference)
        else:
            yield from _known(place, "slot", reference.name, slots)
        if reference.like:
            yield from _known(place, "slot", reference.like, slots)


def _field(blueprint: Blueprint, place: Place, reference: Reference) -> Problems:
    name, key = reference.name, reference.path[0]
    slot = blueprint.definition.slots[name]
    if slot.of:
        yield from _known(place, f"part of {name} called", key, slot.of)
    elif isinstance(slot.options, list):
        for entry in blueprint.slots.entries(name, blueprint.slots.today()):
            what = f"field of the option {entry.value!r} called"
            yield from _known(place, what, key, ["value", "label", *entry.fields])
    elif slot.options is None and slot.type in TYPES.keys() - {"address"}:
        yield Problem(place, f"There is no tool {name!r}, and that {slot.type} has no fields.")


def _condition(blueprint: Blueprint, place: Place, condition: Condition) -> Problems:
    for reference in condition.references:
        yield from _template(blueprint, place, reference)
    for test in condition.tests:
        for one, other in ((test.left, test.right), (test.right, test.left)):
            if isinstance(one, Reference) and isinstance(other, Constant) and test.sign != "is":
                yield from _constant(blueprint, place, str(one), test.sign, other.value)


def _constant(blueprint: Blueprint, place: Place, name: str, sign: str, value: object) -> Problems:
    """A slip in one would make a rule that never applies."""
    slot = blueprint.definition.slots.get(name)
    if slot is None or value is None:
        return
    if slot.type == "choice" and isinstance(slot.options, list) and sign not in ORDERINGS:
        options = blueprint.slots.options(name, blueprint.slots.today()).values()
        yield from _known(place, f"option of {name} called", str(value), [*map(str, options)])
    elif slot.type in ("integer", "number", "money") and number(value) is None:
        yield Problem(place, f"{name} is a number, and {value!r} is none.")
    elif slot.type in _FORMS and not re.fullmatch(
        re.sub(r"\d", r"\\d", _FORMS[slot.type]), str(value)
    ):
        yield Problem(place, f"Write a {slot.type} as '{_FORMS[slot.type]}', not {value!r}.")
    elif slot.type == "boolean" and not isinstance(value, bool):
        yield Problem(place, f"{name} is true or false, and never {value!r}.")


def _names(blueprint: Blueprint, node: Node) -> Problems:
    state, place, slots = node.state, node.place, blueprint.definition.slots
    for key in ("say", "confirm", "open", "handoff", "note"):
        yield from _template(blueprint, (*place, key), getattr(state, key))
    for index, slot in enumerate(state.clear):
        yield from _known((*place, "clear", index), "slot", slot, slots)
    for slot, value in state.set.items():
        yield from _known((*place, "set", slot), "slot", slot, slots)
        yield from _template(blueprint, (*place, "set", slot), value)
        if slot in blueprint.secrets:
            yield Problem((*place, "set", slot), "Only the customer can give a secret.")
    if state.call is not None:
        yield from _known((*place, "call"), "tool", state.call, blueprint.tools)
    if state.run is not None:
        yield from _known((*place, "run"), "flow", state.run, blueprint.definition.flows)
    if isinstance(node, Branching):
        yield from _template(blueprint, (*place, "branch"), node.subject)
        yield from (
            _condition(blueprint, (*place, "branch"), node.condition) if node.condition else ()
        )
    if isinstance(node, Running) and node.each:
        yield from _loop(blueprint, node)
    if node.tool:
        yield from _parameters(blueprint, (*place, node.kind), node.tool)
    if state.tools and not isinstance(node, Opening):
        yield Problem((*place, "tools"), "Only an `open` state lists tools. Use `call`.")
    for index, name in enumerate(state.tools):
        here = (*place, "tools", index)
        yield from _known(here, "tool", name, blueprint.tools)
        if tool := blueprint.tools.get(name):
            yield from _parameters(blueprint, here, tool)
            if not tool.read_only or blueprint.secrets & tool.slots.keys():
                yield Problem(here, f"{name} must be read-only and take no secret to be listed.")


def _loop(blueprint: Blueprint, node: Running) -> Problems:
    place, flow = (*node.place, "each"), blueprint.definition.flows.get(str(node.state.run))
    yield from _template(blueprint, place, node.each)
    for slot in node.binds:
        yield from _known((*node.place, "as"), "slot", slot, blueprint.definition.slots)
    if blueprint.secrets.intersection(node.binds):
        yield Problem((*node.place, "as"), "Only the customer can give a secret.")
    if flow and flow.keep:
        yield Problem(place, f"{node.state.run} is kept, so it could run only for the first entry.")
    inner = [each.state for each in blueprint.reach(str(node.state.run))] if flow else []
    if any(str(node.each) in (*state.set, *state.clear) for state in inner):
        yield Problem(place, f"{node.state.run} changes {node.each}, which the loop is over.")


def _parameters(blueprint: Blueprint, place: Place, tool: Tool) -> Problems:
    slots = blueprint.definition.slots
    for name, required in tool.slots.items():
        if required and name not in slots:
            yield Problem(
                place, f"{tool.name} takes {name!r}, which is no slot. {suggest(name, slots)}"
            )
    for name, parameter in tool.undo.parameters.items() if tool.undo else ():
        if parameter.required and parameter.source in blueprint.secrets:
            yield Problem(
                place,
                f"The undo of {tool.name} takes the secret {name!r}, which is gone by then.",
                "secret-outlives-turn",
            )


def _collection(blueprint: Blueprint, node: Node) -> Problems:
    place, slots = (*node.place, "collect"), blueprint.definition.slots
    if node.state.collect is not None and not (node.groups and all(node.groups.values())):
        yield Problem(place, "`collect` needs at least one slot.")
    for name in node.collects:
        yield from _known(place, "slot", name, slots)
        if name in slots and not slots[name].ask and slots[name].default is None:
            yield Problem(place, f"{name!r} has no `ask`, so it cannot be collected.")
        others = {slot for other in blueprint.nodes_of(node.flow) for slot in other.collects}
        for part in others.intersection(slots[name].of if name in slots else ()):
            yield Problem(
                place, f"{part!r} is a part of {name}, so this flow cannot collect it too."
            )
    for group in node.groups.values():
        if len(secrets := sorted(blueprint.secrets.intersection(group))) > 1:
            yield Problem(
                place,
                f"A state collects at most one secret, not {' and '.join(secrets)}: "
                "the first would outlive its turn.",
                "secret-outlives-turn",
            )


def _transitions(blueprint: Blueprint, node: Node) -> Problems:
    state, place, raised = node.state, node.place, node.raises
    siblings = blueprint.definition.flows[node.flow].states
    for event, target in node.targets.items():
        here = (*place, "on", event) if event in state.on else (*place, event)
        yield from _known(here, "state", target.partition(".")[2], siblings)
    if state.next and not node.takes_next:
        yield Problem((*place, "next"), f"A state with `{node.kind}` does not leave by `next`.")
    for event, way in state.on.items():
        here = (*place, "on", event)
        if event == LIMIT:
            yield Problem(here, "`limit` is not an event. Use `limit: {times: …, then: …}`.")
        elif raised is not None:
            yield from _known(here, "event", event, [*raised, *RESERVED_EVENTS])
        if isinstance(way, Exit) and not isinstance(node, Opening):
            yield Problem(here, "Only the exits of an `open` state are described in words.")
    if node.must_handle_all:
        for event in (event for event in raised or () if event not in node.targets):
            need = "`next`" if event == "next" else f"{event!r} in `on`"
            yield Problem(place, f"This state needs {need}.")
    elif node.needs_a_way_on and not node.events:
        yield Problem(place, f"A state with `{node.kind}` needs `on`.")


def _facts(blueprint: Blueprint) -> set[str]:
    ends = {f"{flow}.{end}" for flow in blueprint.definition.flows for end in blueprint.ends(flow)}
    return ends | {f"{n.id}.{event}" for n in blueprint.nodes.values() for event in n.targets}


def _rules(blueprint: Blueprint) -> Problems:
    facts = _facts(blueprint)
    for rule in blueprint.rules:
        before = (*rule.place, "before")
        if rule.place[0] == "rules":
            yield from _known(before, "tool", rule.before, blueprint.tools)
            prefix = ""
        else:
            flow, _, state = rule.before.partition(".")
            yield from _known(before, "state", state, blueprint.definition.flows[flow].states)
            prefix = f"{flow}."
        for condition in rule.conditions:
            yield from _condition(blueprint, rule.place, condition)
        for index, clause in enumerate(rule.clauses):
            for fact in rule.facts.intersection(clause) - facts:
                spelled = {name.removeprefix(prefix) for name in facts}
                here = (*rule.place, "require", index)
                short = fact.removeprefix(prefix)
                yield Problem(here, f"There is no fact {short!r}. {suggest(short, spelled)}")
