"""Reads one change to a list: an entry that is added, changed or removed."""

import re
from dataclasses import replace
from typing import Any

from handrail.english.dialogue.picks import PLACES
from handrail.english.dialogue.utterance import Utterance
from handrail.english.values.roles import COUNTS
from handrail.machine.commands import Act, ClearSlot, Command, SetSlot, Unheard
from handrail.machine.effects import View
from handrail.slots import Found, Span
from handrail.understanding import clarifying, quotes, values
from handrail.understanding.words import blank, leftover, words

Entry = dict[str, Any]
_REPLACING = re.compile(r"\breplace\b.+?\b(?:with|by)\b", re.IGNORECASE)
_EXCEPTING = re.compile(r"\b(?:except|but|besides|apart from|others?|rest)\b", re.IGNORECASE)
_OWNS = re.compile(r"['’]s\b")
_EVERYONE = re.compile(r"\b(?:both|all|each|everyone|everybody)\b", re.IGNORECASE)


class Editing:
    def __init__(self, message: Utterance, text: str, name: str, entries: list[Entry]) -> None:
        self.message, self.name, self.entries = message, name, entries
        self.situation, self.language, self.text = message.situation, message.language, text
        self.parts = self.situation.blueprint.definition.slots[name].of
        self.view = View.of(self.situation.snapshot)
        self._spans = list[Span]()  # of the values that have been read

    def commands(self) -> list[Command]:
        language, text, entries = self.language, self.text, self.entries
        if not entries:
            return []
        is_asked = self.situation.snapshot.asking == self.name
        wants_change = language.has(text, "change", "correction")
        if language.has(text, "adding") or (is_asked and not wants_change and not self.removes()):
            return self._added(is_asked)
        places = self._named()
        if self.removes() and not language.has(text, "instead"):
            if places and _EXCEPTING.search(text):
                return [Unheard(text.strip(" ,.!"))]
            rests = [(n, [*entries[:n], *entries[n + 1 :]]) for n in places or range(len(entries))]
            return self._one_of(rests) if places or self._names_the_list() else []
        if not places and _EVERYONE.search(text):
            every = [self._changed(entry, is_named=True) or entry for entry in entries]
            is_whole = all(len(new) == len(old) for new, old in zip(every, entries, strict=True))
            return self._if_understood(every) if every != entries and is_whole else []
        changed = [
            (n, self._changed(entries[n], bool(places))) for n in places or range(len(entries))
        ]
        lists = [
            (n, [*entries[:n], new, *entries[n + 1 :]]) for n, new in changed if new is not None
        ]
        return self._if_understood(lists[0][1]) if len(lists) == 1 else self._one_of(lists)

    def _if_understood(self, new: list[Entry]) -> list[Command]:
        """ "Ann hates fish" names a meal too. So words that nothing explains make it a question."""
        scene, slots, language = self.situation.scene, self.message.slots, self.language
        changed = [entry for entry in new if entry not in self.entries]
        old = [entry for entry in self.entries if entry not in new]
        shown = [scene.entry(self.name, entry, self.view) for entry in changed]
        known = [*map(slots.label, [self.name, *self.parts]), *shown, *self.message.flow_words]
        known += [scene.entry(self.name, entry, self.view) for entry in old]
        said = blank(_EVERYONE.sub(lambda match: " " * len(match[0]), self.text), self._spans)
        lists = ("change", "correction", "yes", "wanting", *PLACES)
        if leftover(language, _OWNS.sub("", said), *lists, known=words(" ".join(known))):
            choice = scene.listed(shown), SetSlot(self.name, new)
            return [clarifying.ask(self.situation, "which_value", [choice], None)]
        return [SetSlot(self.name, new)]

    def is_about_an_entry(self) -> bool:
        return any(map(self._mentions, self.entries))

    def gives_a_part(self) -> bool:
        return bool(self._read(self.text, {}, asked=None))

    def _rest(self, *lists: str) -> list[str]:
        names = [name for entry in self.entries for name in self._mentions(entry)]
        return leftover(
            self.language, _OWNS.sub("", self.text), *lists, known=words(" ".join(names))
        )

    def is_only_a_name(self) -> bool:
        return self.is_about_an_entry() and not self._rest("adding")

    def only_keeps(self) -> bool:
        """As "keep Ann" and "Ann is fine" do."""
        is_said = self.language.has(self.text, "yes", "keeping")
        return is_said and not self._rest("yes", "keeping")

    def midway(self) -> list[Command]:
        """While an entry is being given, "remove the mug" is no answer for it."""
        begun = {part: self.view.slots[part] for part in self.parts if part in self.view.slots}
        if not self.removes() or self.language.has(self.text, "instead"):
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
        return is_unmeant and self.removes() and any(map(self._mentions, self.entries))

    def removes(self) -> bool:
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
            taken = [
                r for r in readings if isinstance(r, Found) and (sure or self._is_proper(r, text))
            ]
            found |= values.found(taken)
            if self.text.endswith(text):
                shift = len(self.text) - len(text)
                self._spans += [(r.span[0] + shift, r.span[1] + shift) for r in taken]
        return found

    def _is_proper(self, found: Found, text: str) -> bool:
        """Unasked, "another traveller" must not become somebody's name."""
        return self._type(found.slot) not in ("text", "name") or text[found.span[0]].isupper()

    def _type(self, part: str) -> str:
        return self.situation.blueprint.definition.slots[part].type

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
                # Beside another new value, only a number says by itself what it is.
                if not self._news(entry, given):
                    given = self._read(rest, entry, part, sure=False)
                elif part not in given and self._type(part) in COUNTS:
                    given = self._read(rest, entry, part, sure=False) | given
        if news := self._news(entry, given):
            return entry | news if self._is_its_own(entry, news) else None
        if not (is_named and language.has(text, "change")):
            return None
        return {part: value for part, value in entry.items() if part != (named or self.parts)[-1]}

    def _is_its_own(self, entry: Entry, news: Entry) -> bool:
        """ "Ann, not Tom, is 8" neither makes Tom 8 nor calls him Ann."""
        first = self.parts[0]
        if first in news:
            is_taken = any(news[first] == other.get(first) for other in self.entries)
            return not (is_taken and self._type(first) == "name")
        return not any(f"not {name}".lower() in self.text.lower() for name in self._mentions(entry))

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
