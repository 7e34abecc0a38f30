"""Recognises a wish to change a slot, where no new value comes with it."""

from handrail.english.dialogue.clauses import Label
from handrail.english.dialogue.utterance import Utterance
from handrail.machine.commands import ClearSlot, Command
from handrail.understanding import clarifying, values
from handrail.understanding.words import blank, leftover, words


def filled(message: Utterance) -> list[str]:
    return [slot for slot in message.situation.among if slot in message.situation.setting.values]


def named(message: Utterance, text: str) -> list[str]:
    """The filled slots that a text says are to change."""
    is_change = message.language.has(text, "change")
    return message.slots.named(text, filled(message)) if is_change else []


def wished(message: Utterance) -> Command | None:
    """The slot that is found fault with: by name, or by a word of the free text that it holds."""
    situation, language = message.situation, message.language
    text = " . ".join(clause.text for clause in message.labelled(Label.CHANGE))
    is_content = language.has(message.text, "yes") and not language.has(
        message.text, "no", "change"
    )
    if situation.confirming and is_content and "but" not in words(message.text):
        return None  # "Those dates are right"
    said = {*leftover(language, text, "no", "yes", "change", known=message.flow_words)}
    quoted = [
        slot
        for slot in filled(message)
        if situation.blueprint.definition.slots[slot].type == "text"
        if said.intersection(words(str(situation.setting.values[slot])))
    ]
    faulted = [*message.slots.named(text, filled(message)), *quoted]
    if slots := named(message, message.text) or faulted:
        return None if slots[0] == situation.snapshot.asking else ClearSlot(slots[0])
    # "That's wrong" answers a confirmation.
    is_answer = situation.confirming and not language.has(
        language.pattern("no").sub("", text), "change"
    )
    return which(message) if text and not is_answer else None


def which(message: Utterance) -> Command | None:
    """Asks what is to change, unless there is only one answer."""
    situation = message.situation
    slots = [slot for slot in filled(message) if slot not in situation.snapshot.frozen]
    choices = [(clarifying.the_slot(situation, slot), ClearSlot(slot)) for slot in slots]
    if len(choices) > 1:
        return clarifying.ask(situation, "which_change", choices, None)
    return choices[0][1] if choices else None


def means_this_run(message: Utterance, flow: str, text: str) -> bool:
    """Whether words that sound like another flow are about the request under way.

    While a table is being booked, "cancel the booking" is. Flows that ask for the same thing, such
    as an order, act on what exists already, so there "cancel the order" asks for the other flow.
    """
    situation, language = message.situation, message.language
    theirs, mine = situation.blueprint.askable(flow), situation.among
    if not situation.active or not {*theirs}.isdisjoint(mine) or language.has(text, "not_this_one"):
        return False
    if not language.has(text, "cancel", "change") or language.has(text, "another"):
        return False
    if language.has(text, "change"):
        text = blank(text, (reading.span for reading in message.readings(text)))
    elif message.readings(text):
        return False  # "cancel my booking for Friday" singles one out
    return not leftover(language, text, "cancel", "change", known=message.flow_words)


def corrects_a_waiting_flow(message: Utterance) -> bool:
    situation, language, text = message.situation, message.language, message.text
    if situation.active or not situation.flow or language.has(text, "another"):
        return False
    is_cued = message.labelled(Label.CORRECTION) or language.has(text, "change", "correction")
    lists = [
        slot for slot, held in situation.setting.values.items() if isinstance(held, list | dict)
    ]
    is_added = language.has(text, "value_additions") and message.readings(text, lists)
    if not ((is_cued and message.readings(text)) or is_added or named(message, text)):
        return False
    # A reference that the waiting flow never asks for is about something else.
    slots = situation.blueprint.definition.slots
    codes = [name for name, slot in slots.items() if slot.type == "pattern" and slot.ask]
    return not values.found(message.readings(text, sorted({*codes} - {*situation.among})))
