"""Finds the side questions. A number in a question is not an answer."""

from handrail.english import thresholds
from handrail.english.dialogue import changes
from handrail.english.dialogue.clauses import ASKING, Clause, Label, body
from handrail.english.dialogue.utterance import Utterance
from handrail.slots import Found
from handrail.understanding import values
from handrail.understanding.words import blank, leftover, words

_NO_QUESTIONS = (Label.AGREEMENT, Label.CHANGE, Label.COMPLAINT, Label.AGAIN)


def has_answer(message: Utterance, text: str) -> bool:
    return message.situation.look_up(text.strip()).quotation is not None


def wants_an_answer(message: Utterance, clause: Clause) -> bool:
    """Beside a command, "can you book it?" does not, and "have you got a terrace?" does."""
    lists = ("request_verbs", "agreeable", "yes")
    subject = leftover(message.language, clause.text, *lists, known=message.flow_words)
    return clause.is_question or bool(subject) or has_answer(message, clause.text)


def find(message: Utterance) -> list[Clause]:
    return [clause for clause in message.clauses if _is_real(message, clause)]


def _is_real(message: Utterance, clause: Clause) -> bool:
    language, text = message.language, clause.text
    if not (clause.is_asked or clause.is_question) or clause.is_small_talk:
        return False
    if clause.is_listed and clause.is_question:
        return True
    is_order = not clause.is_asked and language.opens(body(language, text), "forbidding")
    if is_order or _is_the_free_text(message, clause):
        return False
    if clause.chance(Label.ANSWER) >= thresholds.SURE and _gives_the_answer(message, clause):
        return False
    if not (readings := message.values_in(clause)):
        is_empty = not leftover(language, text, "yes", "no", "capabilities")
        is_other = clause.label in _NO_QUESTIONS or bool(changes.named(message, text))
        # "…which is crazy" only opens as a question does.
        is_told = clause.label is Label.ANSWER and "?" not in text
        is_other = is_other or (is_told and clause.chance(*ASKING) < thresholds.MAY_ASK)
        return clause.is_question or not (is_empty or is_other)
    chance = clause.chance(*ASKING)
    if chance < thresholds.MAY_ASK or _restates_the_request(message, clause):
        return False
    rest = blank(message.text, (reading.span for reading in readings))[slice(*clause.span)]
    extra = leftover(language, rest, known=message.flow_words)
    if all(message.slots.named(word, message.situation.among) for word in extra):
        return False
    return chance >= thresholds.ASKS or has_answer(message, text)


def _gives_the_answer(message: Utterance, clause: Clause) -> bool:
    """As "12, I think?" does, though the message as a whole may come to another value."""
    situation = message.situation
    given = values.found(message.readings(clause.text))
    return situation.snapshot.asking in given and not situation.asks_for_words


def _is_the_free_text(message: Utterance, clause: Clause) -> bool:
    """ "Is there anything in Rome?" gives the city, and "How to Be Single" the film."""
    situation, text = message.situation, clause.text.strip()
    asking = str(situation.snapshot.asking)
    if not situation.asks_for_words or message.slots.is_prose(asking):
        return False
    readings = (each for each in message.readings(text) if isinstance(each, Found))
    if not (answer := next((each for each in readings if each.slot == asking), None)):
        return False
    said = text[slice(*answer.span)]
    if not words(blank(text, [answer.span])):
        return "?" not in text and sum(word[0].isupper() for word in said.split()[1:]) > 1
    return not clause.is_question and (said[0].isupper() or clause.label is not Label.PROPOSAL)


def _restates_the_request(message: Utterance, clause: Clause) -> bool:
    """Asked which account, "how much is in my savings?" picks one."""
    situation = message.situation
    slots = [each.slot for each in message.values_in(clause) if isinstance(each, Found)]
    if clause.label is not Label.INQUIRY or situation.snapshot.asking not in slots:
        return False
    best = message.intents.rank(clause.text.strip())[:1]
    return any(m.flow == situation.flow and m.confidence >= thresholds.STILL_FITS for m in best)
