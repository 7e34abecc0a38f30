"""The options of a `choice` or `items` slot, and finding them in a message."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from handrail.slots.definition import Option, Slot
from handrail.slots.lexicon import Lexicon
from handrail.slots.message import Message
from handrail.slots.readings import Setting, Span
from handrail.slots.tokens import is_typo, singular, words_of
from handrail.slots.types import offers
from handrail.slots.types.base import SlotType
from handrail.slots.types.records import Entry as Entry
from handrail.slots.types.records import told_apart
from handrail.slots.values import Json


@dataclass(frozen=True)
class Hit:
    """Words that name one entry, or that several share."""

    span: Span
    entries: tuple[Entry, ...]
    complete: bool  # a whole name, and not just some of its words
    exact: bool  # with no typo


def _entry(option: "Json | Option") -> Entry:
    if isinstance(option, Option):
        option = dict(option)
    if not isinstance(option, dict):
        option = {"value": option}
    value = option.get("value", option.get("id", option.get("label", option.get("name"))))
    aliases = option.get("aliases")
    return Entry(
        value if isinstance(value, str | int | float) else str(value),
        str(option.get("label") or option.get("name") or str(value).replace("_", " ")),
        tuple(map(str, aliases)) if isinstance(aliases, list) else (),
        {name: item for name, item in option.items() if name not in ("value", "label", "aliases")},
    )


def _key(name: str) -> tuple[str, ...]:
    return tuple(
        singular("and" if w == "&" else w) for w in words_of(name) if w.isalnum() or w in "&+"
    )


def _is_inner_mark(message: Message, at: int) -> bool:
    """Whether a token is punctuation that can stand inside a name."""
    if message.words[at] == ".":
        return message.is_glued(at + 1) or message.word(at - 1) in ("dr", "mr", "mrs", "ms", "st")
    return message.words[at] in ("-", "_", "'", "(", ")", "#", "/")


class Catalogue:
    def __init__(self, options: "Sequence[Json | Option]", lexicon: Lexicon) -> None:
        self.entries = told_apart([_entry(option) for option in options], lexicon.language)
        self.has_records = any(entry.facts for entry in self.entries)
        self._lexicon = lexicon
        self._names: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
        self._holders: dict[str, set[int]] = defaultdict(set)
        for index, entry in enumerate(self.entries):
            keys = {_key(name) for name in (entry.name, *entry.aliases)}
            for word in {word for key in keys for word in key}:
                self._holders[word].add(index)
            # A small number as a value is an internal id that customers never see.
            if not str(entry.value).isdecimal() or len(str(entry.value)) > 3:
                keys.add(_key(str(entry.value)))
            for key in keys | {("".join(key),) for key in keys if "".join(key).isalpha()}:
                self._names[key].append(entry)
        self._longest = max(map(len, self._names), default=0)
        self._vocabulary: dict[str, set[str]] = defaultdict(set)
        for word in {word for key in self._names for word in key}:
            self._vocabulary[word[:1]].add(word)

    def get(self, value: Json) -> Entry | None:
        """The entry with this value, or else the only one with this name."""
        for entry in self.entries:
            if entry.value == value or str(entry.value) == str(value):
                return entry
        named = self._names.get(_key(str(value)), [])
        return named[0] if len(named) == 1 else self.labelled(str(value))

    def labelled(self, text: str) -> Entry | None:
        """The entry whose label, with what tells it from its twins, is all of a text."""
        text = text.strip(" .").casefold()
        return next(
            (e for e in self.entries if e.shared_label and e.label.casefold() == text), None
        )

    def _mend(self, word: str) -> str:
        known = self._vocabulary.get(word[:1], set())
        if word in known or not word.isalpha() or self._lexicon.is_plain(word):
            return word
        close = [other for other in known if is_typo(word, other)]
        # A changed last letter makes another name more often than a slip: Alice, Alicia.
        close = [c for c in close if len(c) > 6 or c[-1] == word[-1] or set(word) <= set(c)]
        # A name run together, as in "producta", must not compete with its own first word.
        close = [c for c in close if c in self._holders] or close
        return close[0] if len(close) == 1 else word

    def hits(self, message: Message) -> Iterator[Hit]:
        places = [at for at in range(len(message.words)) if not _is_inner_mark(message, at)]
        typed = [
            singular("and" if message.words[at] == "&" else message.words[at]) for at in places
        ]
        mended = {word: self._mend(word) for word in set(typed)}
        words, at = tuple(mended[word] for word in typed), 0
        while at < len(words):
            size, entries = self._whole(words, at)
            part_size, part_entries = self._part(words, at)
            if words[at] == "a" and message.is_content(places[at] + 1):
                part_size = 0  # the article of "a lamp", and not the letter of "product A"
            complete = size >= part_size
            if not complete:
                size, entries = part_size, part_entries
            if size:
                span = message.cover(places[at], places[at + size - 1] + 1)
                exact = words[at : at + size] == tuple(typed[at : at + size])
                yield Hit(span, tuple(entries), complete, exact)
            at += size or 1

    def _whole(self, words: tuple[str, ...], at: int) -> tuple[int, list[Entry]]:
        if words[at] in self._vocabulary.get(words[at][:1], ()):
            for size in range(min(self._longest, len(words) - at), 0, -1):
                if entries := self._names.get(words[at : at + size]):
                    return size, entries
        return 0, []

    def _part(self, words: tuple[str, ...], at: int) -> tuple[int, list[Entry]]:
        """The longest row of words that all belong to the same entries, in any order."""
        holders, end = self._holders.get(words[at], set()), at + 1
        if not holders or (words[at] in self._lexicon["grammar"] and len(words[at]) > 1):
            return 0, []
        while end < len(words) and words[end] not in words[at:end]:
            if not (narrowed := holders & self._holders.get(words[end], set())):
                break
            holders, end = narrowed, end + 1
        while end - 1 > at and words[end - 1] in ("and", "of", "the", "for", "with"):
            end -= 1
        return end - at, [self.entries[index] for index in sorted(holders)]


class Listed(SlotType):
    """A type whose values come from `options`."""

    needs: ClassVar[tuple[str, ...]] = ("options",)

    def __init__(self, name: str, slot: Slot, lexicon: Lexicon) -> None:
        super().__init__(name, slot, lexicon)
        self._latest: tuple[str, Catalogue] | None = None
        self._fixed: Catalogue | None = None
        if isinstance(slot.options, str):
            if "{" not in slot.options:
                raise self.error(
                    "options",
                    "`options` must be a list, or a template such as '{get_order.items}'.",
                )
            return
        self._fixed = Catalogue(slot.options or [], lexicon)
        values = [str(entry.value) for entry in self._fixed.entries]
        if not values:
            raise self.error("options", "`options` is empty. List at least one.")
        if len(set(values)) < len(values):
            repeated = next(value for value in values if values.count(value) > 1)
            raise self.error("options", f"The option {repeated!r} is listed twice.")

    def catalogue(self, setting: Setting) -> Catalogue:
        if self._fixed:
            return self._fixed
        options = setting.options.get(self.name, [])
        latest = self._latest  # read once, as other threads replace it
        if latest is None or latest[0] != repr(options):
            latest = self._latest = repr(options), Catalogue(options, self.lexicon)
        return latest[1]

    def offered(self, setting: Setting) -> list[Entry]:
        """The entries that the customer was last given to choose from, in that order."""
        catalogue = self.catalogue(setting)
        values = setting.shortlist if setting.asking == self.name else ()
        return [entry for value in values if (entry := catalogue.get(value))] or catalogue.entries

    def value_of(self, value: Json, setting: Setting) -> str | int | float:
        catalogue = self.catalogue(setting)
        if entry := catalogue.get(value):
            return entry.value
        is_pending = not self._fixed and self.name not in setting.options
        if is_pending and isinstance(value, str | int | float):
            return value
        raise ValueError(f"{value!r} is not one of the options.")

    def not_a_value(self, setting: Setting) -> str:
        # The question follows, and lists a tool's options itself.
        is_short = self._fixed or offers.fits_a_sentence(self.catalogue(setting).entries)
        return self.sentence("invalid_option", hint=self.hint(setting) if is_short else "").strip()

    def listing(self, setting: Setting) -> str:
        """The options one a line, or a question that narrows them. Empty where they are few."""
        entries = self.offered(setting)
        if len(entries) > offers.MOST_LISTED:
            return offers.narrowing(self, entries)
        return "" if offers.fits_a_sentence(entries) else offers.lines(self, entries)

    def label_of(self, value: Json, setting: Setting) -> str:
        entry = self.catalogue(setting).get(value)
        return entry.label if entry else str(value)

    def join(self, parts: Sequence[str], sentence: str = "shown_and") -> str:
        if len(parts) < 2:
            return "".join(parts)
        return self.sentence(sentence, others=", ".join(parts[:-1]), last=parts[-1])

    def hint(self, setting: Setting) -> str:
        labels = [entry.label for entry in self.catalogue(setting).entries]
        if listing := self.listing(setting):
            return f"{self.sentence('hint_list')}\n{listing}" if "\n" in listing else listing
        return (
            self.sentence("hint_options", options=self.join(labels, "shown_or")) if labels else ""
        )
