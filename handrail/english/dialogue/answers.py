"""Takes the values, corrections and refusals for the flow under way."""

import re
from collections.abc import Sequence
from dataclasses import replace

from handrail.english import thresholds
from handrail.english.dialogue import changes, options
from handrail.english.dialogue.clauses import Clause, Label, body
from handrail.english.dialogue.utterance import Taken, Utterance
from handrail.english.tokens import is_number
from handrail.language import Language
from handrail.machine.commands import Act, Command
from handrail.slots import Found, Reading
from handrail.slots.readings import overlap
from handrail.understanding import repairs, values
from handrail.understanding.consent import is_plain_yes
from handrail.understanding.words import blank, leftover, words

_NAME_OR_NUMBER = re.compile(r"(?<=\w )[A-Z]\w+|\d+")


def find(message: Utterance, is_alone: bool) -> Taken:
    """`is_alone` where nothing else has been found in the message."""
    situation, asking = message.situation, message.situation.snapshot.asking
    # "Good evening" may answer a choice, and corrects none.
    is_talk = repairs.small_talk(message.language, message.text) is not None
    if not message.text.strip(" ,.?!") or (is_talk and (situation.asks_for_words or not asking)):
        return Taken()
    readings = _readings(message, is_alone)
    if _only_echoes(message, readings):
        return Taken([Act.UNCLEAR], [(0, len(message.text))])
    if is_talk:
        readings = [each for each in readings if getattr(each, "slot", None) == asking]
    commands = [values.command(situation, reading) for reading in readings]
    held = situation.setting.values
    if all(isinstance(each, Found) and held.get(each.slot) == each.value for each in readings):
        is_wished = (is_alone and not readings) or changes.named(message, message.text)
        if is_wished and (wish := changes.wished(message)):
            return Taken([*commands, wish], [(0, len(message.text))])
    spans = [reading.span for reading in readings]
    # A request or a proposal that gave values has been dealt with.
    asked = [clause.span for clause in message.clauses if clause.is_asked]
    return Taken(commands, [*spans, *(a for a in asked if any(overlap(a, s) for s in spans))])


def _only_echoes(message: Utterance, readings: Sequence[Reading]) -> bool:
    """ "Fine, I'll pay the $5" repeats the question's fee, and does not make it the amount."""
    situation, language, text = message.situation, message.language, message.text
    if not (situation.confirming and language.has(text, "yes")):
        return False
    asked, given = words(situation.question), values.found(readings)
    is_mended = language.has(text, "correction", "value_repairs", "value_changes")
    is_mended = is_mended or ("no" in words(text) and "no" not in asked) or "but" in words(text)
    if is_mended or any(isinstance(value, list) for value in given.values()):
        return False
    held, slots = situation.setting.values, situation.blueprint.definition.slots
    sums = (
        message.slots.show(slot, value, situation.setting)
        for slot, value in given.items()
        if slots[slot].type == "money" and value != held.get(slot)
    )
    is_all = language.has(text, "firm_yes") and not leftover(language, text, "yes", known=asked)
    return is_all or any(shown in situation.question for shown in sums)


def _readings(message: Utterance, is_alone: bool) -> list[Reading]:
    situation, text = message.situation, message.text
    is_change = changes.named(message, text) or all(
        clause.chance(Label.CHANGE) >= thresholds.SURE for clause in message.clauses
    )
    if situation.asks_for_words and is_change and message.clauses:
        among = [slot for slot in situation.among if slot != situation.snapshot.asking]
        others = message.readings(text, among)
        rest = leftover(message.language, blank(text, (each.span for each in others)), "change")
        if len(rest) <= thresholds.SHORT_CHANGE or situation.asked_type == "name":
            return others
    readings = _quantity_of_last_item(message) or message.readings(text)
    if is_alone and not is_change:
        readings += options.by_meaning(situation, text, readings)
    if not readings and message.labelled(Label.CORRECTION):
        # "Oops, should be Tom" is about a name that is held, and none that is still to come.
        slots = situation.blueprint.definition.slots
        held = [slot for slot in changes.filled(message) if slots[slot].type == "name"]
        return message.readings(text, held)
    return readings


def _quantity_of_last_item(message: Utterance) -> list[Reading]:
    """After "the blue mug" and our request for a quantity, "4" means four of those."""
    situation, text, asking = message.situation, message.text, message.situation.snapshot.asking
    before = [said for speaker, said in situation.history if speaker == "customer"][-1:]
    count = " ".join(filter(is_number, words(text)))
    if asking is None or situation.asked_type != "items" or not (count and before):
        return []
    is_bare = all(map(is_number, leftover(message.language, text, "correction")))
    item = is_bare and message.slots.only_item(asking, before[0], situation.setting)
    reading = message.slots.parse(asking, f"{count} x {item}", situation.setting) if item else None
    return [replace(reading, span=(0, len(text)))] if reading else []


def refuses(language: Language, said: Sequence[str]) -> bool:
    """Whether statements are a no. A yes is `consent`'s to give."""
    stated = " . ".join(said)
    # "No problem" has a no in it.
    plain = language.pattern("yes").sub(lambda m: "ok" if " " in m[0] else m[0], stated)
    if language.has(stated, "hedges") or not language.has(plain, "no"):
        return False
    if is_plain_yes(language, re.sub(r"(?i)^\W*no\b[\s,.]*", "", stated)):
        return False  # "No, that's right"
    # "Yes, but not today" is both, while "absolutely not" is a no.
    text = body(language, stated)
    yes = language.pattern("firm_yes").match(text)
    return not yes or language.opens(text[yes.end() :].lstrip(" "), "negations")


def refusal(message: Utterance, is_alone: bool) -> list[Command]:
    """A no to the confirmation."""
    language, text = message.language, message.text
    stated = [clause for clause in message.clauses if not clause.is_asked]
    if not refuses(language, [text[slice(*clause.span)] for clause in stated]):
        return []
    if not is_alone or message.situation.snapshot.retreat or language.has(text, "cancel"):
        return [Act.DENY]
    holds_back = language.has(text, "hold_on") and not leftover(language, text, "hold_on", "no")
    wants_more = holds_back or any(_has_unread_value(language, clause) for clause in stated)
    return [(changes.which(message) if wants_more else None) or Act.DENY]


def _has_unread_value(language: Language, clause: Clause) -> bool:
    """ "No, I need it for Basil" wants something changed, though no slot took the name."""
    is_wish = clause.chance(Label.CORRECTION, Label.REQUEST, Label.ANSWER) >= thresholds.LIKELY
    is_negated = language.has(clause.text, "negations") and clause.label is not Label.CORRECTION
    return is_wish and not is_negated and bool(_NAME_OR_NUMBER.search(clause.text))
