"""What is left when the steps are done: a part that nothing acts on, or a whole message."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from handrail.english import thresholds
from handrail.english.dialogue import answers, fits, moves, questions, requests
from handrail.english.dialogue.clauses import SMALL_TALK, Clause, Label
from handrail.english.dialogue.utterance import Utterance
from handrail.machine.commands import (
    Act,
    Clarify,
    Command,
    InvalidValue,
    Question,
    SetSlot,
    SmallTalk,
    Start,
    Unheard,
)
from handrail.slots import MASK, Found
from handrail.understanding import clarifying, consent, repairs, values
from handrail.understanding.words import leftover, words

_MOST_CLAUSES, _MOST_NAMED, _FLOWS_TRIED = 8, 2, 20


def unheard(message: Utterance, rest: Utterance, commands: Sequence[Command]) -> list[Command]:
    """Only beside a command that moves on. Otherwise the question is put again anyway."""
    goes_on = any(isinstance(command, SetSlot | Start) for command in commands)
    stops = any(isinstance(c, Clarify | InvalidValue) or c is Act.PERSON for c in commands)
    stated = [clause for clause in message.clauses if not clause.is_question][:_MOST_CLAUSES]
    if not goes_on or stops:
        return []
    if len(stated) < 2:
        return _strays(message, rest)
    prose = " ".join(v for _, v in _taken(commands) if isinstance(v, str)).casefold()
    found: list[Command] = []
    for clause in stated:
        said, left = message.text[slice(*clause.span)], rest.text[slice(*clause.span)]
        shown = said.strip(" ,.!?;\n")
        if MASK in said or shown.casefold() in prose or message.language.has(said, "negations"):
            continue
        is_lost = _is_partial(rest, clause) or _has_another_value(message, clause, commands)
        if is_lost or (left == said and _asks_for_more(message, clause)):
            found.append(Unheard(shown))
    return found[:_MOST_NAMED]


def _strays(message: Utterance, rest: Utterance) -> list[Command]:
    """At a confirmation, a name or a figure that a correction left over: "$30 for Liam"."""
    situation = message.situation
    if not situation.confirming or message.language.has(message.text, "negations"):
        return []
    known = {*words(situation.question), *message.flow_words}
    pieces = (piece.strip(" ,.!?;") for piece in re.split(r"\s{2,}", rest.text))
    found = (
        piece
        for piece in pieces
        for word in leftover(message.language, piece, "change", "correction", "yes", known=known)
        if word.isdecimal() or (f" {word.title()}" in message.text and len(word) > 2)
    )
    return [Unheard(piece) for piece in [*dict.fromkeys(found)][:_MOST_NAMED]]


def _is_partial(rest: Utterance, clause: Clause) -> bool:
    """Whether a clause at a confirmation has a figure that nothing took."""
    return rest.situation.confirming and any(map(str.isdigit, rest.text[slice(*clause.span)]))


def half_read(message: Utterance, rest: Utterance, unheard: Sequence[Command]) -> list[Command]:
    """The values of what is said to be unheard: "and 5 to Alice" does not send her Bob's 20."""
    named = " ".join(command.text for command in unheard if isinstance(command, Unheard))
    return [
        values.command(message.situation, reading)
        for clause in message.clauses
        if _is_partial(rest, clause) and clause.text.strip(" ,.!?;\n") in named
        for reading in message.values_in(clause)
    ]


def _taken(commands: Sequence[Command]) -> Iterator[tuple[str, Any]]:
    for command in commands:
        if isinstance(command, SetSlot):
            yield command.slot, command.value
        elif isinstance(command, Start):
            yield from command.values.items()


def _has_another_value(message: Utterance, clause: Clause, commands: Sequence[Command]) -> bool:
    """As "20 to Alice" has after "50 to Bob", unless what follows corrects it."""
    situation, taken = message.situation, list(_taken(commands))
    if message.language.has(message.text[clause.span[1] :], "correction", "change", "no"):
        return False
    flows = [command.flow for command in commands if isinstance(command, Start)]
    readings = [r for flow in flows for r in values.read_opening(situation, flow, clause.text)]
    found = [r for r in readings or message.readings(clause.text) if isinstance(r, Found)]
    slots = {slot for slot, value in taken if not isinstance(value, list | dict)}
    # Each member of "me, my wife and our son" is a part of the one value.
    whole = [r for r in message.values_in(clause) if isinstance(r, Found)]
    if any((r.slot, r.value) in taken for r in whole):
        return False
    known = [*taken, *situation.setting.values.items()]
    is_used = any((r.slot, r.value) in taken for r in found)
    return not is_used and any(r.slot in slots and (r.slot, r.value) not in known for r in found)


