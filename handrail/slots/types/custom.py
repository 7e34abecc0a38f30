"""A type of the user's own: a function from text to a value."""

import logging
from collections.abc import Callable, Mapping, Sequence
from datetime import date, time
from decimal import Decimal
from functools import wraps

from handrail.slots.definition import Slot
from handrail.slots.lexicon import Lexicon
from handrail.slots.readings import Setting, Span
from handrail.slots.scan.codes import chunks
from handrail.slots.scan.numbers import runs
from handrail.slots.types.base import Context, Fit, Mention
from handrail.slots.types.card import Card
from handrail.slots.types.text import Text
from handrail.slots.values import Json

log = logging.getLogger("handrail")


def to_json(value: object) -> Json:
    """What a user's function returned, in a form that a slot can hold."""
    match value:
        case None | bool() | int() | float() | str():
            return value
        case date() | time():
            return value.isoformat()
        case Decimal():
            return str(value)
        case Mapping():
            return {str(key): to_json(item) for key, item in value.items()}
        case list() | tuple():
            return [to_json(item) for item in value]
    raise TypeError(f"A slot cannot hold a {type(value).__name__}. Return a JSON value.")


def guarded(name: str, function: Callable[..., object]) -> Callable[..., Json]:
    """A fault in an author's function refuses the value, and the conversation goes on."""

    @wraps(function, updated=())
    def call(value: object) -> Json:
        try:
            result = function(value)
            return to_json(vars(result) if isinstance(result, Card) else result)
        except ValueError:
            raise
        except Exception as error:
            # Its message and its traceback may hold the value, which may be a secret.
            log.warning("%s raised %s, so the value was refused.", name, type(error).__name__)
            raise ValueError from None

    return call


def as_sentence(error: ValueError) -> str:
    reason = str(error).strip()
    return reason[:1].upper() + reason[1:] + ("" if reason[-1:] in ".!?" else ".")


class Custom(Text):
    def __init__(
        self, name: str, slot: Slot, lexicon: Lexicon, function: Callable[..., object]
    ) -> None:
        super().__init__(name, slot, lexicon)
        self._function = function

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

    def canonical(self, value: Json, setting: Setting) -> Json:
        if value is None:
            raise ValueError("There is no value.")
        # The function reads customers' words, and need not know its own results again.
        read = self._function(value) if isinstance(value, str) else None
        return value if read is None else to_json(read)

    def describe(self, setting: Setting) -> str:
        summary = (self._function.__doc__ or "").strip().partition("\n")[0]
        return summary or self.slot.type.replace("_", " ")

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
