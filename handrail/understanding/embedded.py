"""Understands a message with no model: word lists, typed parsers and a small encoder."""

import logging
import re
from dataclasses import dataclass

from handrail.machine.commands import Act, Command, Question, SmallTalk, Start, Talk
from handrail.slots import MASK
from handrail.understanding import consent, options, repairs, values
from handrail.understanding.assent import Assent
from handrail.understanding.clauses import blank
from handrail.understanding.intents import Intents
from handrail.understanding.reader import Understanding
from handrail.understanding.situation import Situation
from handrail.understanding.stages import (
    agreeing,
    changes,
    choosing,
    declining,
    entries,
    fallback,
    filling,
    leftovers,
    pasted,
    questions,
    repairing,
    starting,
)
from handrail.understanding.stages.sheet import Sheet
from retrieval import RetrievalError

log = logging.getLogger("handrail")
_HEAD, _TAIL = 700, 300
"""The characters that are read of a long message. Requests stand at a letter's ends."""
_MARKS = 20
"""The punctuation marks at each end. Each makes a part that is read by itself."""
_MARK = re.compile(r"[,.;!?\n]+")


@dataclass(frozen=True)
class EmbeddedReader:
    intents: Intents

    def read(self, situation: Situation, text: str) -> Understanding:
        try:
            if yes := consent.given(situation, text):
                return _beside_a_yes(situation, self.intents, text, yes)
            if commands := pasted.request(situation, self.intents, text):
                return Understanding(commands)
            return _read(Sheet(situation, self.intents, abridged(text)))
        except RetrievalError as error:
            log.warning("%s", error)
            return Understanding([SmallTalk("encoder_unavailable")])


def _beside_a_yes(situation: Situation, intents: Intents, text: str, yes: Assent) -> Understanding:
    edges = [0, *(edge for span in yes.asides for edge in span), len(text)]
    rest = blank(text, zip(edges[::2], edges[1::2], strict=True))
    read = _read(Sheet(situation, intents, rest)).commands if yes.asides else []
    commands = [command for command in read if isinstance(command, Question | Start)]
    if yes.requests and not any(isinstance(command, Start) for command in commands):
        return _read(Sheet(situation, intents, text))
    return Understanding([Act.AFFIRM, *commands])


def abridged(text: str) -> str:
    """The two ends of a long message, cut between words so that no number loses a digit."""
    marks = [mark.end() for mark in _MARK.finditer(text)]
    if len(text) <= _HEAD + _TAIL and len(marks) <= 2 * _MARKS:
        return text
    head = min([_HEAD, *marks[_MARKS : _MARKS + 1]])
    tail = max([len(text) - _TAIL, head, *marks[-_MARKS - 1 : -_MARKS]])
    return f"{text[:head].rpartition(' ')[0]} ; {text[tail:].partition(' ')[2]}"


def _read(sheet: Sheet) -> Understanding:
    situation = sheet.situation
    if commands := choosing.clarified(sheet) or choosing.exit_taken(sheet) or entries.edits(sheet):
        return Understanding(commands)
    repairing.take(sheet)
    repairing.take_withdrawal(sheet)
    repairing.take_stalling(sheet)
    repairing.take_status_question(sheet)
    declining.take(sheet)
    starting.take(sheet)
    if situation.active or changes.corrects_a_waiting_flow(sheet):
        filling.take(sheet)
        repairing.withdraw_if_corrected(sheet)
        declining.withdraw_if_answered(sheet)
    agreeing.take(sheet)
    asked = questions.take(sheet)
    if situation.in_open_state:
        # What is said here may be wanted by another flow, even where this one has taken it.
        return Understanding([*sheet.commands, *_talk(sheet, asked)], sheet.statements())
    sheet.commands += (fallback.question(sheet, text) for text in asked)
    if not sheet.commands and MASK not in sheet.text:
        sheet.commands.append(fallback.meaning(sheet))
    else:
        sheet.commands += leftovers.unheard(sheet)
    if sheet.commands == [Act.CANCEL] and repairing.echoes_the_flow(sheet):
        return Understanding([Act.UNCLEAR])
    gives_up = sheet.commands in ([Act.CANCEL], [Act.UNCLEAR], [Act.DENY])
    if gives_up and (reading := options.like_a_phrase(situation, sheet.text)):
        return Understanding([values.command(situation, reading)])
    return Understanding(sheet.commands, "" if situation.active else sheet.statements())


def _talk(sheet: Sheet, asked: list[str]) -> list[Command]:
    if asked or sheet.commands:
        return [Talk(" ".join(asked))] if asked else []
    return [repairs.small_talk(sheet.language, sheet.text) or Talk(sheet.text)]
