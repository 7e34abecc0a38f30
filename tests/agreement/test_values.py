"""What is written is what was checked, shown and agreed, however it got its value."""

import pytest

from tests.agreement.parts import ASK, AUTH, BLOCKED_ACCOUNT, CHECK, CONFIRM, Payer, flow, verify

REQUOTED = flow(
    """
    QUOTE: {call: quote, on: {ok: CONFIRM}}
    CONFIRM: {confirm: "Pay {quote.total:total}?", on: {yes: AGAIN, no: STOP}}
    AGAIN: {call: quote, on: {ok: SET}}
    SET: {set: {total: "{quote.total}"}, next: PAY}
    """,
    "CONFIRM.yes",
)


def test_a_price_that_changes_after_the_yes_is_confirmed_again():
    payer = Payer(REQUOTED, quotes=[21, 950])
    reply = payer("pay a bill", "yes")
    assert (payer.paid, reply.text.splitlines()[-1]) == ([], "Pay $950.00?")
    assert payer("yes").text == "Paid."
    assert payer.paid == [{"total": 950}]


def test_a_price_that_stays_is_not_asked_about_twice():
    payer = Payer(REQUOTED)
    assert payer("pay a bill", "yes").text == "Paid."
    assert payer.findings() == {("ask-again", "warning")}


def test_a_price_that_never_settles_is_never_paid():
    states = """
    QUOTE: {call: quote, on: {ok: SMALL}}
    SMALL: {branch: "{quote.total}", on: {21: AGAIN, else: STOP}}
    AGAIN: {call: quote, on: {ok: SET}}
    SET: {set: {total: "{quote.total}"}, next: PAY}
    """
    payer = Payer(flow(states, "SMALL.21"), quotes=[21, 950, 21, 950])
    assert "went wrong" in payer("pay a bill").text
    assert payer.paid == []


def test_a_copy_that_is_older_than_the_price_shown_is_not_paid():
    states = """
    QUOTE: {call: quote, on: {ok: AGAIN}}
    AGAIN: {set: {total: "{quote.total}"}, call: quote, on: {ok: CONFIRM}}
    CONFIRM: {confirm: "Pay {quote.total:total}?", on: {yes: PAY, no: STOP}}
    """
    payer = Payer(flow(states, "CONFIRM.yes"), quotes=[950, 21])
    assert payer("pay a bill").text == "Pay $21.00?"
    payer("yes", "yes")
    assert payer.paid == [{"total": 21}]


def test_a_default_that_comes_after_a_check_is_checked():
    states = """
    CHECK: {call: allowed, on: {ok: MORE, refused: STOP}}
    MORE: {collect: [speed], next: PAY}
    """
    payer = Payer(flow(ASK + states.strip(), "CHECK.ok"))
    assert payer("pay a bill", "20").text == "Not paid."
    assert payer.calls[-1] == ("allowed", {"amount": 20, "speed": "fast"})


def test_a_default_that_comes_after_the_yes_is_named_and_confirmed():
    states = CONFIRM.replace("yes: PAY", "yes: TIP") + "TIP: {collect: [tip], next: PAY}"
    payer = Payer(flow(ASK + CHECK + states, "CONFIRM.yes"))
    reply = payer("pay a bill", "20", "yes", "no")
    assert (payer.paid, reply.state) == ([], "pay.CONFIRM")
    assert "The tip is $2.00" in reply.text
    payer("yes")
    assert payer.paid == [{"amount": 20, "tip": 2}]


def test_a_check_is_repeated_for_a_user_that_it_did_not_know():
    payer = Payer(flow(ASK + CHECK + CONFIRM, "CHECK.ok, CONFIRM.yes"))
    payer("pay a bill", "20")
    assert payer("yes", user="eve").text == "Not paid."
    payer = Payer(flow(ASK + CHECK + CONFIRM, "CHECK.ok, CONFIRM.yes"))
    payer("pay a bill", "20")
    assert payer("yes", user="ann").text == "Paid."
    assert payer.calls[-2] == ("allowed", {"amount": 20, "user": "ann"})


@pytest.mark.parametrize(("account", "text"), [(BLOCKED_ACCOUNT, "Not paid."), ("12345678", "Pay")])
def test_a_kept_check_is_repeated_for_a_value_that_it_was_not_given(account, text):
    states = AUTH + ASK.replace("[amount]", "[amount, account]") + CHECK + CONFIRM
    payer = Payer(flow(states, "AUTH.verified", verify()))
    payer("pay a bill", "C001", "skip", "4321", "$20", f"the account is {account}")
    assert (payer("yes").asking, payer.paid) == ("pin", [])
    assert payer("4321").text.startswith(text)
    assert ("identify", {"customer": "C001", "account": account}) in payer.calls


def test_the_ledger_tells_what_was_shown_from_what_was_not():
    states = ASK + CHECK + CONFIRM.replace("Pay {amount}?", "Pay now?")
    payer = Payer(flow(states, "CONFIRM.yes"))
    payer("pay a bill", "20", "yes")
    (consent,) = [step.details for step in payer.agent.steps("c") if step.kind == "consent"]
    assert (consent["values"], consent["unshown"]) == ({}, {"amount": "20.00"})
    assert payer.findings() == {("unshown-argument", "warning")}


def test_an_argument_that_is_shown_or_that_what_is_shown_derives_from_is_no_finding():
    assert Payer(flow(ASK + CHECK + CONFIRM, "CHECK.ok, CONFIRM.yes")).findings() == set()
    states = 'CHECK: {set: {total: "{amount}"}, next: CONFIRM}\n' + CONFIRM.replace(
        "amount", "total"
    )
    assert Payer(flow(ASK + states, "CONFIRM.yes")).findings() == set()


def test_a_kept_end_that_guards_a_write_should_expire():
    states = AUTH + ASK + CHECK + CONFIRM
    finding = ("never-expires", "warning")
    assert finding in Payer(flow(states, "AUTH.verified", verify())).findings()
    assert finding not in Payer(flow(states, "AUTH.verified", verify("15m"))).findings()


@pytest.mark.parametrize(("quotes", "paid"), [((950, 21), []), ((21,), [{"total": 21}])])
def test_a_total_from_before_a_write_is_not_paid_under_a_yes_to_a_newer_one(quotes, paid):
    states = """FIRST: {call: quote, on: {ok: HOLD}}
    HOLD: {set: {total: "{quote.total}", amount: 5}, call: hold, on: {ok: SECOND}}
    SECOND: {clear: [amount], call: quote, on: {ok: CONFIRM}}
    CONFIRM: {confirm: "Pay {quote.total}?", on: {yes: PAY, no: STOP}}"""
    payer = Payer(flow(states, "CONFIRM.yes"), quotes)
    payer("pay a bill", "yes")
    assert payer.paid == paid
