"""The type `pattern`: codes and reference numbers."""

import re
from collections.abc import Iterator
from functools import cached_property

from handrail.slots.definition import Slot
from handrail.slots.lexicon import Lexicon
from handrail.slots.message import Message
from handrail.slots.readings import Setting, Span
from handrail.slots.scan.claims import claims
from handrail.slots.tokens import stem
from handrail.slots.types.base import Context, Fit, Mention, SlotType
from handrail.slots.types.counting import unit_after
from handrail.slots.types.shapes import samples
from handrail.values import Json

# An author's expression may backtrack badly, so it only ever sees short strings.
_LONGEST = 64
_JOINERS = frozenset("-./_#")
_DASHES = ("-", "dash", "hyphen")


def chunks(message: Message) -> list[range]:
    """Tokens with no space between them, without the punctuation around."""
    found: list[range] = []
    for at, word in enumerate(message.words):
        if not word.isalnum():
            continue
        gap = range(found[-1].stop, at + 1) if found else range(0)
        is_tight = 0 < len(gap) <= 2 and all(message.is_glued(index) for index in gap)
        if is_tight and all(message.words[index] in _JOINERS for index in gap[:-1]):
            # "Pin1234" and "no.1234" are a word and a number.
            is_label = (
                len(found[-1]) == 1
                and word.isdecimal()
                and message.words[found[-1][0]] in ("pin", "no", "is", "number")
            )
            if not is_label:
                found[-1] = range(found[-1].start, at + 1)
                continue
        found.append(range(at, at + 1))
    return found


def _has_digit(message: Message, chunk: range) -> bool:
    return any(
        message.words[at].isdecimal()
        or (message.words[at][0].isdecimal() and not message.tokens[at].spelled and len(chunk) > 1)
        for at in chunk
    )


def _rows(message: Message) -> list[list[range]]:
    """Chunks in a row that could be one code: "AB 12 34", "four one one five"."""
    rows: list[list[range]] = []
    for chunk in message.scan(chunks):
        word = message.words[chunk[0]]
        is_capitals = message.said(message.cover(chunk[0], chunk.stop)).isupper()
        is_letters = len(word) == 1 or (
            len(word) <= 4 and (is_capitals or len(word) < 4) and not message.lexicon.is_plain(word)
        )
        if not (_has_digit(message, chunk) or is_letters):
            continue
        gap = message.words[rows[-1][-1].stop : chunk.start] if rows else ("?",)
        is_listed = gap in ((",",), (".",)) and len(word) == 1 == len(
            message.words[chunk.start - 2]
        )
        if (
            not gap
            or is_listed
            or (len(gap) == 1 and (gap[0] in _DASHES or not gap[0].isprintable()))
        ):
            rows[-1].append(chunk)
        else:
            rows.append([chunk])
    return rows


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

    def _fitted(self, text: str) -> str | None:
        """The text in a form that matches: as typed, or with its case and separators put right."""
        if len(text) > _LONGEST:
            return None
        bare = "".join(filter(str.isalnum, text))
        forms = [text, bare]
        for sample in self._samples:
            if sum(map(str.isalnum, sample)) == len(bare):
                characters = iter(bare)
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
                "-" if token.text in _DASHES else piece
            )
        return self._fitted(text)

    def find(self, context: Context) -> Iterator[Mention]:
        message = context.message
        found = [m for row in message.scan(_rows) for m in self._in_row(context, row)]
        if not any(mention.values for mention in found):
            found = list(self._words(context)) or found
        yield from found

    def _in_row(self, context: Context, row: list[range]) -> Iterator[Mention]:
        message = context.message
        numeric = [at for at, chunk in enumerate(row) if _has_digit(message, chunk)]
        # Letters at either end may be words of the sentence, but no digit may be left out.
        low, high = (numeric[0], numeric[-1]) if numeric else (0, len(row) - 1)
        for left in range(max(0, low - 6), low + 1):
            for right in range(min(len(row) - 1, high + 6), high - 1, -1):
                first, end = row[left].start, row[right].stop
                if (numeric or len(row) > 2) and (value := self._value(message, first, end)):
                    yield from self._mention(context, message.cover(first, end), value)
                    return
        # Two codes side by side differ in length, unlike the groups of one.
        sizes = [
            message.tokens[row[at][-1]].end - message.tokens[row[at][0]].start for at in numeric
        ]
        if len(numeric) == 2 and sizes[0] != sizes[1] and min(sizes) > 3:
            for at in numeric:
                if value := self._value(message, row[at].start, row[at].stop):
                    yield from self._mention(
                        context, message.cover(row[at].start, row[at].stop), value
                    )
                    return
        if numeric:
            span = message.cover(row[low].start, row[high].stop)
            is_attempt = span[1] - span[0] > 2 and not unit_after(message, span)
            if (is_attempt or message.is_only(span)) and not claims(
                message, span, context.setting
            ) - {"digits"}:
                yield Mention(span, (), Fit.BARE, self._reason())

    def _mention(self, context: Context, span: Span, value: str) -> Iterator[Mention]:
        message, setting = context.message, context.setting
        claimed = claims(message, span, setting) - {"digits"}
        is_asked = setting.asking == self.name
        if claimed & {"money", "email", "address", "pronoun"}:
            return
        is_wanted = self.name in setting.wanted and len(value) >= 5
        is_distinct = not claimed and (
            len(value) >= 6 or is_wanted or (len(value) > 3 and not value.isdecimal())
        )
        clause = message.clause_before(message.indexes(span)[0], limit=3)
        is_other = any(
            word in self.lexicon["numbered"] and not self.cues.weight(stem(word)) for word in clause
        )
        if not claimed or is_asked:
            yield Mention(span, (value,), Fit.LIKELY if is_distinct and not is_other else Fit.BARE)

    def _words(self, context: Context) -> Iterator[Mention]:
        """A code with no digit looks like any word, so it must stand out or stand alone."""
        message = context.message
        if all(any(map(str.isdecimal, sample)) for sample in self._samples) and not self._fitted(
            "ABCDEFGHIJKL"[: len(self._samples[0])] if self._samples else ""
        ):
            return
        if message.tokens and (value := self._fitted(whole := message.text.strip(" .!\n"))):
            if not all(self.lexicon.is_plain(word) for word in message.words) and (
                " " in value or " " not in whole
            ):
                yield Mention(message.cover(0, len(message.words)), (value,), Fit.BARE)
                return
        for chunk in message.scan(chunks):
            span = message.cover(chunk.start, chunk.stop)
            if self.lexicon.is_plain(message.words[chunk.start]) or self.cues.weight(
                message.terms[chunk.start]
            ):
                continue
            stands_out = message.said(span).isupper() or self.cues.announcing(message, chunk.start)
            if (stands_out or message.is_only(span)) and (
                value := self._fitted(message.said(span))
            ):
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
        return super().hint(setting)

    def describe(self, setting: Setting) -> str:
        count = self._digit_count()
        return f"{count} digits" if count else f"matching {self._pattern.pattern}"

    def examples(self, setting: Setting) -> list[str]:
        return samples(self._pattern, 200 if self.slot.validator else 3)
