"""Finds a value of the type `text`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from handrail.english.learned import classifier
from handrail.english.thresholds import A_THING, OWN
from handrail.english.tokens import words_of
from handrail.english.values.corrections import is_negated
from handrail.english.values.cues import Role
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.scan.claims import claims
from handrail.english.values.scan.dates import MONTH
from handrail.english.values.scan.groups import sort_of
from handrail.english.values.types import entities
from handrail.english.values.types.dictation import dictation
from handrail.english.values.types.phrases import (
    answers,
    phrase_end,
    starts_with_a_number,
    trim,
    without_lead_in,
    without_noises,
)
from handrail.language import in_words
from handrail.slots.readings import Span, overlap
from handrail.slots.types.text import Text
from handrail.slots.values import Json
from retrieval import RetrievalError

_LONG = 7  # words; from here on an answer is a statement, and no longer a name for something
_QUOTED = re.compile(r'(?<!\w)["“]([^"“”\s][^"“”\n]{0,199})["”]')
_NAMING = ("called", "named")
_COPULAS = ("is", ":", "=", "was", "be", "are", *_NAMING)


class TextFinder(Finder, Text):
    shapeless = True

    @cached_property
    def is_prose(self) -> bool:
        return self.cues.is_about("prose") and not self.is_entity

    @cached_property
    def is_entity(self) -> bool:
        name = words_of(in_words(self.name))
        # The last noun decides: `product_feedback` is feedback, and no product.
        ends_in_prose = self.lexicon["prose"].ending(name, len(name))
        is_named = any(map(self.cues.is_about, ("places", "venues", "things")))
        if self.cues.declared:
            return is_named
        return not ends_in_prose and (is_named or self._asks_for_a_thing())

    @cached_property
    def _is_dictated(self) -> bool:
        return self.lexicon["dictating"].within(self.cues.prose)

    @cached_property
    def _is_exact(self) -> bool:
        return self._is_dictated or self.is_entity or self.slot.secret

    def _asks_for_a_thing(self) -> bool:
        if self.slot.type != "text" or self.slot.secret or self.cues.is_about("prose"):
            return False
        question = ": ".join(filter(None, (in_words(self.name), self.slot.ask)))
        try:
            return classifier("questions").odds([question])[0]["thing"] >= A_THING
        except RetrievalError:
            return False

    def find(self, context: Context) -> Iterator[Mention]:
        message = context.message
        if self.is_prose and context.setting.asking == self.name:
            return
        found, after = [], 0
        for at in range(1, len(message.words)):
            if at >= after and (fit := self.introduced(context, at)):
                end = len(message.words) if self.is_prose else phrase_end(context, self, at)
                if fit > Fit.CLEAR and self.slot.type == "text" and not self.is_prose:
                    end = entities.small_tail(context, self, at, end)
                first, end = trim(message, at, end)
                if first < end and (mention := self.mention(context, first, end, fit)):
                    found.append(mention)
                    after = message.indexes(mention.span)[1]
        found = found or [*self._replacement(context)] or [*self._substitute(context)]
        for other in self._contenders(context, found) if context.is_wary else ():
            if not any(overlap(other.span, mention.span) for mention in found):
                found.append(other)
        yield from sorted(found, key=lambda mention: mention.span)

    def _contenders(self, context: Context, found: Sequence[Mention]) -> Iterator[Mention]:
        """Where an answer has several proper names, each of which could be the one."""
        message = context.message
        if (
            not self.is_entity
            or context.setting.asking != self.name
            or entities.title(context, self)
        ):
            return
        others = [other for other in context.among if other is not self]
        if "address" in self.cues.title or any(other.shapeless for other in others):
            return
        names = [
            (first, end)
            for first, end in entities.names(context, self, 0, len(message.words))
            if not claims(message, message.cover(first, first + 1), context.setting)
            if not re.fullmatch(MONTH, message.words[first])
            if end - first > 1 or first or not message.is_content(end)
        ]
        if len(names) > (0 if found else 1):
            yield from filter(None, (self.mention(context, *name, Fit.BARE) for name in names))

    def starts_at(self, context: Context, at: int) -> bool:
        before = context.message.word(at - 1)
        if before == "by" and self.cues.is_about("makers"):
            return True
        is_person = self.slot.type == "name" and before in ("for", "with", "by", "to")
        return is_person or bool(self.introduced(context, at))

    def _substitute(self, context: Context) -> Iterator[Mention]:
        """The name in "change it to Basil", which does not say of what."""
        message, setting = context.message, context.setting
        if setting.asking or self.name not in setting.values or not self.is_entity:
            return
        for first, end in entities.names(context, self, 0, len(message.words)):
            is_offered = self.lexicon["substitutions"].ending(message.words, first)
            is_offered = is_offered and any(map(message.is_content, range(first, end)))
            if is_offered and not claims(message, message.cover(first, first + 1), setting):
                fit = Fit.LIKELY if message.term(end) in self.cues.own else Fit.BARE
                yield from filter(None, [self.mention(context, first, end, fit)])

    def _replacement(self, context: Context) -> Iterator[Mention]:
        """The two values of "not Ann Lee, Ann Li", known by the one that the slot holds."""
        message, held = context.message, context.setting.values.get(self.name)
        old = words_of(held) if isinstance(held, str) and message.has("negations") else ()
        places = (
            at for at in range(len(message.words)) if message.words[at : at + len(old)] == old
        )
        if not old or (at := next(places, None)) is None:
            return
        span = message.cover(at, at + len(old))
        if not is_negated(message, span):
            return
        found = [Mention(span, (held,), Fit.BARE)]
        for start in (at + len(old) + (message.word(at + len(old)) == "but"), 0):
            first = without_lead_in(message, start, len(message.words))
            if message.is_content(first) and not claims(
                message, message.cover(first, first + 1), context.setting
            ):
                first, end = trim(message, first, phrase_end(context, self, first))
                if (end < at or first > at) and (
                    new := self.mention(context, first, end, Fit.BARE)
                ):
                    found.append(new)
                    break
        yield from sorted(found, key=lambda mention: mention.span)

    def introduced(self, context: Context, at: int) -> float | None:
        """How clearly the words before a token say that this slot's value starts there."""
        message = context.message
        before, word = message.word(at - 1), message.word(at)
        is_change = before == "to" and self.lexicon["changes"].within(message.clause_before(at))
        if before in _COPULAS or is_change or before in self.slot.cues:
            is_value = self.is_prose or message.is_proper(at) or word == "the"
            is_value = is_value or not (
                self.lexicon.is_plain(word) or word in self.lexicon["not_names"]
            )
            # "A city would be nice" is a wish, and names none.
            is_value = is_value and not (
                word in self.lexicon["placed"] and not message.is_proper(at)
            )
            is_value = is_value and (message.word(at - 2) != "would" or message.is_proper(at))
            weight = self.cues.announcing(message, at - (before in _NAMING))
            if weight and is_value and word not in _COPULAS and not self.names_another(context, at):
                return Fit.CLEAR + weight
        if self._is_christened(context, at):
            return Fit.CLEAR + OWN
        if message.is_proper(at) and message.is_content(at) and self._is_labelled(context, at):
            return Fit.CLEAR
        return Fit.LIKELY if not is_change and self._is_located(context, at) else None

    def _is_christened(self, context: Context, at: int) -> bool:
        """Whether "call it" gives a name to the thing that is being made."""
        message = context.message
        if self.slot.type != "text" or not self.lexicon["christenings"].ending(message.words, at):
            return False
        is_word = message.word(at).isalpha() and (message.is_proper(at) or message.is_content(at))
        is_free = not claims(message, message.cover(at, at + 1), context.setting)
        return is_word and is_free and not self.cues.own.isdisjoint(("nam", "titl", "label"))

    def _is_labelled(self, context: Context, at: int) -> bool:
        """Whether the slot's noun leads to a name: "company Acme", "wrong city, it's Rome"."""
        message, nouns = context.message, self.cues.own - {"nam"}
        if self.is_prose or claims(message, message.cover(at, at + 1), context.setting):
            return False
        if message.word(at - 1) == "its" or message.words[max(0, at - 2) : at] == ("it", "is"):
            return message.has("faults") and not nouns.isdisjoint(
                message.terms[max(0, at - 7) : at]
            )
        is_noun = message.term(at - 1) in nouns and message.term(at - 1) in self.cues.head[-2:]
        return is_noun and not message.is_proper(at - 1) and self.cues.role is None

    def _is_located(self, context: Context, at: int) -> bool:
        """Whether a preposition makes a proper name this slot's place: "from Boston"."""
        message = context.message
        before, word = message.word(at - 1), message.words[at]
        if before == "the" and not message.is_proper(at - 1) and message.word(at - 2) != "in":
            before = message.word(at - 2)
        if before not in ("from", "to", "at", *entities.NEARBY):
            return False
        asked = next((k for k in context.among if k.name == context.setting.asking), self)
        is_held = self.name in context.setting.values and before not in ("from", "to")
        if is_held and asked is not self and asked.cues.is_about("places"):
            return False  # asked for the city, "at Berkeley" renames no restaurant
        is_numbered = starts_with_a_number(message, at) and before != "at"
        if not (message.is_proper(at) or is_numbered) or re.fullmatch(MONTH, word):
            return False
        if claims(message, message.cover(at, at + 1), context.setting) - {"address"}:
            return False
        if not self.cues.is_about("places"):
            return before == "at" and self.cues.is_about("venues")
        if before in entities.NEARBY:
            places = [other for other in context.among if other.cues.is_about("places")]
            return not is_numbered and (self.cues.role is None or places == [self])
        return before != "at" and self.cues.role is (Role.START if before == "from" else Role.END)

    def names_another(self, context: Context, at: int) -> bool:
        """Whether "name" is someone else's: "my name" is no company's, "my dog's" no person's."""
        message = context.message
        clause = range(at - len(message.clause_before(at, limit=5)), at)
        noun = next(
            (i for i in clause[::-1] if message.terms[i] == "nam" and message.words[i] != "named"),
            None,
        )
        if noun is None:
            return False
        is_in_parts = self.slot.type != "name" or any(
            other.cues.is_about("given_names") or other.cues.is_about("family_names")
            for other in context.among
        )
        owners = [
            index
            for index in (noun - 1, *range(noun + 1, at))
            if not message.word(index - 1).isdecimal()
            if message.is_content(index) or message.word(index) in ("1st", "last")
            if message.words[index] not in ("full", "legal") and not sort_of(message, index)
            if is_in_parts or message.words[index] not in ("1st", "last", "family")
        ]
        if owners:
            return not any(self.cues.weight(message.terms[index]) for index in owners)
        is_mine = message.word(noun - 1) == "my" and self.slot.type != "name"
        has_person = any(other.slot.type == "name" for other in context.among)
        is_own = self.slot.type == "name" or self.cues.head == ["nam"]
        is_asked = context.setting.asking == self.name
        return not is_own and (is_mine or (has_person and not is_asked))

    def mention(self, context: Context, first: int, end: int, fit: float) -> Mention | None:
        message = context.message
        kept = (first, end) if self._is_exact else without_noises(message, first, end)
        text = " ".join(message.said(message.cover(*kept)).split())
        return Mention(message.cover(first, end), (text,), fit)

    def remainder(self, context: Context, taken: Sequence[Span]) -> Mention | None:
        message = context.message
        if message.is_just("evasions", "indecision") or (self.is_prose and message.is_just("yes")):
            return None
        quoted = list(_QUOTED.finditer(message.text))
        if len(quoted) == 1 and (self._is_dictated or not self.is_prose):
            return Mention(quoted[0].span(1), (quoted[0][1],), Fit.CLEAR, whole=True)
        if self._is_dictated and not (self.is_entity or taken) and (words := dictation(message)):
            return words
        if self.is_entity and not taken and (title := entities.title(context, self)):
            return self.mention(context, *title, Fit.BARE)
        stretches = answers(context, self, taken)
        if self.is_entity and all(
            w in self.lexicon["courtesies"] for w in message.words if w.isalnum()
        ):
            return None
        if not stretches and not taken:
            stretches = [trim(message, 0, len(message.words))]  # "no" may be all there is to say
        if taken and self.is_prose:
            # In "oh wait, not Friday", what stands beside the other value tells no story.
            stretches = [s for s in stretches if self._tells_something(message, *s)]
        size = sum(word.isalnum() for first, end in stretches for word in message.words[first:end])
        if not size:
            return None
        is_correction = bool(taken) and (message.has("repairs") or message.has("changes"))
        if (self.is_prose and (size > 2 or (taken and not is_correction))) or (
            size >= _LONG and not self.is_entity
        ):
            return self.mention(context, 0, len(message.words), Fit.NAMED)
        stretch = entities.entity(context, self, stretches) if self.is_entity else stretches[0]
        mention = self.mention(context, *stretch, Fit.BARE) if stretch else None
        if mention and stretch and self.is_entity and context.is_wary and self.slot.type == "text":
            return replace(mention, unsure=entities.is_ragged(self, message, *stretch))
        return mention

    def _tells_something(self, message: Message, first: int, end: int) -> bool:
        idle = (self.lexicon[name] for name in ("repairs", "approvals", "faults"))
        said = {message.words[at] for at in range(first, end) if message.is_content(at)}
        for phrases in idle:
            said = {word for word in said if word not in phrases}
        return bool(said)

    def is_same(self, mention: Mention, value: Json) -> bool:
        return str(value).casefold() in [str(one).casefold() for one in mention.values]
