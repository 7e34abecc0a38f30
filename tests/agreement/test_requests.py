"""An approval is for the request that its approver saw."""

import pytest

from handrail import InputError
from tests.agreement.parts import ASK, Payer, flow

REVIEW = "CHECK: {wait: forever, on: {approved: PAY, rejected: STOP}}\n"
HELD = """CHECK: {call: hold, on: {ok: REVIEW}}
REVIEW: {wait: forever, on: {approved: PAY, rejected: STOP}}"""


def test_an_approval_of_values_that_have_changed_is_refused():
    payer = Payer(flow(ASK + REVIEW, "CHECK.approved"))
    (seen,) = payer("pay a bill", "20").waiting
    assert (seen["state"], seen["events"]) == ("pay.CHECK", ["approved", "rejected"])
    assert payer("thanks").waiting == [seen]
    (changed,) = payer("make it 9000").waiting
    (back,) = payer("make it 20").waiting
    assert (seen["slots"], changed["slots"]) == ({"amount": "20.00"}, {"amount": "9000.00"})
    for stale in (seen, changed):
        with pytest.raises(InputError, match="no longer waiting"):
            payer.agent.signal("c", "approved", request=stale["request"])
    assert payer.agent.signal("c", "approved", request=back["request"]).waiting == []
    assert payer.paid == [{"amount": 20}]


def test_an_event_goes_to_the_request_that_it_names_or_else_to_the_oldest():
    payer = Payer(flow(ASK + REVIEW, "CHECK.approved"))
    waiting = payer(*("pay a bill", "10"), *("pay a bill", "20"), *("pay a bill", "30")).waiting
    payer.agent.signal("c", "approved", request=waiting[1]["request"])
    with pytest.raises(InputError, match="not waiting for the event 'aproved'"):
        payer.agent.signal("c", "aproved", request=waiting[2]["request"])
    assert payer.agent.signal("c", "approved").waiting == waiting[2:]
    assert payer.paid == [{"amount": 20}, {"amount": 10}]


def test_a_value_that_is_given_after_the_approval_is_approved_again():
    states = REVIEW.replace("PAY", "MORE") + "MORE: {clear: [amount], collect: [amount], next: PAY}"
    payer = Payer(flow(ASK + states, "CHECK.approved"))
    payer("pay a bill", "20")
    payer.agent.signal("c", "approved")
    assert [each["slots"] for each in payer("9000").waiting] == [{"amount": "9000.00"}]
    assert payer.paid == []


def test_a_flow_cannot_set_another_value_than_was_approved():
    states = REVIEW.replace("PAY", "SET") + "SET: {set: {amount: 777}, next: PAY}"
    payer = Payer(flow(ASK + states, "CHECK.approved"))
    payer("pay a bill", "20")
    payer.agent.signal("c", "approved")
    assert (payer.paid, payer.findings()) == ([], {("rule", "error")})


def test_an_approval_may_come_with_an_amount_that_a_tool_fetches():
    states = """FETCH: {call: quote, on: {ok: SET}}
    SET: {set: {amount: "{quote.total}"}, next: PAY}"""
    payer = Payer(flow(ASK + REVIEW.replace("PAY", "FETCH") + states, "CHECK.approved"))
    payer("pay a bill", "30")
    payer.agent.signal("c", "approved")
    assert payer.paid == [{"amount": 21}]


@pytest.mark.parametrize(("answer", "paid"), [("yes", []), ("no", [{"amount": 20}])])
def test_an_event_waits_for_a_pending_change_to_be_settled(answer, paid):
    payer = Payer(flow(ASK + HELD, "REVIEW.approved"))
    payer("pay a bill", "20", "make it 9000")
    assert "$9,000.00" in payer.agent.signal("c", "approved").text
    assert payer.paid == []
    payer(answer)
    assert payer.paid == paid


def test_but_not_for_ever():
    payer = Payer(flow(ASK + HELD, "REVIEW.approved"))
    payer("pay a bill", "20", "make it 9000")
    payer.agent.signal("c", "approved")
    payer.wait(minutes=31)
    (reply,) = payer.agent.tick()
    assert "$9,000.00, and I haven't done that" in reply.text
    assert payer.paid == [{"amount": 20}]


def test_a_cancellation_goes_to_the_waiting_request_that_it_names():
    states = ASK.replace("[amount]", "[payee, amount]") + REVIEW
    payer = Payer(
        '  payee: {type: choice, options: [Acme, Globex], ask: "Whom?"}'
        + flow(states, "CHECK.approved")
    )
    payer(*("pay a bill", "Acme", "20"), *("pay a bill", "Globex", "700"))
    waiting = payer("cancel the Acme one").waiting
    assert [each["slots"]["payee"] for each in waiting] == ["Globex"]


def test_an_approver_is_not_shown_the_total_of_an_earlier_round():
    states = """FETCH: {call: quote, on: {ok: SET}}
    SET: {set: {total: "{quote.total}"}, next: CONFIRM}
    CONFIRM: {confirm: "Pay {total}?", on: {yes: PAY, no: AGAIN}}
    AGAIN: {clear: [amount], next: ASK}"""
    payer = Payer(flow(ASK + REVIEW.replace("PAY", "FETCH") + states, "CHECK.approved"), (21, 950))
    payer("pay a bill", "30")
    payer.agent.signal("c", "approved")
    assert [each["slots"] for each in payer("no", "40").waiting] == [{"amount": "40.00"}]
