"""Finds a value of the type `custom`."""

from collections.abc import Sequence

from handrail.english.values.finder import Context, Fit, Mention
from handrail.english.values.scan.codes import chunks
from handrail.english.values.scan.numbers import runs
from handrail.english.values.types.text import TextFinder
from handrail.slots.readings import Setting, Span
from handrail.slots.types.custom import Custom, as_sentence, to_json


class CustomFinder(TextFinder, Custom):
    def introduced(self, context: Context, at: int) -> float | None:
        message = context.message
        if message.word(at)[0].isdecimal() and (weight := self.cues.announcing(message, at)):
            return Fit.CLEAR + weight
        return super().introduced(context, at)

    def mention(self, context: Context, first: int, end: int, fit: float) -> Mention | None:
        span = context.message.cover(first, end)
        return self.attempt(context.message.said(span), span, fit)

    def attempt(self, text: str, span: Span, fit: float) -> Mention | None:
        try:
            value = self._function(text)
        except ValueError as error:
            return Mention(span, (), fit, as_sentence(error) or self.sentence("invalid_value"))
        return None if value is None else Mention(span, (to_json(value),), fit)

    def remainder(self, context: Context, taken: Sequence[Span]) -> Mention | None:
        """Offers the function the answer, the whole message, spoken digits, then each code."""
        message = context.message
        if not message.words:
            return None
        whole = message.cover(0, len(message.words))
        tries = [super().remainder(context, taken)]
        if not (tries[0] and tries[0].values):
            tries.append(self.attempt(message.said(whole), whole, Fit.BARE))
            for run in message.scan(runs)[:3]:
                if len(run.groups) > 1:
                    tries.append(self.attempt(run.digits, run.span, Fit.BARE))
            codes = [message.cover(c.start, c.stop) for c in message.scan(chunks) if len(c) > 1]
            tries += [self.attempt(message.said(span), span, Fit.BARE) for span in codes[:3]]
        made = [mention for mention in tries if mention]
        return next((mention for mention in made if mention.values), made[0] if made else None)

    def examples(self, setting: Setting) -> list[str]:
        """Only the author knows any: the default, and what the definition gives as an example."""
        slot = self.slot
        texts = [
            str(slot.default or ""),
            slot.ask,
            slot.rephrase,
            slot.description,
            self._function.__doc__,
        ]
        words = [word.strip(".,;:?!()'\"`") for text in texts for word in (text or "").split()]
        tried = [
            (word, self.attempt(word, (0, 0), Fit.BARE)) for word in dict.fromkeys(words) if word
        ]
        return [word for word, mention in tried if mention and mention.values]
