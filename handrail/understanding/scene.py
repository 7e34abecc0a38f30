"""The clock and locale of one turn, applied to values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from typing import Any

from babel import dates, lists

from handrail.definition.blueprint import Blueprint
from handrail.definition.languages import locale_of
from handrail.definition.template import Reference, references, template
from handrail.machine.effects import View
from handrail.machine.snapshot import Phase, Snapshot
from handrail.slots import Found, Setting
from handrail.tools.tool import event_name


@dataclass(frozen=True)
class Scene:
    blueprint: Blueprint
    now: datetime
    user: str | None = None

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

    def accept(self, slot: str, value: Any, view: View) -> Any:
        return self.blueprint.slots.accept(slot, value, self.setting(view))

    def match(self, slot: str, wish: Any, view: View) -> Any:
        slots, setting = self.blueprint.slots, self.setting(view)
        words = ", ".join(map(str, wish)) if isinstance(wish, list) else str(wish)
        for reading in (slots.check(slot, wish, setting), slots.parse(slot, words, setting)):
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
        options = {}
        for name in self.blueprint.dynamic_slots:
            try:
                found = view.read(references(self.blueprint.definition.slots[name].options)[0])
            except LookupError:
                continue
            options[name] = found if isinstance(found, list) else [found]
        secrets = self.blueprint.secrets
        values = {s: v for s, v in view.slots.items() if v is not None and s not in secrets}
        home = self.blueprint.definition.locale.replace("-", "_")
        return Setting(self.now, self.locale, asking, values, options, wanted, home)

    def setting_of(self, snapshot: Snapshot) -> Setting:
        """How the customer's next message is to be read."""
        run = snapshot.run
        collects = self.blueprint.nodes[run.state].collects if run else ()
        wanted = tuple(s for s in collects if run and s not in run.slots)
        waiting = run is not None and run.phase is Phase.WAIT
        setting = self.setting(View.of(snapshot), snapshot.asking, () if waiting else wanted)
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
        return self.blueprint.slots.show(slot, value, self.setting(view))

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
        value = view.read(reference)
        if not reference.path:
            return self.show(reference.name, value, view)
        if reference.like:
            try:
                return self.show(reference.like, value, view)
            except (ValueError, TypeError, ArithmeticError):
                return self._plain(value)
        return view.results[reference.name].shown.get(".".join(reference.path)) or self._plain(
            value
        )

    def fill(self, text: str, view: View) -> str:
        return template(text).fill(lambda reference: self.reference(reference, view))
