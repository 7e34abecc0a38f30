import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from handrail import Agent
from tests.support import CARD, MONDAY, talk, tools_run

TABLE = "a table for 4 on Friday at 7pm under Ann Lee"
BOOKED = (4, "2026-03-06", 19 * 60, "paid")
FULL = "a table for 12 on Saturday at 7pm under Bo Ray"


@pytest.fixture
def agent():
    with Agent.load("reservation", clock=lambda: MONDAY) as loaded:
        yield loaded


@pytest.fixture
def reference(agent):
    return talk(agent, TABLE, CARD, conversation="first").slots["hold"]


@pytest.fixture
def row(home, reference):
    def read():
        with closing(sqlite3.connect(home / "reservation.sqlite")) as db:
            query = "SELECT guests, day, minute, status FROM bookings WHERE reference = ?"
            return db.execute(query, (reference,)).fetchone()

    return read


@pytest.mark.parametrize("conversation", ["first", "another"])
def test_a_booking_is_found_changed_and_cancelled(agent, reference, row, conversation):
    def say(*messages):
        return talk(agent, *messages, conversation=conversation).text

    assert "4 on Friday, March 6 at 7:00 PM" in say(f"find my booking {reference}", "Lee")
    say(f"change booking {reference} to 8pm, under Ann Lee", "and we'll be 6")
    assert row() == BOOKED
    say("yes")
    assert row() == (6, "2026-03-06", 20 * 60, "paid")
    assert "$40.00" in say(f"cancel my reservation {reference} under Ann Lee")
    say("yes")
    assert row()[-1] == "cancelled"
    assert "already been cancelled" in say(f"cancel my booking {reference} under Ann Lee")


@pytest.mark.parametrize("wish", ["cancel my reservation", "move my booking to Sunday"])
def test_a_name_alone_opens_nothing(agent, row, wish):
    reply = talk(agent, wish, "Ann Lee", "I don't have it", "yes")
    assert (reply.state, tools_run(agent), row()) == ("identify.PERSON", [], BOOKED)


def test_a_third_mismatch_goes_to_a_person(agent, reference, row):
    tries = [f"Bob Ray, {reference}", "Ann Lee, JK-0000AAAA", "Ann Lee, JK-0000AAAB"]
    assert talk(agent, "cancel my booking", *tries).state == "identify.PERSON"
    assert (tools_run(agent), row()) == (["find_booking"] * 3, BOOKED)


@pytest.mark.parametrize("wish", ["cancel my reservation", "move my booking to Sunday"])
def test_a_no_leaves_the_booking(agent, reference, row, wish):
    assert "stays as it was" in talk(agent, wish, "Ann Lee", reference, "no").text
    assert row() == BOOKED


def test_a_past_booking_cannot_be_cancelled_for_a_refund(reference, row):
    with Agent.load("reservation", clock=lambda: MONDAY + timedelta(days=9)) as later:
        assert "has passed" in talk(later, "cancel my booking", "Ann Lee", reference).text
    assert row() == BOOKED


def test_a_party_does_not_compete_with_its_own_seats(agent, reference, row):
    talk(agent, "a table for 8 on Friday at 7pm under Bo Ray", conversation="rival")
    talk(agent, "change my booking", "Ann Lee", reference, "the number of guests", "12", "yes")
    assert row()[0] == 12


def test_seats_that_go_before_the_yes_are_not_overbooked(agent, reference, row):
    talk(agent, "move my booking to Saturday", "Ann Lee", reference, "for 10 people")
    talk(agent, FULL, conversation="rival")
    assert "just been taken" in talk(agent, "yes").text
    assert row() == BOOKED
    talk(agent, "the later one", "yes")
    assert row() == (10, "2026-03-07", 20 * 60 + 30, "paid")


@pytest.mark.parametrize(
    ("replies", "time"),
    [
        (["8:30 then"], "20:30"),
        (["the earlier one"], "17:30"),
        (["ok, I'll take the later one please"], "20:30"),
        (["the second one"], "20:30"),
        (["yes", "5:30"], "17:30"),
        (["9pm"], "21:00"),
        (["not the earlier one"], None),
        (["maybe later"], None),
        (["no"], None),
    ],
)
def test_an_offered_time_is_taken(agent, replies, time):
    talk(agent, FULL, conversation="rival")
    assert talk(agent, FULL, *replies).slots.get("time") == time


def test_yes_takes_an_only_offer(agent):
    talk(agent, FULL.replace("7pm", "10pm"), conversation="rival")
    assert talk(agent, FULL.replace("7pm", "10pm"), "yes please").slots["time"] == "20:30"


def test_an_offered_time_is_pressed_and_a_booking_cancelled_in_spanish(agent):
    talk(agent, FULL, conversation="rival")
    offer = agent.send("c", FULL, language="es")
    assert [choice["label"] for choice in offer.choices] == ["17:30", "20:30"]
    agent.send("c", choice=offer.choices[1]["id"])
    reference = talk(agent, CARD).slots["hold"]
    question = talk(agent, f"cancel my booking {reference} under Bo Ray").text
    assert "¿Cancelo su reserva para 12" in question and "20:30" in question
    assert "está cancelada" in talk(agent, "sí").text


@pytest.mark.parametrize("said", ["cancel", "cancel my reservation", "please cancel the booking"])
def test_cancelling_gives_up_a_booking_under_way(agent, said):
    talk(agent, TABLE, said)
    assert tools_run(agent) == ["hold_seats", "release_seats"]


def test_changing_corrects_a_booking_under_way(agent):
    reply = talk(agent, "a table for 2 on Friday", "can I move my booking to Saturday?")
    assert (reply.state, reply.slots["date"]) == ("reservation.IDLE", "2026-03-07")


def test_an_earlier_booking_is_cancelled_in_the_middle_of_a_new_one(agent, reference, row):
    messages = ["a table for 2", "cancel my reservation for Friday", "Ann Lee", reference, "yes"]
    assert (talk(agent, *messages).asking, row()[-1]) == ("date", "cancelled")


@pytest.mark.parametrize("code", ["JK-91B7584A", "JK-C453A954", "JK-123ABCDE", "JK-8FEB994A"])
def test_a_reference_is_not_taken_for_part_of_the_card(agent, reference, code):
    reply = talk(agent, f"find my booking {code}", conversation="first")
    assert reply.slots["reference"] == code
