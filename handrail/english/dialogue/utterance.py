"""A labelled message, and what one step of reading makes of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from handrail.english.dialogue import clauses
from handrail.english.dialogue.clauses import Clause, Label
from handrail.english.values.parsers import Parsers
from handrail.language import Language
from handrail.machine.commands import Command
from handrail.slots import Reading, Span
from handrail.slots.readings import overlap
from handrail.understanding import focus
from handrail.understanding.intents import Intents
from handrail.understanding.situation import Situation
from handrail.understanding.words import blank, words


@dataclass(frozen=True)
class Taken:
    commands: Sequence[Command] = ()
    spans: Sequence[Span] = ()
    """The words that they account for."""


@dataclass(frozen=True)
class Utterance:
    situation: Situation
    intents: Intents
    whole: str
    text: str
    """What no step has taken yet, at the same offsets."""
    clauses: Sequence[Clause]
    """Those of which a word is left."""
    flow_words: frozenset[str]
    """Words that only name the current flow, as in "cancel the transfer"."""

    @classmethod
    def of(cls, situation: Situation, intents: Intents, text: str) -> "Utterance":
        known = _flow_words(situation)
        found = clauses.split(situation.language, text, known)
        if len(found) == 1 and _asks_on(situation, found[0]):
            found = [replace(found[0], odds={Label.QUESTION: 1.0}, is_listed=True)]
        return cls(situation, intents, text, text, found, known)

    @property
    def language(self) -> Language:
        return self.situation.language

    @property
    def slots(self) -> Parsers:
        return self.situation.blueprint.slots

    def without(self, spans: Iterable[Span]) -> "Utterance":
        text = blank(self.text, spans)
        left = [clause for clause in self.clauses if words(text[slice(*clause.span)])]
        return replace(self, text=text, clauses=left)

    def labelled(self, *labels: Label) -> list[Clause]:
        return [clause for clause in self.clauses if clause.label in labels]

    def readings(self, text: str, among: Sequence[str] | None = None) -> list[Reading]:
        """A text's values for the flow under way."""
        among = self.situation.among if among is None else among
        return self.slots.read(text, among, self.situation.setting) if among else []

    def values_in(self, clause: Clause) -> list[Reading]:
        """But for free text, which any words would be."""
        situation = self.situation
        free = situation.snapshot.asking if situation.asks_for_words else ""
        found = (each for each in self.readings(self.text) if overlap(each.span, clause.span))
        return [reading for reading in found if getattr(reading, "slot", None) != free]


def _asks_on(situation: Situation, clause: Clause) -> bool:
    """After an answer about opening hours, "and Saturday?" is the same question."""
    language = situation.language
    is_bare = clause.label in (Label.ANSWER, Label.PROPOSAL, Label.CORRECTION)
    if situation.last_flow or not (is_bare and language.opens(clause.text, "following_up")):
        return False
    # In a flow, "how about Saturday?" proposes the day.
    if "?" not in clause.text or (situation.active and words(clause.text)[0] != "and"):
        return False
    for said in [said for speaker, said in situation.history if speaker == "customer"][::-1]:
        if not language.opens(said, "following_up"):
            return any(each.label is Label.QUESTION for each in clauses.split(language, said))
    return False


def _flow_words(situation: Situation) -> frozenset[str]:
    finished = situation.snapshot.finished
    flow = situation.flow or (finished[-1].request.flow if finished else None)
    if flow is None:
        return frozenset()
    body = situation.blueprint.definition.flows[flow]
    text = " ".join([flow.replace("_", " "), body.description or "", *body.examples])
    if (run := situation.snapshot.run) and not situation.active:
        text = " ".join([text, "one", *focus.names(situation, run)])
    return frozenset(word for word in words(text) if not situation.language.has(word, "no"))
