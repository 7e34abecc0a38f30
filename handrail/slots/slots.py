"""An agent's slots, and all that the engine asks of them."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from handrail.language import Language
from handrail.slots import naming
from handrail.slots.cues import SYNONYM
from handrail.slots.definition import Slot, SlotError
from handrail.slots.lexicon import Lexicon
from handrail.slots.message import Message
from handrail.slots.placing import place
from handrail.slots.readings import Ambiguous, Cut, Exposure, Found, Invalid, Reading, Setting
from handrail.slots.secrets import MASK, Search, cut, stated
from handrail.slots.types import build
from handrail.slots.types.base import Context, Fit, Mention, SlotType
from handrail.slots.types.catalogue import Entry, Listed
from handrail.slots.types.custom import Custom, as_sentence, guarded, to_json
from handrail.slots.types.entries import Entries
from handrail.slots.types.picking import subject_of
from handrail.slots.types.text import Text
from handrail.slots.values import Json

_BARE_WORDS = 4  # longer free text may hold a request that only a model would notice


class Slots:
    def __init__(
        self,
        slots: Mapping[str, Slot],
        language: Language,
        functions: Mapping[str, Callable[..., object]],
        locale: str = "en_US",
    ) -> None:
        self._lexicon = Lexicon(language, locale)
        self._functions = functions = {name: guarded(name, f) for name, f in functions.items()}
        self._kinds = {
            name: build(name, slot, self._lexicon, functions) for name, slot in slots.items()
        }
        for name, kind in self._kinds.items():
            kind.called = naming.called(name, slots, language)
            if isinstance(kind, Entries):
                kind.parts = self._kinds
        for kind in self._kinds.values():
            self._check_default(kind)

    def today(self) -> Setting:
        """For judging a definition, where there is no conversation."""
        return Setting(datetime.now(UTC), self._lexicon.locale)

    def _check_default(self, kind: SlotType) -> None:
        if kind.slot.default is None:
            return
        if kind.slot.secret:
            raise SlotError(kind.name, "default", "A secret slot cannot have a default.")
        setting = self.today()
        try:
            # Whether a date is in range depends on the day on which it is used.
            if kind.slot.type == "date":
                self._canonical(kind, kind.slot.default, setting)
            else:
                self.accept(kind.name, kind.slot.default, setting)
        except ValueError as error:
            raise SlotError(kind.name, "default", f"The default is not valid: {error}") from None

    def read(self, text: str, among: Sequence[str], setting: Setting) -> list[Reading]:
        """All the values in a message, in the order in which they stand."""
        kinds = [self._kinds[name] for name in among if not self._kinds[name].slot.secret]
        # What is left of a secret is no answer to anything.
        message = Message(text.replace(MASK, ";".ljust(len(MASK))), self._lexicon)
        readings = place(Context(message, setting, kinds), partial(self._settle, setting=setting))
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
        context = Context(Message(text, self._lexicon), setting, [self._kinds[n] for n in among])
        return Search(context, list(self._kinds.values()), partial(self._settle, setting=setting))

    def is_bare(self, text: str, reading: Reading) -> bool:
        """Whether the message is just this value, but for punctuation and politeness."""
        if not isinstance(reading, Found):
            return False
        message, kind = Message(text, self._lexicon), self._kinds[reading.slot]
        first, end = message.indexes(reading.span)
        if isinstance(kind, Text) and not isinstance(kind, Custom):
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
        if isinstance(kind, Custom):
            mention = kind.attempt(text.strip(), span, Fit.CLEAR)
            return self._settle(kind, mention, setting) if mention else None
        # "7:30" is the customer's and may be pm, while "07:30" is canonical.
        if kind.slot.type != "time" or text.strip()[2:3] == ":":
            with suppress(ValueError, RecursionError):
                is_json = text.lstrip()[:1] in ("[", "{") and not isinstance(kind, Text)
                value = kind.canonical(json.loads(text) if is_json else text, setting)
                return self._settle(kind, Mention(span, (value,)), setting)
        return self._answer(kind, text, setting)

    def _answer(self, kind: SlotType, text: str, setting: Setting) -> Reading | None:
        context = Context(Message(text, self._lexicon), replace(setting, asking=kind.name), [kind])
        return next(iter(place(context, partial(self._settle, setting=setting))), None)

    def requested(self, slot: str, request: str, setting: Setting) -> Found | None:
        """The option that an opening request names by label or by field.

        Never by place: "the first" or "all" cannot have meant options that nobody had seen.
        """
        kind, setting = self._kinds[slot], replace(setting, asking=slot)
        if not isinstance(kind, Listed):
            return None
        has_others = any(name != slot and name in setting.values for name in setting.options)
        text = subject_of(kind, request.replace(MASK, ";".ljust(len(MASK))), has_others)
        context = Context(Message(text, self._lexicon), setting, [kind], is_request=True)
        readings = place(context, partial(self._settle, setting=setting))
        return next((reading for reading in readings if isinstance(reading, Found)), None)

    def accept(self, slot: str, value: Json, setting: Setting) -> Json:
        """The canonical form of a value from `set`, `default` or a tool. Raises `ValueError`."""
        kind = self._kinds[slot]
        # Only a customer's parts are merged into what a slot holds.
        alone = replace(setting, values={}, begun={}) if kind.has_parts else setting
        value = self._canonical(kind, value, alone)
        if problem := kind.problem(value, setting):
            raise ValueError(problem)
        return value

    def check(self, slot: str, value: Json, setting: Setting) -> Reading:
        """A value that the customer gave, held to its type, bounds, options and validator."""
        kind = self._kinds[slot]
        try:
            mention = Mention((0, 0), (kind.canonical(value, setting),))
        except ValueError:
            return Invalid(slot, kind.not_a_value(setting))
        return self._settle(kind, mention, setting)

    def _canonical(self, kind: SlotType, value: Json, setting: Setting) -> Json:
        try:
            return kind.canonical(value, setting)
        except ValueError:
            # A template hands over a value as it is shown, such as "$20.00".
            if isinstance(value, str):
                reading = self._answer(kind, value, replace(setting, values={}))
                if isinstance(reading, Found) and self.is_bare(value, reading):
                    return reading.value
            raise

    def _settle(self, kind: SlotType, mention: Mention, setting: Setting) -> Reading:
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
        is_authored = isinstance(kind, Custom) or kind.slot.validator
        if not reason or (kind.slot.secret and is_authored and self._may_leak(reason, mention)):
            reason = kind.sentence("invalid_value")
        parts = mention.values[0] if kind.has_parts and mention.values else None
        is_begun = parts and kind.problem(parts, setting) and not kind.slot.secret
        return Invalid(kind.name, reason, mention.span, parts if is_begun else None)

    def _may_leak(self, reason: str, mention: Mention) -> bool:
        """An author's reason may quote the secret, or some of its digits."""
        is_quoted = any(str(value).casefold() in reason.casefold() for value in mention.values)
        return is_quoted or not mention.values or bool(re.search(r"\d{3}|\d[ /-]\d", reason))

    def _checked(self, kind: SlotType, value: Json, setting: Setting) -> Json:
        if problem := kind.problem(value, setting):
            raise ValueError(problem)
        if kind.slot.validator is None:
            return value
        result = self._functions[kind.slot.validator](kind.python(value))
        if result is False:
            raise ValueError(kind.sentence("invalid_value"))
        if result is None or result is True:
            return value
        normalised = to_json(result)
        # A validator may rewrite a code into a form that the pattern would not match.
        is_free = isinstance(kind, Custom) or kind.slot.type == "pattern"
        return normalised if is_free else kind.canonical(normalised, setting)

    def show(self, slot: str, value: Json, setting: Setting) -> str:
        """A value as a person would write it. A secret is never shown."""
        kind = self._kinds[slot]
        return MASK if kind.slot.secret else kind.show(value, setting)

    def python(self, slot: str, value: Json) -> object:
        """A value as tools receive it."""
        return None if value is None else self._kinds[slot].python(value)

    def hint(self, slot: str, setting: Setting) -> str:
        """A sentence that helps after a miss, or an empty one."""
        return self._kinds[slot].hint(setting)

    def listing(self, slot: str, setting: Setting) -> str:
        """Options that fit no sentence: one a line, or a question that narrows them."""
        kind = self._kinds[slot]
        return kind.listing(setting) if isinstance(kind, Listed) else ""

    def has_records(self, slot: str, setting: Setting) -> bool:
        """Whether a slot's options have fields beside their values and labels."""
        kind = self._kinds[slot]
        return isinstance(kind, Listed) and kind.catalogue(setting).has_records

    def describe(self, slot: str, setting: Setting) -> str:
        """The type in a few words, for a model's prompt."""
        return self._kinds[slot].describe(setting)

    def options(self, slot: str, setting: Setting) -> dict[str, Json]:
        """The values of a `choice` or `items` slot by label, for matching by meaning."""
        return {entry.label: entry.value for entry in self.entries(slot, setting)}

    def entries(self, slot: str, setting: Setting) -> list[Entry]:
        kind = self._kinds[slot]
        return kind.catalogue(setting).entries if isinstance(kind, Listed) else []

    def is_option(self, slot: str, value: Json, setting: Setting) -> bool:
        kind = self._kinds[slot]
        return isinstance(kind, Listed) and kind.catalogue(setting).get(value) is not None

    def only_item(self, slot: str, text: str, setting: Setting) -> str | None:
        """The label of the one option that a text names."""
        kind, message = self._kinds[slot], Message(text, self._lexicon)
        hits = kind.catalogue(setting).hits(message) if isinstance(kind, Listed) else ()
        labels = {hit.entries[0].label for hit in hits if len(hit.entries) == 1}
        return labels.pop() if len(labels) == 1 else None

    def has_meanings(self, slot: str) -> bool:
        """Whether a choice is among things that have other names, and not among people."""
        kind = self._kinds[slot]
        is_of_people = kind.cues.is_about("persons") or "who" in kind.cues.prose
        return not (is_of_people or kind.slot.many)

    def is_risky(self, slot: str) -> bool:
        """Whether a near miss would be costly: an investment account is no savings account."""
        kind = self._kinds[slot]
        is_of_records = isinstance(kind.slot.options, str)
        return is_of_records or kind.cues.is_about("funds")

    def is_prose(self, slot: str) -> bool:
        """Whether a slot holds a passage of the customer's own, kept whole."""
        kind = self._kinds[slot]
        return (
            kind.slot.type == "text"
            and isinstance(kind, Text)
            and kind.is_prose
            and not kind.slot.secret
        )

    def label(self, slot: str) -> str:
        return self._kinds[slot].label

    def called(self, slot: str) -> str:
        """What sentences call a slot."""
        return self._kinds[slot].called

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
