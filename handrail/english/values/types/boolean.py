"""Finds a value of the type `boolean`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from handrail.english.learned import classifier
from handrail.english.thresholds import POLAR
from handrail.english.tokens import word_set, words_of
from handrail.english.values.corrections import is_correction, is_negated
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.lexicon import terms_of
from handrail.english.values.message import Message
from handrail.slots.types.boolean import Boolean
from retrieval import RetrievalError

_NOT_TO_END = re.compile(
    r"\b(?:dont|not|never) (?:\w+ ){0,2}(?:cancel|remove|drop|delete|stop|disable|\w+ off)\b"
)
_PLAIN_YESES = word_set("yes yeah yea ya yep yup")  # unlike "certainly", no "not" turns these round
_CONTRASTS = word_set("but though tho")
_EXCEPTIONS = word_set("just only except unless") | _CONTRASTS


def _polarity(text: str) -> bool | None:
    with suppress(RetrievalError):
        odds = classifier("polarity").odds([text.strip()])[0]
        if (best := max(odds, key=odds.__getitem__)) != "unsure" and odds[best] >= POLAR:
            return best == "yes"
    return None


def _minds(message: Message) -> bool:
    """ "I don't mind" is a no to "do you mind?", and a yes to "may we?"."""
    return ("dont", "mind") in pairwise(message.words)


class BooleanFinder(Finder, Boolean):
    def find(self, context: Context) -> Iterator[Mention]:
        message = context.message
        is_asked = context.setting.asking == self.name
        if is_asked and (message.has("hedges") or message.words[-1:] == ("?",)):
            return
        if self._is_consent and (withdrawal := self._withdrawal(context)):
            yield withdrawal
            return
        answers = self._standing(message, list(self._answers(message))) if is_asked else []
        # Consent is never inferred from a passing word.
        stated = None if self._is_consent else self._statement(context, is_asked)
        if stated and (not answers or message.word_after(answers[0].span).isalpha()):
            yield self._unless_contradicted(context, stated)
        elif len({mention.values for mention in [*answers, stated] if mention}) == 1:
            rest = message.words[message.indexes(answers[0].span)[1] :]
            is_qualified = self._is_denied(rest) or self._has_reservation(message)
            if not (self._is_consent and is_qualified and answers[0].values == (True,)):
                yield self._unless_contradicted(context, answers[0])
        elif is_asked and not (answers or self._is_consent) and (meant := self._meant(context)):
            yield meant

    def _standing(self, message: Message, answers: list[Mention]) -> list[Mention]:
        """Leaves out how "yeah no" and "no wait, yes" open, and the no of "yes, no GPS"."""
        if len(answers) != 2 or self._is_consent:
            return answers
        first, last = answers
        gap = tuple(word for word in message.between(first.span, last.span) if word.isalnum())
        is_idiom = not gap and message.said(first.span).lower() == "yeah"
        if is_idiom or (len(gap) < 3 and self.lexicon["repairs"].within(gap)):
            return [last]
        noun = message.indexes(last.span)[1]
        is_of_another = message.is_content(noun) and not self.cues.weight(message.terms[noun])
        return [first] if is_of_another and message.word(noun - 1) == "no" else answers

    def _meant(self, context: Context) -> Mention | None:
        """An answer in other words: "I'll pass", "can't hurt"."""
        message = context.message
        # What is said of the subject itself is for `_statement` to read, or to leave.
        if not (context.is_wary and message.words) or self._place_named(context, True) is not None:
            return None
        if (meant := _polarity(message.text)) is None:
            return None
        # The classifier counts no negations: "I'm not leaving without it".
        is_doubled = {"without", "never"} & {*message.words[1:]} and self.lexicon["denials"].within(
            message.words[:2]
        )
        answer = Mention(message.cover(0, len(message.words)), (meant,), Fit.BARE, whole=True)
        return replace(answer, unsure=bool(is_doubled) or _minds(message))

    def _unless_contradicted(self, context: Context, answer: Mention) -> Mention:
        """ "No dogs, just a cat" and "we have a dog, but he stays at home" are asked about."""
        message = context.message
        end = message.indexes(answer.span)[1]
        is_of_a_thing = message.words[end - 1] == "no" and message.is_content(end)
        is_of_a_thing = is_of_a_thing or message.word_before(answer.span) == "no"
        rest = message.words[end:]
        is_turned = is_of_a_thing and not _EXCEPTIONS.isdisjoint(rest)
        is_turned = is_turned or (answer.fit == Fit.LIKELY and not _CONTRASTS.isdisjoint(rest))
        is_doubtful = context.setting.asking == self.name and (
            (rest[:1] != ("sorry",) and "wait" in rest[:2])
            or self._ends_otherwise(context, answer)
            or (context.is_wary and self._is_in_a_sentence(message, answer))
        )
        return replace(answer, unsure=bool(is_turned or is_doubtful))

    def _is_in_a_sentence(self, message: Message, answer: Mention) -> bool:
        """Whether the words around a yes or no may turn it round: "I wouldn't say no"."""
        first, end = message.indexes(answer.span)
        lead, rest = message.clause_before(first), message.words[end:]
        is_denied = self.lexicon["denials"].within(rest)
        if _minds(message):
            return True
        if answer.fit == Fit.LIKELY:
            return is_denied and answer.values == (True,)  # "I have the credit card, not the debit"
        is_concluded = not lead or lead[-1] in ("so", "but", "then", "and", "wait", "no", "yeah")
        # "A shared ride is fine"
        is_said_of_it = lead[-1:] == ("is",) and self.cues.weight(message.term(first - 2))
        is_concluded = is_concluded or bool(is_said_of_it)
        if not is_concluded and not all(map(self.lexicon["courtesies"].__contains__, lead)):
            return True
        if first > 1 and rest[:1] == ("more",):
            return True  # "it's off, no more dripping"
        if answer.values == (True,):
            return rest[:1] in (("not",), ("never",))
        # A no that goes on to a yes, or to a second no: "no, I'm not new".
        return "yes" in rest[1:] or rest[:3] == ("no", "im", "not")

    def _ends_otherwise(self, context: Context, answer: Mention) -> bool:
        """ "Yes. Oh, it costs extra? Forget it"."""
        later = list(filter(str.strip, re.split(r"[.?!]", context.message.text)))[1:]
        is_due = context.is_wary and later and not self._is_consent
        return bool(is_due) and _polarity(later[-1]) not in (None, *answer.values)

    @cached_property
    def _is_consent(self) -> bool:
        return "consent" in self.cues.declared or self.cues.is_about("consents", in_prose=True)

    def _has_reservation(self, message: Message) -> bool:
        """What would spoil the yes to a confirmation, or anything that is about something else."""
        language = self.lexicon.language
        if language.has(message.text, "hedges", "conditions", "excess"):
            return True
        rest = words_of(language.pattern("yes", "value_yes", "agreeable").sub(" ", message.text))
        own = {*terms_of(self.cues.title + self.cues.prose)}
        return any(
            word.isalnum() and not self.lexicon.is_plain(word) and term not in own
            for word, term in zip(rest, terms_of(rest), strict=True)
        )

    def _withdrawal(self, context: Context) -> Mention | None:
        message = context.message
        if context.setting.values.get(self.name) is not True or not message.has("withdrawals"):
            return None
        if self.lexicon["denials"].within(message.words[:3]) or not any(
            map(self.cues.weight, message.terms)
        ):
            return None
        return Mention(message.cover(0, len(message.words)), (False,), Fit.CLEAR, whole=True)

    def _is_denied(self, words: tuple[str, ...]) -> bool:
        return self.lexicon["denials"].within(words) and not self.lexicon["qualms"].within(words)

    def _answers(self, message: Message) -> Iterator[Mention]:
        at, words, courtesies = 0, message.words, self.lexicon["courtesies"]
        while at < len(words):
            yes, no = (self.lexicon[name].starting(words, at) for name in ("yes", "no"))
            end = at + max(yes, no, 1)
            before, after = message.word(at - 1), message.word(end)
            opens = not before.isalnum() or before in courtesies or before == "wait"
            closes = not after.isalnum() or after in courtesies
            if yes > no and after in ("not", "never") and words[at] not in _PLAIN_YESES:
                end += 1
                yield Mention(message.cover(at, end), (False,), whole=True)
            elif yes or no:
                # "I do" and "right" answer only as clauses of their own.
                stances = self.lexicon["stances"]
                is_firm = words[at] in self.lexicon["firm_answers"] or words[end - 1] in stances
                is_firm = is_firm or after in stances
                is_firm = is_firm or (end - at > 1 and after in ("for", "with", "by") and yes > no)
                is_negated = not opens and self._is_denied(message.clause_before(at, limit=3))
                if (opens and is_firm) or (closes and not is_negated):
                    yield Mention(message.cover(at, end), (yes > no,), whole=True)
            at = end

    def _place_named(self, context: Context, is_asked: bool) -> int | None:
        """Where the message names the slot's subject: all its words, or one when asked."""
        framing = terms_of(self.lexicon.language.words("value_framing"))
        keys = [term for term in self.cues.head if term not in framing]
        authored = self.cues.own - set(self.cues.head)
        places: dict[str, int] = {}
        for at, term in enumerate(context.message.terms):
            if term in authored and self.slot.cues:
                return at
            for key in keys:
                if term == key or term in self.lexicon.synonyms.get(key, ()):
                    places.setdefault(key, at)
        is_wanted = is_asked or self.name in context.setting.wanted
        if keys and keys[0] in places and (is_wanted or len(places) == len(keys)):
            return places[keys[0]]
        return None if is_asked else self._answered_anew(context)

    def _answered_anew(self, context: Context) -> int | None:
        """ "Actually yes to the food" names the slot by a word of its question."""
        message = context.message
        if self.name not in context.setting.values or not is_correction(message):
            return None
        others = [other for other in context.among if other is not self]
        for at, term in enumerate(message.terms):
            is_own = self.cues.weight(term) and not any(o.cues.weight(term) for o in others)
            if (
                is_own
                and message.is_content(at)
                and {"yes", "no"} & {*message.clause_before(at, 3)}
            ):
                return at
        return None

    def _statement(self, context: Context, is_asked: bool) -> Mention | None:
        """A yes or no that names the thing: "with wifi", "no smoking"."""
        message = context.message
        if (at := self._place_named(context, is_asked)) is None:
            return None
        clause, rest = message.clause_before(at, limit=6), message.words[at + 1 : at + 4]
        if {"whether", "care", "matter"} & set(clause + rest) or message.word(at - 1) == "if":
            return None
        is_held, span = context.setting.values.get(self.name) is True, message.cover(at, at + 1)
        if _NOT_TO_END.search(" ".join(clause)):
            span = message.cover(at - len(clause), at + 1)
            return Mention(span, (True,), Fit.LIKELY, whole=True, unsure=not is_held)
        if is_held and is_negated(message, span, removing=True):
            return Mention(span, (False,), Fit.LIKELY, whole=True)
        around = clause + message.words[at + 1 : at + 6]
        if self.lexicon["complaints"].within(around) and not self.lexicon["denials"].within(clause):
            return None
        is_wished = self.lexicon["wishes"].within(clause) or self.lexicon["approvals"].within(rest)
        is_wished = is_wished or "yes" in clause[-3:]
        # "No smoking and wifi" denies only the first.
        own = clause[
            max((i for i, w in enumerate(clause) if w in ("and", "but", "with")), default=0) :
        ]
        is_denied = self._is_denied(own if own[:1] != ("with",) else clause)
        is_denied = is_denied or (rest[:2] == ("is", "not") or "isnt" in rest[:2])
        if not (is_asked or is_denied or is_wished):
            return None
        return Mention(message.cover(at, at + 1), (not is_denied,), Fit.LIKELY, whole=True)
