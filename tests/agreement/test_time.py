"""Facts and kept ends expire, and a late yes is checked."""

import pytest

from handrail import Agent
from tests.agreement.parts import ASK, AUTH, CHECK, CONFIRM, Payer, flow, verify
from tests.execution.parts import Clock
from tests.support import talk, tools_run

SIGN_IN = ("pay a bill", "C001", "skip", "4321")
QUOTED = """
QUOTE: {say: Let me see., call: quote, on: {ok: CONFIRM}}
CONFIRM: {confirm: "Pay {quote.total:total}?", on: {yes: PAY, no: STOP}}
"""


@pytest.mark.parametrize(("minutes", "quotes"), [(30, 1), (31, 2)])
def test_a_late_yes_repeats_the_calls_behind_it_and_counts_if_nothing_changed(minutes, quotes):
    payer = Payer(flow(QUOTED, "CONFIRM.yes"))
    payer("pay a bill")
    payer.wait(minutes=minutes)
    assert payer("yes").text == "Paid."
    assert payer.tools == ["quote"] * quotes + ["pay"]


@pytest.mark.parametrize("between", [(), ("hello?",)])
def test_a_late_yes_does_not_count_for_a_question_that_would_read_otherwise(between):
    payer = Payer(flow(QUOTED, "CONFIRM.yes"), quotes=[21, 950])
    payer("pay a bill")
    payer.wait(days=400)
    assert payer(*between, "yes").text.endswith("Pay $950.00?")
    assert payer.paid == []
    assert payer("yes").text == "Paid."


def test_a_late_press_is_late_too():
    payer = Payer(flow(ASK + CHECK + CONFIRM, "CONFIRM.yes"))
    yes = payer("pay a bill", "20").choices[0]["id"]
    payer.wait(hours=1)
    payer.is_short = True
    assert payer.agent.send("c", choice=yes).text == "Not paid."


def test_an_expired_check_is_repeated_without_asking_again():
    states = ASK + CHECK.replace("{call", "{expires: 1m, call") + CONFIRM
    payer = Payer(flow(states, "CHECK.ok, CONFIRM.yes"))
    payer("pay a bill", "20")
    payer.wait(minutes=2)
    assert payer("yes").text == "Paid."
    assert payer.tools == ["allowed", "allowed", "pay"]


@pytest.mark.parametrize("fact", ["AUTH.verified", "verify.verified", "verify.CHECK.ok"])
def test_an_expired_verification_is_earned_again_before_the_write(fact):
    payer = Payer(flow(AUTH + ASK + CHECK + CONFIRM, f"{fact}, CONFIRM.yes", verify("15m")))
    payer(*SIGN_IN, "$20")
    payer.wait(minutes=16)
    reply = payer("yes")
    assert (reply.asking, payer.paid) == ("pin", [])
    assert payer("4321").text == "Pay $20.00?"
    assert payer("yes").text == "Paid."


def test_a_new_request_verifies_anew_only_after_the_end_has_expired():
    payer = Payer(flow(AUTH + ASK + CHECK + CONFIRM, "AUTH.verified", verify("15m")))
    payer(*SIGN_IN, "$20", "yes")
    payer.wait(minutes=14)
    assert payer("pay a bill").asking == "amount"
    payer("cancel")
    payer.wait(minutes=2)
    assert payer("pay a bill").asking == "customer"


def test_a_state_can_ask_for_a_younger_verification_than_its_flow_keeps():
    states = AUTH.replace("{run", "{expires: 1m, run") + ASK + CHECK + CONFIRM
    payer = Payer(flow(states, "AUTH.verified", verify()))
    payer(*SIGN_IN, "$20", "yes")
    payer.wait(minutes=2)
    assert payer("pay a bill", "skip").asking == "pin"


def test_after_it_has_expired_nobody_moves_to_another_number_unverified():
    payer = Payer(flow(AUTH + ASK + CHECK + CONFIRM, "CONFIRM.yes", verify("15m")))
    payer(*SIGN_IN)
    payer.wait(minutes=16)
    assert payer("my customer number is C002").asking == "pin"


def test_earning_a_fact_again_repeats_no_write_and_no_approval():
    states = """
    CHECK: {call: hold, on: {ok: REVIEW}}
    REVIEW: {wait: forever, on: {approved: PAY, rejected: STOP}}
    """
    required = "AUTH.verified, REVIEW.approved"
    payer = Payer(flow(AUTH + ASK + states.strip(), required, verify("15m")))
    payer(*SIGN_IN, "$20")
    payer.wait(days=1)
    assert payer.agent.signal("c", "approved").asking == "pin"
    assert payer("4321").text == "Paid."
    assert payer.tools == ["identify", "hold", "identify", "pay"]


def test_the_banks_lockout_outlasts_its_verification():
    clock = Clock()
    with Agent.load("bank", clock=clock) as agent:
        talk(agent, "what's my balance?", "12345678", "1111", "2222", "3333")
        clock.now = clock.now.replace(year=clock.now.year + 1)
        assert "without verifying" in talk(agent, "what's my balance?").text


def test_the_bank_sends_nothing_on_an_ok_that_comes_a_year_late():
    clock = Clock()
    with Agent.load("bank", clock=clock) as agent:
        talk(agent, "send Bob 20 dollars", "12345678", "4321")
        clock.now = clock.now.replace(year=clock.now.year + 1)
        assert talk(agent, "ok").asking == "pin"
        assert "send_money" not in tools_run(agent)
        assert talk(agent, "4321", "yes").text.startswith("Sent.")


def test_a_late_yes_does_not_cover_a_default_that_the_repeat_fills_in():
    states = """
        QUOTE: {call: quote, on: {ok: ASK}}
        ASK: {collect: [amount, speed], next: CONFIRM}
        CONFIRM: {confirm: "Pay {amount}?", clear: [speed], on: {yes: PAY, no: STOP}}
    """
    payer = Payer(flow(states, "QUOTE.ok, CONFIRM.yes"))
    payer("pay a bill", "20")
    payer.wait(hours=1)
    payer("yes")
    assert payer.paid == [{"amount": 20}]
