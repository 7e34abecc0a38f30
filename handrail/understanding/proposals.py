"""Checks what a model proposes against the message. Nothing that it says is taken on trust."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field
from rapidfuzz import fuzz

from handrail.machine.commands import (
    Act,
    Clarify,
    ClearSlot,
    Command,
    DontKnow,
    InvalidValue,
    Question,
    SetSlot,
    SmallTalk,
    Start,
    TakeExit,
    Talk,
)
from handrail.slots import Found, Reading
from handrail.understanding import clauses, consent, values
from handrail.understanding.clauses import Clause, Mood, blank
from handrail.understanding.embedded import abridged
from handrail.understanding.situation import Situation

_SAID = 80
_WORDS = ("text", "name")
_VERBATIM = (*_WORDS, "pattern", "email", "phone")
"""Types whose values cannot be paraphrased."""
ACTS: dict[str, Command] = {
    "yes": Act.AFFIRM,
    "no": Act.DENY,
    "dont_know": DontKnow(),
    "other": Act.OUT_OF_SCOPE,
    **{act.value: act for act in (Act.CANCEL, Act.RESTART, Act.BACK, Act.UNDO, Act.REDO)},
    **{act.value: act for act in (Act.REPEAT, Act.WHY, Act.PERSON)},
}


class Proposed(BaseModel):
    do: Literal[
        "set", "start", "change", "yes", "no", "question", "exit", "cancel", "restart", "back",
        "undo", "redo", "repeat", "why", "dont_know", "person", "chat", "other",
    ]  # fmt: skip
    name: str = Field(json_schema_extra={"maxLength": 64})
    value: str = Field(json_schema_extra={"maxLength": 200})


def _as_typed(value: str, message: str) -> str:
    """The customer's own words, where a model has copied them nearly: "Travers" for "Travis"."""
    near = fuzz.partial_ratio_alignment(value, message, processor=str.lower, score_cutoff=_SAID)
    if near is None or value.casefold() in message.casefold():
        return value
    words = [w.span() for w in re.finditer(r"\S+", message)]
    words = [(a, b) for a, b in words if a < near.dest_end and b > near.dest_start]
    # The alignment has the length of the copy, so it may reach into a neighbouring word.
    starts, ends = [a for a, _ in words[:2]], [b for _, b in words[-2:]]
    spans = [message[start:end].rstrip(".,;!?") for start in starts for end in ends]
    return max(spans, key=lambda span: fuzz.ratio(span.lower(), value.lower()), default=value)


