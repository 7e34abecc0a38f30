"""Understands a message with no model: word lists, typed parsers and a small encoder."""

import logging
import re
from dataclasses import dataclass

from handrail.machine.commands import Act, Command, Question, SmallTalk, Start, Talk
from handrail.slots import MASK
from handrail.understanding import consent, repairs, values
from handrail.understanding.assent import Assent
from handrail.understanding.clauses import blank, words
from handrail.understanding.intents import Intents
from handrail.understanding.situation import Situation
from handrail.understanding.stages import (
    agreeing,
    changes,
    choosing,
    declining,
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
_LONGEST_BARE = 200
_LONG_TEXT = 25
"""Words from which an answer to a free-text question is nothing but that answer."""
_HEAD, _TAIL = 700, 300
"""The characters that are read of any other message. Requests stand at a letter's ends."""
_MARKS = 20
"""The punctuation marks at each end. Each makes a part that is read by itself."""
_MARK = re.compile(r"[,.;!?\n]+")


@dataclass
class Understanding:
    commands: list[Command]
    stated: str = ""
    """What the customer told us that no flow has taken."""
    reason: str | None = None


def bare(situation: Situation, text: str) -> Understanding | None:
    """For a message that is exactly a yes, a no or a value, which no model need read."""
    language, slots = situation.language, situation.blueprint.slots
    if situation.asked_type == "text" and len(words(text)) >= _LONG_TEXT:
        among = situation.among if abridged(text) == text else [str(situation.snapshot.asking)]
        readings = slots.read(text, among, situation.setting)
        return Understanding([values.command(situation, r) for r in readings] or [Act.UNCLEAR])
    if len(text) > _LONGEST_BARE or situation.in_open_state:
        return None
    if consent.given(situation, text) == Assent():
        return Understanding([Act.AFFIRM])
    if situation.confirming and consent.is_plain_no(language, text):
        return Understanding([Act.DENY])
    if situation.confirming and language.has(text, "yes"):
        return None
    if not situation.active:
        return None
    readings = slots.read(text, situation.among, situation.setting)
    if len(readings) != 1 or not slots.is_bare(text, readings[0]):
        return None
    if situation.snapshot.clarifying or repairs.small_talk(language, text):
        return None
    if situation.asks_for_words and _is_a_move(situation, text):
        return None
    return Understanding([values.command(situation, readings[0])])


def _is_a_move(situation: Situation, text: str) -> bool:
    """Any few words could be a name, even "start over"."""
    language = situation.language
    lists = ("skip", "dont_know", "no", "change", "cancel")
    return bool(repairs.repair(language, text, ())) or language.has(text, *lists)


def read(situation: Situation, intents: Intents, text: str) -> Understanding:
    try:
        if yes := consent.given(situation, text):
            return _beside_a_yes(situation, intents, text, yes)
        if commands := pasted.request(situation, intents, text):
            return Understanding(commands)
        return _read(Sheet(situation, intents, abridged(text)))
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
    asked = [Question(text[slice(*span)].strip()) for span in yes.questions]
    return Understanding([Act.AFFIRM, *(commands or asked)])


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
    if commands := choosing.clarified(sheet) or choosing.exit_taken(sheet):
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
    return Understanding(sheet.commands, "" if situation.active else sheet.statements())


def _talk(sheet: Sheet, asked: list[str]) -> list[Command]:
    if asked or sheet.commands:
        return [Talk(" ".join(asked))] if asked else []
    return [repairs.small_talk(sheet.language, sheet.text) or Talk(sheet.text)]