def _asks_for_more(message: Utterance, clause: Clause) -> bool:
    """As "and order me a pizza" does. "I'd like a table" only goes with the values."""
    situation = message.situation
    labels = " ".join(map(message.slots.label, situation.among))
    known = [*message.flow_words, *words(f"{labels} {situation.question}")]
    rest = leftover(message.language, clause.text, "agreeable", known=known)
    is_about_a_slot = situation.confirming and message.slots.named(clause.text, situation.among)
    return bool(rest and (is_about_a_slot or clause.chance(Label.REQUEST) >= thresholds.LIKELY))


def offer_of_a_person(message: Utterance) -> Command | None:
    """For a complaint that no flow has taken."""
    situation = message.situation
    chances = [clause.chance(Label.COMPLAINT) for clause in message.clauses]
    least = thresholds.SURE if situation.active else thresholds.LIKELY
    if not message.language.is_english or max(chances, default=0) < least:
        return None
    return clarifying.offer_a_person(situation, "offer_person")


def meaning(message: Utterance, near: Command | None) -> list[Command]:
    """Of a message from which nothing was taken. `near` asks about a flow that may be meant."""
    situation, language, text = message.situation, message.language, message.text
    if talk := repairs.small_talk(language, text):
        return [_small_talk(message, talk.sentence)]
    if _comes_too_late(message):
        return [SmallTalk("nothing_to_change")]
    if not situation.confirming and consent.is_plain_yes(language, text):
        return [Act.AFFIRM]
    is_all = not leftover(language, text, "yes", "no", "agreeable")
    # With no question open, "not happy with my purchase" turns nothing down.
    is_all = is_all and (situation.active or not message.labelled(Label.COMPLAINT))
    if is_all and len(words(text)) <= thresholds.SHORT_NO and answers.refuses(language, [text]):
        return [Act.DENY]
    is_hedge = situation.confirming and language.has(text, "hedges", "yes")
    if is_hedge or not leftover(language, text) or not any(map(str.isalpha, text)):
        return [(None if is_hedge else moves.by_meaning(message)) or Act.UNCLEAR]
    if move := moves.by_meaning(message):
        return [move]
    if offer := offer_of_a_person(message):
        return [near or offer]
    if _is_answerable(message):
        return [Question(text)]
    if message.labelled(Label.AGAIN) and not (situation.snapshot.asking or fits.is_story(text)):
        return [Act.AGAIN]
    return [near or _remark(message)]


def _remark(message: Utterance) -> Command:
    situation = message.situation
    if wishes := message.labelled(Label.REQUEST, Label.PROPOSAL):
        # After a question, what is not surely a wish may have been meant for an answer.
        is_sure = any(c.chance(Label.REQUEST, Label.PROPOSAL) >= thresholds.SURE for c in wishes)
        is_answer = situation.confirming or (situation.snapshot.asking and not is_sure)
        return Act.UNCLEAR if is_answer else Act.OUT_OF_SCOPE
    talk = [c for c in message.labelled(*SMALL_TALK) if c.is_small_talk]
    # "Thanks! What a week" is thanks. In a flow, the rest may have been meant for an answer.
    if talk and (talk == message.clauses or not situation.active):
        is_parting = talk[-1].label is Label.GOODBYE and situation.active
        return Act.UNCLEAR if is_parting else _small_talk(message, talk[-1].label)
    if situation.active:
        return Act.UNCLEAR
    # "I'm Ann Lee" asks for nothing, but a flow will want it later.
    is_told = any(message.language.opens(c.text, "telling") for c in message.clauses)
    return SmallTalk("noted") if is_told or _gives_values(message) else Act.OUT_OF_SCOPE


def _comes_too_late(message: Utterance) -> bool:
    """ "Sorry, I meant yes" and "make it 850" after the end must not seem to have been taken."""
    situation = message.situation
    if situation.flow or not situation.snapshot.serial:
        return False
    return any(
        c.chance(Label.CORRECTION, Label.CHANGE) >= thresholds.LIKELY for c in message.clauses
    )


def _gives_values(message: Utterance) -> bool:
    flows = message.situation.blueprint.startable[:_FLOWS_TRIED]
    return any(values.read_opening(message.situation, flow, message.text) for flow in flows)


def _small_talk(message: Utterance, sentence: str) -> Command:
    situation = message.situation
    if sentence == "goodbye" and situation.snapshot.asking:
        # "No thanks" turns down one question, while "bye" leaves.
        return Act.CANCEL if message.language.has(message.text, "farewells") else Act.DENY
    if sentence == "goodbye" and situation.confirming:
        return Act.UNCLEAR
    is_idle = sentence == "greeting" and not situation.active
    return SmallTalk("greeting_idle" if is_idle else str(sentence))


def _is_answerable(message: Utterance) -> bool:
    """ "Wifi password" is a question in all but form."""
    situation, text = message.situation, message.text
    if moves.is_remembered(message, text):
        return True
    if situation.confirming or not questions.has_answer(message, text):
        return False
    if not any(requests.says_something(message, clause) for clause in message.clauses):
        return False
    least = thresholds.ANSWERED_IN_A_FLOW if situation.active else thresholds.ANSWERED
    return situation.look_up(text.strip()).confidence >= least
