"""The words that point at a slot, drawn from its own definition."""

import re
from enum import Enum

from handrail.english.thresholds import DESCRIBED, OWN, SYNONYM
from handrail.english.tokens import singular, words_of
from handrail.english.values.lexicon import Lexicon, terms_of
from handrail.english.values.message import Message
from handrail.language import in_words
from handrail.slots.definition import Slot
from handrail.slots.readings import Span

_COUNTED = re.compile(r"\b(?:how many|number of) (\w+)", re.IGNORECASE)
# These name the kind of a value, never what it is about.
_GENERIC = frozenset(terms_of(words_of("number num count total type kind many much id new flag")))

_DECLARED = {
    "past": "past birth",
    "births": "birth",
    "persons": "person",
    "places": "place",
    "venues": "",
    "things": "thing",
    "prose": "prose",
    "given_names": "given_name",
    "family_names": "family_name",
}
"""For each word list from which a slot's meaning is guessed, what `about` says in its place."""


class Role(Enum):
    """Which end of a journey, stay or transfer a slot holds."""

    START = "start"
    END = "end"


class Cues:
    def __init__(self, name: str, slot: Slot, lexicon: Lexicon, nouns: str = "") -> None:
        self._lexicon = lexicon
        self.declared = {slot.about} if isinstance(slot.about, str) else {*slot.about}
        self.title = words_of(f"{in_words(name)} , {slot.label or ''}")
        self.prose = words_of(f"{slot.description or ''} , {slot.ask or ''}")
        self.head = self._content(words_of(in_words(name)))
        self.own = {*self._content(self.title), *self._content(words_of(" , ".join(slot.cues)))}
        # An author's cue such as "to" counts only right before the value.
        self._prepositions = {cue.lower() for cue in slot.cues if lexicon.is_plain(cue.lower())}
        counted = _COUNTED.findall(f"{slot.description} {slot.ask}")
        near = {*self._content(words_of(" ".join(counted))), *terms_of(nouns.split())}
        near |= {*terms_of(sorted(self.declared & {"people", "children"}))}
        if any(singular(noun.lower()) in lexicon["heads"] for noun in counted):
            near |= {*terms_of(["people"])}
        self._weights: dict[str, float] = {}
        for terms, weight in ((self._content(self.prose), DESCRIBED), (near, 0.9), (self.own, OWN)):
            for term in terms:
                for other in lexicon.synonyms.get(term, ()):
                    self._weights[other] = max(self.weight(other), min(weight * 0.9, SYNONYM))
                self._weights[term] = max(self.weight(term), weight)
        self.role = self._role()
        # A bare `date_from` is most often the start of a stay.
        if self.role and slot.type == "date" and self.own <= {"dat", "start", "end"}:
            for term in lexicon.synonyms.get(
                "checkin" if self.role is Role.START else "checkout", ()
            ):
                self._weights.setdefault(term, DESCRIBED)

    def _content(self, words: tuple[str, ...]) -> list[str]:
        return [
            term
            for word, term in zip(words, terms_of(words), strict=True)
            if word.isalnum() and term not in _GENERIC and word not in self._lexicon["grammar"]
        ]

    def _role(self) -> Role | None:
        if self.declared:
            return next((role for role in Role if role.value in self.declared), None)
        # In a sentence, "to" and "from" are mere grammar.
        prose = tuple(word for word in self.prose if word not in ("to", "from"))
        for words in (self.title, prose):
            roles = [role for role in Role if self._lexicon[f"{role.value}_slots"].within(words)]
            if len(roles) == 1:
                return roles[0]
        return None

    def weight(self, term: str) -> float:
        return self._weights.get(term, 0.0)

    def means(self, word: str) -> bool:
        """Whether customers could use this word for the slot."""
        return self.weight(terms_of([word])[0]) >= SYNONYM

    def is_about(self, phrases: str, in_prose: bool = False) -> bool:
        """Whether the slot's name or label has a phrase of this word list, unless `about` says.

        With `in_prose`, its question and description count too.
        """
        if self.declared and phrases in _DECLARED:
            return not self.declared.isdisjoint(_DECLARED[phrases].split())
        return self._lexicon[phrases].within(self.title + self.prose * in_prose)

    @property
    def is_of_people(self) -> bool:
        return self.is_about("persons") or ("who" in self.prose and not self.declared)

    def announcing(self, message: Message, at: int) -> float:
        """How strongly the words before a token name the slot: "my account number is"."""
        if message.word(at - 1) in self._prepositions:
            return OWN
        links = self._lexicon["links"]
        for cue in range(at - 1, max(-1, at - 7), -1):
            word, term = message.words[cue], message.terms[cue]
            if self.weight(term) >= SYNONYM:
                # In "2 adults 3 children", "adults" is spoken for.
                if message.word(cue - 1).isdecimal() and cue == at - 1:
                    return 0.0
                earlier = message.terms[max(0, cue - 3) : cue]
                if self.is_other_end(message, cue):
                    return 0.0
                # "The account" names `account` in full, and `payee_account` only in part.
                is_full = {*earlier, term}.issuperset(self.head)
                shared = sum(other in self.own for other in set(earlier))
                return self.weight(term) + 0.3 * shared + 0.1 * is_full
            if word in ("type", "kind") and "name" in self.title:
                break
            if word not in links and term not in _GENERIC:
                break
        return 0.0

    def is_other_end(self, message: Message, cue: int) -> bool:
        """ "The to city" is not `from_city`, though all that differs is grammar."""
        ends = {self.title[0], message.word(cue - 1)}
        return ends == {"from", "to"} and message.word(cue - 2) in ("the", "my", "")

    def nearness(self, message: Message, span: Span, floor: int, ceiling: int) -> float:
        """The weight of the cues around a span, between two token indexes. Nearer counts more."""
        first, end = message.indexes(span)
        seen: dict[str, float] = {}
        for at in range(max(floor, first - len(message.clause_before(first))), first):
            seen[message.terms[at]] = 0.85 ** (first - at - 1)
        for at in range(end, min(ceiling, end + 4)):
            if not message.words[at].isalnum() or message.words[at] in ("and", "but", "to"):
                break
            # Words before the next value belong to that value.
            share = 0.7 if ceiling == len(message.words) else 0.2
            seen.setdefault(message.terms[at], share * 0.85 ** (at - end))
        return sum(self.weight(term) * share for term, share in seen.items())
