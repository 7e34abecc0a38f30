import pytest

from tests.understanding.support import TICKET, TO_ADULTS, TO_CONFIRM, TO_EXTRAS, TO_WISHES, lines

# A count is easy to tell from a repair. A name, which any words could be, is the hard case.
AT_A_COUNT_AND_A_NAME = pytest.mark.parametrize("opening", [TO_ADULTS, TICKET])


@pytest.fixture
def say(inn, desk, opening):
    return lambda message: (desk if opening == TICKET else inn)(opening, message)


@AT_A_COUNT_AND_A_NAME
@pytest.mark.parametrize(
    "message",
    lines("""
    cancel | never mind | forget it | I changed my mind | stop please | let's not do this
    I don't want to do this anymore | cancel that, something came up | can we just cancel this?
    actually, forget the whole thing | I'm no longer interested | abort | bye | nvm | I give up
    I'm going to book elsewhere | I don't think I want to go ahead with this
    I've decided not to | please cancel my request
    """),
)
def test_cancel(say, message):
    assert say(message).status == "idle"


@AT_A_COUNT_AND_A_NAME
@pytest.mark.parametrize(
    "message",
    lines("""
    don't cancel | please do not stop | what happens if I cancel?
    I changed my mind, I want a sea view
    """),
)
def test_talk_of_cancelling_cancels_nothing(say, message):
    reply = say(message)
    assert reply.asking in ("adults", "name")


@pytest.mark.parametrize(
    "message",
    lines("""
    start over | can we start again? | restart | let's begin again | from the top please | reset
    scrap that and start over | I want to start from scratch | go back to the beginning
    could we redo the whole thing | this is all wrong, start again | clear everything
    """),
)
def test_start_over(inn, message):
    reply = inn(TO_ADULTS, message)
    assert (reply.asking, reply.slots) == ("check_in", {})


@pytest.mark.parametrize(
    "message",
    lines("""
    go back | back | previous question | can we go back a step? | wait, go back | take me back
    oops, back up | I want to go back to the last question | one step back please
    """),
)
def test_go_back(inn, message):
    assert inn(TO_ADULTS, "2", message).asking == "adults"


@AT_A_COUNT_AND_A_NAME
@pytest.mark.parametrize(
    "message",
    lines("""
    what? | pardon | say that again | can you repeat that? | sorry, I didn't catch that | huh
    what was the question? | come again? | one more time please | I don't understand
    could you repeat the last question | sorry what did you say | where were we?
    """),
)
def test_repeat(say, message):
    assert say(message).text.startswith(("How many adults?", "What is your name?"))


@AT_A_COUNT_AND_A_NAME
@pytest.mark.parametrize(
    "message",
    lines("""
    why? | why do you need that? | what's that for | why are you asking | is that really necessary?
    why do you want to know | what do you need it for? | do I have to tell you? | how come
    what's the reason you need it? | what will you do with it | why would you need to know that
    why does it matter
    """),
)
def test_why(say, message):
    assert say(message).text.startswith("I need the")


@AT_A_COUNT_AND_A_NAME
@pytest.mark.parametrize(
    "message",
    lines("""
    I don't know | no idea | dunno | I'd rather not say | I can't remember | not sure, sorry
    I forgot | none of your business | I have no clue | I don't want to tell you | couldn't say
    """),
)
def test_a_slot_that_cannot_be_given_hands_off(say, message):
    assert "can't go on without that" in say(message).text


def test_a_doubtful_answer_is_still_an_answer(inn):
    assert inn(TO_ADULTS, "not sure, probably 3").slots["adults"] == 3


@AT_A_COUNT_AND_A_NAME
@pytest.mark.parametrize(
    "message",
    lines("""
    human | agent please | I want to talk to a person | can I speak with someone? | operator!
    get me a manager | is there a real person I can talk to? | put me through to customer service
    can a human take over here? | I need a human | person please
    this is useless, connect me to an agent | representative
    let me speak to your supervisor | I'd rather talk to somebody about this | transfer me to staff
    """),
)
def test_asking_for_a_person(say, message):
    assert say(message).text.startswith("I'm passing you to a person")


