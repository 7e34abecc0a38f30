"""The parts of a prompt: the agent, what its tools returned, and where the conversation stands."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from handrail.definition.template import references
from handrail.machine.effects import View
from handrail.machine.snapshot import Phase
from handrail.slots import Setting
from handrail.slots.types.catalogue import Entry
from handrail.understanding import clarifying
from handrail.understanding.prompts.budget import Section, fixed
from handrail.understanding.situation import Situation
from retrieval import Excerpt

_EXAMPLES, _DAYS = 2, 15
_BRIEF = 120
_LINE = 700
"""A result with more characters is given in parts, so that the relevant ones can be chosen."""


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def flows(situation: Situation, likeliest: Sequence[str]) -> Section:
    blueprint, lines = situation.blueprint.default, []
    for name in blueprint.startable:
        flow = blueprint.definition.flows[name]
        names = ", ".join(_askable(situation, [name])) or "none"
        examples = " ".join(map(as_json, flow.examples[:_EXAMPLES]))
        lines.append(f"{name}: {flow.description or name}. Slots: {names}. As: {examples}")
    return Section("Flows", lines, 6, [blueprint.startable.index(name) for name in likeliest])


def _askable(situation: Situation, flows: Sequence[str]) -> list[str]:
    names = dict.fromkeys(slot for flow in flows for slot in situation.blueprint.askable(flow))
    return [slot for slot in names if slot not in situation.blueprint.secrets]


def slots(situation: Situation, likeliest: Sequence[str]) -> Section:
    blueprint, lines = situation.blueprint.default, []
    names = _askable(situation, blueprint.startable)
    setting = situation.scene.in_language("").setting(View())
    for name in names:
        slot = blueprint.definition.slots[name]
        notes = [blueprint.slots.describe(name, setting), "optional" * slot.optional]
        notes += [slot.description or slot.label or "", f"asked as {as_json(slot.ask)}"]
        lines.append(f"{name}: {'; '.join(filter(None, notes))}")
    return Section(
        "Slots", lines, 6, [names.index(name) for name in _askable(situation, likeliest)]
    )


def _option(entry: Entry, is_brief: bool = False) -> str:
    named = {"label": entry.label} if entry.label != entry.value else {}
    aliases = {"aliases": entry.aliases} if entry.aliases else {}
    fields = {name: _briefly(value) if is_brief else value for name, value in entry.fields.items()}
    return as_json({"value": entry.value, **named, **aliases, **fields})


def _briefly(value: object) -> object:
    if isinstance(value, list) and len(as_json(value)) > _BRIEF:
        return f"({len(value)} not shown)"
    return value


def _options(situation: Situation, slot: str, setting: Setting, weight: float) -> Section:
    # The constant part of a prompt is in one language.
    is_fixed = slot not in situation.blueprint.dynamic_slots
    blueprint = situation.blueprint.default if is_fixed else situation.blueprint
    entries = blueprint.slots.entries(slot, setting)
    lines = [f"{number}. {_option(entry)}" for number, entry in enumerate(entries, 1)]
    briefs = [f"{number}. {_option(entry, True)}" for number, entry in enumerate(entries, 1)]
    weight *= 3 if slot == setting.asking else 1
    return Section(f"Options of {slot}", lines, weight, briefs=briefs)


def fixed_options(situation: Situation, names: Sequence[str] | None = None) -> list[Section]:
    blueprint, setting = situation.blueprint, situation.setting
    names = _askable(situation, blueprint.startable) if names is None else names
    return [
        _options(situation, slot, setting, 2 if slot in situation.among else 0.5)
        for slot in names
        if slot not in blueprint.dynamic_slots
    ]


def loaded_options(situation: Situation, names: Sequence[str] | None = None) -> list[Section]:
    blueprint, setting = situation.blueprint, situation.setting
    names = _askable(situation, blueprint.startable) if names is None else names
    dynamic = [slot for slot in names if slot in blueprint.dynamic_slots]
    waiting = ", ".join(slot for slot in dynamic if slot not in setting.options)
    loaded, first = [], dict[str, str]()
    for slot in sorted(setting.options.keys() & dynamic, key=lambda s: (s != setting.asking, s)):
        same = first.setdefault(as_json(setting.options[slot]), slot)
        is_repeated = same != slot and setting.options[slot]
        repeated = fixed(f"Options of {slot}: the same as those of {same}.")
        loaded.append(repeated if is_repeated else _options(situation, slot, setting, 3))
    return [*loaded, fixed(waiting and f"Options not loaded yet: {waiting}.")]


def _parts(path: str, value: object) -> Iterator[str]:
    text = as_json(value)
    if len(text) <= _LINE or not isinstance(value, Mapping | list):
        yield f"{path} = {text}"
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _parts(f"{path}[{index}]", item)
    else:
        nested = {k: v for k, v in value.items() if isinstance(v, Mapping | list)}
        if plain := {k: v for k, v in value.items() if k not in nested}:
            yield f"{path} = {as_json(plain)}"
        # A part must tell whose it is, even where the one above is left out.
        own = next((f"({v})" for k, v in plain.items() if k in ("value", "id", "label")), "")
        for key, item in nested.items():
            yield from _parts(f"{path}{own}.{key}", item)


def results(situation: Situation, listed: Sequence[str] = ()) -> Section:
    """Without the fields that are shown as the options of these slots."""
    definition, options, lines = situation.blueprint.definition, situation.setting.options, []
    shown = {
        (reference.name, reference.path): slot
        for slot in listed
        if slot in options
        for reference in references(definition.slots[slot].options)
    }
    for each in situation.results():
        fields = dict(each.fields)
        for name, value in each.fields.items():
            if (slot := shown.get((each.tool, (name,)))) and options[slot] == value:
                fields[name] = f"(the options of {slot})"
        first, *rest = _parts(each.tool, fields)
        lines += [f"Called with {as_json(each.arguments)}, outcome {each.outcome}: {first}", *rest]
    return Section("What tools returned, oldest first", lines, 3)


def excerpts(found: Sequence[Excerpt]) -> Section:
    lines = [
        f"[{n}] {each.citation}: {' '.join(each.text.split())}" for n, each in enumerate(found, 1)
    ]
    return Section("Excerpts of the manuals", lines, 2, range(len(lines)))


def internal(found: Sequence[Excerpt]) -> Section:
    title = "Notes for staff only. Heed them in what you choose to do, and repeat none of them"
    return Section(title, [" ".join(each.text.split()) for each in found], 1, range(len(found)))


def conversation(situation: Situation, message: str) -> list[Section]:
    notes = [f"{note.at:%Y-%m-%d}: {as_json(note.text)}" for note in situation.recall(message)]
    spoken = [f"{speaker}: {as_json(text)}" for speaker, text in situation.history if text]
    return [
        Section("The customer said in earlier conversations", notes, 0.5, range(len(notes))),
        Section("Conversation", spoken, 2, range(len(spoken))[::-1]),
    ]


def held(situation: Situation) -> Section:
    snapshot, secrets = situation.snapshot, situation.blueprint.secrets
    lines = [
        f"{slot} = {as_json(value)}{' (cannot be changed)' * (slot in snapshot.frozen)}"
        for slot, value in View.of(snapshot).slots.items()
        if slot not in secrets
    ]
    return Section("Values so far", lines, 4)


def today(situation: Situation, days: int = _DAYS) -> Section:
    now = situation.scene.now
    ahead = ", ".join(f"{now + timedelta(n):%a %m-%d}" for n in range(1, days))
    return fixed(f"Now: {now:%A %Y-%m-%d %H:%M %Z}.{ahead and f' Then {ahead}.'}")


def standing(situation: Situation) -> Section:
    """What the message answers."""
    snapshot, node, run = situation.snapshot, situation.node, situation.snapshot.run
    lines = ["No flow is under way."]
    if run and node:
        waits = " It waits for an outside event." * (run.phase is Phase.WAIT)
        lines = [f"Flow under way: {run.flow}, at {node.id}.{waits}"]
        lines += [f"Also open: {other.flow}." for other in snapshot.runs[:-1]]
    if situation.in_open_state and node:
        lines.append("This state is an open conversation. Take an exit only if it fits.")
        lines += [f"Exit {event}: {wordings[0]}" for event, wordings in node.exits.items()]
    elif snapshot.clarifying:
        offered = [label for label, _ in clarifying.offered(situation)]
        about = f" about {snapshot.asking}" if snapshot.asking else ""
        lines.append(f"The last question was a clarifying one{about}. Offered: {as_json(offered)}.")
        lines.append("Give the commands that the answer settles, also those of the message before.")
    elif situation.confirming:
        lines.append("The last question is a confirmation.")
    elif snapshot.asking:
        lines.append(f"The last question asks for {snapshot.asking}.")
    if snapshot.retreat and snapshot.retreat.values:
        lines.append(f"Changes that wait for that yes: {as_json(snapshot.retreat.values)}.")
    return fixed(*lines)


def message(text: str, title: str = "Customer's message") -> Section:
    return Section("", [f"{title}: {as_json(text)}"], 12, [0])
