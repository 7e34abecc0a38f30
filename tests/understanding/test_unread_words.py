"""Whole turns, in which words beside a value change what it means."""

import pytest

from handrail import Agent, Definition
from tests.understanding.support import NOW, Customer

TO_TRANSFER = ("send 20 to Bob", "12345678", "4321")
BAKES = {"type": "items", "options": ["Muffin", "Scone"], "ask": "What would you like?"}
CHORES = {"type": "choice", "many": True, "options": ["Mowing", "Gutters"], "ask": "Which jobs?"}
AMOUNT = {"type": "money", "ask": "How much?"}
BAGS = {"type": "integer", "ask": "How many bags will you check?"}
WIDTH = {"type": "number", "ask": "How wide is it, in inches?"}
AGE = {"type": "integer", "ask": "How old is your pet?"}
WATER = {"type": "boolean", "ask": "Have you shut off the water?"}
CARD = {"type": "text", "ask": "What should the card say?"}
ZIP = {"type": "pattern", "pattern": r"\d{5}", "ask": "What is your ZIP code?"}
ADDRESS = {"type": "address", "ask": "What is the address?"}


def answered(slot, text, name="value"):
    states = {
        "ASK": {"collect": [name], "next": "REST"},
        "REST": {"wait": "forever", "on": {"done": "END"}},
        "END": {"end": "done"},
    }
    flows = {"form": {"examples": ["Open the form"], "states": states}}
    definition = Definition.model_validate({"name": "form", "slots": {name: slot}, "flows": flows})
    with Agent(definition, store="memory", clock=lambda: NOW) as agent:
        agent.send("c", "Open the form")
        return agent.send("c", text)


@pytest.mark.parametrize(
    ("slot", "text", "value"),
    [
        (BAKES, "3 muffins no wait 4, and a scone", {"Muffin": 4, "Scone": 1}),
        (BAKES, "2 muffins n a scone", {"Muffin": 2, "Scone": 1}),
        (AMOUNT, "62.80 *68.20", "68.20"),
        (AMOUNT, "30 a head for 40", "1200.00"),
        (AMOUNT, "appraised at 4,200 in 2024", "4200.00"),
        (WIDTH, "inch and a quarter", 1.25),
        (WIDTH, "1-1/2", 1.5),
        (WIDTH, "35 and 3/4", 35.75),
        (AMOUNT, "like $1,200 its 2 laptops", "1200.00"),
        (AMOUNT, "50 tops", "50.00"),
        (ZIP, "11215 just moved from 10003", "11215"),
        ({"type": "integer", "ask": "Which floor?"}, "the 7th", 7),
        (WATER, "not yet", False),
        ({"type": "boolean", "ask": "Is a shared ride okay?"}, "A shared ride is fine.", True),
        ({"type": "integer", "ask": "How many tickets?"}, "We are 4 people: 4 tickets", 4),
        ({"type": "time", "ask": "When?"}, "10 at nite", "22:00"),
        ({"type": "time", "ask": "When?"}, "11;30 am", "11:30"),
        ({"type": "date", "ask": "When?"}, "last day of march", "2026-03-31"),
        ({"type": "date", "ask": "When?"}, "the last day of February 2028", "2028-02-29"),
        (
            {"type": "date", "ask": "When was the charge you want to dispute?"},
            "feb 1",
            "2026-02-01",
        ),
        ({"type": "date", "ask": "When did you want to come?"}, "feb 1", "2027-02-01"),
        ({"type": "name", "ask": "Name?"}, "last name nguyen first name thao", "thao nguyen"),
        ({"type": "name", "ask": "Name?"}, "first name anil last name desai", "anil desai"),
        ({"type": "name", "ask": "Name?"}, "umm jamal washington (brother)", "jamal washington"),
        ({"type": "time", "ask": "When?"}, "6:40 this am", "06:40"),
        ({"type": "time", "ask": "When?"}, "7 in the am", "07:00"),
        ({"type": "name", "ask": "Name?"}, "sean o'malley speaking", "sean o'malley"),
        ({"type": "phone", "ask": "Phone?"}, "555-0173 area code 312", "+13125550173"),
        ({"type": "email", "ask": "Email?"}, "ann@example.io.thanks", "ann@example.io"),
        ({"type": "email", "ask": "Email?"}, "ann@example.net.been waiting", "ann@example.net"),
    ],
)
def test_the_value_is_taken(slot, text, value):
    assert answered(slot, text).slots == {"value": value}


