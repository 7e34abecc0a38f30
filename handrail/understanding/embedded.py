"""Understands a message with no model: word lists, typed parsers and a small encoder."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from handrail.machine.commands import (
    Act,
    ClearSlot,
    Command,
    DontKnow,
    Question,
    SetSlot,
    SmallTalk,
    Start,
    TakeExit,
    Talk,
)
from handrail.slots import MASK, Found, Reading
from handrail.understanding import clauses, consent, exits, repairs, requests, values
from handrail.understanding.clauses import Clause, Mood, Span, blank, leftover, words
from handrail.understanding.intents import Intents
from handrail.understanding.situation import Situation
from retrieval import RetrievalError

log = logging.getLogger("handrail")
_MAX_QUESTIONS = 3
_ANSWERS_A_STATEMENT = 0.55
_FLOW_OVER_REPAIR = 1.0
_LONG_TEXT = 25
"""Words from which an answer to a free-text question is nothing but that answer."""


@dataclass
class Understanding:
    commands: list[Command]
    stated: str = ""
    """What the customer told us that no flow has taken."""
    reason: str | None = None


def bare(situation: Situation, text: str) -> Understanding | None:
    """For a message that is exactly a yes, a no or a value, which no model need read."""
    node = situation.node
    if node and node.kind == "open":
        return None
    if situation.asked_type != "boolean" and (act := consent.bare(situation.language, text)):
        return Understanding([act]) if situation.confirming else None
    if not situation.active or len(text) > 200:
        return None
    slots = situation.blueprint.slots
    readings = slots.read(text, situation.among, situation.setting)
    if len(readings) != 1 or not slots.is_bare(text, readings[0]):
        return None
    if situation.asked_type in ("text", "name") or situation.snapshot.clarifying:
        language = situation.language
        if repairs.repair(language, text, ()) or repairs.small_talk(language, text):
            return None
        if situation.snapshot.clarifying or language.pattern("pass_over").search(text):
            return None
    return Understanding([values.command(situation, readings[0])])


@dataclass
class Reader:
    """Takes a message apart. Each stage blanks out of `rest` what it has understood."""

    situation: Situation
    intents: Intents
    text: str
    commands: list[Command] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.language = self.situation.language
        self.slots = self.situation.blueprint.slots
        self.rest = self.text
        self.clauses = clauses.split(self.language, self.text)
        self.free_text = self.situation.asked_type == "text"

    @cached_property
    def _flow_words(self) -> set[str]:
        """Words that only name the current flow, as in "cancel the transfer"."""
        run = self.situation.snapshot.run
        finished = self.situation.snapshot.finished
        flow = run.flow if run else finished[-1].request.flow if finished else None
        if flow is None:
            return set()
        body = self.situation.blueprint.definition.flows[flow]
        text = " ".join([flow.replace("_", " "), body.description or "", *body.examples])
        return {word for word in words(text) if not self.language.pattern("no").fullmatch(word)}

    def _remaining(self) -> list[Clause]:
        return [
            Clause(text, clause.span, clause.mood)
            for clause in self.clauses
            if words(text := self.rest[slice(*clause.span)].replace(MASK, ""))
        ]

    def _take(self, span: Span, *commands: Command) -> None:
        self.rest = blank(self.rest, [span])
        self.commands += [command for command in commands if command not in self.commands]

    def read(self) -> Understanding:
        try:
            return self._read()
        except RetrievalError as error:
            log.warning("%s", error)
            return Understanding([SmallTalk("encoder_unavailable")])

    def _read(self) -> Understanding:
        situation, node = self.situation, self.situation.node
        if picked := self._clarified():
            return Understanding([picked])
        if self.free_text and len(words(self.text)) >= _LONG_TEXT:
            self._values()
            return Understanding(self.commands or [Act.UNCLEAR])
        if node and node.kind == "open" and (event := exits.match(situation, node, self.text)):
            self._values()
            given = [command for command in self.commands if isinstance(command, SetSlot)]
            return Understanding([*given, TakeExit(event, self.text)])
        self._repairs()
        self._dont_know()
        self._requests()
        if situation.active or self._corrects_a_waiting_flow():
            self._values()
        self._consent()
        questions = self._questions()
        stated = " ".join(clause.text for clause in self._remaining())
        if node and node.kind == "open":
            self._talk(questions)
        elif questions:
            self.commands += map(Question, questions)
        elif not self.commands and MASK not in self.text:
            self.commands.append(self._last_resort())
        return Understanding(self.commands, "" if situation.active else stated)

    def _clarified(self) -> Command | None:
        offered = values.offered(self.situation)
        if not offered or repairs.repair(self.language, self.text, ()):
            return None
        picked = values.chosen(self.situation, self.text)
        flows = {command.flow: command for _, command in offered if isinstance(command, Start)}
        if flows and not picked and (ranked := self.intents.rank(self.text)):
            return flows.get(ranked[0].flow) if ranked[0].confidence >= 0.5 else None
        if isinstance(picked, ClearSlot):
            # "The day, to Friday" says more than which slot.
            readings = self.slots.read(self.text, [picked.slot], self.situation.setting)
            return values.command(self.situation, readings[0]) if readings else picked
        return picked

    def _repairs(self) -> None:
        situation = self.situation
        for clause in self.clauses:
            parts = [] if self.free_text else clauses.parts(self.text, clause)
            for span in dict.fromkeys([clause.span, *parts]):
                said = self.rest[slice(*span)]
                command = repairs.repair(self.language, said, self._flow_words)
                if command is None or (self.free_text and len(self.clauses) > 2):
                    continue
                if command is Act.WHY and not situation.active:
                    continue
                if command is Act.CANCEL and self._asks_whether_it_may(clause):
                    continue
                if not self._is_a_flow(said, command):
                    self._take(clause.span if command is Act.WHY else span, command)

    def _asks_whether_it_may(self, clause: Clause) -> bool:
        may = clause.mood in (Mood.QUESTION, Mood.PROPOSAL) and len(words(clause.text)) > 2
        return may and self.situation.look_up(clause.text).quotation is not None

    def _is_a_flow(self, said: str, command: Command) -> bool:
        """An agent's own "cancel my order" flow comes before the built-in cancel."""
        if command is Act.PERSON or not self.situation.blueprint.startable:
            return False
        named = len(leftover(self.language, said)) > 1
        if self.situation.snapshot.run and not named:
            return False
        best = self.intents.rank(said)[0]
        uses_the_word = repairs.shares_phrase(self.language, command, best.example)
        return uses_the_word and best.confidence >= (
            _FLOW_OVER_REPAIR if self.situation.active else 0.6
        )

    def _dont_know(self) -> None:
        situation, asking = self.situation, self.situation.snapshot.asking
        if asking is None or (
            situation.asked_type == "boolean" and consent.bare(self.language, self.text)
        ):
            return
        optional = situation.blueprint.definition.slots[asking].optional
        if optional and not leftover(self.language, self.rest, "pass_over", "no", "goodbye"):
            if (
                words(self.rest) and self.slots.parse(asking, self.text, situation.setting) is None
            ) or ((self.free_text or situation.asked_type == "name") and words(self.rest)):
                self._take((0, len(self.text)), DontKnow())
            return
        for clause in self._remaining():
            phrase = self.language.pattern("dont_know").search(self.rest, *clause.span)
            if phrase is None or clause.mood is Mood.QUESTION:
                continue
            part = next(s for s in clauses.parts(self.text, clause) if s[1] > phrase.start())
            after = self.rest[phrase.end() : part[1]]
            named = self.slots.named(" ".join(words(after)[:4]), situation.among)
            if self.free_text and not named and leftover(self.language, self.rest, "dont_know"):
                continue
            lacks = phrase[0].casefold().endswith(("have", "got", "find", "had"))
            if lacks and not named and len(leftover(self.language, after)) > 2:
                continue
            slot = named[0] if named and asking not in named else None
            whole = self.free_text or situation.asked_type == "name"
            self._take(
                part if whole and not named else (phrase.start(), phrase.end()), DontKnow(slot)
            )
            self._blank_name(phrase.end(), part[1], named)

    def _blank_name(self, start: int, end: int, named: Sequence[str]) -> None:
        """In "I forgot my name", what follows is the slot and no value for it."""
        if named and not any(character.isdigit() for character in self.rest[start:end]):
            self.rest = blank(self.rest, [(start, end)])

    def _requests(self) -> None:
        situation, remaining = self.situation, self._remaining()
        if not self._has_news() or self._corrects_a_waiting_flow():
            return
        found = requests.find(situation, self.intents, self.rest, remaining)
        current = situation.flow if situation.active and Act.CANCEL not in self.commands else None
        seen: set[str] = set()
        for request in found:
            core = self.rest[slice(*request.core)]
            more = bool(self.language.pattern("another").search(core)) and not self._changes(core)
            if request.flow == current and not (more and situation.confirming):
                continue
            if situation.active and self._changes(core) and request.confidence < _FLOW_OVER_REPAIR:
                continue
            asked = [c.span for c in remaining if c.mood is Mood.QUESTION or self._is_question(c)]
            asked = [s for s in asked if not s[0] <= request.core[0] < s[1]]
            outside = [(0, request.span[0]), (request.span[1], len(self.rest))]
            said = blank(self.rest, [*asked, *outside])
            another = request.flow in seen or request.flow == current
            seen.add(request.flow)
            self._start(request, said, another)
            self.rest = "".join(
                " " if a != " " else b for a, b in zip(said, self.rest, strict=True)
            )

    def _start(self, request: requests.Request, said: str, another: bool) -> None:
        situation = self.situation
        starts = {
            flow: values.start(
                situation, flow, values.read_opening(situation, flow, said), said.strip(), another
            )
            for flow in filter(None, (request.flow, request.rival))
        }
        if request.rival:
            choices = [(situation.wording.flow(flow), found[0]) for flow, found in starts.items()]
            self.commands.append(values.clarify(situation, "which_flow", choices, None))
        else:
            self.commands += starts[request.flow]

    def _has_news(self) -> bool:
        """Whether anything is left once values, a yes or no, and small talk are set aside."""
        rest = self.rest.replace(MASK, " " * len(MASK))
        if self.situation.active:
            found = self.slots.read(self.rest, self.situation.among, self.situation.setting)
            loose = self.situation.asked_type in ("text", "name")
            rest = blank(rest, (r.span for r in found if not loose))
        lists = ("yes", "no", "agreeable", "correction") if self.situation.confirming else ()
        return bool(leftover(self.language, rest, *lists)) and not repairs.small_talk(
            self.language, rest
        )

    def _changes(self, text: str) -> list[str]:
        """The filled slots that a text says are to change."""
        if not self.language.pattern("change").search(text):
            return []
        filled = [slot for slot in self.situation.among if slot in self.situation.setting.values]
        return self.slots.named(text, filled)

    def _corrects_a_waiting_flow(self) -> bool:
        if self.situation.active or not self.situation.flow:
            return False
        if self.language.pattern("another").search(self.rest):
            return False
        cued = any(self.language.pattern(n).search(self.rest) for n in ("change", "correction"))
        found = cued and self.slots.read(self.rest, self.situation.among, self.situation.setting)
        return bool(found or self._changes(self.rest))

    def _is_question(self, clause: Clause) -> bool:
        """A number in a question is not an answer, but "can we do 8?" is no real question."""
        if clause.mood in (Mood.STATEMENT, Mood.QUESTION):
            return clause.mood is Mood.QUESTION
        situation = self.situation
        readings = self.slots.read(clause.text, situation.among, situation.setting)
        if situation.asked_type in ("text", "name") and clause.mood is Mood.PROPOSAL:
            readings = [
                r for r in readings if getattr(r, "slot", None) != situation.snapshot.asking
            ]
        if not readings:
            return not self._changes(clause.text) and not self._wants_a_change(clause.text)
        if clause.mood is Mood.REQUEST:
            return False
        rest = blank(clause.text, (reading.span for reading in readings))
        lists = ("proposals", "proposal_words", "change")
        extra = leftover(self.language, rest, *lists, known=self._flow_words)
        return any(not self.slots.named(word, situation.among) for word in extra)

    def _wants_a_change(self, text: str) -> bool:
        cue = self.language.pattern("change").search(text)
        spare = ("something", "make", "made", "details", "few", "things")
        return bool(cue) and not leftover(self.language, text, "change", known=spare)

    def _values(self) -> None:
        situation, remaining = self.situation, self._remaining()
        is_long = self.free_text and len(words(self.text)) >= _LONG_TEXT
        asked = [] if is_long else [c.span for c in remaining if self._is_question(c)]
        said = blank(self.rest, asked)
        if self.free_text and not is_long and repairs.small_talk(self.language, said):
            return
        changes = [] if is_long else self._changes(said)
        setting = situation.setting
        readings = self.slots.read(said, situation.among, setting) if words(said) else []
        if changes and situation.asked_type in ("text", "name") and situation.snapshot.asking:
            others = [slot for slot in situation.among if slot != situation.snapshot.asking]
            if not leftover(self.language, said, "change")[2:] or situation.asked_type == "name":
                readings = self.slots.read(said, others, setting)
            else:
                changes = []
        self._take_values(readings, remaining)
        fresh = [r for r in readings if not self._is_known(r)]
        if changes and not fresh and changes[0] != situation.snapshot.asking:
            self._take_statements(asked, ClearSlot(changes[0]))
        elif not readings and self._wants_a_change(said):
            filled = [s for s in situation.among if s in setting.values]
            filled = [s for s in filled if s not in situation.snapshot.frozen]
            choices = [(values.the_slot(situation, s), ClearSlot(s)) for s in filled]
            if len(choices) > 1:
                self._take_statements(
                    asked, values.clarify(situation, "which_change", choices, None)
                )
            elif choices:
                self._take_statements(asked, choices[0][1])

    def _is_known(self, reading: Reading) -> bool:
        known = self.situation.setting.values
        return isinstance(reading, Found) and known.get(reading.slot) == reading.value

    def _take_statements(self, asked: Sequence[Span], command: Command) -> None:
        for clause in self._remaining():
            if clause.span not in asked:
                self._take(clause.span, command)

    def _take_values(self, readings: Sequence[Reading], remaining: Sequence[Clause]) -> None:
        for reading in readings:
            self._take(reading.span, values.command(self.situation, reading))
        # A request or proposal that gave values has been dealt with.
        used = [
            clause
            for clause in remaining
            if any(clause.span[0] <= reading.span[0] < clause.span[1] for reading in readings)
        ]
        for clause in used:
            if clause.mood is not Mood.STATEMENT:
                self._take(clause.span)

    def _consent(self) -> None:
        situation = self.situation
        if not situation.confirming:
            return
        known = {*words(situation.question), *self._flow_words}
        known = {word for word in known if not word[0].isdigit()}
        # Only values that are already known may be left out of what is judged.
        moods = [Clause(self.text[slice(*c.span)], c.span, c.mood) for c in self.clauses]
        blanked = [Clause(self.rest[slice(*c.span)], c.span, c.mood) for c in self.clauses]
        verdict = consent.verdict(self.language, blanked, known | {"secret"})
        if verdict is Act.AFFIRM and consent.has_reservation(self.language, moods):
            return
        if verdict and not any(command is Act.WHY for command in self.commands):
            self.commands.append(verdict)

    def _questions(self) -> list[str]:
        found = []
        for clause in self._remaining():
            text = self.text[slice(*clause.span)].strip()
            inquires = self.language.pattern("inquiries").search(clause.text)
            is_asked = clause.mood is not Mood.STATEMENT or (inquires and self.situation.confirming)
            if is_asked and not repairs.small_talk(self.language, text):
                pointless = not leftover(self.language, clause.text, "yes", "no")
                if not (pointless and (self.situation.confirming or self.commands)):
                    found.append(text)
                    self._take(clause.span)
        return found[:_MAX_QUESTIONS]

    def _talk(self, questions: Sequence[str]) -> None:
        talk = repairs.small_talk(self.language, self.text)
        if questions or not (self.commands or talk):
            self.commands.append(Talk(" ".join(questions) or self.text))
        elif talk and not self.commands:
            self.commands.append(talk)

    def _last_resort(self) -> Command:
        situation, text = self.situation, self.text
        if talk := repairs.small_talk(self.language, text):
            if talk.sentence == "goodbye" and situation.snapshot.asking:
                return Act.CANCEL
            idle = talk.sentence == "greeting" and not situation.active
            return SmallTalk("greeting_idle") if idle else talk
        verdict = consent.verdict(self.language, self.clauses, ())
        if verdict and not leftover(self.language, text, "yes", "no", "agreeable"):
            return verdict
        if situation.confirming and self.language.pattern("hedges").search(text):
            return Act.UNCLEAR
        if not leftover(self.language, text) or not any(map(str.isalpha, text)):
            return Act.UNCLEAR
        least = _ANSWERS_A_STATEMENT + (0.1 if situation.active else 0)
        if situation.look_up(text).confidence >= least and not situation.confirming:
            return Question(text)
        if self.language.pattern("memory_cues").search(text) and situation.recall(text):
            return Question(text)
        if meaning := repairs.by_meaning(self.language, text):
            return meaning
        if situation.active:
            return Act.UNCLEAR
        return SmallTalk("noted") if self._tells_us_something() else Act.OUT_OF_SCOPE

    def _tells_us_something(self) -> bool:
        """ "I'm Ann Lee" asks for nothing, but a flow will want it later."""
        flows = self.situation.blueprint.startable[:20]
        if any(values.read_opening(self.situation, flow, self.text) for flow in flows):
            return True
        opening = words(self.text)[:1]
        return opening[0] in self.language.words("telling") and not self.language.pattern(
            "wanting"
        ).search(self.text)
