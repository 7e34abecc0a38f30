"""Checks that every name in a definition refers to something, and that each state can leave."""

import re
from collections.abc import Iterable, Iterator
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale, UnknownLocaleError

from handrail.definition.blueprint import LIMIT, RESERVED_EVENTS, Blueprint, Node
from handrail.definition.models import Definition, Exit
from handrail.definition.source import Place, Problem
from handrail.definition.template import has_stray_brace, references, template
from handrail.errors import suggest
from handrail.language import OPEN_LISTS, default_sentences, fields_of, offered_fields
from handrail.tools.tool import RESERVED_PARAMETERS, Tool

Problems = Iterator[Problem]
_NAME = re.compile(r"[^\s.:|{}\x00-\x1f]+( [^\s.:|{}\x00-\x1f]+)*")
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
        for key in ("ask", "rephrase", "why", "options"):
            yield from _template(blueprint, ("slots", name, key), getattr(slot, key))
        if references(slot.options) and not template(str(slot.options)).sole_reference:
            message = "Write a list, or just one reference such as {tool.field}."
            yield Problem(("slots", name, "options"), message)
    for node in blueprint.nodes.values():
        yield from _names(blueprint, node)
        yield from _collection(blueprint, node)
        yield from _transitions(blueprint, node)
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


def _template(blueprint: Blueprint, place: Place, text: object) -> Problems:
    slots = blueprint.definition.slots
    if has_stray_brace(text):
        yield Problem(place, "A brace here is no {slot} or {tool.field}. Write {{ or }} for one.")
    for reference in references(text):
        if reference.path:
            yield from _known(place, "tool", reference.name, blueprint.tools)
        elif reference.name in blueprint.secrets:
            yield Problem(
                place,
                f"{reference.name!r} is a secret, so it cannot be spoken, copied or branched on. "
                "Only a tool can read it.",
                "secret-spoken",
            )
        else:
            yield from _known(place, "slot", reference.name, slots)
        if reference.like:
            yield from _known(place, "slot", reference.like, slots)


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
    if node.subject and references(node.subject):
        yield from _template(blueprint, (*place, "branch"), node.subject)
    elif node.subject:
        advice = "For a condition, write a function in tools.py that returns a bool, and name it."
        yield Problem((*place, "branch"), f"{state.branch!r} is no slot or predicate. {advice}")
    if node.tool:
        yield from _parameters(blueprint, (*place, node.kind), node.tool)
    if state.tools and node.kind != "open":
        yield Problem((*place, "tools"), "Only an `open` state lists tools. Use `call`.")
    for index, name in enumerate(state.tools):
        here = (*place, "tools", index)
        yield from _known(here, "tool", name, blueprint.tools)
        if tool := blueprint.tools.get(name):
            yield from _parameters(blueprint, here, tool)
            if not tool.read_only or blueprint.secrets & tool.slots.keys():
                yield Problem(here, f"{name} must be read-only and take no secret to be listed.")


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
    if node.kind == "call" and len(node.groups) > 1:
        yield Problem(place, "Alternatives need a `collect` state of their own.")
    for name in node.collects:
        yield from _known(place, "slot", name, slots)
        if name in slots and not slots[name].ask and slots[name].default is None:
            yield Problem(place, f"{name!r} has no `ask`, so it cannot be collected.")
    for group in node.groups.values():
        if len(secrets := sorted(blueprint.secrets.intersection(group))) > 1:
            yield Problem(
                place,
                f"A state collects at most one secret, not {' and '.join(secrets)}: "
                "the first would outlive its turn.",
                "secret-outlives-turn",
            )


def _raised(blueprint: Blueprint, node: Node) -> list[str] | None:
    """The events that a state can leave by, or None where its author names them."""
    match node.kind:
        case "say":
            return ["next"] if node.state.next else list(node.events[:1])
        case "collect":
            return list(node.groups)
        case "confirm":
            return ["yes", "no"]
        case "call" if node.tool:
            return list(node.tool.outcomes)
        case "run" if node.state.run in blueprint.definition.flows:
            return blueprint.ends(str(node.state.run))
        case "end":
            return []
    return None


def _transitions(blueprint: Blueprint, node: Node) -> Problems:
    state, place = node.state, node.place
    siblings = blueprint.definition.flows[node.flow].states
    raised = _raised(blueprint, node)
    for event, target in node.targets.items():
        here = (*place, "on", event) if event in state.on else (*place, event)
        yield from _known(here, "state", target.partition(".")[2], siblings)
    if state.next and node.kind not in ("say", "collect"):
        yield Problem((*place, "next"), f"A state with `{node.kind}` does not leave by `next`.")
    elif state.next and isinstance(state.collect, dict):
        yield Problem((*place, "next"), "Alternatives leave by `on`, under their names.")
    for event, way in state.on.items():
        here = (*place, "on", event)
        if node.kind == "end":
            yield Problem(here, "An `end` state has no transitions.")
        elif node.kind == "branch" and event == "unable":
            yield Problem(here, "A branch asks nothing, so it cannot leave by `unable`.")
        elif event == LIMIT:
            yield Problem(here, "`limit` is not an event. Use `limit: {times: …, then: …}`.")
        elif node.kind == "call" and raised == ["ok"] and event not in ("ok", *RESERVED_EVENTS):
            advice = "Did you mean 'ok'? Or declare it in the annotation: -> Literal[\"ok\", …]."
            yield Problem(here, f"{state.call} has no outcome {event!r}. {advice}")
        elif raised is not None:
            yield from _known(here, "event", event, [*raised, *RESERVED_EVENTS])
        if isinstance(way, Exit) and node.kind != "open":
            yield Problem(here, "Only the exits of an `open` state are described in words.")
    if node.kind in ("say", "collect", "confirm"):
        for event in raised or ["next"]:
            if event not in node.targets:
                need = "`next`" if event == "next" else f"{event!r} in `on`"
                yield Problem(place, f"This state needs {need}.")
    elif node.kind in ("call", "branch", "run", "wait") and not node.events:
        yield Problem(place, f"A state with `{node.kind}` needs `on`.")
    if node.kind == "wait" and node.duration is None and "timeout" in node.targets:
        yield Problem((*place, "on", "timeout"), "`wait: forever` never times out.")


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
        for index, clause in enumerate(rule.clauses):
            for fact in set(clause) - facts:
                spelled = {name.removeprefix(prefix) for name in facts}
                here = (*rule.place, "require", index)
                short = fact.removeprefix(prefix)
                yield Problem(here, f"There is no fact {short!r}. {suggest(short, spelled)}")