@pytest.mark.parametrize(
    ("slot", "text"),
    [
        (BAKES, "4 lemon muffins 3 plain muffins"),
        (CHORES, "cut the grass and do the gutters"),
        (AMOUNT, "$10 for each of my 3 kids"),
        (AMOUNT, "200 for the car and 85 for insurance so both together"),
        (BAGS, "2 to check plus 1 backpack"),
        (BAGS, "2 upstairs and 2 down"),
        (WIDTH, "3 tall by 8 wide"),
        (AGE, "12 i think? our other one is 5"),
        (WATER, "its off, no more dripping"),
        (WATER, "i wouldnt say no"),
        (AMOUNT, "nothing crazy, its for 2 nights"),
        (AMOUNT, "60 something? id have to look"),
        (CARD, "hmm idk yet"),
        ({"type": "time", "ask": "When?"}, "anytime but 3"),
        ({"type": "time", "ask": "When shall we pick you up?"}, "my flight leaves at 3pm"),
        ({"type": "date", "ask": "When?"}, "4/2 and 4/3"),
        ({"type": "date", "ask": "When?"}, "3/28 and 3/4"),
        ({"type": "date", "ask": "When?"}, "02-14-2027 lol no 2028"),
        (CARD, "idk something funny"),
    ],
)
def test_the_agent_asks(slot, text):
    reply = answered(slot, text)
    assert (reply.slots, reply.asking) == ({}, "value")


def test_one_card_is_not_one_dollar():
    reply = answered(AMOUNT, "250 plus another 25 so all that on one card", "gift_card_amount")
    assert "$275.00" in reply.text or reply.slots == {"gift_card_amount": "275.00"}
    assert "$1.00" not in reply.text


@pytest.mark.parametrize(
    ("name", "ask", "text", "value"),
    [
        ("career", "What is your current job?", "im a plumber", "plumber"),
        ("horse_breed", "What breed is the horse?", "shes an arabian", "arabian"),
        (
            "trouble",
            "What is wrong with the car?",
            "flat tire, wont start",
            "flat tire, wont start",
        ),
        ("card_message", CARD["ask"], "can u write Happy Birthday Mom", "Happy Birthday Mom"),
        ("card_message", CARD["ask"], '"Well done, Dr. Lee" in blue', "Well done, Dr. Lee"),
        ("trouble", "What is wrong?", "uhh, it broke on day one lol", "it broke on day one"),
        ("trouble", "What is wrong?", "He was sent to the ER", "He was sent to the ER"),
        ("card_message", CARD["ask"], "so old now lol", "so old now lol"),
        ("card_message", CARD["ask"], "Get well soon, love Tom", "Get well soon, love Tom"),
    ],
)
def test_the_question_shows_how_much_of_a_text_is_wanted(name, ask, text, value):
    assert answered({"type": "text", "ask": ask}, text, name).slots == {name: value}


def test_a_verb_that_may_be_one_of_the_words_is_asked_about():
    assert answered(CARD, "Say Cheese").text == "Did you mean Cheese or Say Cheese?"


def test_no_clue_is_not_a_no():
    assert answered(WATER, "no clue it was my landlord").slots == {}


def test_a_refusal_is_no_text():
    assert answered(CARD, "rather not say").slots == {}


def test_about_keeps_the_whole_of_a_text_that_sounds_like_a_thing():
    slot = {"type": "text", "ask": "What breed is the horse?", "about": "prose"}
    said = "half arabian and half something else"
    assert answered(slot, said, "horse_breed").slots == {"horse_breed": said}


@pytest.mark.parametrize(
    ("text", "street", "city"),
    [
        ("7 harbor rd, port washington, 11050", "7 harbor rd", "port washington"),
        ("2145 grand concourse apt 6F bronx 10453 buzzers broke", "2145 grand concourse", "bronx"),
    ],
)
def test_an_address_is_parted(text, street, city):
    parts = answered(ADDRESS, text).slots["value"]
    assert (parts["street"], parts["city"]) == (street, city)


@pytest.mark.parametrize(
    ("slot", "text"),
    [
        ({"type": "boolean", "ask": "Do you have the card?"}, "its in my wallet i never lost it"),
        (
            {"type": "choice", "options": ["Video", "Clinic"], "ask": "How?"},
            "zoom is fine i dont have a ride",
        ),
    ],
)
def test_a_reason_after_an_answer_does_not_give_up(slot, text):
    assert "person" not in answered(slot, text).text


def test_turning_an_extra_down_gives_nothing_up():
    slot = {"type": "boolean", "ask": "Would you like a GPS?"}
    assert answered(slot, "yeah no i dont need it").state == "form.ASK"


@pytest.mark.parametrize("text", ["same as monday", "the other place said so which is crazy"])
def test_an_answer_that_is_not_understood_is_asked_for_again(text):
    assert answered(AMOUNT, text).text.startswith("Sorry, I didn't catch that.")


@pytest.fixture(scope="module")
def bank():
    customer = Customer("bank")
    yield customer
    customer.agent.close()


def test_what_is_said_to_be_unheard_changes_nothing(bank):
    reply = bank(*TO_TRANSFER, "yes, and 5 to Alice")
    assert "I haven't acted on “and 5 to Alice”" in reply.text
    assert reply.text.endswith("Send $20.00 to Bob?")


def test_a_no_with_a_bare_number_corrects_it(bank):
    assert bank(*TO_TRANSFER, "no, 5 to Alice").text.endswith("Send $5.00 to Alice?")


def test_staff_in_a_story_are_no_call_for_a_person(bank):
    story = (
        "A man telephoned saying he was from your security department and I read him my card "
        "number. My daughter says it was a scam. Can you put a stop on the card?"
    )
    assert bank(story).asking == "account"
