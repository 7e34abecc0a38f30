"""Turns templates, values and built-in sentences into text."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from babel import dates, lists

from handrail.definition.template import Reference, references, template
from handrail.language import fields_of
from handrail.machine.effects import Ask, Remark, View
from handrail.understanding.clauses import words
from handrail.understanding.scene import Scene

MAX_OFFERED = 5


def in_words(name: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name).lower().split())


def _repeats(hint: str, question: str) -> bool:
    said = [word for word in words(hint) if len(word) > 3]
    return sum(word in words(question) for word in said) > 0.6 * len(said)


@dataclass(frozen=True)
class Wording:
    scene: Scene

    def sentence(self, name: str, /, **fields: object) -> str:
        language = self.scene.blueprint.language
        if "offer" in fields_of(language.template(name)):
            fields["offer"] = self._offer()
        return language.sentence(name, **fields)

    def listed(self, items: Iterable[str], either: bool = False) -> str:
        return lists.format_list(list(items), "or" if either else "standard", self.scene.locale)

    def flow(self, name: str) -> str:
        text = self.scene.blueprint.definition.flows[name].description or in_words(name)
        is_acronym = text[:2].isupper()
        return (text if is_acronym else text[0].lower() + text[1:]).rstrip(". ")

    def _offer(self) -> str:
        blueprint = self.scene.blueprint
        choices = [self.flow(name) for name in blueprint.startable[:MAX_OFFERED]]
        offers = [self.sentence("offer", choices=self.listed(choices, True))] if choices else []
        if blueprint.definition.knowledge:
            offers.append(self.sentence("offer_questions"))
        return " ".join(offers) or self.sentence("offer_nothing")

    def moment(self, value: date | time) -> str:
        locale = self.scene.locale
        if isinstance(value, datetime):
            return f"{self.moment(value.date())}, {self.moment(value.time())}"
        if isinstance(value, time):
            return " ".join(dates.format_time(value, "short", locale=locale).split())
        return dates.format_date(value, "long", locale)

    def value(self, slot: str, value: Any, view: View) -> str:
        if value is None:
            return self.sentence("skipped_value")
        return self.scene.blueprint.slots.show(slot, value, self.scene.setting(view))

    def _plain(self, value: Any) -> str:
        if isinstance(value, list):
            return self.listed(map(self._plain, value)) or self.sentence("skipped_value")
        if isinstance(value, Mapping):
            if "label" in value or "value" in value:
                return str(value.get("label", value.get("value")))
            return self.listed(f"{key}: {self._plain(item)}" for key, item in value.items())
        return self.sentence("skipped_value") if value is None else str(value)

    def _reference(self, reference: Reference, view: View) -> str:
        value = view.read(reference)
        if not reference.path:
            return self.value(reference.name, value, view)
        if reference.like:
            try:
                return self.value(reference.like, value, view)
            except (ValueError, TypeError, ArithmeticError):
                return self._plain(value)
        return view.results[reference.name].shown.get(".".join(reference.path)) or self._plain(
            value
        )

    def fill(self, text: str, view: View) -> str:
        return template(text).fill(lambda reference: self._reference(reference, view))

    def ask(self, ask: Ask) -> str:
        blueprint = self.scene.blueprint
        slot = blueprint.definition.slots[ask.slot]
        text = str((ask.rephrase and slot.rephrase) or slot.ask)
        # Options that came from a tool cannot be guessed, so they are always offered.
        unlisted = not set(references(slot.options)) <= set(references(text))
        helps = unlisted or (ask.rephrase and not slot.rephrase)
        hint = blueprint.slots.hint(ask.slot, self.scene.setting(ask.view)) if helps else ""
        question = self.fill(text, ask.view)
        if _repeats(hint, question) and not unlisted:
            hint = ""
        if ask.rephrase and not slot.rephrase and not hint:
            hint = self.sentence("rephrase", slot=blueprint.slots.label(ask.slot))
        return f"{question} {hint}" if hint else question

    def remark(self, remark: Remark) -> str:
        blueprint, fields = self.scene.blueprint, dict(remark.fields)
        if slot := fields.get("slot"):
            why = blueprint.definition.slots[slot].why
            if remark.sentence == "why_slot" and why:
                try:
                    return self.fill(why, remark.view)
                except LookupError:
                    pass
            fields["slot"] = blueprint.slots.label(slot)
            fields["value"] = self.value(slot, remark.view.slots.get(slot), remark.view)
        if "flow" in fields:
            fields["flow"] = self.flow(fields["flow"])
        if "step" in fields:
            fields["step"] = in_words(fields["step"].partition(".")[2])
        if "tools" in fields:
            fields["tools"] = self.listed(map(in_words, fields["tools"]))
        return self.sentence(remark.sentence, **fields)