@pytest.mark.parametrize(
    "message",
    lines("""
    get me a room for one person | I don't want to talk to a person | are you a real person?
    We have a dog. Just one person | I need someone to carry my bags | my manager will pay
    """),
)
def test_a_mention_of_a_person_is_no_call_for_one(inn, message):
    assert inn(TO_ADULTS, message).status == "active"


@AT_A_COUNT_AND_A_NAME
@pytest.mark.parametrize(
    "message",
    lines("""
    hello | thanks | how are you? | hold on | one sec | are you a bot? | wait | let me check
    speak french | tell me a joke | what's the weather in Paris? | play some music | lol
    I have 2 dogs | this is ridiculous | sing me a song | asdf | I love trains
    it is raining here | ok
    """),
)
def test_small_talk_and_other_matters_fill_nothing(say, message):
    reply = say(message)
    assert reply.asking in ("adults", "name")
    assert reply.slots.keys() <= {"check_in", "check_out"}


@pytest.mark.parametrize(
    "message",
    lines("no | none | skip | no thanks | nothing | nope, that's all | not really | no extras"),
)
def test_an_optional_slot_can_be_passed_over(inn, message):
    assert inn(*TO_EXTRAS, message).asking == "guest"


@pytest.mark.parametrize("message", lines("no | no special requests | I'm good, thanks"))
def test_passing_over_free_text_stores_nothing(inn, message):
    reply = inn(*TO_WISHES, message)
    assert reply.state == "stay.CONFIRM"
    assert "wishes" not in reply.slots


def test_an_invalid_value_gets_the_reason(inn):
    assert "6" in inn(TO_ADULTS, "9").text.splitlines()[0]


def test_a_question_is_rephrased_and_then_given_up(inn):
    assert inn(TO_ADULTS, "blorp", "blorp").text != inn(TO_ADULTS).text
    assert inn(TO_ADULTS, *["blorp"] * 4).status == "handed_off"


@pytest.mark.parametrize(
    ("message", "changed"),
    [
        ("not Friday, Thursday", {"check_in": "2026-03-05"}),
        ("yes, but for three adults", {"adults": 3}),
        ("no, we leave on the 9th", {"check_out": "2026-03-09"}),
        ("actually 2 kids", {"children": 2}),
        ("can we make it 4 adults?", {"adults": 4}),
        ("change the check out to March 10", {"check_out": "2026-03-10"}),
        ("scratch that, make it the attic room", {"room": "Attic Room"}),
        ("I changed my mind, 3 adults", {"adults": 3}),
        ("sorry, the name is Ann Li", {"guest": "Ann Li"}),
        ("add parking", {"extras": ["breakfast", "parking"]}),
        ("3 adults instead of 2", {"adults": 3}),
        ("how about the garden suite instead?", {"room": "Garden Suite"}),
        ("no children after all", {"children": 0}),
        ("could we arrive on Thursday?", {"check_in": "2026-03-05"}),
        ("one more adult", {"adults": 3}),
    ],
)
def test_a_correction_is_confirmed_again(inn, message, changed):
    reply = inn(*TO_CONFIRM, message)
    assert reply.slots.items() >= changed.items()
    assert reply.status == "active"


@pytest.mark.parametrize(
    ("message", "asking"),
    [
        ("can I change the room?", "room"),
        ("the name is wrong", "guest"),
        ("I need to change the number of adults", "adults"),
        ("no, wrong check out date", "check_out"),
        ("I'd like a different room", "room"),
    ],
)
def test_a_slot_to_change_is_asked_again(inn, message, asking):
    assert inn(*TO_CONFIRM, message).asking == asking


def test_a_change_of_nothing_in_particular_is_asked_about(inn):
    assert inn(*TO_CONFIRM, "I need to change something", "the kids").asking == "children"
