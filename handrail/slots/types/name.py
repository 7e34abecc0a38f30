"""The type `name`: a person's."""

import unicodedata
from collections.abc import Sequence

from handrail.slots.cues import Role
from handrail.slots.readings import Setting, Span
from handrail.slots.scan.claims import claims
from handrail.slots.types.base import Context, Fit, Mention
from handrail.slots.types.phrases import free_stretches, phrase_end, trim
from handrail.slots.types.text import Text
from handrail.values import Json

_MOST_WORDS = 6
# Ordinary words that are also common names.
_ALSO_NAMES = frozenset("will may can do an he so my you go good best love hope long".split())
_PREDICATE_ENDINGS = ("ing", "ed", "ly", "ful", "ous", "ble")


def _is_written_like_a_name(text: str) -> bool:
    kinds = [unicodedata.category(c)[0] for c in text if c not in " .,'’-·・\u200c\u200d"]
    return (
        "L" in kinds
        and set(kinds) <= {"L", "M"}
        and len(text.split()) <= _MOST_WORDS
        and len(text) <= 100
    )


class Name(Text):
    nouns = "name"

    @property
    def is_prose(self) -> bool:
        return False

    def introduced(self, context: Context, at: int) -> float | None:
        message = context.message
        word, before = message.word(at), message.word(at - 1)
        if not word.isalpha() or word in ("name", "the", "of", "is"):
            return None
        is_proper = message.is_capital(at) and not message.text.isupper() and word != "i"
        if self.lexicon.is_plain(word) and not (word in _ALSO_NAMES and is_proper):
            return None
        if fit := super().introduced(context, at):
            return fit
        if claims(message, message.cover(at, at + 1), context.setting):
            return None
        if self.cues.role is Role.END:
            is_paid = before in self.lexicon["paying"] or (
                before == "to" and (is_proper or message.has("paying"))
            )
            return (
                Fit.LIKELY
                if is_paid
                and (is_proper or before == "to")
                and not any(o.cues.weight(message.terms[at]) for o in context.among)
                else None
            )
        if size := self.lexicon["introductions"].ending(message.words, at):
            is_explicit = (
                "name" in message.words[at - size : at]
                or "names" in message.words[at - size : at]
                or before == "under"
            )
            if self.names_another(context, at) and before != "under":
                return None
            # "I'm hungry" introduces nobody.
            if is_explicit or is_proper:
                return Fit.CLEAR if is_explicit else Fit.LIKELY
        return None

    def mention(self, context: Context, first: int, end: int, fit: float) -> Mention | None:
        message = context.message
        end = (
            next(
                (
                    at
                    for at in range(first, end)
                    if message.words[at][0].isdecimal()
                    and not message.tokens[at].spelled
                    or (message.words[at] == "and" and at > first)
                ),
                end,
            )
            if fit
            else end
        )
        first, end = trim(message, first, end, self.is_noise)
        if first >= end:
            return None
        span = message.cover(first, end)
        text = " ".join(message.said(span).split())
        if not _is_written_like_a_name(text) or all(t.spelled for t in message.tokens[first:end]):
            return None
        for at in range(first, end):
            word = message.words[at]
            is_name = word in _ALSO_NAMES and (message.is_capital(at) or end - first <= 2)
            is_name = is_name or (
                len(word) == 1 and end - first > 1 and (at > first or message.word(at + 1) == ".")
            )
            is_name = is_name or (
                at > first
                and message.is_capital(at)
                and message.is_capital(first)
                and not message.text.isupper()
            )
            if (self.lexicon.is_plain(word) or word in self.lexicon["not_names"]) and not is_name:
                return None
        if (
            all(word in _ALSO_NAMES for word in message.words[first:end])
            and message.words[first] not in ("will", "may", "hope")
            and not (end - first > 1 and message.is_capital(end - 1))
        ):
            return None
        return Mention(span, (text,), fit)

    def remainder(self, context: Context, taken: Sequence[Span]) -> Mention | None:
        message = context.message
        for stretch in free_stretches(message, taken):
            first, end = self.core(context, *stretch)
            if first >= end or not self._says_something(context, first, end, bool(taken)):
                continue
            # After "I'm", a word in lower case such as "looking" goes on with the sentence.
            if (
                message.word(first - 1) in ("im", "am")
                and message.words[first].endswith(_PREDICATE_ENDINGS)
                and not message.is_capital(first)
            ):
                continue
            if (mention := self.mention(context, first, end, Fit.BARE)) and not any(
                w in (",", ".") and len(message.word(at - 1)) > 4 and end - first > 3
                for at, w in enumerate(message.words[first:end], first)
            ):
                return mention
            stop = min(end, phrase_end(context, self, first))
            is_set_off = (
                message.word(stop) in (",", ".", "!", "and", "here", "speaking")
                or message.word(stop)[:1].isdecimal()
            )
            is_proper = stop - first > 1 and message.is_capital(stop - 1)
            if (is_set_off or is_proper) and (
                mention := self.mention(context, first, stop, Fit.LIKELY)
            ):
                return mention
        return None

    def canonical(self, value: Json, setting: Setting) -> Json:
        if not isinstance(value, str) or not _is_written_like_a_name(
            name := " ".join(value.split())
        ):
            raise ValueError(f"{value!r} is not a name.")
        return name

    def describe(self, setting: Setting) -> str:
        return "person's name"

    def examples(self, setting: Setting) -> list[str]:
        return ["Ann Lee", "Raj Patel", "Mia Novak"]
