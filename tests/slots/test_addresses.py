"""The wordings are model-written."""

import json

import pytest

from handrail import Agent
from handrail.slots import Setting
from tests.slots.support import INVALID, NOW, Form, one
from tests.support import talk, write_agent

FORM = Form(address={"type": "address"}, guests={"type": "integer"})
HELD = {"street": "8 Elm Road", "unit": "Suite 4", "city": "New York", "region": "NY"}
HELD |= {"postcode": "10001"}


def parts(line):
    names = ("street", "unit", "city", "region", "postcode", "country")
    return {name: part for name, part in zip(names, line.split("|"), strict=False) if part}


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("my address is 8 Elm Rd, Leeds LS1 4AP", "8 Elm Rd||Leeds||LS1 4AP"),
        ("8 elm rd leeds ls14ap thanks", "8 elm rd||leeds||LS1 4AP"),
        (
            "Flat 2, 14 High Street, St Albans, AL1 3EH, UK",
            "14 High Street|Flat 2|St Albans||AL1 3EH|UK",
        ),
        ("3 Mill Close, Guildford, Surrey GU1 2AB", "3 Mill Close||Guildford|Surrey|GU1 2AB"),
        ("1 Quay Way Newcastle upon Tyne NE1 3DX", "1 Quay Way||Newcastle upon Tyne||NE1 3DX"),
        (
            "215 River Road Suite 991 New York NY 10083",
            "215 River Road|Suite 991|New York|NY|10083",
        ),
        (
            "ship it to 12 W 5th Ave., Apt. 4B, Portland, OR 97201-1234 please",
            "12 W 5th Ave.|Apt. 4B|Portland|OR|97201-1234",
        ),
        (
            "I live at 350 Broadway, New York, New York 10013, USA.",
            "350 Broadway||New York|New York|10013|USA",
        ),
        (
            "1600 Pennsylvania Avenue NW Washington DC 20500",
            "1600 Pennsylvania Avenue NW||Washington|DC|20500",
        ),
        (
            "12345 Oak St #7 in Kansas City Missouri, zip 64101",
            "12345 Oak St|#7|Kansas City|Missouri|64101",
        ),
        ("5 Lake Drive, Great Falls, MT 59401", "5 Lake Drive||Great Falls|MT|59401"),
        ("1200 Route 9, Albany, NY 12205", "1200 Route 9||Albany|NY|12205"),
        ("Rose Cottage, 4 Mill Lane, Bath BA1 1AA", "Rose Cottage, 4 Mill Lane||Bath||BA1 1AA"),
        ("PO Box 12, Austin, TX 78701", "PO Box 12||Austin|TX|78701"),
        ("100 King St W, Toronto ON M5X 1A9, Canada", "100 King St W||Toronto|ON|M5X 1A9|Canada"),
        ("it's Hauptstraße 5, 10115 Berlin, Germany", "Hauptstraße 5||Berlin||10115|Germany"),
        ("Unter den Linden 77, 10117 Berlin", "Unter den Linden 77||Berlin||10117"),
        ("12 rue de la Paix 75002 Paris France", "12 rue de la Paix||Paris||75002|France"),
        ("Calle Mayor 10, 28013 Madrid", "Calle Mayor 10||Madrid||28013"),
        ("Keizersgracht 123 1015 CJ Amsterdam", "Keizersgracht 123||Amsterdam||1015 CJ"),
        ("Via Roma, 4, 00184 Roma, Italia", "Via Roma, 4||Roma||00184|Italia"),
    ],
)
def test_an_address_is_read_in_a_sentence(text, line):
    assert FORM.read(text) == {"address": parts(line)}
    shown = FORM.slots.show("address", parts(line), Setting(NOW))
    assert FORM.slots.accept("address", shown, Setting(NOW)) == parts(line)


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("sorry, suite 5 not 4", {"unit": "Suite 5"}),
        ("the zip is 10002", {"postcode": "10002"}),
        ("it's Elm Street, not Road", {"street": "8 Elm Street"}),
        ("no, 10 Elm Road", {"street": "10 Elm Road"}),
        ("the house number is 18", {"street": "18 Elm Road"}),
        ("not Elm, Oak", {"street": "8 Oak Road"}),
        ("change the city to Brooklyn", {"city": "Brooklyn"}),
        ("Albany instead of New York", {"city": "Albany"}),
        ("the state should be NJ", {"region": "NJ"}),
        ("actually it's apartment 12", {"unit": "apartment 12"}),
        ("oops, 10003", {"postcode": "10003"}),
        ("wrong zip, it's 10005", {"postcode": "10005"}),
        ("there is no suite", {"unit": None}),
        ("the street is Oak Avenue", {"street": "8 Oak Avenue"}),
        (
            "make it 3 Mill Lane, Leeds LS1 4AP",
            parts("3 Mill Lane||Leeds||LS1 4AP") | {"unit": None, "region": None},
        ),
    ],
)
def test_one_part_is_corrected(text, change):
    expected = {name: part for name, part in (HELD | change).items() if part}
    assert FORM.read(text, values={"address": HELD}) == {"address": expected}


@pytest.mark.parametrize(
    "text",
    ["yes", "the city is lovely", "I'm not sure", "2 guests on the way", "can I book room 12"],
)
def test_other_talk_changes_no_part(text):
    assert "address" not in FORM.read(text, values={"address": HELD})


def test_an_object_may_use_other_names_and_give_only_some_parts():
    given = {"address1": "8 Elm Road", "address2": "Suite 4", "city": "New York", "state": "NY"}
    assert FORM.slots.accept("address", given | {"zip": 10001}, Setting(NOW)) == HELD
    setting = Setting(NOW, values={"address": HELD})
    merged = FORM.slots.parse("address", '{"zip": "10002"}', setting)
    assert merged.value == HELD | {"postcode": "10002"}
    with pytest.raises(ValueError, match="postcode"):
        FORM.slots.accept("address", given, setting)
    with pytest.raises(ValueError, match="planet"):
        FORM.slots.accept("address", HELD | {"planet": "Mars"}, setting)
    assert FORM.answer("8 Elm Rd") == INVALID


def test_an_own_type_called_address_wins():
    form = Form({"address": str.upper}, home={"type": "address"})
    assert form.answer("elm") == "ELM" != one("address").answer("elm")


def test_missing_parts_are_asked_for_and_all_are_masked(tmp_path):
    yaml = """
        name: post
        slots:
          address: {type: address, personal: true, ask: "Where to?"}
        flows:
          post:
            description: Send a parcel
            examples: [I want to send a parcel]
            states:
              ASK: {collect: [address], next: CHECK}
              CHECK: {confirm: "Send it to {address}?", on: {yes: DONE, no: DONE}}
              DONE: {say: "Done.", end: done}
    """
    agent = Agent.load(write_agent(tmp_path / "post", yaml))
    assert "city and postcode" in talk(agent, "I want to send a parcel", "8 Elm Rd, flat 4").text
    assert "the postcode" in talk(agent, "Leeds").text
    assert "8 Elm Rd, flat 4, Leeds LS1 4AP?" in talk(agent, "ls1 4ap").text
    assert "8 Elm Rd, flat 5, Leeds LS1 4AP?" in talk(agent, "sorry, flat 5 not 4").text
    assert "8 Elm Street, flat 5" in talk(agent, "no, it's Elm Street, not Road").text
    exported = json.dumps([step.details for step in agent.steps("c", personal=False)]).lower()
    assert not any(word in exported for word in ("elm", "leeds", "4ap"))
