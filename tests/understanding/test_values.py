import logging

import pytest

from handrail import Agent, Definition
from tests.understanding.support import (
    CLOSE,
    TICKET,
    TO_CARD,
    TO_EXTRAS,
    TO_ROOM,
    lines,
)

TO_PROBLEM = (TICKET, "Ann Lee", "ann@example.com")
TO_PET = (CLOSE, "55667788", "7391")
GROOMING = "I'd like a grooming appointment"


@pytest.mark.parametrize(
    "message",
    lines("the second one | the atic room please | 2 | number two | not the suite, the attic"),
)
def test_options_from_a_tool(inn, message):
    assert inn(TO_ROOM, message).slots["room"] == "Attic Room"


def test_several_options(inn):
    assert inn(*TO_EXTRAS, "parking and breakfast").slots["extras"] == ["parking", "breakfast"]


def test_an_option_is_known_by_a_synonym_but_not_by_its_neighbour(desk):
    assert desk(GROOMING, "it's for my puppy").slots == {"animal": "dog"}
    assert desk(GROOMING, "a rabbit").slots == {}
    assert desk(GROOMING, "not a puppy").slots == {}


@pytest.mark.parametrize(
    "name",
    lines("김민아 | Иван Петров | 山田 太郎 | محمد علي | अनीता शर्मा"),
)
def test_a_name_in_any_script_is_kept(desk, name):
    assert desk(TICKET, name).slots == {"name": name}


@pytest.mark.parametrize(
    "text",
    lines("""
    화면이 켜지지 않습니다 | 画面が映りません。再起動しました。
    Экран не включается | الشاشة لا تعمل
    It won't stop beeping | I can't go back to the home page | the cancel button does nothing
    I don't know why the printer jams | I forgot my password and the reset link is broken
    someone changed my email address
    """),
)
def test_free_text_is_kept_whatever_it_says(desk, text):
    assert desk(*TO_PROBLEM, text).slots.get("problem", "").rstrip("。?") == text.rstrip("。?")


@pytest.mark.parametrize(
    "message",
    lines("I don't have one | can you call me instead? | I'd rather give my phone number"),
)
def test_an_alternative_is_asked_for(desk, message):
    assert desk(TICKET, "Ann Lee", message).asking == "phone"


@pytest.mark.parametrize(
    ("message", "slots"),
    [
        ("ann at example dot com", {"email": "ann@example.com"}),
        ("four one five five five five oh one nine nine", {"phone": "+14155550199"}),
        ("no email, but my number is 415-555-0199", {"phone": "+14155550199"}),
    ],
)
def test_either_alternative_will_do(desk, message, slots):
    reply = desk(TICKET, "Ann Lee", message)
    assert (reply.asking, reply.slots) == ("problem", {"name": "Ann Lee", **slots})


def test_its_answers_the_slot_that_was_asked_for_or_named(desk):
    opening = "I want to open an account"
    assert desk(opening, "it's Hanbit Trading").slots == {"company": "Hanbit Trading"}
    reply = desk(opening, "Hanbit", "Mina Park", "no, wrong company, it's Blue Heron")
    assert reply.slots == {"company": "Blue Heron", "name": "Mina Park"}


@pytest.mark.parametrize(
    ("messages", "basket"),
    [
        (["I need a notebook"], {"A": 1}),
        (["I'd like to order", "3 of prodcut A"], {"A": 3}),
        (["order 3 of product B", "no, notebooks"], {"A": 3}),
        (["I'd like to order", "product B", "4"], {"B": 4}),
        (["order 3 of product B", "also a notebook"], {"A": 1, "B": 3}),
    ],
)
def test_items(desk, messages, basket):
    assert desk(*messages).slots == {"basket": basket}


@pytest.mark.parametrize(
    ("message", "changed"),
    [
        ("actually 4 passengers", {"riders": 4}),
        ("not 3, 4", {"riders": 4}),
        ("make it 8pm", {"pickup_time": "20:00"}),
        ("change the tip to 10", {"fare": "10.00"}),
        ("make it 50", {"fare": "50.00"}),
    ],
)
def test_a_correction_is_heard_while_a_secret_is_asked_for(inn, message, changed):
    reply = inn(*TO_CARD, message)
    assert reply.slots.items() >= changed.items()
    assert reply.asking == "card"


@pytest.mark.parametrize(
    "message",
    lines("""
    make it 737 | change the code to 737 | actually make it 4242 4242 4242 4242 737
    not 736, 737 | make it 4, the code is 737 | make it seven three seven
    """),
)
def test_no_part_of_a_secret_passes_for_a_correction(inn, message):
    reply = inn(*TO_CARD, message)
    assert "737" not in inn.stored(reply) + str(reply.slots)
    assert "seven" not in inn.stored(reply)


@pytest.mark.parametrize("message", ["55667788 7391", "55667788, 7391", "55667788 and 7391"])
def test_a_secret_given_with_the_answer_before_it_is_cut_out(desk, message):
    reply = desk(CLOSE, message)
    assert reply.asking == "pet"
    assert "7391" not in desk.stored(reply)


@pytest.mark.parametrize(
    "message", lines("biscuit | It was Biscuit | oh, I think it was Biscuit! | Biscuit, bless him")
)
def test_a_secret_name_is_found_in_its_sentence(desk, message):
    reply = desk(*TO_PET, message)
    assert reply.text == "Closed."
    assert "iscuit" not in desk.stored(reply)


@pytest.mark.parametrize(
    "message", lines("why do you need that? | hold on | what a strange thing to ask | sorry, what?")
)
def test_other_talk_spends_no_try_at_a_secret_name(desk, message):
    reply = desk(*TO_PET, message)
    assert (reply.asking, reply.steps) == ("pet", ())


def test_a_validator_that_breaks_refuses_the_value_and_logs_none_of_it(caplog):
    def checksum(code):
        raise KeyError(code)

    slots = {
        "code": {"type": "pattern", "pattern": r"\d{4}", "validate": "checksum", "ask": "Code?"}
    }
    states = {"ASK": {"collect": ["code"], "next": "END"}, "END": {"end": "done"}}
    flows = {"enter": {"examples": ["let me in"], "states": states}}
    definition = Definition.model_validate({"name": "door", "slots": slots, "flows": flows})
    with Agent(definition, [checksum], store="memory") as agent, caplog.at_level(logging.WARNING):
        agent.send("c", "let me in")
        reply = agent.send("c", "7391")
    assert (reply.asking, reply.slots) == ("code", {})
    assert "checksum raised KeyError" in caplog.text
    assert "7391" not in caplog.text + reply.text
