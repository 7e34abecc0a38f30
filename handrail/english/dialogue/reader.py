"""Understands a message with no model. Each step is given what the ones before it have left."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass

from handrail.english.dialogue import (
    answers,
    changes,
    entries,
    exits,
    leftovers,
    moves,
    options,
    picks,
    questions,
    requests,
    starts,
)
from handrail.english.dialogue.clauses import Clause, Label
from handrail.english.dialogue.utterance import Taken, Utterance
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
from handrail.slots import MASK
from handrail.understanding import consent, repairs, values
from handrail.understanding.assent import Assent
from handrail.understanding.intents import Intents
from handrail.understanding.reader import Understanding
from handrail.understanding.situation import Situation
from handrail.understanding.words import blank, leftover, words
from retrieval import RetrievalError

log = logging.getLogger("handrail")
_HEAD, _TAIL = 700, 300
"""The characters that are read of a long message. Requests stand at a letter's ends."""
_MARKS = 20
"""The punctuation marks at each end. Each makes a part that is read by itself."""
_MARK = re.compile(r"[,.;!?\n]+")
_INTRODUCED = re.compile(
    r"\s*(?P<request>[^:\n]{2,160}?)\s*(?::\s|:?\n)\s*(?P<text>\S.*)", re.DOTALL
)
_FEWEST_PASTED, _MOST_QUESTIONS = 4, 3


@dataclass(frozen=True)
class EmbeddedReader:
    intents: Intents

    def read(self, situation: Situation, text: str) -> Understanding:
        try:
            # A yes to "did you mean…?" is no yes to the confirmation behind it.
            if not picks.is_offer(situation) and (yes := consent.given(situation, text)):
                return self._beside_a_yes(situation, text, yes)
            if commands := self._pasted(situation, text):
                return Understanding(commands)
            return _read(Utterance.of(situation, self.intents, abridged(text)))
        except RetrievalError as error:
            log.warning("%s", error)
            return Understanding([SmallTalk("encoder_unavailable")])

    def _beside_a_yes(self, situation: Situation, text: str, yes: Assent) -> Understanding:
        edges = [0, *(edge for span in yes.asides for edge in span), len(text)]
        rest = blank(text, zip(edges[::2], edges[1::2], strict=True))
        read = _read(Utterance.of(situation, self.intents, rest)).commands if yes.asides else []
        commands = [command for command in read if isinstance(command, Question | Start)]
        if yes.requests and not any(isinstance(command, Start) for command in commands):
            return _read(Utterance.of(situation, self.intents, text))
        return Understanding([Act.AFFIRM, *commands])

    def _pasted(self, situation: Situation, text: str) -> list[Command]:
        """A request that comes with the text it is about: "summarise this: …"."""
        blueprint, match = situation.blueprint, _INTRODUCED.match(text[:400])
        prose = {slot for slot in blueprint.definition.slots if blueprint.slots.is_prose(slot)}
        if not (match and prose) or situation.asks_for_words:
            return []
        asking, passage = match["request"], text[match.start("text") :]
        found = requests.find(Utterance.of(situation, self.intents, asking))
        is_pasted = found and found[0].is_sure and len(words(match["text"])) >= _FEWEST_PASTED
        for flow in found[0].flows[:1] if is_pasted else ():
            for slot in (slot for slot in blueprint.askable(flow) if slot in prose):
                if reading := blueprint.slots.parse(slot, passage, situation.setting):
                    given = [*values.read_opening(situation, flow, asking), reading]
                    return values.start(situation, flow, given, asking, another=True)
        return []


def abridged(text: str) -> str:
    """The two ends of a long message, cut between words so that no number loses a digit."""
    marks = [mark.end() for mark in _MARK.finditer(text)]
    if len(text) <= _HEAD + _TAIL and len(marks) <= 2 * _MARKS:
        return text
    head = min([_HEAD, *marks[_MARKS : _MARKS + 1]])
    tail = max([len(text) - _TAIL, head, *marks[-_MARKS - 1 : -_MARKS]])
    return f"{text[:head].rpartition(' ')[0]} ; {text[tail:].partition(' ')[2]}"


