"""Reads a list's entries: several in one message, or the changes that it makes to them."""

import re
from collections.abc import Sequence

from handrail.definition.nodes import Running
from handrail.english import thresholds
from handrail.english.dialogue.clauses import Clause, Label
from handrail.english.dialogue.editing import Editing, Entry
from handrail.english.dialogue.utterance import Utterance
from handrail.machine.commands import (
    Act,
    Command,
    Question,
    SetSlot,
    SmallTalk,
    Start,
    Unheard,
)
from handrail.machine.effects import View
from handrail.machine.snapshot import Snapshot
from handrail.slots import Found
from handrail.understanding import repairs, values
from handrail.understanding.scene import Scene
from handrail.understanding.words import leftover

_NEXT_THING = re.compile(r"(?:[,;]|\band\b)(?=\s+(?:also\s+)?(?:the|my|our)\b)", re.IGNORECASE)
_IT = re.compile(r"\b(?:it|them)\b", re.IGNORECASE)


def edits(message: Utterance) -> list[Command]:
    situation, run = message.situation, message.situation.snapshot.run
    if run is None or not situation.active or repairs.repair(message.language, message.text, ()):
        return []
    for name in situation.blueprint.lists(run.flow) if situation.confirming else ():
        if found := _one_by_one(message, name, run.slots.get(name) or []):
            return found
    if any(clause.is_question for clause in message.clauses):
        return []
    if _drops_this_pass(message):
        return [Act.DENY]
    for name in situation.blueprint.lists(run.flow):
        editing = Editing(message, message.text, name, run.slots.get(name) or [])
        if editing.only_speaks_of_removing():
            return [Question(message.text) if message.text.endswith("?") else SmallTalk("noted")]
        if found := editing.midway() if name in run.building else editing.commands():
            return found
    given = _at_once(situation.scene, situation.snapshot, message.text, is_answer=True)
    return [SetSlot(given.slot, given.value)] if given else []


def _one_by_one(message: Utterance, name: str, entries: list[Entry]) -> list[Command]:
    """ "Ann is 10 and Tom is 8" is two changes. What is none is answered or mentioned."""
    parts = _parts(message, name, entries) if entries else []
    now, others, was_removal = entries, list[Command](), False
    for clause, text in parts if parts[1:] else ():
        editing = Editing(message, text, name, now)
        if was_removal and editing.is_only_a_name():
            editing = Editing(message, f"remove {text}", name, now)
        is_open = not (clause.is_question or editing.only_speaks_of_removing())
        is_open = is_open and all(isinstance(each, Question | Unheard) for each in others)
        match editing.commands() if is_open else []:
            case [SetSlot(_, changed)]:
                now, was_removal = changed, len(changed) < len(now)
            case [] if clause.is_question:
                others.append(Question(text))
            case [] if not editing.only_keeps():
                others.append(Unheard(text.strip(" ,.!")))
            case found:
                others += found
    if now != entries:
        return [SetSlot(name, now), *others]
    is_about_it = any(
        Editing(message, text, name, entries).is_about_an_entry() for _, text in parts
    )
    return others if is_about_it and not any(isinstance(c, Question) for c in others) else []


def _parts(message: Utterance, name: str, entries: list[Entry]) -> list[tuple[Clause, str]]:
    """Each has its first clause, and the text up to the next clause that stands by itself."""
    firsts, ends, is_taken = list[Clause](), list[int](), False
    parts = message.situation.blueprint.definition.slots[name].of
    others = [slot for slot in message.situation.among if slot not in (name, *parts)]
    for clause in message.clauses:
        editing = Editing(message, clause.text, name, entries)
        is_own = clause.is_question or editing.is_about_an_entry() or editing.removes()
        is_wish = clause.chance(Label.REQUEST, Label.CHANGE) >= thresholds.LIKELY
        is_wish = is_wish and bool(leftover(message.language, clause.text, "change", "adding"))
        is_own = is_own or bool(values.found(message.readings(clause.text, others)))
        is_own = is_own or message.language.opens(clause.text, "adding")
        if not firsts or (is_taken and (is_own or (is_wish and not editing.gives_a_part()))):
            firsts.append(clause)
            ends.append(0)
        ends[-1], is_taken = clause.span[1], is_taken or is_own
    return [(c, message.text[c.span[0] : end]) for c, end in zip(firsts, ends, strict=True)]


def _drops_this_pass(message: Utterance) -> bool:
    """Asked about one order of several, "keep the lamp" is a no, and leaves earlier passes be."""
    situation, run = message.situation, message.situation.snapshot.run
    if run is None or not situation.confirming:
        return False
    for node in (situation.blueprint.nodes[state] for state in run.frames[:-1]):
        name = str(node.state.each)
        if isinstance(node, Running) and node.state.as_ and (held := run.slots.get(name)):
            others = [value for value in held if value != run.slots.get(node.state.as_)]
            if values.found(message.readings(message.text)).get(name) == others != held:
                return True
    return False


def requested(scene: Scene, snapshot: Snapshot) -> Found | None:
    """The entries of an opening request, once the options of their first part have come."""
    opening = snapshot.run.opening if snapshot.run else None
    return _at_once(scene, snapshot, opening or "", is_answer=False)


def _at_once(scene: Scene, snapshot: Snapshot, text: str, is_answer: bool) -> Found | None:
    """ "The mug for a red one and the lamp" is two entries, where the first part is asked for."""
    run, blueprint = snapshot.run, scene.blueprint
    for name in run.building if run else ():
        parts, view = blueprint.definition.slots[name].of, View.of(snapshot)
        held = view.slots.get(name, [])
        if snapshot.asking != parts[0] or view.slots.keys() & {*parts}:
            continue
        if is_answer and blueprint.language.has(text, "negations", "removing", "correction"):
            continue
        read = (_picked(scene, view, parts, piece) for piece in _NEXT_THING.split(text))
        found = [entry for entry in read if entry]
        # One bare value is left to the slot's own reading, which can ask about it.
        if sum(map(len, found)) > 1:
            return Found(name, [*held, *found], (0, len(text)))
    return None


def _picked(scene: Scene, view: View, parts: Sequence[str], text: str) -> Entry:
    entry: Entry = {}
    for part in parts:
        setting = scene.setting(View({**view.slots, **entry}, view.results), part)
        if part not in setting.options:
            break
        if not (found := scene.blueprint.slots.requested(part, text, setting)):
            break
        entry[part] = found.value
    return entry


def spelled_out(message: Utterance, start: Start) -> str | None:
    """ "Just return it instead" is about the things that were picked for the flow under way."""
    scene, view = message.situation.scene, View.of(message.situation.snapshot)
    blueprint, things = scene.blueprint, list[str]()
    for name in blueprint.askable(str(message.situation.flow)):
        parts, value = blueprint.definition.slots[name].of, view.slots.get(name)
        slot = parts[0] if parts else name
        if (
            not value
            or slot not in blueprint.dynamic_slots
            or slot in blueprint.askable(start.flow)
        ):
            continue
        picked = [entry[slot] for entry in value if slot in entry] if parts else [value]
        things += [f"the {scene.show(slot, each, view)}" for each in picked]
    if not (things and start.request):
        return start.request
    return _IT.sub(lambda _: " and ".join(things), start.request, count=1)
