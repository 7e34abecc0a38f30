"""Finds a value of the type `pattern`."""

import re
from collections.abc import Iterator

from handrail.english.tokens import stem
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.scan.claims import claims
from handrail.english.values.scan.codes import DASHES, chunks, has_digit, rows_of, spelled_out
from handrail.english.values.types.counting import unit_after
from handrail.slots.readings import Span
from handrail.slots.types.matching import LONGEST
from handrail.slots.types.pattern import Pattern


class PatternFinder(Finder, Pattern):
    def _value(self, message: Message, first: int, end: int) -> str | None:
        if end - first > LONGEST:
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
        is_password = self.slot.secret and self.has_letters and 0 < len(typed) <= LONGEST
        if is_password and self._pattern.fullmatch(typed):
            yield Mention(message.cover(0, len(message.words)), (typed,), whole=True)
            return
        code = spelled_out(message) if context.setting.asking == self.name else None
        if code and (value := self._fitted(code[1])):
            yield Mention(code[0], (value,))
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
        tries += [(first - 1, end) for first, end in tries if message.word(first - 1) in ("@", "#")]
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
        if value != typed and re.fullmatch(r"[\d,]+\.\d\d", typed):
            return None  # an amount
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
        if len(whole) <= LONGEST and self._pattern.fullmatch(whole):
            yield Mention(message.cover(0, len(message.words)), (whole,), Fit.BARE)
            return
        for chunk in message.scan(chunks):
            if not message.is_content(chunk.start) or self.cues.weight(message.terms[chunk.start]):
                continue
            span = message.cover(chunk.start, chunk.stop)
            if message.word(chunk.start - 1) in ("@", "#") and message.is_glued(chunk.start):
                signed = message.cover(chunk.start - 1, chunk.stop)
                if self._pattern.fullmatch(message.said(signed)):
                    yield Mention(signed, (message.said(signed),), Fit.LIKELY)
                    continue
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
