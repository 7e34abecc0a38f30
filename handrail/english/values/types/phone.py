"""Finds a value of the type `phone`."""

import re
from collections.abc import Iterator

from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.scan.claims import claims
from handrail.english.values.scan.numbers import runs
from handrail.slots.types.phone import Phone

_AREA_CODE = re.compile(r"\barea code,?(?: is| its|:)? (\d{3})\b(?!\W{0,2}\d)")


class PhoneFinder(Finder, Phone):
    nouns = "phone"

    def find(self, context: Context) -> Iterator[Mention]:
        message, setting = context.message, context.setting
        area = _AREA_CODE.search(message.plain)
        for run in message.scan(runs):
            if len(run.digits) < 4 or claims(message, run.span, setting) - {"digits", "time"}:
                continue
            first, end = message.indexes(run.span)
            first -= message.word(first - 1) == "("
            has_plus = message.word(first - 1) in ("+", "plus")
            span = message.cover(first - has_plus, end)
            digits = run.digits
            if area and len(digits) in (7, 10) and span[1] <= message.span(area)[0]:
                digits, span = area[1] + digits[-7:], (span[0], message.span(area)[1])
            try:
                number = self.canonical(re.sub("^00", "+", "+" * has_plus + digits), setting)
            except ValueError:
                if ":" not in message.said(span):
                    yield self.refusal(span, "invalid_phone", Fit.BARE)
                continue
            is_full = str(number).startswith("+")
            fit = Fit.CLEAR if has_plus else Fit.LIKELY if is_full else Fit.BARE
            # Ten digits after "account" or "order" are something else.
            is_other = self.lexicon["numbered"].within(message.clause_before(first, limit=3))
            is_part = not is_full  # it has no area code
            yield Mention(
                span, (number,), Fit.BARE if is_other and not has_plus else fit, unsure=is_part
            )
