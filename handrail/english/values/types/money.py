"""Finds a value of the type `money`."""

import re
from collections.abc import Iterator
from decimal import Decimal

from handrail.english.tokens import singular
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.scan.numbers import Numeral, runs, sums
from handrail.english.values.types.counting import fit_of, free_numerals, reckoned, unit_after
from handrail.slots.readings import Setting, Span
from handrail.slots.types.money import Money


def _is_no_amount(message: Message, numeral: Numeral) -> bool:
    """ "On one card", "the 89.99 one", "in 2024" and "for 2 nights"."""
    said, before = message.said(numeral.span).lower(), message.word_before(numeral.span)
    is_year = re.fullmatch(r"(?:19|20)\d\d", said) and before in ("in", "since")
    nouns = (message.words[at] for at in unit_after(message, numeral.span)[:1])
    is_count = before.isalpha() and said.isalnum() and any(singular(n) != n for n in nouns)
    return bool(is_year) or is_count or (said == "one" and not message.is_only(numeral.span))


class MoneyFinder(Finder, Money):
    nouns = "amount"
    question = "much"

    def find(self, context: Context) -> Iterator[Mention]:
        message, setting = context.message, context.setting
        currency, found = self._currency(setting), []
        for amount in message.scan(sums, setting.locale):
            if amount.currencies and currency not in amount.currencies:
                found.append(
                    self.refusal(amount.span, "invalid_currency", Fit.CLEAR, currency=currency)
                )
            else:
                found.append(self._mention(amount.span, [amount.value], Fit.CLEAR, setting))
        for numeral in free_numerals(context):
            if _is_no_amount(message, numeral):
                continue
            if (fit := fit_of(self, context, numeral.span)) is not None:
                fit = max(fit, Fit.LIKELY) if self._is_paid(message, numeral) else fit
                found.append(self._mention(numeral.span, [numeral.value], fit, setting))
        for run in message.scan(runs):
            # "Twelve fifty" is 12.50 or 1,250.
            if re.fullmatch(
                r"\d\d? \d\d", " ".join(message.words[slice(*message.indexes(run.span))])
            ):
                both = [Decimal(run.digits) / 100, Decimal(run.digits)]
                tail = next((m for m in found if m.span[0] < run.span[1] <= m.span[1]), None)
                if message.is_only((run.span[0], (tail or run).span[1])):
                    span = run.span[0], (tail or run).span[1]
                    found = [self._mention(span, both, tail.fit if tail else Fit.BARE, setting)]
        yield from reckoned(self, context, found)

    def _is_paid(self, message: Message, numeral: Numeral) -> bool:
        """Whether a number is the object of a verb of paying: "send Bob 20"."""
        clause = message.clause_before(message.indexes(numeral.span)[0], limit=4)
        if not self.lexicon["paying"].within(clause) or numeral.value >= 10**6:
            return False
        return clause[-1] not in ("to", "from", "on", "in", "by") and not {
            "account",
            "card",
            "number",
        } & set(clause)

    def _mention(self, span: Span, amounts: list[Decimal], fit: float, setting: Setting) -> Mention:
        try:
            return Mention(span, tuple(self.canonical(str(a), setting) for a in amounts), fit)
        except ValueError:
            return self.refusal(span, "invalid_amount", fit)
