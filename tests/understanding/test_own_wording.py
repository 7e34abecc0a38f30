"""An agent's own `words` and `sentences`."""

import pytest

from handrail import Agent, Definition, DefinitionError
from handrail.language import OPEN_LISTS

FLOW = {
    "examples": ["send flowers"],
    "states": {
        "ASK": {"collect": ["stems"], "next": "CONFIRM"},
        "CONFIRM": {"confirm": "Send {stems}?", "on": {"yes": "SENT", "no": "KEPT"}},
        "SENT": {"say": "Sent.", "end": "sent"},
        "KEPT": {"say": "Kept.", "end": "kept"},
    },
}


def last_reply(*messages, **keys):
    slots = {"stems": {"type": "integer", "ask": "How many?"}}
    definition = Definition(name="florist", slots=slots, flows={"send": FLOW}, **keys)
    with Agent(definition, store="memory") as agent:
        return [agent.send("c", text) for text in ("send flowers", *messages)][-1]


@pytest.mark.parametrize(
    ("name", "phrase", "before", "text"),
    [
        ("yes", "Sí", ["3"], "Sent."),
        ("no", "nein", ["3"], "Kept."),
        ("cancel", "basta  ya", [], "cancelled"),
        ("person", "concierge", [], "passing you to a person"),
        ("thanks", "gracias", [], "You're welcome."),
        ("hold_on", "momentito", [], "Take your time."),
    ],
)
def test_an_added_phrase_counts(name, phrase, before, text):
    said = (*before, " ".join(phrase.upper().split()))
    assert text not in last_reply(*said).text
    assert text in last_reply(*said, words={name: {"add": phrase}}).text


def test_adding_keeps_the_built_in_phrases():
    assert last_reply("3", "yep", words={"yes": {"add": ["sí"]}}).text == "Sent."


@pytest.mark.parametrize(
    ("name", "phrase", "before", "state"),
    [("yes", "OK", ["3"], "send.CONFIRM"), ("cancel", "stop", [], "send.ASK")],
)
def test_a_removed_phrase_counts_neither_as_written_nor_by_meaning(name, phrase, before, state):
    assert last_reply(*before, phrase).state is None
    assert last_reply(*before, phrase, words={name: {"remove": [phrase, "absent"]}}).state == state


def test_an_added_hedge_keeps_a_message_from_being_a_yes():
    words = {"hedges": {"add": ["indeed"]}}
    assert last_reply("3", "yes, indeed").text == "Sent."
    assert last_reply("3", "yes, indeed", words=words).state == "send.CONFIRM"


def test_every_open_list_exists_and_the_others_are_refused():
    assert last_reply(words={name: {"add": ["zzz"]} for name in OPEN_LISTS}).asking == "stems"
    with pytest.raises(DefinitionError, match="no word list 'value_grammar'"):
        last_reply(words={"value_grammar": {"add": ["der"]}})


def test_a_sentence_is_replaced_and_may_use_its_fields():
    reply = last_reply("3", "make it 4", sentences={"changed": "Now {value} {slot}."})
    assert reply.text == "Now 4 stems.\nSend 4?"
