"""Finds a value of the type `address`."""

import re
from collections.abc import Iterator
from functools import cached_property

from handrail.english.tokens import words_of
from handrail.english.values.corrections import is_correction
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.scan.addresses import POSTCODE, AddressReader, Written
from handrail.english.values.types.amendments import Amendments, Change, spelled, without_denied
from handrail.english.values.types.phrases import without_lead_in
from handrail.slots.readings import Setting
from handrail.slots.types.address import (
    Address,
    Parts,
    missing,
    stored,
)
from handrail.slots.values import Json


class AddressFinder(Finder, Address):
    nouns = "address"

    @cached_property
    def _reader(self) -> AddressReader:
        return AddressReader(self.lexicon)

    def find(self, context: Context) -> Iterator[Mention]:
        message, setting = context.message, context.setting
        known, is_asked = self._known(setting), setting.asking == self.name
        is_meant = is_correction(message) or "moved" in message.words
        written = self._reader.all(without_denied(message.text))
        for each in written:
            parts = self._onto(known, each.parts, setting)
            if len(written) == 1 and is_asked:
                parts = self._with_the_rest(message, each, parts)
            is_clear = not missing(parts) or len(each.parts) > 1 or bool(known and is_meant)
            yield Mention(each.span, (stored(parts),), Fit.CLEAR if is_clear else Fit.BARE)
        if written:
            return
        changes = Amendments(self._reader, self.lexicon).changes(message.text, known)
        if not (is_meant or is_asked):
            changes = [change for change in changes if not self._is_aside(context, change, known)]
        rest = self._rest(context, known) if is_asked else None
        if rest and not any(part in rest.parts and len(rest.parts) == 1 for _, part, _ in changes):
            is_fuller = len(rest.parts) > len(changes)
            changes = [(rest.span, *pair) for pair in rest.parts.items()] if is_fuller else changes
        if known and not changes and is_meant:
            changes = self._bare_postcode(context, known)
        if changes and (known or is_asked):
            span = min(s[0] for s, _, _ in changes), max(s[1] for s, _, _ in changes)
            parts = known | {part: text for _, part, text in changes}
            unit, held = parts.get("unit", ""), known.get("unit", "")
            if held and spelled(unit)[:1] == spelled(held)[:1]:
                parts["unit"] = " ".join([held.split()[0], *unit.split()[1:]])
            yield Mention(span, (stored(parts),), whole=True)

    def _with_the_rest(self, message: Message, written: Written, parts: Parts) -> Parts:
        """Adds the parts that are named further on: "…, no wait, the zip is 30030"."""
        after = message.text[written.span[1] :].replace("'s ", " is ")
        changes = Amendments(self._reader, self.lexicon).changes(after, parts)
        return parts | {part: text for _, part, text in changes if text}

    def _is_aside(self, context: Context, change: Change, known: Parts) -> bool:
        """ "Can I book room 12" gives the address no unit."""
        span, part, text = change
        is_alike = spelled(text)[:1] == spelled(known.get("unit", ""))[:1]
        message = context.message
        is_all = message.is_only(span) and not message.has("fillers")
        return part == "unit" and bool(text) and not (is_alike or is_all)

    def _onto(self, known: Parts, given: Parts, setting: Setting) -> Parts:
        """Another street is another address, of which nothing may be assumed."""
        if not missing(given):
            return given
        old, new = spelled(known.get("street", "")), spelled(given.get("street", ""))
        is_same = not (old and new) or old[1:] == new[1:] or old[:-1] == new[:-1]
        is_same = is_same or (len(old) > 2 and (old[0], old[-1]) == (new[0], new[-1]))
        has_moved = "city" in given and spelled(given["city"]) != spelled(known.get("city", ""))
        is_begun = self.name in setting.begun
        return known | given if is_same and (is_begun or not has_moved) else given

    def _rest(self, context: Context, known: Parts) -> Written | None:
        """An answer with no street: "Leeds LS1 4AP", or just "Leeds" where that is missing."""
        message = context.message
        first = without_lead_in(message, 0, len(message.words))
        if first == len(message.words):
            return None
        rest = self._reader.rest(message.text, message.tokens[first].start)
        if not rest.parts or "district" in rest.parts or not message.is_only(rest.span):
            return None
        if known and "street" not in known and rest.parts.keys() == {"city"}:
            return None if "city" in known else rest
        is_wanted = known and "city" not in known
        return rest if is_wanted or rest.parts.keys() & {"postcode", "region", "unit"} else None

    def _bare_postcode(self, context: Context, known: Parts) -> list[Change]:
        message, shape = context.message, re.sub(r"\d", "0", known.get("postcode", ""))
        for code in POSTCODE.finditer(without_denied(message.text)):
            is_alike = re.sub(r"\d", "0", code[0]) == shape or code[0][0].isalpha()
            if is_alike and code.start() in (t.start for t in message.tokens):
                lists = ("value_repairs", "value_faults", "value_postcode_words")
                talk = message.lexicon.language.pattern(*lists).sub("", message.text)
                others = [w for w in words_of(talk.replace(code[0], "")) if w.isalnum()]
                if all(map(self.lexicon.is_plain, others)):
                    return [(code.span(), "postcode", code[0])]
        return []

    def canonical(self, value: Json, setting: Setting) -> Json:
        if not isinstance(value, str):
            return super().canonical(value, setting)
        written = self._reader.all(value)
        if len(written) != 1 or written[0].span != (0, len(value.rstrip(" ."))):
            raise ValueError(f"{value!r} is not an address.")
        return stored(self._onto(self._known(setting), written[0].parts, setting))
