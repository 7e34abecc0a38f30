"""The type `pattern`: codes and reference numbers."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from handrail.slots.definition import Slot
from handrail.slots.lexicon import Lexicon
from handrail.slots.message import Message
from handrail.slots.readings import Setting, Span
from handrail.slots.scan.claims import claims
from handrail.slots.scan.codes import DASHES, chunks, has_digit, rows_of
from handrail.slots.tokens import stem
from handrail.slots.types.base import Context, Fit, Mention, SlotType
from handrail.slots.types.counting import unit_after
from handrail.slots.types.shapes import samples
from handrail.slots.values import Json

# An author's expression may backtrack badly, so it only ever sees short strings.
_LONGEST = 64


class Pattern(SlotType):
    takes = needs = ("pattern",)

    def __init__(self, name: str, slot: Slot, lexicon: Lexicon) -> None:
        super().__init__(name, slot, lexicon)
        try:
            self._pattern = re.compile(slot.pattern or "")
        except re.error as error:
            raise self.error("pattern", f"`pattern` is no regular expression: {error}.") from None

    @cached_property
    def _samples(self) -> list[str]:
        return samples(self._pattern, 12)

    @cached_property
    def _prefix(self) -> str:
        columns = zip(*self._samples, strict=False) if len(self._samples) > 5 else iter(())
        shared = takewhile(lambda column: len(set(column)) == 1, columns)
        return "".join(column[0] for column in shared if column[0].isalpha())

    @cached_property
    def has_letters(self) -> bool:
        return not self._samples or any(map(str.isalpha, "".join(self._samples)))

    def _fitted(self, text: str) -> str | None:
        """The text in a form that matches: as typed, or with its case and separators put right."""
        if len(text) > _LONGEST:
            return None
        bare = "".join(filter(str.isalnum, text))
        forms = [text, bare]
        # Customers leave out a prefix that every code shares, such as "ORD-".
        for filling in (bare, self._prefix + bare):
            for sample in self._samples:
                if sum(map(str.isalnum, sample)) == len(filling):
                    characters = iter(filling)
                    forms.append("".join(next(characters) if c.isalnum() else c for c in sample))
        cased = (one for form in dict.fromkeys(forms) for one in (form, form.upper(), form.lower()))
        return next((one for one in cased if one and self._pattern.fullmatch(one)), None)

    def _value(self, message: Message, first: int, end: int) -> str | None:
        if end - first > _LONGEST:
            return None
        text = ""
        for at in range(first, end):
            token = message.tokens[at]
            is_plain = token.text.isdecimal() or not token.text.isalnum()
            piece = token.text if is_plain else message.text[token.start : token.end]
            text += ("" if at == first or message.is_glued(at) else " ") + (
                "-" if token.text in DASHES else piece
            )
        return self._fitted(text)

    def find(self, context: Context) -> Iterator[Mention]:
        message = context.message
        typed = message.text.strip()
        # In a password, every character counts as it was typed.
        is_password = self.slot.secret and self.has_letters and 0 < len(typed) <= _LONGEST
        if is_password and self._pattern.fullmatch(typed):
            yield Mention(message.cover(0, len(message.words)), (typed,), whole=True)
            return
        found = [m for row in message.scan(rows_of) if (m := self._in_row(context, row))]
        if not any(mention.values for mention in found):
            found = list(self._words(context)) or found
        yield from found

    def _in_row(self, context: Context, row: list[range]) -> Mention | None:
        message = context.message
        numeric = [at for at, chunk in enumerate(row) if has_digit(message, chunk)]
        if not numeric and len(row) < 3:
            return None
        # Letters at either end may be words of the sentence, but no digit may be left out.
        low, high = (numeric[0], numeric[-1]) if numeric else (0, len(row) - 1)
        lefts, rights = row[max(0, low - 6) : low + 1], row[high : high + 7][::-1]
        tries = [(left.start, right.stop) for left in lefts for right in rights]
        # Two codes side by side differ in length, unlike the groups of one.
        sizes = {len("".join(message.words[row[at].start : row[at].stop])) for at in numeric}
        if len(numeric) == len(sizes) == 2 and min(sizes) > 3:
            tries += [(row[at].start, row[at].stop) for at in numeric]
        for first, end in tries:
            if value := self._value(message, first, end):
                return self._mention(context, message.cover(first, end), value)
        span = message.cover(row[low].start, row[high].stop)
        length = len("".join(message.words[row[low].start : row[high].stop]))
        is_attempt = (length > 2 and not unit_after(message, span)) or message.is_only(span)
        if numeric and is_attempt and not claims(message, span, context.setting) - {"digits"}:
            return Mention(span, (), Fit.BARE, self._reason())
        return None

    def _mention(self, context: Context, span: Span, value: str) -> Mention | None:
        message, setting = context.message, context.setting
        claimed, typed = claims(message, span, setting) - {"digits"}, message.said(span)
        if claimed & {"money", "email", "address", "pronoun"}:
            return None
        # What reads as a date or time is a code only as the answer, and not with its slashes gone.
        has_prefix = bool(self._prefix) and typed.upper().startswith(self._prefix.upper())
        is_meant = setting.asking == self.name or has_prefix
        if claimed and (not is_meant or (typed != value and set(typed) & set("/:"))):
            return None
        length = len("".join(message.words[slice(*message.indexes(span))]))
        is_distinct = length >= (5 if self.name in setting.wanted else 6)
        is_distinct = is_distinct or (length > 3 and not value.isdecimal() and length >= len(value))
        clause = message.clause_before(message.indexes(span)[0], limit=3)
        is_other = any(
            w in self.lexicon["numbered"] and not self.cues.weight(stem(w)) for w in clause
        )
        # Its own prefix says what a code is, whatever the customer calls it.
        is_other = is_other and not has_prefix
        return Mention(span, (value,), Fit.LIKELY if is_distinct and not is_other else Fit.BARE)

    def _words(self, context: Context) -> Iterator[Mention]:
        """A code with no digit looks like any word, so it must stand out or stand alone."""
        message = context.message
        if not self.has_letters or not any(map(message.is_content, range(len(message.words)))):
            return
        whole = message.text.strip().rstrip(".!")
        if len(whole) <= _LONGEST and self._pattern.fullmatch(whole):
            yield Mention(message.cover(0, len(message.words)), (whole,), Fit.BARE)
            return
        for chunk in message.scan(chunks):
            if not message.is_content(chunk.start) or self.cues.weight(message.terms[chunk.start]):
                continue
            span = message.cover(chunk.start, chunk.stop)
            is_announced = self.cues.announcing(message, chunk.start) and not message.is_content(
                chunk.stop
            )
            is_announced = (
                is_announced and message.words[chunk.start] not in self.lexicon["not_names"]
            )
            is_alone = message.is_only(span) and len(message.words) <= chunk.stop - chunk.start + 3
            stands_out = is_announced or is_alone or message.said(span).isupper()
            if stands_out and (value := self._fitted(message.said(span))):
                yield Mention(span, (value,), Fit.BARE)

    def _digit_count(self) -> str | None:
        match = re.fullmatch(r"\^?(?:\\d|\[0-9\])\{(\d+)\}\$?", self._pattern.pattern)
        return match[1] if match else None

    def _reason(self) -> str:
        if count := self._digit_count():
            return self.sentence("invalid_digits", count=count)
        return self.sentence("invalid_format")

    def canonical(self, value: Json, setting: Setting) -> Json:
        if not isinstance(value, str | int) or not (fitted := self._fitted(str(value).strip())):
            raise ValueError(self._reason())
        return fitted

    def hint(self, setting: Setting) -> str:
        if count := self._digit_count():
            return self.sentence("hint_digits", count=count)
        # A made-up example shows the shape of a code of one length, and of any other just noise.
        is_code = len({len(sample) for sample in self._samples}) == 1
        is_code = is_code and not re.search(r"[+*]|,\}", self._pattern.pattern)
        return super().hint(setting) if is_code else ""

    def describe(self, setting: Setting) -> str:
        count = self._digit_count()
        return f"{count} digits" if count else f"matching {self._pattern.pattern}"

    def examples(self, setting: Setting) -> list[str]:
        return samples(self._pattern, 200 if self.slot.validator else 3)
