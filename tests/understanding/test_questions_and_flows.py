import pytest

from tests.understanding.support import STAY, TICKET, TO_ADULTS, lines

DATES = {"check_in": "2026-03-06", "check_out": "2026-03-08"}
LEARN = "tell me about your software"


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("can I bring 2 dogs?", "Dogs are welcome"),
        ("is the pool open at 8", "7 am to 9 pm"),
        ("is there a discount for 10 people?", "15 percent"),
        ("wait, do you have wifi", "Wifi is free"),
        ("can I cancel 3 days before?", "48 hours"),
        ("I was wondering whether dogs are allowed", "Dogs are welcome"),
        ("before that, when does the pool close?", "7 am to 9 pm"),
        ("tell me about the cancellation policy", "48 hours"),
        ("do 4 adults get a group discount?", "15 percent"),
        ("wifi?", "Wifi is free"),
    ],
)
def test_a_side_question_is_answered_and_its_number_is_no_answer(inn, message, answer):
    reply = inn(TO_ADULTS, message)
    assert answer in reply.text
    assert (reply.asking, reply.slots) == ("adults", DATES)


@pytest.mark.parametrize(
    "message",
    lines("3. Is the pool heated? | three, and is the pool heated | is the pool heated? we are 3"),
)
def test_an_answer_and_a_question_in_one_message(inn, message):
    reply = inn(TO_ADULTS, message)
    assert "heated all year" in reply.text
    assert reply.slots["adults"] == 3


@pytest.mark.parametrize(
    "message",
    lines("""
    can we do 3? | how about three | is 3 ok? | 3? | could you make it 3
    see if you have space for 3
    can I book the honeymoon package for 3 adults? | do you have anything for 3?
    """),
)
def test_a_proposal_is_an_answer(inn, message):
    assert inn(TO_ADULTS, message).slots["adults"] == 3


@pytest.mark.parametrize(
    "message",
    lines("""
    2 adults and 1 child need a room from Friday to Sunday
    can I book a room March 6-8? two adults, one kid
    Hi! We arrive on Friday and leave on Sunday. I need a room for 1 child and 2 adults.
    room for two adults and a child, checking out on the 8th, checking in on the 6th
    """),
)
def test_an_opening_gives_all_its_values(inn, message):
    reply = inn(message)
    assert (reply.asking, reply.slots) == ("room", {**DATES, "adults": 2, "children": 1})


@pytest.mark.parametrize(
    "message",
    lines("""
    I need a taxi | oh, can you order me a cab first? | before that I need a ride to the airport
    hold on, I also want a taxi
    """),
)
def test_another_flow_starts_midway_and_the_first_comes_back(inn, message):
    assert inn(TO_ADULTS, message).state == "taxi.DETAILS"
    reply = inn(TO_ADULTS, message, "never mind")
    assert (reply.asking, reply.slots) == ("adults", DATES)


@pytest.mark.parametrize(
    "message",
    lines("""
    I need a taxi at 6 pm and I'd like to book a room | order me a cab for 6 pm, then book a room
    I need a taxi at 6 pm. Also I need somewhere to stay.
    """),
)
def test_two_requests_run_in_order(inn, message):
    assert inn(message).slots == {"pickup_time": "18:00"}
    assert inn(message, "cancel").state == "stay.DETAILS"


@pytest.mark.parametrize(
    ("reply", "asking"), [("open", "company"), ("close it", "member"), ("to open one", "company")]
)
def test_two_flows_that_fit_are_asked_about(desk, reply, asking):
    assert desk("help with an account").text.startswith("Would you like to")
    assert desk("help with an account", reply).asking == asking


@pytest.mark.parametrize(
    ("messages", "slots"),
    [
        ((STAY, "Friday or Saturday", "the second one"), {"check_in": "2026-03-07"}),
        ((STAY, "Friday or Saturday", "friday"), {"check_in": "2026-03-06"}),
        ((STAY, "4/5", "April"), {"check_in": "2026-04-05"}),
        ((STAY, "Friday or Saturday", "March 13"), {"check_in": "2026-03-13"}),
        (("I need a taxi", "at 7", "in the evening"), {"pickup_time": "19:00"}),
        (("I need a taxi", "at 7", "am"), {"pickup_time": "07:00"}),
        (("I need a taxi", "at 7", "8 pm"), {"pickup_time": "20:00"}),
    ],
)
def test_two_values_that_fit_are_asked_about(inn, messages, slots):
    assert inn(*messages[:-1]).text.startswith("Did you mean")
    assert inn(*messages).slots == slots


@pytest.mark.parametrize(
    "message", lines("cancel my order | I want to return 2 pens | I don't want to order")
)
def test_the_opposite_of_a_request_starts_nothing(desk, message):
    assert desk(message).status == "idle"


def test_a_flow_carries_in_what_was_said_before(inn, desk):
    assert inn("we are 2 adults", "is the pool heated?", STAY).slots == {"adults": 2}
    reply = desk("Hi, I'm Ann Lee", "my email is ann@example.com", TICKET)
    assert reply.asking == "problem"


def test_what_was_said_in_an_open_state_is_carried_into_any_flow(desk):
    said = (LEARN, "My name is Ann Lee, ann@example.com")
    assert desk(*said, "I'd like a demo").asking == "company"
    assert desk(*said, TICKET).asking == "problem"


def test_a_request_may_bring_its_text(desk):
    reply = desk(f"{TICKET}: the screen goes black, and I can't stop it or go back.")
    assert reply.slots == {"problem": "the screen goes black, and I can't stop it or go back."}


@pytest.mark.parametrize(
    "message",
    lines("""
    I'd like a demo | can I get a demo? | show me a demo | demo please | book me a demo
    sounds great, let's set up a demo | could we schedule a demo for my team?
    """),
)
def test_an_exit_is_matched_by_meaning(desk, message):
    assert desk(LEARN, message).state == "learn.CAPTURE"


@pytest.mark.parametrize(
    "message", lines("that's all | I'm done | bye | no more questions, thanks | ok thanks, goodbye")
)
def test_a_closing_takes_the_exit_that_ends(desk, message):
    assert desk(LEARN, message).text.endswith("Thanks for coming.")


@pytest.mark.parametrize(
    "message",
    lines("""
    I don't want a demo | how much does it cost? | does it run on Linux? | we have 40 staff
    how is the setup done? | how long does a demo take? | is the demo free?
    """),
)
def test_other_talk_stays_in_the_open_state(desk, message):
    assert desk(LEARN, message).state == "learn.CHAT"
