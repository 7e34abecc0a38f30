import pytest

from tests.slots.support import INVALID, STAY, TABLE, Form, either, one


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("today", "2026-03-03"),
        ("tonight", "2026-03-03"),
        ("tommorow", "2026-03-04"),
        ("the day after tomorrow", "2026-03-05"),
        ("Friday", "2026-03-06"),
        ("firday", "2026-03-06"),
        ("on sat", "2026-03-07"),
        ("Tuesday", "2026-03-10"),
        ("this Tuesday", "2026-03-03"),
        ("next Friday", "2026-03-13"),
        ("Monday next week", "2026-03-09"),
        ("last Friday", "2026-02-27"),
        ("a week from Friday", "2026-03-13"),
        ("Friday in two weeks", "2026-03-20"),
        ("a fortnight today", "2026-03-17"),
        ("in 3 days", "2026-03-06"),
        ("two days before yesterday", "2026-02-28"),
        ("3 days after April 12th", "2026-04-15"),
        ("the twenty first", "2026-03-21"),
        ("the 2nd", "2026-04-02"),
        ("14", "2026-03-14"),
        ("the 9th of next month", "2026-04-09"),
        ("April 5", "2026-04-05"),
        ("5th of Apirl", "2026-04-05"),
        ("may fifth", "2026-05-05"),
        ("Jan 2", "2027-01-02"),
        ("Friday, March 6", "2026-03-06"),
        ("Friday 13", "2026-03-13"),
        ("Friday the 17th", "2026-04-17"),
        ("Dec. 31 , 1994", "1994-12-31"),
        ("July fourth nineteen ninety", "1990-07-04"),
        ("2026-04-05", "2026-04-05"),
        ("3/25", "2026-03-25"),
        ("25/3", "2026-03-25"),
        ("4/5/2026", "2026-04-05"),
        ("new year's eve 2027", "2027-12-31"),
        ("4/5", either("2026-04-05", "2026-05-04")),
        ("Friday or Saturday", either("2026-03-06", "2026-03-07")),
        ("Friday, March 7", either("2026-03-07", "2026-03-06")),
        ("February 30", INVALID),
        ("may I think about it", None),
        ("I sat down", None),
        ("the second one", None),
        ("wait a second", None),
        ("first let me ask my wife", None),
        ("sometime next week", None),
    ],
)
def test_a_date_is_read_against_the_clock(text, value):
    assert one("date").answer(text) == value


def test_a_full_numeric_date_follows_the_locale():
    assert one("date").answer("4/5/2026", locale="en_GB") == "2026-05-04"


def test_the_range_settles_an_ambiguous_date():
    assert one("date", min="today", max="+40d").answer("4/5") == "2026-04-05"


def test_a_date_that_must_lie_behind_is_read_backwards():
    assert one("date", max="today").answer("Friday") == "2026-02-27"
    assert Form(date_of_birth={"type": "date"}).answer("6/30/45") == "1945-06-30"


def test_a_day_just_gone_is_refused_with_the_whole_range():
    (reading,) = TABLE.readings("March 1", "date")
    assert reading.reason == "The date must be between Tuesday, March 3 and Monday, June 1."


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("from March 28 to the 2nd", "2026-03-28", "2026-04-02"),
        ("5 to 9 June", "2026-06-05", "2026-06-09"),
        ("June 5-9", "2026-06-05", "2026-06-09"),
        ("between the 5th and the 9th", "2026-03-05", "2026-03-09"),
        ("Monday till Wednesday", "2026-03-09", "2026-03-11"),
        ("leaving on the 12th, arriving on the 10th", "2026-03-10", "2026-03-12"),
        ("check in April 6 and check out April 22", "2026-04-06", "2026-04-22"),
        ("check-out Sunday, check-in Friday", "2026-03-06", "2026-03-08"),
    ],
)
def test_two_dates_go_to_their_own_ends(text, start, end):
    for asking in (None, "check_in", "check_out"):
        assert STAY.read(text, asking) == {"check_in": start, "check_out": end}


def test_an_end_date_follows_the_start_that_is_known():
    assert STAY.read("the 5th", "check_out", values={"check_in": "2026-03-30"}) == {
        "check_out": "2026-04-05"
    }


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("19:30", "19:30"),
        ("7.30pm", "19:30"),
        ("730 pm", "19:30"),
        ("7p", "19:00"),
        ("7 p.m.", "19:00"),
        ("7 50 p.m.", "19:50"),
        ("quarter of six", "17:45"),
        ("good morning, 5 please", "17:00"),
        ("07:30", "07:30"),
        ("1900 hours", "19:00"),
        ("noon", "12:00"),
        ("12 am", "00:00"),
        ("half past six in the evening", "18:30"),
        ("quarter to one in the afternoon", "12:45"),
        ("ten to 4", "15:50"),
        ("seven oh five pm", "19:05"),
        ("six forty five", "18:45"),
        ("evening 8", "20:00"),
        ("eleven at night", "23:00"),
        ("3 o'clock", "15:00"),
        ("10", "10:00"),
        ("5ish", "17:00"),
        ("tomorrow morning at 6", "06:00"),
        ("dinner at 8", "20:00"),
        ("in 2 hours", "11:00"),
        ("8", either("08:00", "20:00")),
        ("7 or 8 pm", either("19:00", "20:00")),
        ("25:00", INVALID),
        ("for 2 hours", None),
        ("at 300 Elm Way", None),
    ],
)
def test_a_time_is_read_as_people_say_it(text, value):
    assert one("time").answer(text) == value


def test_opening_hours_settle_am_or_pm():
    assert TABLE.read("8", "time") == {"time": "20:00"}
    assert one("time", min="06:00", max="11:00").answer("8") == "08:00"


def test_opening_hours_may_run_past_midnight():
    bar = one("time", min="18:00", max="02:00")
    assert [bar.answer(text) for text in ("1", "11", "3 pm")] == ["01:00", "23:00", INVALID]


def test_a_date_of_birth_needs_its_year():
    form = Form(birth_date={"type": "date", "max": "today"})
    assert form.answer("April 12") == INVALID
    assert form.answer("April 12, 1988") == "1988-04-12"


@pytest.mark.parametrize(
    ("text", "party", "day"),
    [
        ("a table for 2 April 11", 2, "2026-04-11"),
        ("party of 4 Apr. 14 please", 4, "2026-04-14"),
        ("a table for 5 April 2 guests", 2, "2026-04-05"),
        ("a table for 5 April 8 of us", 8, "2026-04-05"),
        ("a table for 5th April 8 people", 8, "2026-04-05"),
    ],
)
def test_a_month_between_two_numbers_takes_the_one_that_counts_nothing(text, party, day):
    assert TABLE.read(text) == {"party": party, "date": day}


def test_a_count_before_tonight_is_no_time():
    assert TABLE.read("table for three tonight") == {"party": 3, "date": "2026-03-03"}
    assert TABLE.read("sorry, we're 5", "time") == {"party": 5}


def test_a_polite_past_tense_does_not_look_back():
    assert one("date", ask="What day did you have in mind?").answer("March 9") == "2026-03-09"
    assert one("date", ask="When did it happen?").answer("March 9") == "2025-03-09"
