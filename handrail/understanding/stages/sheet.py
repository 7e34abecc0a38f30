"""A message while it is being read."""

from collections.abc import Sequence
from functools import cached_property

from handrail.machine.commands import Command
from handrail.slots import MASK, Reading, Span
from handrail.understanding import clauses, focus
from handrail.understanding.clauses import Clause, blank, words
from handrail.understanding.intents import Intents
from handrail.understanding.situation import Situation


class Sheet:
    def __init__(self, situation: Situation, intents: Intents, text: str) -> None:
        self.situation, self.intents, self.text = situation, intents, text
        self.language, self.slots = situation.language, situation.blueprint.slots
        self.clauses = clauses.split(self.language, text)
        self.rest = text
        """The text, with all that has been understood blanked out."""
        self.commands: list[Command] = []
        self._readings: dict[tuple[str, tuple[str, ...]], list[Reading]] = {}

    def take(self, span: Span, *commands: Command) -> None:
        self.rest = blank(self.rest, [span])
        self.commands += [command for command in commands if command not in self.commands]

    def remaining(self) -> list[Clause]:
        """What is left of each clause."""
        return [
            Clause(text, clause.span, clause.mood)
            for clause in self.clauses
            if words(text := self.rest[slice(*clause.span)].replace(MASK, " " * len(MASK)))
        ]

    def statements(self) -> str:
        """The statements that no request or repair has taken, with their values."""
        return " ".join(
            self.text[slice(*clause.span)] if self.situation.active else clause.text
            for clause in self.remaining()
        )

    def parts(self, clause: Clause) -> list[Span]:
        return clauses.parts(self.language, self.text, clause.span)

    def readings(self, text: str, among: Sequence[str] | None = None) -> list[Reading]:
        key = (text, self.situation.among if among is None else tuple(among))
        if key not in self._readings:
            self._readings[key] = self.slots.read(*key, self.situation.setting)
        return list(self._readings[key])

    @cached_property
    def flow_words(self) -> set[str]:
        """Words that only name the current flow, as in "cancel the transfer"."""
        situation, finished = self.situation, self.situation.snapshot.finished
        flow = situation.flow or (finished[-1].request.flow if finished else None)
        if flow is None:
            return set()
        body = situation.blueprint.definition.flows[flow]
        text = " ".join([flow.replace("_", " "), body.description or "", *body.examples])
        if (run := situation.snapshot.run) and not situation.active:
            text = " ".join([text, "one", *focus.names(situation, run)])
        return {word for word in words(text) if not self.language.has(word, "no")}
