"""A mention is a value only where the words around it are understood."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest

from benchmarks import careless
from handrail.english.learned import FOLDER
from handrail.slots import Found, Setting
from tests.slots.support import TABLE, Form, either, one

ROOT = Path(__file__).parents[2]
TOPPINGS = one("choice", options=["ham", "olives", "mushrooms", "bacon", "pickles"], many=True)
PLANS = one("choice", options=["Basic", "Plus", "Premium"])
WEIGHT = Form(weight={"type": "number", "ask": "How many pounds does your dog weigh?"})


def stored(form, text, **setting):
    readings = form.readings(text, form.names[0], **setting)
    return {each.slot: each.value for each in readings if isinstance(each, Found)}


@pytest.mark.parametrize(
    ("form", "text", "value"),
    [
        (TABLE, "there's me, my husband, our two kids and my mum and dad", 6),
        (TABLE, "3 friends and me", 4),
        (TABLE, "3 couples", 6),
        (TABLE, "for 4 peeps", 4),
        (one("integer", ask="How many players?"), "me, my wife and our 3 boys", 5),
        (WEIGHT, "22 pounds", 22),
        (TOPPINGS, "no olives, just ham", ["ham"]),
        (TOPPINGS, "ham and bacon, actually swap the ham for olives", ["bacon", "olives"]),
        (one("phone"), "415/555/0199, ask for Lou", "+14155550199"),
        (one("phone"), "my mom 585-555-0116 hopefully u never need it", "+15855550116"),
        (one("email"), "ann@example.com.thanks", "ann@example.com"),
        (one("number", ask="How many acres?"), "1 3/4 acres with the pond", 1.75),
        (one("name"), "put it under my wife's name, Sarah O'Neil-Smith", "Sarah O'Neil-Smith"),
        (one("date"), "first Monday in April", "2026-04-06"),
        (one("date"), "Thursday the week after next", "2026-03-19"),
        (one("time"), "2pm Pacific time", "17:00"),
        (one("phone"), "four one five, triple five, oh one four two", "+14155550142"),
        (one("text"), '"Coach of the Year" in script if you can', "Coach of the Year"),
        (one("boolean"), "don't see why not", True),
    ],
)
def test_a_common_construction_is_understood(form, text, value):
    assert stored(form, text) == {form.names[0]: value}


@pytest.mark.parametrize(
    ("form", "text"),
    [
        (TABLE, "one of us smokes"),
        (TOPPINGS, "neither bacon nor pickles"),
        (TOPPINGS, "I'm allergic to mushrooms"),
        (PLANS, "anything but Premium"),
        (PLANS, "wait one second"),
        (PLANS, "one step up from Basic"),
        (one("date"), "after March 10"),
        (one("date", min="today"), "Feb 25"),
        (one("money"), "negative $40"),
        (one("email"), "jo reed at example dot com"),
        (WEIGHT, "he was 65 but has dropped 4"),
        (WEIGHT, "12 lbs 4 oz"),
        (one("number", ask="How many yards?"), "enough to go round 4 trees"),
        (one("name"), "Luis is paying but Rosa Benitez is the one staying"),
        (PLANS, "I love Plus but it is his birthday and he wants the posh one"),
        (WEIGHT, "only 8 ounces"),
        (TOPPINGS, "the first two"),
        (PLANS, "had Basic last time and it was no good, give me the top one"),
        (one("money"), "you ask 12000, I'd go 750 under that"),
        (one("name"), "Tomas Nowk oops Tomas Nowak"),
        (one("name"), "my youngest"),
        (one("phone"), "555 0163"),
        (TOPPINGS, "salami and some olives"),
        (one("date"), "her birthday is May 12 but the party is on the 16th"),
        (one("money"), "I gave 40 last year, let's bump it by ten"),
        (one("boolean"), "not leaving the lot without it"),
        (one("name"), "add Hope Lindqvist please, she is a better driver"),
        (one("time"), "my flight is at 9:10am so come at 6:15"),
    ],
)
def test_what_is_not_accounted_for_is_not_stored(form, text):
    assert stored(form, text) == {}


@pytest.mark.parametrize(("many", "value"), [(False, "lamp"), (True, ["lamp"])])
def test_what_is_left_or_kept_is_not_what_goes_back(many, value):
    back = one("choice", options=["lamp", "bottle"], many=many, ask="Which will you return?")
    assert back.answer("only the lamp, leave the bottle") == value
    assert back.answer("I don't want to keep the lamp") != "bottle"


@pytest.mark.parametrize("text", ["table for three Friday at 6pm", "for 3 Friday 6pm"])
def test_a_day_after_a_count_is_not_what_it_counts(text):
    assert TABLE.read(text) == {"party": 3, "date": "2026-03-06", "time": "18:00"}


def test_a_doubt_offers_the_best_guess():
    assert one("date").answer("after March 10") == either("2026-03-10")


@pytest.mark.parametrize("text", ["from the 9th to the 14th", "ski trip 9-14 March"])
def test_a_range_gives_a_lone_slot_its_own_end(text):
    arrival = Form(check_in={"type": "date"}, nights={"type": "integer"})
    assert arrival.read(text)["check_in"] == "2026-03-09"


@pytest.mark.parametrize(
    "text", ["a party for 15", "party for my 11 yr old", "she turns 8 next month"]
)
def test_a_bare_number_in_a_request_is_no_day(text):
    assert Form(party_date={"type": "date"}).read(text) == {}


@pytest.mark.parametrize(
    ("text", "held"),
    [("on second thought yes to the food", False), ("actually scrap the catering", True)],
)
def test_a_yes_or_no_is_corrected_in_a_customers_words(text, held):
    party = Form(catering={"type": "boolean", "ask": "Shall we provide the food?"})
    assert party.read(text, values={"catering": held}) == {"catering": not held}


def test_a_number_in_the_story_of_a_no_changes_nothing():
    dog = Form(neutered={"type": "boolean"}, weight={"type": "integer"})
    said = "No, the vet wants to wait till he's 2"
    assert stored(dog, said, values={"weight": 140}) == {"neutered": False}


@pytest.mark.parametrize("text", ["*Bella", "Bella*"])
def test_a_star_mends_a_slip(text):
    dog = Form(weight={"type": "integer"}, dog_name={"type": "name"})
    assert stored(dog, text, values={"dog_name": "Bela"}) == {"dog_name": "Bella"}


@pytest.mark.parametrize("name", ["incident_date", "accident_date"])
def test_a_slot_that_sounds_past_looks_back(name):
    assert Form(**{name: {"type": "date"}}).answer("on Friday") == "2026-02-27"


@pytest.mark.parametrize(
    ("name", "about", "day"),
    [("day", "past", "2026-02-27"), ("loss_review", "future", "2026-03-06")],
)
def test_about_outranks_a_slots_name(name, about, day):
    assert Form(**{name: {"type": "date", "about": about}}).answer("on Friday") == day


def test_a_corpus_of_careless_answers_reads_no_worse():
    right = wrong = 0
    for line in Path(__file__).with_name("careless.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        form = Form(**{row["name"]: row["slot"]})
        setting = Setting(careless.NOW, asking=row["name"])
        for reading in form.slots.read(row["text"], form.names, setting):
            if isinstance(reading, Found):
                is_right = careless.same(reading.value, row["value"])
                right, wrong = right + is_right, wrong + (not is_right)
    assert right >= 494
    assert wrong <= 13


@pytest.mark.parametrize("path", sorted((FOLDER / "weights").iterdir()), ids=lambda path: path.stem)
def test_weights_were_trained_on_the_committed_examples(path):
    digest = runpy.run_path(str(ROOT / "scripts/train_english.py"))["digest"]
    with np.load(path) as saved:
        assert str(saved["examples"]) == digest(path.stem)
