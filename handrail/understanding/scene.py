"""The clock and locale of one turn, applied to values."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from typing import Any

from babel import dates, lists

from handrail.definition import conditions
from handrail.definition.blueprint import Blueprint
from handrail.definition.languages import locale_of
from handrail.definition.template import Reference, references, template
from handrail.language import in_words
from handrail.machine.effects import View, at_path
from handrail.machine.snapshot import Phase, Run, Snapshot
from handrail.slots import Found, Invalid, Setting
from handrail.tools.tool import event_name


@dataclass(frozen=True)
class Scene:
    blueprint: Blueprint
    now: datetime
    user: str | None = None
    spoken: bool = False
    """The reply will be read aloud."""
    parsed: dict[Hashable, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def timestamp(self) -> float:
        return self.now.timestamp()

    @property
    def locale(self) -> str:
        return locale_of(self.blueprint.definition, self.blueprint.language.code)

    def in_language(self, code: str) -> "Scene":
        return replace(
            self, blueprint=self.blueprint.translations.get(code, self.blueprint.default)
        )

    def compose(self, text: str, view: View) -> str:
        """What a tool gets must not depend on the customer's language."""
        return replace(self, blueprint=self.blueprint.default).fill(text, view)

    compare = staticmethod(conditions.compare)
    length = staticmethod(conditions.length)

    def read(self, reference: Reference, view: View) -> Any:
        if not self.blueprint.origins.is_field(reference):
            return view.read(reference)
        name, held = reference.name, view.slots[reference.name]
        if isinstance(held, list):
            return [at_path(self._record(name, each, view), reference.path) for each in held]
        if isinstance(held, dict) and reference.path[0] not in held:
            return None  # as an address may have no unit
        return at_path(self._record(name, held, view), reference.path)

    def _record(self, slot: str, value: Any, view: View) -> Any:
        if isinstance(value, dict):
            return value
        options = self._options(slot, view)
        setting = Setting(self.now, options={} if options is None else {slot: options})
        for entry in self.blueprint.slots.entries(slot, setting):
            if entry.value == value:
                return {**entry.fields, "value": entry.value, "label": entry.label}
        raise KeyError(value)

    def _options(self, slot: str, view: View) -> list[Any] | None:
        """None where they are written in the definition, or have not come yet."""
        with suppress(LookupError):
            if reference := self.blueprint.origins.options_of(slot):
                found = self.read(reference, view)
                listed = found if isinstance(found, list) else [found] * (found is not None)
                return [
                    one for each in listed for one in (each if isinstance(each, list) else [each])
                ]
        return None

    def offered(self, slot: str, view: View) -> Sequence[Any] | None:
        spec = self.blueprint.definition.slots[slot]
        if spec.type != "choice" or (
            isinstance(spec.options, str) and self._options(slot, view) is None
        ):
            return None
        return [entry.value for entry in self.blueprint.slots.entries(slot, self.setting(view))]

    def entries(self, value: Any, slots: Sequence[str], has_parts: bool) -> list[dict[str, Any]]:
        listed = value if isinstance(value, list) else [value] * (value is not None)
        if has_parts:
            return [{slot: entry.get(slot) for slot in slots} for entry in listed]
        is_choice = self.blueprint.definition.slots[slots[0]].type == "choice"
        named = (
            e.get("value", e.get("id")) if is_choice and isinstance(e, dict) else e for e in listed
        )
        return [{slots[0]: each} for each in named]

    def accept(self, slot: str, value: Any, view: View) -> Any:
        value = self.blueprint.slots.accept(slot, value, self.setting(view))
        if not self.blueprint.definition.slots[slot].of:
            return value
        entries = self._each_part(slot, value, view, self.accept)
        if [*map(len, entries)] != [*map(len, value)]:
            raise ValueError("An entry has a value that its slot does not take.")
        return entries

    def mend(self, slot: str, entries: list[Any], view: View) -> list[Any]:
        def still_offered(part: str, value: Any, inner: View) -> Any:
            return (
                self.accept(part, value, inner) if part in self.blueprint.dynamic_slots else value
            )

        mended = zip(self._each_part(slot, entries, view, still_offered), entries, strict=True)
        # One that has lost its first part is about nothing.
        first = self.blueprint.definition.slots[slot].of[0]
        return [entry for entry, was in mended if first in entry or first not in was]

    def _each_part(
        self, slot: str, entries: Any, view: View, take: Callable[[str, Any, View], Any]
    ) -> list[dict[str, Any]]:
        """A part's options may come from the parts before it. One that is refused is left out."""
        parts, found = self.blueprint.definition.slots[slot].of, list[dict[str, Any]]()
        outer = {name: value for name, value in view.slots.items() if name not in parts}
        for entry in entries:
            found.append(taken := dict[str, Any]())
            for part in (part for part in parts if part in entry):
                inner = View(outer | taken, view.results)
                is_lost = (
                    part in self.blueprint.dynamic_slots and self._options(part, inner) is None
                )
                is_lost = is_lost and bool(
                    self.blueprint.behind_options(part) & {*parts} - {*taken}
                )
                with suppress(ValueError):
                    if entry[part] is None and self.blueprint.definition.slots[part].optional:
                        taken[part] = None
                    elif not is_lost:
                        taken[part] = take(part, entry[part], inner)
        return found

    def objection(self, slot: str, value: Any, view: View) -> str | None:
        reading = self.blueprint.slots.check(slot, value, self.setting(view))
        return reading.reason if isinstance(reading, Invalid) else None

    def match(self, slot: str, wish: Any, view: View) -> Any:
        slots, setting = self.blueprint.slots, self.setting(view)
        if self.blueprint.definition.slots[slot].of:
            return self._each_part(slot, slots.accept(slot, wish, setting), view, self.match)
        words = ", ".join(map(str, wish)) if isinstance(wish, list) else str(wish)
        if not isinstance(reading := slots.check(slot, wish, setting), Found):
            reading = slots.parse(slot, words, setting) or reading
        if isinstance(reading, Found):
            return reading.value
        raise ValueError(f"{wish!r} is none of the options.")

    def equal(self, one: Any, other: Any) -> bool:
        return bool(one == other)

    def spell(self, value: Any) -> str:
        return event_name(value)

    def setting(
        self, view: View, asking: str | None = None, wanted: tuple[str, ...] = ()
    ) -> Setting:
        loaded = ((name, self._options(name, view)) for name in self.blueprint.dynamic_slots)
        options = {name: listed for name, listed in loaded if listed is not None}
        secrets = self.blueprint.secrets
        values = {s: v for s, v in view.slots.items() if v is not None and s not in secrets}
        home = self.blueprint.definition.locale.replace("-", "_")
        setting = Setting(
            self.now, self.locale, asking, values, options, wanted, home, parsed=self.parsed
        )
        return (
            replace(setting, suggested=self._suggested(asking, view, setting))
            if asking
            else setting
        )

    def _suggested(self, slot: str, view: View, setting: Setting) -> list[Any]:
        """Nothing before the tool has given any, and none that the slot would refuse."""
        found: Any = []
        with suppress(LookupError):
            for reference in references(self.blueprint.definition.slots[slot].suggest):
                found = self.read(reference, view)
        listed = found if isinstance(found, list) else [found]
        readings = (self.blueprint.slots.check(slot, value, setting) for value in listed)
        return [reading.value for reading in readings if isinstance(reading, Found)]

    def _purpose(self, run: Run) -> str:
        about = self.blueprint.definition.flows[run.flow].description or in_words(run.flow)
        question = self.blueprint.nodes[run.state].state.confirm or ""
        return " ".join([*about.split()[:1], re.split(r"[{.?]", question, maxsplit=1)[0]])

    def setting_of(self, snapshot: Snapshot) -> Setting:
        """How the customer's next message is to be read."""
        run = snapshot.run
        collects = self.blueprint.nodes[run.state].collects if run else ()
        names = (name for s in collects for name in self.blueprint.definition.slots[s].of or [s])
        wanted = tuple(name for name in names if run and name not in run.slots)
        waiting = run is not None and run.phase is Phase.WAIT
        setting = self.setting(View.of(snapshot), snapshot.asking, () if waiting else wanted)
        setting = replace(setting, purpose=self._purpose(run)) if run else setting
        kept = snapshot.clarifying.choices if snapshot.clarifying else None
        return replace(setting, begun=kept) if isinstance(kept, dict) else setting

    def listed(self, items: Iterable[str], either: bool = False) -> str:
        return lists.format_list(list(items), "or" if either else "standard", self.locale)

    def moment(self, value: date | time) -> str:
        locale = self.locale
        if isinstance(value, datetime):
            return f"{self.moment(value.date())}, {self.moment(value.time())}"
        if isinstance(value, time):
            return " ".join(dates.format_time(value, "short", locale=locale).split())
        return dates.format_date(value, "long", locale)

    def show(self, slot: str, value: Any, view: View) -> str:
        if value is None:
            return self.blueprint.language.sentence("skipped_value")
        if self.blueprint.definition.slots[slot].of:
            entries = [self.entry(slot, entry, view) for entry in value if entry]
            is_plain = not any("," in entry for entry in entries)
            return (self.listed(entries) if is_plain else "; ".join(entries)) or self._plain([])
        return self.blueprint.slots.show(slot, value, self.setting(view))

    def entry(self, slot: str, entry: Mapping[str, Any], view: View) -> str:
        spec, inner = (
            self.blueprint.definition.slots[slot],
            View({**view.slots, **entry}, view.results),
        )
        with suppress(LookupError):
            if spec.show and entry.keys() >= {*spec.of}:
                return self.fill(spec.show, inner)
        return ", ".join(self.show(p, v, inner) for p, v in entry.items() if v is not None)

    def _plain(self, value: Any) -> str:
        if isinstance(value, list):
            return self.listed(map(self._plain, value)) or self.blueprint.language.sentence(
                "skipped_value"
            )
        if isinstance(value, Mapping):
            if "label" in value or "value" in value:
                return str(value.get("label", value.get("value")))
            return self.listed(f"{key}: {self._plain(item)}" for key, item in value.items())
        return self.blueprint.language.sentence("skipped_value") if value is None else str(value)

    def reference(self, reference: Reference, view: View) -> str:
        value = self.read(reference, view)
        if not reference.path:
            return self.show(reference.name, value, view)
        if reference.like:
            try:
                return self.show(reference.like, value, view)
            except (ValueError, TypeError, ArithmeticError):
                return self._plain(value)
        result = view.results.get(reference.name)
        return (result and result.shown.get(".".join(reference.path))) or self._plain(value)

    def fill(self, text: str, view: View) -> str:
        return template(text).fill(lambda reference: self.reference(reference, view))
