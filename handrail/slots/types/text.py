"""The type `text`, which has no shape and so is found by what surrounds it."""

import re
from collections.abc import Iterator, Sequence

from handrail.slots.cues import SYNONYM, Role
from handrail.slots.message import Message
from handrail.slots.readings import Setting, Span
from handrail.slots.scan.claims import claims
from handrail.slots.types.base import Context, Fit, Mention, SlotType
from handrail.slots.scan.dates import MONTH
from handrail.slots.types.phrases import free_stretches, phrase_end, proper_names, trim
from handrail.values import Json

LONG = 7  # words; from here on an answer is a statement, and no longer a name for something
_COPULAS = ("is", ":", "=", "was", "be", "are", "called", "named")
_PLACE_WORDS = {"from": Role.START, "to": Role.END, "in": None, "near": None}


class Text(SlotType):
    def find(self, context: Context) -> Iterator[Mention]:
        message = context.message
        if self.is_prose and context.setting.asking == self.name:
            return
        after = 0
        for at in range(1, len(message.words)):
            if at >= after and (fit := self.introduced(context, at)):
                end = len(message.words) if self.is_prose else phrase_end(context, self, at)
                first, end = trim(message, at, end, self.is_noise)
                if first < end and (mention := self.mention(context, first, end, fit)):
                    after = end
                    yield mention

    @property
    def is_prose(self) -> bool:
        """Whether the slot holds the customer's own account of something."""
        return self.cues.is_about("prose") and not self.is_entity

    @property
    def is_entity(self) -> bool:
        return self.cues.is_about("places") or self.cues.is_about("things")

    def is_noise(self, word: str) -> bool:
        """Whether a word at the edge of an introduced value is no part of it."""
        return word in self.lexicon["courtesies"] and word not in ("no", "good", "great", "you")

    def introduced(self, context: Context, at: int) -> float | None:
        """How clearly the words before a token say that this slot's value starts there."""
        message = context.message
        before, word = message.word(at - 1), message.word(at)
        if word in _COPULAS or word in ("not", "wrong", "incorrect"):
            return None
        is_change = before == "to" and self.lexicon["changes"].within(message.clause_before(at))
        if before in _COPULAS or is_change or before in self.slot.cues:
            weight = self.cues.announcing(message, at - (before in ("called", "named")))
            is_value = (
                self.is_prose
                or message.is_capital(at)
                or not self.lexicon.is_plain(word)
                or word == "the"
            )
            if weight and is_value and not self.names_another(context, at):
                return Fit.CLEAR + weight
        is_proper = message.is_capital(at) and word != "i" and not message.text.isupper()
        if before in _PLACE_WORDS and is_proper and self.cues.is_about("places") and not is_change:
            role = _PLACE_WORDS[before]
            is_month = word[:3] in (
                "jan",
                "feb",
                "mar",
                "apr",
                "may",
                "jun",
                "jul",
                "aug",
                "sep",
                "oct",
                "nov",
                "dec",
            ) and re.fullmatch(MONTH, word)
            if (
                role is self.cues.role
                and not is_month
                and not claims(message, message.cover(at, at + 1), context.setting)
            ):
                return Fit.LIKELY
        return None

    def names_another(self, context: Context, at: int) -> bool:
        """ "My name is" does not introduce a company name, nor "the company name is" a person's."""
        clause = context.message.clause_before(at, limit=5)
        if "name" not in clause and "names" not in clause:
            return False
        terms = context.message.terms[at - len(clause) : at]
        qualifiers = [
            t
            for w, t in zip(clause, terms, strict=True)
            if w.isalpha()
            and t != "nam"
            and not self.lexicon.is_plain(w)
            and w not in ("full", "correct")
        ]
        if qualifiers:
            return not any(self.cues.weight(term) for term in qualifiers[-2:])
        return (
            self.slot.type != "name"
            and self.cues.head != ["nam"]
            and context.setting.asking != self.name
        )

    def mention(self, context: Context, first: int, end: int, fit: float) -> Mention | None:
        span = context.message.cover(first, end)
        return Mention(span, (context.message.said(span),), fit)

    def remainder(self, context: Context, taken: Sequence[Span]) -> Mention | None:
        message = context.message
        if not any(word.isalnum() for word in message.words):
            return None
        stretches = [self.core(context, *stretch) for stretch in free_stretches(message, taken)]
        stretches = [
            (first, end)
            for first, end in stretches
            if self._says_something(context, first, end, bool(taken))
        ]
        if not stretches:
            return None
        size = sum(word.isalnum() for first, end in stretches for word in message.words[first:end])
        if (self.is_prose and size > 2) or (size >= LONG and not self.is_entity):
            span = message.cover(0, len(message.words))
            return Mention(span, (" ".join(message.said(span).split()),), Fit.NAMED, whole=True)
        if self.is_entity and "address" not in self.cues.own:
            names = [name for stretch in stretches for name in proper_names(message, *stretch)]
            names = [n for n in names if not (message.opens_sentence(n[0]) and n not in stretches)]
            if (
                names
                and (size > names[0][1] - names[0][0] + 1 or len(stretches) > 1)
                and names[0][0] > stretches[0][0]
            ):
                stretches = names
        return self.mention(context, *stretches[0], Fit.BARE)

    def _says_something(self, context: Context, first: int, end: int, is_shared: bool) -> bool:
        """Beside another slot's value, its cues and mere grammar are no answer."""
        message = context.message
        if not is_shared:
            return first < end
        return any(
            message.words[at].isalnum()
            and not self.lexicon.is_plain(message.words[at])
            and not any(
                other.cues.weight(message.terms[at]) >= SYNONYM
                for other in context.among
                if other is not self
            )
            for at in range(first, end)
        )

    def core(self, context: Context, first: int, end: int) -> tuple[int, int]:
        """A stretch without its lead-in ("yes, it is") and its tail ("please", a dangling "at")."""
        message, lexicon = context.message, self.lexicon
        word = message.word
        start, is_cut = first, end < len(message.words)
        while first < end:
            size = lexicon["lead_ins"].starting(message.words, first)
            is_aside = word(first) in lexicon["courtesies"] and not word(first + 1).isalnum()
            is_aside = is_aside or (
                word(first) in lexicon["courtesies"]
                and lexicon["lead_ins"].starting(message.words, first + 1) > 0
            )
            is_leftover = start > 0 and word(first) in ("and", "for", "with")
            if size or is_aside or is_leftover or word(first) in (",", ".", ":", "!", "-", ";"):
                first += size or 1
            else:
                break
        if self.is_entity:
            first, end = self._entity(message, first, end)
        while (
            is_cut
            and end > first
            and (
                lexicon.is_plain(word(end - 1))
                or not word(end - 1).isalnum()
                or any(
                    o.cues.weight(message.terms[end - 1]) >= SYNONYM
                    for o in context.among
                    if o is not self and not message.is_capital(end - 1)
                )
            )
        ):
            end -= 1
        if first >= end and not is_cut and start == 0 and not self.is_entity:
            first = start  # "no" or "sure" may be all there is to say
        return trim(message, first, end, lambda word: word in ("please", "thanks", "pls"))

    def _entity(self, message: Message, first: int, end: int) -> tuple[int, int]:
        """Drops the sentence around the name of a place or thing."""

        def is_sentence(at: int) -> bool:
            word = message.words[at]
            if (
                message.is_capital(at)
                and not message.opens_sentence(at)
                and word not in ("i", "im", "id", "ill")
            ):
                return False
            return (
                not word.isalnum()
                or self.lexicon.is_plain(word)
                or (self.cues.weight(message.terms[at]) > 0 and not message.is_capital(at))
            )

        start = first
        while first < end and is_sentence(first):
            first += 1
        while (
            end > first
            and is_sentence(end - 1)
            and not (
                self.cues.weight(message.terms[end - 1])
                and end - first > 1
                and not message.is_capital(first)
            )
            and message.words[end - 1] != ")"
        ):
            end -= 1
        # A title may open with a small word: "The Grill", "My Place".
        if (
            first == start + 1 < end
            and message.is_capital(start)
            and message.words[start] in ("the", "a", "my")
        ):
            first = start
        return first, end

    def canonical(self, value: Json, setting: Setting) -> Json:
        if value is None or isinstance(value, list | dict) or not str(value).strip():
            raise ValueError(f"{value!r} is not a text.")
        return str(value).strip()

    def is_same(self, mention: Mention, value: Json) -> bool:
        return str(value).casefold() in [str(one).casefold() for one in mention.values]

    def hint(self, setting: Setting) -> str:
        return ""

    def examples(self, setting: Setting) -> list[str]:
        return ["Maple Grove", "Blue Harbor", "Silver Lake"]
