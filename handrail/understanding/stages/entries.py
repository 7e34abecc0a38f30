"""Takes a change to a list that is already given: adding, changing or removing an entry."""

import re
from dataclasses import replace
from typing import Any

from handrail.machine.commands import Command, SetSlot
from handrail.machine.effects import View
from handrail.slots import Found
from handrail.understanding import clarifying, quotes, values
from handrail.understanding.clauses import Mood, blank, words
from handrail.understanding.stages.sheet import Sheet

Entry = dict[str, Any]
_PLACES = {"first": 0, "second": 1, "third": 2, "last": -1}


def edits(sheet: Sheet) -> list[Command]:
    situation, run = sheet.situation, sheet.situation.snapshot.run
    if run is None or not situation.active or any(c.mood is Mood.QUESTION for c in sheet.clauses):
        return []
    for name in situation.blueprint.lists(run.flow):
        held = None if name in run.building else run.slots.get(name)
        if held and (found := _Editing(sheet, name, held).commands()):
            return found
    return []


class _Editing:
    def __init__(self, sheet: Sheet, name: str, entries: list[Entry]) -> None:
        self.sheet, self.name, self.entries = sheet, name, entries
        self.situation, self.language, self.text = sheet.situation, sheet.language, sheet.text
        self.parts = self.situation.blueprint.definition.slots[name].of
        self.view = View.of(self.situation.snapshot)

    def commands(self) -> list[Command]:
        language, text, entries = self.language, self.text, self.entries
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

    def _removes(self) -> bool:
        # "Take Tom off" is "take off Tom".
        first, *_, last = ["", ""] if len(said := words(self.text)) < 2 else said
        return self.language.has(f"{self.text} . {first} {last}", "removing")

    def _names_the_list(self) -> bool:
        return bool(self.sheet.slots.named(self.text, [self.name, *self.parts]))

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
            readings = self.sheet.slots.read(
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
        part = self.parts[0]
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
        places = [at for word, at in _PLACES.items() if self.language.has(self.text, word)]
        return [at % len(scores) for at in places[:1] if at < len(scores)]

    def _changed(self, entry: Entry, is_named: bool) -> Entry | None:
        language, text = self.language, self.text
        wants_change = language.has(text, "change", "correction")
        if not (is_named or wants_change):
            return None
        named = self.sheet.slots.named(text, self.parts)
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
