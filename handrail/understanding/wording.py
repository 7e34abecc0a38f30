"""Words the questions and the built-in sentences."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from handrail.definition.template import Reference, references, template
from handrail.language import fields_of, in_words, packs
from handrail.machine.effects import VERBATIM, Ask, Remark, View, Wish
from handrail.understanding.scene import Scene
from handrail.understanding.words import words

MAX_OFFERED = 5
_OPTIONS = "\ufffc"  # holds their place in a question


def _repeats(hint: str, question: str) -> bool:
    said = [word for word in words(hint) if len(word) > 3]
    return sum(word in words(question) for word in said) > 0.6 * len(said)


@dataclass(frozen=True)
class Wording:
    scene: Scene

    def sentence(self, name: str, /, **fields: object) -> str:
        language = self.scene.blueprint.language
        if name == "answer" and self.scene.spoken:
            return str(fields["text"])  # the ledger has its sources
        if "offer" in fields_of(language.template(name)):
            fields["offer"] = self._offer()
        return language.sentence(name, **fields)

    def flow(self, name: str) -> str:
        text = self.scene.blueprint.definition.flows[name].description or in_words(name)
        # An acronym keeps its capitals, and so does a German noun.
        keeps_case = text[:2].isupper() or packs.base(self.scene.blueprint.language.code) == "de"
        return (text if keeps_case else text[0].lower() + text[1:]).rstrip(". ")

    def _offer(self) -> str:
        blueprint = self.scene.blueprint
        choices = [self.flow(name) for name in blueprint.startable[:MAX_OFFERED]]
        offers = (
            [self.sentence("offer", choices=self.scene.listed(choices, True))] if choices else []
        )
        if blueprint.definition.knowledge:
            offers.append(self.sentence("offer_questions"))
        return " ".join(offers) or self.sentence("offer_nothing")

    def ask(self, ask: Ask) -> str:
        blueprint = self.scene.blueprint
        slot = blueprint.definition.slots[ask.slot]
        text = str((ask.rephrase and slot.rephrase) or slot.ask)
        # Options that came from a tool cannot be guessed, so they are always offered.
        unlisted = not set(references(slot.options)) <= set(references(text))
        helps = unlisted or (ask.rephrase and not slot.rephrase)
        hint = blueprint.slots.hint(ask.slot, self.scene.setting(ask.view)) if helps else ""
        question = self._question(text, ask)
        if _repeats(hint, question) and not unlisted:
            hint = ""
        if ask.rephrase and not slot.rephrase and not hint:
            name = "rephrase_prose" if blueprint.slots.is_prose(ask.slot) else "rephrase"
            hint = self.sentence(name, slot=blueprint.slots.called(ask.slot))
        return f"{question} {hint}" if hint else question

    def _question(self, text: str, ask: Ask) -> str:
        """Where a question names its own options, they are shown as a hint would show them."""
        scene, slots = self.scene, self.scene.blueprint.slots
        source = references(scene.blueprint.definition.slots[ask.slot].options)
        if not set(source) & set(references(text)):
            return scene.fill(text, ask.view)
        setting = scene.setting(ask.view)
        listing, entries = slots.listing(ask.slot, setting), slots.entries(ask.slot, setting)

        def shown(reference: Reference) -> str:
            if reference in source and listing:
                return _OPTIONS
            if reference in source and any(entry.shared_label for entry in entries):
                return scene.listed(entry.label for entry in entries)
            return scene.reference(reference, ask.view)

        filled = template(text).fill(shown)
        return re.sub(rf"\s*{_OPTIONS}[\s.?!,]*", lambda _: f"\n{listing}\n", filled).strip()

    def remark(self, remark: Remark) -> str:
        blueprint, fields = self.scene.blueprint, dict(remark.fields)
        if remark.sentence == VERBATIM:
            return str(fields["text"])
        if remark.sentence == "recap":
            return self.known(fields["values"], remark.view) or self.sentence("nothing_to_recap")
        if slot := fields.get("slot"):
            why = blueprint.definition.slots[slot].why
            if remark.sentence == "why_slot" and why:
                try:
                    return self.scene.fill(why, remark.view)
                except LookupError:
                    pass
            fields["slot"] = blueprint.slots.called(slot)
            fields["value"] = self.scene.show(slot, remark.view.slots.get(slot), remark.view)
        if "flow" in fields:
            fields["flow"] = self.flow(fields["flow"])
        # A state's or a tool's name is shown only in a sentence of the agent's own.
        is_own = blueprint.language.is_own(remark.sentence)
        if "step" in fields:
            node, name = blueprint.nodes.get(fields["step"]), fields["step"].partition(".")[2]
            fields["step"] = (node and node.state.label) or in_words(name) * is_own
        if "tools" in fields:
            labels = [self._label(tool) or in_words(tool) * is_own for tool in fields["tools"]]
            fields["tools"] = self.scene.listed(labels) if all(labels) else ""
        if isinstance(fields.get("text"), list | dict):
            fields["text"] = self.scene.listed(map(str, fields["text"]))
        if "wish" in fields:
            fields["wish"] = self._wish(fields["wish"], remark.view)
        said = self.sentence(remark.sentence, **fields)
        is_about_a_wish = remark.sentence == "confirm_undo"
        return f"{self.sentence('wish', **fields)} {said}" if is_about_a_wish else said

    def known(self, values: Mapping[str, Any], view: View) -> str:
        """Reads values back, but never a secret. Empty where there are none."""
        blueprint = self.scene.blueprint
        parts = {part for slot in values for part in blueprint.definition.slots[slot].of}
        shown = [
            f"{blueprint.slots.called(slot)}: {self.scene.show(slot, value, view)}"
            for slot, value in values.items()
            if value is not None and slot not in blueprint.secrets and slot not in parts
        ]
        return self.sentence("recap", values="; ".join(shown)) if shown else ""

    def _label(self, tool: str) -> str | None:
        states = (node.state for node in self.scene.blueprint.nodes.values())
        return next((state.label for state in states if state.call == tool), None)

    def _wish(self, wish: Wish, view: View) -> str:
        called = self.scene.blueprint.slots.called
        changes = [
            self.sentence("wish_change", slot=called(slot), value=self.scene.show(slot, v, view))
            for slot, v in wish.values.items()
        ]
        changes += [self.sentence("wish_clear", slot=called(slot)) for slot in wish.cleared]
        if changes and wish.goal == "change":
            return self.scene.listed(changes)
        name = wish.goal if wish.goal in ("cancel", "restart", "reverse") else "undo"
        return self.sentence(f"wish_{name}", flow=self.flow(wish.flow))
