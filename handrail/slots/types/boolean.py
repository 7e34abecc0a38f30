"""The type `boolean`."""

from collections.abc import Iterator

from handrail.slots.cues import SYNONYM
from handrail.slots.message import Message
from handrail.slots.readings import Setting
from handrail.slots.types.base import Context, Fit, Mention, SlotType
from handrail.values import Json

_SPELLINGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_DENIALS = frozenset("no not non dont doesnt without never wont isnt cant rather".split())
_WISHES = frozenset("with want need like prefer has have allow allows a an be it".split())
_STOPS = ("", ",", ".", "!", ";", "-")


class Boolean(SlotType):
    def find(self, context: Context) -> Iterator[Mention]:
        message = context.message
        is_asked = context.setting.asking == self.name
        if is_asked and (message.has("hedges") or message.words[-1:] == ("?",)):
            return
        answers = list(self._answers(message)) if is_asked else []
        # Consent is never inferred from a passing word.
        is_consent = self.lexicon["consents"].within(self.cues.title + self.cues.prose)
        stated = None if is_consent else self._statement(message, is_asked)
        if stated and (not answers or message.word_after(answers[0].span) not in _STOPS):
            yield stated
        elif len({answer.values for answer in answers}) == 1:
            is_yes = answers[0].values == (True,)
            rest = message.words[message.indexes(answers[0].span)[1] :]
            is_undone = bool(stated and stated.values != answers[0].values)
            is_undone = is_undone or (is_consent and is_yes and self._is_qualified(rest))
            if not is_undone:
                yield answers[0]

    def _is_qualified(self, words: tuple[str, ...]) -> bool:
        rest = " ".join(words).replace("no problem", "").replace("why not", "").split()
        return any(word in _DENIALS or word in ("but", "only") for word in rest)

    def _answers(self, message: Message) -> Iterator[Mention]:
        at, words = 0, message.words
        while at < len(words):
            yes, no = (self.lexicon[name].starting(words, at) for name in ("yes", "no"))
            end = at + max(yes, no, 1)
            opens = (
                message.word(at - 1) in _STOPS or message.word(at - 1) in self.lexicon["courtesies"]
            )
            # "I do" and "right" answer only as clauses of their own.
            closes = message.word(end) in _STOPS or message.word(end) in self.lexicon["courtesies"]
            is_denied = any(word in _DENIALS for word in message.clause_before(at, limit=3))
            is_firm = words[at] in ("yes", "yeah", "yep", "sure", "no", "nope", "nah")
            is_firm = is_firm or (end - at > 1 and words[at + 1] not in ("do", "am", "is", "have"))
            if yes > no and message.word(end) in ("not", "never"):
                yield Mention(message.cover(at, end + 1), (False,), whole=True)
            elif (yes or no) and ((opens and is_firm) or (closes and (opens or not is_denied))):
                yield Mention(message.cover(at, end), (yes > no,), whole=True)
            at = end

    def _statement(self, message: Message, is_asked: bool) -> Mention | None:
        """ "With wifi" and "no smoking" say yes or no by naming the thing."""
        head = [term for term in self.cues.head if term not in ("allow", "need", "want", "option")]
        for at, term in enumerate(message.terms):
            if not head or self.cues.weight(term) < SYNONYM:
                continue
            if term not in {head[0], *self.lexicon.synonyms.get(head[0], ())}:
                if term not in self.cues.own or (
                    term in self.cues.head and not all(t in message.terms for t in head)
                ):
                    continue
            clause = message.clause_before(at, limit=6)
            clause = clause[clause.index("and") :] if "and" in clause else clause
            if {"if", "whether", "care", "matter"} & set(clause) or message.words[-1] == "?":
                return None
            is_denied = bool(_DENIALS.intersection(clause)) and "mind" not in clause
            is_denied = is_denied or bool({"not", "isnt"} & set(message.words[at + 1 : at + 3]))
            if is_asked or is_denied or _WISHES.intersection(clause):
                return Mention(message.cover(at, at + 1), (not is_denied,), Fit.LIKELY, whole=True)
        return None

    def canonical(self, value: Json, setting: Setting) -> Json:
        if (spelling := str(value).strip().lower()) not in _SPELLINGS:
            raise ValueError(f"{value!r} is neither true nor false.")
        return _SPELLINGS[spelling]

    def show(self, value: Json, setting: Setting) -> str:
        return self.sentence("hint_yes" if value else "hint_no")

    def hint(self, setting: Setting) -> str:
        return self.sentence("hint_boolean")

    def describe(self, setting: Setting) -> str:
        return "true or false"

    def examples(self, setting: Setting) -> list[str]:
        return ["yes", "no"]
