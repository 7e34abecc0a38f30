"""An agent's slots, with the reading of their values."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from handrail.english.thresholds import SYNONYM
from handrail.english.values.corrections import without_slip
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.finders import FINDERS
from handrail.english.values.lexicon import lexicon_of
from handrail.english.values.message import Message
from handrail.english.values.placing import place
from handrail.english.values.secrets import Search, cut, stated
from handrail.english.values.types.custom import CustomFinder
from handrail.english.values.types.listed import ListedFinder, hits_in
from handrail.english.values.types.picking import subject_of
from handrail.english.values.types.text import TextFinder
from handrail.language import Language
from handrail.slots.definition import Slot
from handrail.slots.readings import MASK, Ambiguous, Cut, Exposure, Found, Invalid, Reading, Setting
from handrail.slots.slots import Slots
from handrail.slots.types.custom import as_sentence
from handrail.slots.values import Json

_BARE_WORDS = 4  # longer free text may hold a request that only a model would notice


class Parsers(Slots[Finder]):
    def __init__(
        self,
        slots: Mapping[str, Slot],
        language: Language,
        functions: Mapping[str, Callable[..., object]],
        locale: str = "en_US",
    ) -> None:
        self._lexicon = lexicon_of(language, locale)
        super().__init__(slots, language, functions, locale, FINDERS)

    def check(self, slot: str, value: Json, setting: Setting) -> Reading:
        """A value that the customer gave, held to its type, bounds, options and validator."""
        kind = self._kinds[slot]
        try:
            mention = Mention((0, 0), (kind.canonical(value, setting),))
        except ValueError:
            return Invalid(slot, kind.not_a_value(setting))
        return self._settle(kind, mention, setting)

    def read(
        self, text: str, among: Sequence[str], setting: Setting, warily: bool = True
    ) -> list[Reading]:
        """All the values in a message, in the order in which they stand.

        Unless `warily`, rules alone decide, and a value that is only mentioned may be found too.
        """
        key = (self, text.rstrip(), tuple(among), warily)
        known: list[tuple[Setting, list[Reading]]] = setting.parsed.setdefault(key, [])
        for then, readings in known:
            if then == setting:
                return list(readings)
        readings = self._read(text, among, setting, warily)
        known.append((replace(setting, parsed={}), readings))
        return list(readings)

    def _message(self, text: str, setting: Setting) -> Message:
        """One for each text, so that it is tokenised and scanned once."""
        if (key := (self, text)) not in setting.parsed:
            setting.parsed[key] = Message(text, self._lexicon)
        message: Message = setting.parsed[key]
        return message

    def _read(
        self, text: str, among: Sequence[str], setting: Setting, warily: bool
    ) -> list[Reading]:
        kinds = [self._kinds[name] for name in among if not self._kinds[name].slot.secret]
        # What is left of a secret is no answer to anything.
        said = text.replace(MASK, ";".ljust(len(MASK)))
        if warily and not (setting.asking and self._kinds[setting.asking].is_prose):
            said = without_slip(said)
        message = self._message(said, setting)
        readings = place(
            Context(message, setting, kinds, is_wary=warily), partial(self._settle, setting=setting)
        )
        return [self._with_masks(reading, message, text) for reading in readings]

    def _with_masks(self, reading: Reading, message: Message, text: str) -> Reading:
        """Free text keeps the mark of a secret that was cut from it."""
        if MASK in text and isinstance(reading, Found):
            start, end = reading.span
            if reading.value == " ".join(message.text[start:end].split()):
                end += len(MASK) - 1 if text.startswith(MASK, end - 1) else 0
                return Found(reading.slot, " ".join(text[start:end].split()), (start, end))
        return reading

    def cut_secrets(
        self, text: str, among: Sequence[str], setting: Setting, exposure: Exposure | None = None
    ) -> Cut:
        """The message without its secrets, and the values of those that fit a slot in `among`."""
        return cut(self._search(text, among, setting), exposure or Exposure())

    def stated_secret(self, text: str, setting: Setting) -> str | None:
        """What a text says that one of its values is, where that is a secret: "PIN"."""
        return stated(self._search(text, (), setting))

    def _search(self, text: str, among: Sequence[str], setting: Setting) -> Search:
        context = Context(self._message(text, setting), setting, [self._kinds[n] for n in among])
        return Search(context, list(self._kinds.values()), partial(self._settle, setting=setting))

    def is_mentioned(self, slot: str, text: str, setting: Setting) -> bool:
        """Whether a text has a value of the slot's, wanted or not."""
        kind = self._kinds[slot]
        mentions = kind.find(Context(Message(text, self._lexicon), setting, [kind]))
        return any(mention.fit >= Fit.CLEAR for mention in mentions)

    def is_bare(self, text: str, reading: Reading) -> bool:
        """Whether the message is just this value, but for punctuation and politeness."""
        if not isinstance(reading, Found):
            return False
        message, kind = Message(text, self._lexicon), self._kinds[reading.slot]
        first, end = message.indexes(reading.span)
        if isinstance(kind, TextFinder) and not isinstance(kind, CustomFinder):
            words = [word for word in message.words[first:end] if word.isalnum()]
            if len(words) > _BARE_WORDS or any(map(self._lexicon.is_plain, words)):
                return False
        courtesies = self._lexicon["courtesies"]
        return "?" not in text and all(
            not word.isalnum()
            or (word in courtesies and word not in ("no", "sorry", "actually"))
            or (at < first and word in ("at", "on", "for", "the", "its", "it", "is"))
            or (at == end and kind.cues.weight(message.terms[at]) >= SYNONYM)
            for at, word in enumerate(message.words)
            if not first <= at < end
        )

    def parse(self, slot: str, text: str, setting: Setting) -> Reading | None:
        """One value that a model proposed, canonical or in the customer's words."""
        kind, span = self._kinds[slot], (0, len(text))
        if isinstance(kind, CustomFinder):
            mention = kind.attempt(text.strip(), span, Fit.CLEAR)
            return self._settle(kind, mention, setting) if mention else None
        # "7:30" is the customer's and may be pm, while "07:30" is canonical.
        if kind.slot.type != "time" or text.strip()[2:3] == ":":
            with suppress(ValueError, RecursionError):
                is_json = text.lstrip()[:1] in ("[", "{") and not isinstance(kind, TextFinder)
                value = kind.canonical(json.loads(text) if is_json else text, setting)
                return self._settle(kind, Mention(span, (value,)), setting)
        return self._answer(kind, text, setting)

    def _answer(self, kind: Finder, text: str, setting: Setting) -> Reading | None:
        context = Context(Message(text, self._lexicon), replace(setting, asking=kind.name), [kind])
        return next(iter(place(context, partial(self._settle, setting=setting))), None)

    def requested(self, slot: str, request: str, setting: Setting) -> Found | None:
        """The option that an opening request names by label or by field.

        Never by place: "the first" or "all" cannot have meant options that nobody had seen.
        """
        kind, setting = self._kinds[slot], replace(setting, asking=slot)
        if not isinstance(kind, ListedFinder):
            return None
        has_others = any(name != slot and name in setting.values for name in setting.options)
        text = subject_of(kind, request.replace(MASK, ";".ljust(len(MASK))), has_others)
        context = Context(Message(text, self._lexicon), setting, [kind], is_request=True)
        readings = place(context, partial(self._settle, setting=setting))
        return next((reading for reading in readings if isinstance(reading, Found)), None)

    def _canonical(self, kind: Finder, value: Json, setting: Setting) -> Json:
        try:
            return kind.canonical(value, setting)
        except ValueError:
            # A template hands over a value as it is shown, such as "$20.00".
            if isinstance(value, str):
                reading = self._answer(kind, value, replace(setting, values={}))
                if isinstance(reading, Found) and self.is_bare(value, reading):
                    return reading.value
            raise

    def _settle(self, kind: Finder, mention: Mention, setting: Setting) -> Reading:
        values: list[Json] = []
        problems = [mention.problem] if mention.problem else []
        for value in mention.values:
            try:
                if (checked := self._checked(kind, value, setting)) not in values:
                    values.append(checked)
            except ValueError as error:
                problems.append(as_sentence(error))
        if len(values) > 1 or (values and mention.unsure):
            return Ambiguous(kind.name, tuple(values), mention.span)
        if values:
            return Found(kind.name, values[0], mention.span)
        reason = problems[0] if problems else ""
        is_authored = isinstance(kind, CustomFinder) or kind.slot.validator
        if not reason or (kind.slot.secret and is_authored and self._may_leak(reason, mention)):
            reason = kind.sentence("invalid_value")
        parts = mention.values[0] if kind.has_parts and mention.values else None
        is_begun = parts and kind.problem(parts, setting) and not kind.slot.secret
        return Invalid(kind.name, reason, mention.span, parts if is_begun else None)

    def _may_leak(self, reason: str, mention: Mention) -> bool:
        """An author's reason may quote the secret, or some of its digits."""
        is_quoted = any(str(value).casefold() in reason.casefold() for value in mention.values)
        return is_quoted or not mention.values or bool(re.search(r"\d{3}|\d[ /-]\d", reason))

    def only_item(self, slot: str, text: str, setting: Setting) -> str | None:
        """The label of the one option that a text names."""
        kind, message = self._kinds[slot], Message(text, self._lexicon)
        hits = hits_in(kind.catalogue(setting), message) if isinstance(kind, ListedFinder) else ()
        labels = {hit.entries[0].label for hit in hits if len(hit.entries) == 1}
        return labels.pop() if len(labels) == 1 else None

    def has_meanings(self, slot: str) -> bool:
        """Whether a choice is among things that have other names, and not among people."""
        kind = self._kinds[slot]
        return not (kind.cues.is_of_people or kind.slot.many)

    def is_risky(self, slot: str) -> bool:
        """Whether a near miss would be costly: an investment account is no savings account."""
        kind = self._kinds[slot]
        is_of_records = isinstance(kind.slot.options, str)
        return is_of_records or kind.cues.is_about("funds")

    def is_prose(self, slot: str) -> bool:
        """Whether a slot holds a passage of the customer's own, kept whole."""
        kind = self._kinds[slot]
        return kind.slot.type == "text" and kind.is_prose and not kind.slot.secret

    def named(self, text: str, among: Sequence[str]) -> list[str]:
        """The slots that a text refers to, best first."""
        message, scores = Message(text, self._lexicon), {}
        for name in among:
            kind = self._kinds[name]
            terms = {
                t for at, t in enumerate(message.terms) if not kind.cues.is_other_end(message, at)
            }
            weights = [kind.cues.weight(term) for term in terms]
            weights += [SYNONYM] * (kind.question in message.words)
            if max(weights, default=0) >= SYNONYM:
                # Words of a description only break ties.
                scores[name] = sum(w if w >= SYNONYM else w / 10 for w in weights)
        return sorted(scores, key=lambda name: -scores[name])

    def example(self, slot: str, setting: Setting, n: int = 0) -> str:
        """The n-th of a few valid answers, which then repeat. Empty where none is known."""
        kind = self._kinds[slot]
        examples = kind.examples(setting)
        if kind.slot.validator:
            valid = (e for e in examples if isinstance(self._answer(kind, e, setting), Found))
            examples = list(islice(valid, 3)) or examples
        return examples[n % len(examples)] if examples else ""
