"""Names of places and things, which may be made of ordinary words."""

import pytest

from tests.slots.support import Form

FILM = Form(
    film_title={"type": "text"},
    subtitles={"type": "choice", "options": ["None", "French", "German"]},
    day={"type": "date"},
)
SONG = Form(song={"type": "text"}, artist={"type": "text"})
DINNER = Form(restaurant={"type": "text"}, city={"type": "text"}, guest={"type": "name"})
RIDE = Form(destination={"type": "text"}, riders={"type": "integer"})
TRIP = Form(from_city={"type": "text"}, to_city={"type": "text"})
TIMER = Form(timer_name={"type": "text"}, time={"type": "time"})
BOOKED = {"restaurant": "Basil", "city": "Leeds"}


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Good Will Hunting", "Good Will Hunting"),
        ("All About Eve", "All About Eve"),
        ("Call Me By Your Name", "Call Me By Your Name"),
        ("To Have And Have Not", "To Have And Have Not"),
        ("Sure, Gone with the Wind.", "Gone with the Wind"),
        ("I was thinking of Death on the Nile, if you have it", "Death on the Nile"),
        ("Try Vertigo", "Vertigo"),
        ("It's Vertigo", "Vertigo"),
        ("Vertigo works", "Vertigo"),
        ("Vertigo on Friday", "Vertigo"),
        ("Vertigo with French subtitles", "Vertigo"),
        ("Yes.", None),
    ],
)
def test_an_asked_title_is_kept_whole_and_alone(text, title):
    assert FILM.answer(text) == title


@pytest.mark.parametrize(
    ("form", "text", "expected"),
    [
        (FILM, "the title should be Singin in the Rain", {"film_title": "Singin in the Rain"}),
        (SONG, "the song is Hello by Adele", {"song": "Hello"}),
        (DINNER, "the restaurant is Basil in Leeds", {"restaurant": "Basil", "city": "Leeds"}),
        (DINNER, "the restaurant is Basil for Ann Lee", {"restaurant": "Basil"}),
        (DINNER, "the restaurant should be located in Leeds", {"city": "Leeds"}),
        (RIDE, "take me to the Globe Theatre ASAP", {"destination": "Globe Theatre"}),
        (RIDE, "I'm off to 12 5th Avenue", {"destination": "12 5th Avenue"}),
        (RIDE, "I'm off to 48 mill Lane now", {"destination": "48 mill Lane"}),
        (TIMER, "call it Time for tea", {"timer_name": "Time for tea"}),
        (TIMER, "let's call it a day", {}),
        (
            TIMER,
            "the name should be Piano lesson with Ada",
            {"timer_name": "Piano lesson with Ada"},
        ),
        (TRIP, "the to city should be York", {"to_city": "York"}),
        (TRIP, "the from city should be York", {"from_city": "York"}),
    ],
)
def test_an_unasked_name_ends_where_the_next_value_begins(form, text, expected):
    assert form.read(text) == expected


def test_a_sentence_with_no_name_in_it_names_nothing():
    assert DINNER.read("book a table in Leeds, it's a lovely place", "restaurant") == {
        "city": "Leeds"
    }
    assert DINNER.answer("please book a table") is None


def test_the_answer_to_one_question_renames_nothing_else():
    read = DINNER.read("somewhere at York", "city", values={"restaurant": "Basil"})
    assert read == {"city": "York"}


def test_a_new_name_for_no_named_slot_is_placed_by_its_noun_or_asked_about():
    assert DINNER.read("how about Saffron restaurant", values=BOOKED) == {"restaurant": "Saffron"}
    unplaced = {("restaurant", "city"): ("Saffron", "Saffron")}
    assert DINNER.read("change it to Saffron", values=BOOKED) == unplaced


@pytest.mark.parametrize(
    "text", ["no subtitles", "without subtitles", "I don't want any subtitles"]
)
def test_ruling_a_choice_out_picks_its_none(text):
    assert FILM.read(text, values={"subtitles": "French"}) == {"subtitles": "None"}


def test_a_slot_that_is_named_in_full_beats_one_with_a_longer_name():
    kinds = {"type": "choice", "options": ["debit", "credit"]}
    form = Form(card_type=kinds, spare_card_type=kinds, spare_card_name={"type": "name"})
    held = {"card_type": "debit", "spare_card_type": "credit"}
    assert form.read("the card type should be credit", values=held) == {"card_type": "credit"}
    assert form.read("the spare card type is debit", values=held) == {"spare_card_type": "debit"}


def test_the_tail_of_a_compound_picks_no_option():
    car = Form(car={"type": "choice", "options": ["Compact", "Full-size"]})
    assert (car.answer("mid-size"), car.answer("full size")) == (None, "Full-size")


def test_a_name_may_follow_a_title_and_a_comma():
    assert Form(signer={"type": "name"}).answer("Our treasurer, Ada Obi.") == "Ada Obi"
