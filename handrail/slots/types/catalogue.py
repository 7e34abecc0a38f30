"""The options of a `choice` or `items` slot."""

from collections import defaultdict
from collections.abc import Sequence
from typing import ClassVar

from handrail.english.tokens import singular, words_of
from handrail.language import Language
from handrail.slots.definition import Option, Slot
from handrail.slots.readings import Setting
from handrail.slots.types import offers
from handrail.slots.types.base import SlotType
from handrail.slots.types.records import Entry as Entry
from handrail.slots.types.records import told_apart
from handrail.slots.values import Json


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


def key_of(name: str) -> tuple[str, ...]:
    return tuple(
        singular("and" if w == "&" else w) for w in words_of(name) if w.isalnum() or w in "&+"
    )


class Catalogue:
    def __init__(self, options: "Sequence[Json | Option]", language: Language) -> None:
        self.entries = told_apart([_entry(option) for option in options], language)
        self.has_records = any(entry.facts for entry in self.entries)
        self.names: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
        for entry in self.entries:
            keys = {key_of(name) for name in (entry.name, *entry.aliases)}
            # A small number as a value is an internal id that customers never see.
            if not str(entry.value).isdecimal() or len(str(entry.value)) > 3:
                keys.add(key_of(str(entry.value)))
            for key in keys | {("".join(key),) for key in keys if "".join(key).isalpha()}:
                self.names[key].append(entry)

    def get(self, value: Json) -> Entry | None:
        """The entry with this value, or else the only one with this name."""
        for entry in self.entries:
            if entry.value == value or str(entry.value) == str(value):
                return entry
        named = self.names.get(key_of(str(value)), [])
        return named[0] if len(named) == 1 else self.labelled(str(value))

    def labelled(self, text: str) -> Entry | None:
        """The entry whose label, with what tells it from its twins, is all of a text."""
        text = text.strip(" .").casefold()
        return next(
            (e for e in self.entries if e.shared_label and e.label.casefold() == text), None
        )


class Listed(SlotType):
    """A type whose values come from `options`."""

    needs: ClassVar[tuple[str, ...]] = ("options",)

    def __init__(self, name: str, slot: Slot, language: Language, locale: str) -> None:
        super().__init__(name, slot, language, locale)
        self._latest: tuple[str, Catalogue] | None = None
        self.fixed: Catalogue | None = None
        if isinstance(slot.options, str):
            if "{" not in slot.options:
                raise self.error(
                    "options",
                    "`options` must be a list, or a template such as '{get_order.items}'.",
                )
            return
        self.fixed = Catalogue(slot.options or [], language)
        values = [str(entry.value) for entry in self.fixed.entries]
        if not values:
            raise self.error("options", "`options` is empty. List at least one.")
        if len(set(values)) < len(values):
            repeated = next(value for value in values if values.count(value) > 1)
            raise self.error("options", f"The option {repeated!r} is listed twice.")

    def catalogue(self, setting: Setting) -> Catalogue:
        if self.fixed:
            return self.fixed
        options = setting.options.get(self.name, [])
        latest = self._latest  # read once, as other threads replace it
        if latest is None or latest[0] != repr(options):
            latest = self._latest = repr(options), Catalogue(options, self.language)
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
        is_pending = not self.fixed and self.name not in setting.options
        if is_pending and isinstance(value, str | int | float):
            return value
        raise ValueError(f"{value!r} is not one of the options.")

    def not_a_value(self, setting: Setting) -> str:
        # The question follows, and lists a tool's options itself.
        is_short = self.fixed or offers.fits_a_sentence(self.catalogue(setting).entries)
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
