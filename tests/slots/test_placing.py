import pytest

from tests.slots.support import BANK, INVALID, REJECTED, STAY, TABLE, Form

BOOKED = {"party": 4, "date": "2026-03-06", "time": "19:00", "name": "Ann Lee"}


@pytest.mark.parametrize(
    "text",
    [
        "table for 4 on Friday at 7 under Ann Lee",
        "I'm Ann Lee. Friday 7pm, four people",
        "Hi, this is Ann Lee, can I get a table at seven for four this Friday?",
        "march 6 7 pm 4 guests name Ann Lee",
        "4 of us, Friday night at 7, in the name of Ann Lee",
    ],
)
def test_several_values_are_read_in_any_order(text):
    assert TABLE.read(text) == BOOKED


def test_a_reading_says_where_it_stands():
    text = "Send  Carmen twenty-five dollars"
    spans = [text[slice(*reading.span)] for reading in BANK.readings(text)]
    assert spans == ["Carmen", "twenty-five dollars"]


def test_a_bare_value_goes_to_the_asked_slot():
    assert TABLE.read("7", "party") == {"party": 7}
    assert TABLE.read("7", "time") == {"time": "19:00"}
    assert TABLE.read("7", "date") == {"date": "2026-03-07"}
    assert TABLE.read("7") == {}


def test_an_answer_to_another_question_goes_to_its_own_slot():
    assert TABLE.read("at 7", "party") == {"time": "19:00"}
    assert TABLE.read("6 people", "time") == {"party": 6}
    assert TABLE.read("half past six, and make it for two", "time") == {"time": "18:30", "party": 2}


def test_counts_are_told_apart_by_what_they_count():
    assert STAY.read("1 double room for 2 adults 3 kids") == {
        "rooms": 1,
        "adults": 2,
        "children": 3,
    }
    assert STAY.read("adults: 2, children: 1", "rooms") == {"adults": 2, "children": 1}
    assert STAY.read("two adults, no children") == {"adults": 2, "children": 0}
    assert STAY.read("we're bringing our two boys", "children") == {"children": 2}


def test_a_bare_number_after_a_verb_of_paying_is_money():
    assert BANK.read("send Carmen 20") == {"payee": "Carmen", "amount": "20.00"}
    assert BANK.read("pay Carmen from 12345678") == {"payee": "Carmen", "account": "12345678"}
    assert BANK.read("I paid 3 times") == {}


def test_an_authors_cue_announces_a_value():
    form = Form(width={"type": "integer", "cues": ["wide"]}, height={"type": "integer"})
    assert form.read("height 20, and 30 wide") == {"height": 20, "width": 30}


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("not Friday, Saturday", {"date": "2026-03-07"}),
        ("Saturday, not Friday", {"date": "2026-03-07"}),
        ("no not friday saturday", {"date": "2026-03-07"}),
        ("Friday doesn't work, how about Sunday", {"date": "2026-03-08"}),
        ("move it from Friday to Thursday", {"date": "2026-03-05"}),
        ("yes, but for three", {"party": 3}),
        ("8 instead of 7", {"time": "20:00"}),
        ("5, not 4", {"party": 5}),
        ("change the time to 8", {"time": "20:00"}),
        ("make it 8:30", {"time": "20:30"}),
        ("at 11:15", {"time": "11:15"}),
        ("actually we are 6", {"party": 6}),
        ("one more person", {"party": 5}),
        ("4 people is too few, we need 6 seats", {"party": 6}),
        ("make it 30", {"party": INVALID}),
        ("the name is Ann Li, not Ann Lee", {"name": "Ann Li"}),
        ("not Ann Lee, Ann Li", {"name": "Ann Li"}),
        ("change the name to Raj", {"name": "Raj"}),
        ("not Friday", {"date": REJECTED}),
        ("I can't make it at 7", {"time": REJECTED}),
        ("not Monday", {}),
        ("the name is wrong", {}),
        ("make it 8", {("party", "time"): (8, "20:00")}),
    ],
)
def test_a_filled_slot_is_corrected(text, change):
    assert TABLE.read(text, values=BOOKED) == change


def test_the_old_value_tells_which_slot_is_corrected():
    stay = {"check_in": "2026-03-06", "check_out": "2026-03-08"}
    assert STAY.read("Monday instead of Sunday", values=stay) == {"check_out": "2026-03-09"}
    assert STAY.read("make it Saturday", values=stay) == {
        ("check_in", "check_out"): ("2026-03-07", "2026-03-07")
    }


def test_a_correction_is_heard_while_another_slot_is_asked():
    assert TABLE.read("sorry, 5 people", "date", values={"party": 4}) == {"party": 5}
    assert TABLE.read("actually make it 5", "date", values={"party": 4}) == {"party": 5}
    assert BANK.read("make it 30", "payee", values={"amount": "20.00"}) == {"amount": "30.00"}
