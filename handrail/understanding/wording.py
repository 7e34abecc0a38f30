"""Words the questions and the built-in sentences."""

from dataclasses import dataclass

from handrail.definition.template import references
from handrail.language import fields_of, in_words
from handrail.machine.effects import VERBATIM, Ask, Remark
from handrail.understanding.clauses import words
from handrail.understanding.scene import Scene

MAX_OFFERED = 5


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

    def flow(self, name: str) -> str:
        text = self.scene.blueprint.definition.flows[name].description or in_words(name)
        is_acronym = text[:2].isupper()
        return (text if is_acronym else text[0].lower() + text[1:]).rstrip(". ")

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
        question = self.scene.fill(text, ask.view)
        if _repeats(hint, question) and not unlisted:
            hint = ""
        if ask.rephrase and not slot.rephrase and not hint:
            name = "rephrase_prose" if blueprint.slots.is_prose(ask.slot) else "rephrase"
            hint = self.sentence(name, slot=blueprint.slots.label(ask.slot))
        return f"{question} {hint}" if hint else question

    def remark(self, remark: Remark) -> str:
        blueprint, fields = self.scene.blueprint, dict(remark.fields)
        if remark.sentence == VERBATIM:
            return str(fields["text"])
        if slot := fields.get("slot"):
            why = blueprint.definition.slots[slot].why
            if remark.sentence == "why_slot" and why:
                try:
                    return self.scene.fill(why, remark.view)
                except LookupError:
                    pass
            fields["slot"] = blueprint.slots.label(slot)
            fields["value"] = self.scene.show(slot, remark.view.slots.get(slot), remark.view)
        if "flow" in fields:
            fields["flow"] = self.flow(fields["flow"])
        if "step" in fields:
            node = blueprint.nodes.get(fields["step"])
            label = node and node.state.label
            fields["step"] = label or in_words(fields["step"].partition(".")[2])
        if "tools" in fields:
            fields["tools"] = self.scene.listed(map(in_words, fields["tools"]))
        return self.sentence(remark.sentence, **fields)
