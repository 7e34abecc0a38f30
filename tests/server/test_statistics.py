"""The console's figures, from conversations whose endings are known."""

from datetime import timedelta

import pytest

from handrail import Agent, Outcome
from handrail.server import statistics as counting
from tests.execution.parts import build, call, calling
from tests.support import CARD, MONDAY, talk

SIGN_IN = ("12345678", "4321")


class Business:
    def __init__(self, name):
        self.now = MONDAY
        self.agent = Agent.load(name, clock=lambda: self.now)

    def talk(self, conversation, *messages):
        return talk(self.agent, *messages, conversation=conversation)

    def figures(self, days=7, **later):
        self.now += timedelta(**later)
        return counting.statistics(self.agent._engine, days)

    def endings(self, **later):
        rows = self.figures(**later)["states"]
        return {row.pop("state"): {k: n for k, n in row.items() if n} for row in rows}


@pytest.fixture
def bank():
    business = Business("bank")
    with business.agent:
        yield business


def test_a_conversation_counts_on_the_day_of_its_last_turn(bank):
    bank.talk("too old", "what's my balance?")
    bank.talk("long", "what's my balance?")
    bank.now += timedelta(days=2)
    bank.talk("long", *SIGN_IN)
    bank.talk("person", "I want to talk to a person")
    figures = bank.figures(days=2)
    assert (figures["conversations"], figures["partial"]) == (2, False)
    assert figures["days"] == [
        {"day": "2026-03-03", "contained": 0, "handed_off": 0},
        {"day": "2026-03-04", "contained": 1, "handed_off": 1},
    ]


def test_leaving_at_a_second_try_drops_that_state_and_the_one_that_ran_its_flow(bank):
    bank.talk("c", "what's my balance?", "12345678", "1111")
    passed = {"verify.CHECK": {"completed": 1}, "verify.RETRY": {"completed": 1}}
    left = ("verify.IDENTIFY", "balance.AUTH")
    assert bank.endings(minutes=29) == passed | {state: {"open": 1} for state in left}
    assert bank.endings(minutes=1) == passed | {state: {"dropped": 1} for state in left}


def test_a_cancelled_state_is_dropped_and_one_set_aside_is_still_open(bank):
    bank.talk("cancels", "send Bob 20 dollars", *SIGN_IN, "cancel")
    bank.talk("digresses", "send Bob 20 dollars", *SIGN_IN, "I want to report fraud")
    bank.talk("declines", "send Bob 20 dollars", *SIGN_IN, "no")
    assert bank.endings()["transfer.CONFIRM"] == {"dropped": 1, "open": 1, "completed": 1}


def test_a_handoff_stands_until_the_state_is_completed(bank):
    bank.talk("c", "what's my balance?", "I want to talk to a person", "hello?")
    states = ("verify.IDENTIFY", "balance.AUTH")
    assert bank.endings(hours=1) == {state: {"handed_off": 1} for state in states}
    bank.agent.signal("c", "resume")
    bank.talk("c", *SIGN_IN)
    assert [bank.endings()[state] for state in states] == [{"completed": 1}] * 2
    assert bank.figures()["days"][-1]["handed_off"] == 1


def test_waiting_for_an_event_is_never_a_drop():
    restaurant = Business("reservation")
    with restaurant.agent:
        restaurant.talk("c", "a table for four on Friday", "half past seven, under Ann Lee", CARD)
        assert restaurant.endings(days=2)["reservation.BOOKED"] == {"open": 1}


def test_a_question_is_repeated_after_a_wrong_answer_but_not_after_an_aside(bank):
    asides = ("is there a daily limit on transfers?", "what's my balance?")
    bank.talk("c", "send Bob 20 dollars", "12345678", "1111", "4321", *asides)
    repeated = {"state": "verify.IDENTIFY", "slot": "pin", "asked": 2, "repeated": 1}
    assert bank.figures()["repeated"] == [repeated]


def test_unanswered_questions_are_grouped_and_masked(bank):
    bank.talk("a", "Do you sell llamas?", "is there a daily limit on transfers?")
    bank.talk("b", "do you  sell llamas?")
    bank.talk("c", "does 12345678 rhyme with llamas?", "send Bob 20 dollars", *SIGN_IN)
    figures = bank.figures()
    assert (figures["questions"], figures["answered"]) == (4, 1)
    assert [(row["question"].lower(), row["count"]) for row in figures["unanswered"]] == [
        ("do you sell llamas?", 2),
        ("does [personal] rhyme with llamas?", 1),
    ]


def test_contact_details_are_masked_though_no_slot_asked_for_them(bank):
    contacts = [
        "jo.reed+x@example.co.uk",
        "+1 (415) 555-0142",
        "07700 900123",
        "jo at mail dot com",
    ]
    for number, contact in enumerate(contacts):
        bank.talk(f"c{number}", f"did {contact} win the race of 250 llamas in Peru?")
    question = "did [personal] win the race of 250 llamas in Peru?"
    assert bank.figures()["unanswered"] == [{"question": question, "count": len(contacts)}]


def test_questions_at_a_secrets_prompt_count(bank):
    asked = ("is there a daily limit on transfers?", "4321, and do you sell llamas?")
    bank.talk("c", "what's my balance?", "12345678", *asked)
    # The release stored no text for one.
    with bank.agent._engine.store.locked("c") as record:
        unsaid = {"question": "[secret]", "method": "none", "sources": [], "rejected": None}
        record.append(bank.now, "answer", "verify.IDENTIFY", unsaid)
        record.save(bank.now)
    figures = bank.figures()
    assert (figures["questions"], figures["answered"]) == (3, 1)
    unworded, worded = sorted(row["question"] for row in figures["unanswered"])
    assert worded.endswith("do you sell llamas?")
    assert "4321" not in worded
    assert unworded.startswith("(asked at")


@pytest.mark.parametrize("handled", [True, False])
def test_an_error_is_a_drop_whether_or_not_the_flow_handles_it(handled):
    def check(amount):
        return Outcome("error")

    yaml = calling("check") if handled else calling("check").replace(" error: ERROR,", "")
    with build(yaml, check, store="memory") as agent:
        call(agent)
        row = counting.statistics(agent._engine, 1)["states"][0]
    assert (row["state"], row["dropped"], row["completed"]) == ("go.CALL", 1, 0)


def test_percentiles_are_by_nearest_rank():
    calls = [(float(seconds), seconds == 20) for seconds in range(20, 0, -1)]
    expected = {"tool": "pay", "calls": 20, "failed": 1, "p50": 10, "p95": 19}
    assert counting._latency("pay", calls) == expected


def test_it_says_when_it_counted_only_the_latest(bank, monkeypatch):
    monkeypatch.setattr(counting, "MAX_CONVERSATIONS", 2)
    for conversation in "abc":
        bank.talk(conversation, "what's my balance?", *SIGN_IN)
    figures = bank.figures()
    assert (figures["conversations"], figures["partial"]) == (2, True)
    calls = {row["tool"]: row["calls"] for row in figures["tools"]}
    assert calls == {"check_pin": 2, "get_balance": 2}