class Check:
    def __init__(self, situation: Situation, text: str, local: Sequence[Command]) -> None:
        self.situation, self.text, self.local = situation, abridged(text), local
        self.clauses = clauses.split(situation.language, self.text)
        self.is_whole = self.text == text
        self.asks = any(clause.mood is not Mood.STATEMENT for clause in self.clauses)

    def commands(self, proposed: Sequence[Proposed]) -> list[Command]:
        situation = self.situation
        starts = self._starts(proposed)
        found: list[Command] = []
        # A set belongs to the start before it. With no flow to answer, it belongs to the first.
        owner = starts[0] if starts and not situation.active else None
        readings: dict[int, list[Reading]] = {id(start): [] for start in starts}
        for proposal in proposed:
            if proposal.do == "start":
                owner = proposal if id(proposal) in readings else owner
            elif proposal.do != "set":
                found += self._other(proposal)
            elif owner and (reading := self._value(proposal, owner.name)):
                readings[id(owner)].append(reading)
            elif not owner and (reading := self._value(proposal, None)):
                found.append(values.command(situation, reading))
        for index, start in enumerate(starts):
            another = start.name in (earlier.name for earlier in starts[:index])
            if start.name not in situation.blueprint.startable:
                found.append(Start(start.name[:100]))
            elif not another or readings[id(start)]:
                given = readings[id(start)]
                given = given if another else [*self._omitted_at(start.name, given), *given]
                found += values.start(situation, start.name, given, self.text, another)
        found = self._with_omissions(found)
        return [command for index, command in enumerate(found) if command not in found[:index]]

    def _starts(self, proposed: Sequence[Proposed]) -> list[Proposed]:
        """A message has no more requests than parts, though a small model may list every flow."""
        language, starts = self.situation.language, [p for p in proposed if p.do == "start"]
        room = sum(len(clauses.parts(language, self.text, c.span)) for c in self.clauses)
        # The conjunctions of another language are not known, so two always fit there.
        own = {command.flow for command in self.local if isinstance(command, Start)}
        room = max(room, 1 if own else 2)
        likely = sorted(starts, key=lambda start: start.name not in own)[:room]
        return [start for start in starts if any(start is other for other in likely)]

    def _omitted_at(self, flow: str, given: Sequence[Reading]) -> list[Reading]:
        """What the parsers read in a request for this flow, where the model says nothing."""
        types = self.situation.blueprint.definition.slots
        mentioned = {getattr(reading, "slot", None) for reading in given}
        own = next((c for c in self.local if isinstance(c, Start) and c.flow == flow), Start(flow))
        return [
            Found(slot, value, (0, len(self.text)))
            for slot, value in own.values.items()
            if slot not in mentioned and types[slot].type not in _WORDS
        ]

    def _with_omissions(self, found: list[Command]) -> list[Command]:
        """A model overrules the parsers by saying something else, and not by leaving things out."""
        types, known = self.situation.blueprint.definition.slots, self.situation.setting.values
        asked = [command for command in self.local if isinstance(command, Question)]
        # "Can you book it?" has the form of a question, and the flow is its answer.
        starts = any(isinstance(command, Start) for command in found)
        asks = any(c.mood is Mood.QUESTION for c in self.clauses) if starts else self.asks
        if not (asked or asks) and not all(isinstance(c, Question) for c in found):
            found = [command for command in found if not isinstance(command, Question)]
        if found == [Act.AFFIRM]:
            found += asked
        if not all(isinstance(c, SetSlot | Question) or c is Act.AFFIRM for c in found):
            return found
        mentioned = {command.slot for command in found if isinstance(command, SetSlot)}
        doubts = not (asked or mentioned) and any(isinstance(c, Question) for c in found)
        found += [
            command
            for command in self.local
            if isinstance(command, SetSlot) and not (doubts and self.asks)
            if command.slot not in mentioned and types[command.slot].type not in _WORDS
        ]
        changes = any(isinstance(c, SetSlot) and known.get(c.slot) != c.value for c in found)
        if asked and Act.AFFIRM in self.local and not changes:
            found.append(Act.AFFIRM)
        return found

    def _is_question(self, clause: Clause) -> bool:
        """By its form, or because the manuals answer it: "can I bring 2 dogs?"."""
        said = clause.text.strip()
        is_answered = Question(said) in self.local and self.situation.look_up(said).quotation
        return clause.mood is Mood.QUESTION or bool(is_answered)

    def _value(self, proposal: Proposed, flow: str | None) -> Reading | None:
        """A value counts only if the message holds it, in words or as our own parser read it."""
        situation, blueprint, slot = self.situation, self.situation.blueprint, proposal.name
        if slot not in blueprint.definition.slots or slot in blueprint.secrets:
            return None
        is_new = flow is not None and not (situation.active and flow == situation.flow)
        setting = values.opening_setting(situation) if is_new else situation.setting
        asked = [clause.span for clause in self.clauses if self._is_question(clause)]
        stated = self.text if is_new else blank(self.text, asked)
        kind = blueprint.definition.slots[slot].type
        if kind in _WORDS:
            proposal = proposal.model_copy(update={"value": _as_typed(proposal.value, stated)})
        reading = blueprint.slots.parse(slot, proposal.value[:4000], setting)
        among = blueprint.askable(flow) if flow in blueprint.startable else situation.among
        own = [
            found
            for slots in (among, [slot])
            for found in blueprint.slots.read(stated, slots, setting)
            if getattr(found, "slot", None) == slot
        ]
        said = fuzz.partial_ratio(proposal.value.casefold(), stated.casefold()) >= _SAID
        digits = set(filter(str.isdigit, clauses.words(proposal.value)))
        if isinstance(reading, Found) and reading.value is True and not own:
            # A true may be consent, so it is held to the same rule as a yes.
            return (
                reading
                if slot == situation.snapshot.asking
                and consent.is_plain_yes(situation.language, self.text)
                else None
            )
        if reading and said and digits <= set(clauses.words(stated)):
            same = [found for found in own if stated[slice(*found.span)] != proposal.value]
            # The words around a value can settle it: "7" in "7 in the morning".
            around = [
                f for f in same if proposal.value.casefold() in stated[slice(*f.span)].casefold()
            ]
            return around[0] if around and kind not in _WORDS else reading
        agreeing = [f for f in own if getattr(f, "value", f) == getattr(reading, "value", None)]
        if own:
            return (agreeing or own)[0]
        # No parser can check a value that was paraphrased or translated, so only an answer may be.
        is_unread = list(self.local) == [Act.UNCLEAR] and slot == situation.snapshot.asking
        is_free = kind not in _VERBATIM
        return reading if is_unread and is_free and stated.strip() else None

    def _other(self, proposal: Proposed) -> list[Command]:
        situation = self.situation
        match proposal.do:
            case "change":
                return [ClearSlot(proposal.name[:100])]
            case "exit":
                return [TakeExit(proposal.name[:100], self.text)]
            case "question" | "other" | "chat" if situation.in_open_state:
                return [Talk(self.text)]
            case "question":
                own = [command for command in self.local if isinstance(command, Question)]
                return [*own] or [Question(self.text)]
            case "chat":
                own_talk = [command for command in self.local if isinstance(command, SmallTalk)]
                return [*own_talk] or [SmallTalk("chat" if situation.active else "noted")]
            case "yes":
                # A change that our own parser saw is enough to withhold the yes.
                changes = (SetSlot, ClearSlot, InvalidValue, Clarify)
                return [Act.AFFIRM, *(c for c in self.local if isinstance(c, changes))]
            case "no" if Act.AFFIRM in self.local:
                return [Act.UNCLEAR]
        return [ACTS[proposal.do]]
