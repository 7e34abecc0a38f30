"""Reads a list's entries: several in one message, or one that is added, changed or removed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from handrail.definition.nodes import Running
from handrail.english.dialogue.picks import PLACES
from handrail.english.dialogue.utterance import Utterance
from handrail.machine.commands import Act, ClearSlot, Command, Question, SetSlot, SmallTalk, Start
from handrail.machine.effects import View
from handrail.machine.snapshot import Snapshot
from handrail.slots import Found
from handrail.understanding import clarifying, quotes, repairs, values
from handrail.understanding.scene import Scene
from handrail.understanding.words import blank, words

Entry = dict[str, Any]
_NEXT_THING = re.compile(r"(?:[,;]|\band\b)(?=\s+(?:also\s+)?(?:the|my|our)\b)", re.IGNORECASE)
_REPLACING = re.compile(r"\breplace\b.+?\b(?:with|by)\b", re.IGNORECASE)
_IT = re.compile(r"\b(?:it|them)\b", re.IGNORECASE)


def edits(message: Utterance) -> list[Command]:
    situation, run = message.situation, message.situation.snapshot.run
    if run is None or not situation.active or any(c.is_question for c in message.clauses):
        return []
    if repairs.repair(message.language, message.text, ()):
        return []
    if _drops_this_pass(message):
        return [Act.DENY]
    for name in situation.blueprint.lists(run.flow):
        editing = _Editing(message, name, run.slots.get(name) or [])
        if editing.only_speaks_of_removing():
            return [Question(message.text) if message.text.endswith("?") else SmallTalk("noted")]
        if found := editing.midway() if name in run.building else editing.commands():
            return found
    given = _at_once(situation.scene, situation.snapshot, message.text, is_answer=True)
    return [SetSlot(given.slot, given.value)] if given else []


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


class _Editing:
    def __init__(self, message: Utterance, name: str, entries: list[Entry]) -> None:
        self.message, self.name, self.entries = message, name, entries
        self.situation, self.language, self.text = message.situation, message.language, message.text
        self.parts = self.situation.blueprint.definition.slots[name].of
        self.view = View.of(self.situation.snapshot)

    def commands(self) -> list[Command]:
        language, text, entries = self.language, self.text, self.entries
        if not entries:
            return []
        is_asked = self.situation.snapshot.asking == self.name
        wants_change = language.has(text, "change", "correction")
        if language.has(text, "adding") or (is_asked and not wants_change and not self._removes()):
            return self._added(is_asked)
        places = self._named()
        if self._removes() and not language.has(text, "instead"):
            rests = [(n, [*entries[:n], *entries[n + 1 :]]) for n in places or range(len(entries))]
            return self._one_of(rests) if places or self._names_the_list() else []
        changed = [
            (n, self._changed(entries[n], bool(places))) for n in places or range(len(entries))
        ]
        lists = [
            (n, [*entries[:n], new, *entries[n + 1 :]]) for n, new in changed if new is not None
        ]
        return self._one_of(lists)

    def midway(self) -> list[Command]:
        """While an entry is being given, "remove the mug" is no answer for it."""
        begun = {part: self.view.slots[part] for part in self.parts if part in self.view.slots}
        if not self._removes() or self.language.has(self.text, "instead"):
            return self._about_another(begun)
        if self._mentions(begun):
            return [Act.DENY] if self.entries else [*map(ClearSlot, begun)]
        entries = self.entries
        named = [n for n, entry in enumerate(entries) if self._mentions(entry)]
        # A new list takes the place of the entry that is being given, so it must hold that too.
        return self._one_of(
            [(n, [*entries[:n], *entries[n + 1 :], *filter(None, [begun])]) for n in named]
        )

    def _about_another(self, begun: Entry) -> list[Command]:
        """Asked about Tom, "actually Ann is 41" and "add Kim, 30" say nothing of Tom."""
        language, text, entries = self.language, self.text, self.entries
        if not begun:
            return []
        if language.has(text, "adding"):
            said = blank(
                text, (match.span() for match in language.pattern("adding").finditer(text))
            )
            entry = self._read(said.strip(" ,.!"), {}, asked=self.parts[0], sure=False)
            is_other = entry.get(self.parts[0], begun.get(self.parts[0])) != begun.get(
                self.parts[0]
            )
            return [SetSlot(self.name, [*entries, begun, entry])] if is_other else []
        own = len(self._mentions(begun))
        named = [n for n, entry in enumerate(entries) if len(self._mentions(entry)) > own]
        changed = ((n, self._changed(entries[n], is_named=True)) for n in named)
        return self._one_of(
            [(n, [*entries[:n], new, *entries[n + 1 :], begun]) for n, new in changed if new]
        )

    def only_speaks_of_removing(self) -> bool:
        """As "don't remove Ann" and "can I drop Tom later?" do."""
        rest = self.language.pattern("removing").sub(" ", self.text)
        is_unmeant = self.language.has(rest, "forbidding", "deferring")
        return is_unmeant and self._removes() and any(map(self._mentions, self.entries))

    def _removes(self) -> bool:
        # "Take Tom off" is "take off Tom".
        first, *_, last = ["", ""] if len(said := words(self.text)) < 2 else said
        return self.language.has(f"{self.text} . {first} {last}", "removing")

    def _names_the_list(self) -> bool:
        return bool(self.message.slots.named(self.text, [self.name, *self.parts]))

    def _added(self, is_asked: bool) -> list[Command]:
        # "Yes, and add Tom" holds a name only once the rest is out of the way.
        lead = self.language.pattern("adding", "firm_yes").finditer(self.text)
        said = blank(self.text, (match.span() for match in lead)).strip(" ,.!")
        is_new = words(said) and not self.language.has(self.text, "no", "goodbye", "cancel")
        entry = self._read(said, {}, asked=self.parts[0], sure=is_asked) if is_new else {}
        if entry or (not is_asked and self._names_the_list()):
            return [SetSlot(self.name, [*self.entries, entry])]
        return []

    def _read(self, text: str, entry: Entry, asked: str | None, sure: bool = True) -> Entry:
        """The parts that a text gives. A later part's options may come from an earlier one."""
        found: Entry = {}
        for _ in self.parts:
            view = View({**self.view.slots, **entry, **found}, self.view.results)
            setting = self.situation.scene.setting(
                view, None if found else asked, tuple(self.parts)
            )
            setting = replace(setting, values=entry)
            readings = self.message.slots.read(
                text, [p for p in self.parts if p not in found], setting
            )
            found |= values.found(
                r for r in readings if isinstance(r, Found) and (sure or self._is_proper(r, text))
            )
        return found

    def _is_proper(self, found: Found, text: str) -> bool:
        """Unasked, "another traveller" must not become somebody's name."""
        is_free = self.situation.blueprint.definition.slots[found.slot].type in ("text", "name")
        return not is_free or text[found.span[0]].isupper()

    def _mentions(self, entry: Entry) -> list[str]:
        """The words of the message that name this entry, by its first part."""
        if (part := self.parts[0]) not in entry:
            return []
        shown = self.situation.scene.show(part, entry[part], self.view)
        names = [shown, *(word for word in re.findall(r"[^\W\d_]{3,}", shown))]
        return [
            said
            for name in names
            if (said := quotes.find(name, self.text))
            and said.casefold() in " ".join(words(self.text))
        ]

    def _named(self) -> list[int]:
        scores = [len(self._mentions(entry)) for entry in self.entries]
        if max(scores):
            return [place for place, score in enumerate(scores) if score == max(scores)]
        places = [at for word, at in PLACES.items() if self.language.has(self.text, word)]
        return [at % len(scores) for at in places[:1] if at < len(scores)]

    def _changed(self, entry: Entry, is_named: bool) -> Entry | None:
        language, text = self.language, self.text
        wants_change = language.has(text, "change", "correction")
        if not (is_named or wants_change):
            return None
        if swap := _REPLACING.search(text):
            other = self._read(text[swap.end() :], {}, self.parts[0], sure=False)
            if is_named and other.get(self.parts[0], entry[self.parts[0]]) != entry[self.parts[0]]:
                return other
        named = self.message.slots.named(text, self.parts)
        given = self._read(text, entry, asked=None)
        if (to := re.search(r"\b(?:to|is|be)\b(?!.*\b(?:to|is|be)\b)", text)) and is_named:
            # "Change Tom to Tim" says nothing else of what Tim is.
            rest = text[to.end() :]
            for part in named or self.parts[::-1]:
                given = (
                    given if self._news(entry, given) else self._read(rest, entry, part, sure=False)
                )
        if news := self._news(entry, given):
            return entry | news
        if not (is_named and language.has(text, "change")):
            return None
        return {part: value for part, value in entry.items() if part != (named or self.parts)[-1]}

    def _news(self, entry: Entry, given: Entry) -> Entry:
        return {part: value for part, value in given.items() if entry.get(part) != value}

    def _one_of(self, lists: list[tuple[int, list[Entry]]]) -> list[Command]:
        scene, name = self.situation.scene, self.name
        choices = [
            (scene.entry(name, self.entries[n], self.view), SetSlot(name, new)) for n, new in lists
        ]
        if len(choices) > 1:
            return [clarifying.ask(self.situation, "which_value", choices, None)]
        return [command for _, command in choices]