def _read(message: Utterance) -> Understanding:
    situation = message.situation
    if commands := picks.clarified(message) or _exit(message) or entries.edits(message):
        return Understanding(commands)
    moved = moves.find(message)
    rest = message.without(moved.spans)
    started, near = starts.find(rest, moved.commands)
    rest = rest.without(started.spans)
    asked = questions.find(rest)
    rest = rest.without(clause.span for clause in asked)
    commands = [*moved.commands, *started.commands]
    is_answer = situation.active or changes.corrects_a_waiting_flow(rest)
    given = answers.find(rest, is_alone=not commands) if is_answer else Taken()
    rest = rest.without(given.spans)
    commands = _settled(rest, [*commands, *given.commands])
    if situation.confirming and Act.WHY not in commands and Act.RECAP not in commands:
        commands += answers.refusal(rest, is_alone=not commands)
    if situation.in_open_state:
        # What is said here may be wanted by another flow, even where this one has taken it.
        stated = " ".join(clause.text for clause in message.clauses if clause not in asked)
        return Understanding([*commands, *_talk(message, asked, commands)], stated)
    stated = "" if situation.active else " ".join(clause.text for clause in rest.clauses)
    return Understanding(_completed(message, rest, commands, asked, near), stated)


def _exit(message: Utterance) -> list[Command]:
    node = message.situation.node
    if not (node and node.pauses_for == "talk"):
        return []
    if not (event := exits.match(message.situation, node, message.text)):
        return []
    given = answers.find(message.without(c.span for c in questions.find(message)), is_alone=False)
    return [*(c for c in given.commands if isinstance(c, SetSlot)), TakeExit(event, message.text)]


def _settled(rest: Utterance, commands: Sequence[Command]) -> list[Command]:
    """Drops a move that the rest of the message overtakes."""
    situation, language, dropped = rest.situation, rest.language, list[Command]()
    if situation.snapshot.asking in (getattr(c, "slot", None) or "" for c in commands):
        dropped.append(DontKnow())  # "not sure, maybe Friday"
    corrects = any(isinstance(c, SetSlot | ClearSlot | Clarify | InvalidValue) for c in commands)
    if any(isinstance(command, Start) for command in commands):
        dropped += [] if situation.flow else [Act.CANCEL]
    elif language.has(rest.whole, "second_thoughts"):
        # "Scratch that, make it Friday" gives up a value, and not the flow.
        goes_on = corrects or rest.labelled(Label.REQUEST, Label.CORRECTION)
        dropped += [Act.CANCEL, Act.BACK, Act.UNDO] if goes_on else []
    elif corrects:
        left = leftover(language, rest.text, "change", "correction")
        is_all = all(rest.slots.named(word, situation.among) for word in left)
        dropped += [Act.CANCEL, Act.BACK, Act.UNDO] if is_all else []
    return [c for n, c in enumerate(commands) if c not in dropped and c not in commands[:n]]


def _talk(
    message: Utterance, asked: Sequence[Clause], commands: Sequence[Command]
) -> list[Command]:
    if asked or commands:
        return [Talk(" ".join(clause.text.strip() for clause in asked))] if asked else []
    return [repairs.small_talk(message.language, message.text) or Talk(message.text)]


def _completed(
    message: Utterance,
    rest: Utterance,
    found: Sequence[Command],
    asked: Sequence[Clause],
    near: Command | None,
) -> list[Command]:
    """With the questions, and with a word on what nothing has taken."""
    situation = message.situation
    texts = [clause.text.strip() for clause in asked[:_MOST_QUESTIONS]]
    if found:
        is_kept = [questions.wants_an_answer(message, clause) for clause in asked]
        texts = [text for text, kept in zip(texts, is_kept, strict=False) if kept]
        unheard = leftovers.unheard(message, rest, found)
        void = leftovers.half_read(message, rest, unheard)
        commands = [*(c for c in found if c not in void), *map(Question, texts), *unheard]
    elif texts:
        offer = leftovers.offer_of_a_person(message)
        answered = [Question(text) for text in texts if questions.has_answer(message, text)]
        instead = None if answered else moves.by_meaning(message) or near
        more = instead or offer
        commands = [*answered, more] if more else [*map(Question, texts)]
    else:
        commands = [] if MASK in message.text else leftovers.meaning(message, near)
    if commands == [Act.CANCEL] and (moves.echoes_the_flow(message) or moves.may_be_a_no(message)):
        return [Act.UNCLEAR]
    gives_up = commands in ([Act.CANCEL], [Act.UNCLEAR], [Act.DENY])
    if gives_up and (reading := options.like_a_phrase(situation, message.text)):
        return [values.command(situation, reading)]
    return commands
