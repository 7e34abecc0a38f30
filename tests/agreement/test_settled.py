"""A write that a person settles is about the values, the user and the time that it ran with."""

from tests.agreement.parts import Payer, flow, verify

HOLD = """
ASK: {collect: [amount], next: HOLD}
HOLD: {call: hold, expires: 15m, on: {ok: PAY}}
"""
PERSON = """
  person:
    states:
      AUTH: {run: verify, on: {verified: PASS_ON, failed: PASS_ON}}
      PASS_ON: {end: done}
handoff: person
"""


def in_doubt(states=HOLD, more=""):
    payer = Payer(flow(states, "HOLD.ok", more))
    payer.holds = ["unknown"]
    payer("pay a bill", "20")
    return payer


def test_a_settled_write_meets_a_rule():
    assert in_doubt().agent.settle("c", "ok").text == "Paid."


def test_it_was_not_for_a_user_who_came_later():
    payer = in_doubt()
    payer("hello?", user="eve")
    payer.agent.settle("c", "ok")
    assert payer.tools == ["hold"]


def test_it_is_as_old_as_its_call():
    payer = in_doubt()
    payer.wait(hours=1)
    payer.agent.settle("c", "ok")
    assert payer.tools == ["hold", "hold", "pay"]


def test_it_was_not_about_a_value_that_the_handoff_flow_took():
    payer = in_doubt(more=verify() + PERSON)
    payer("C001", "12345678", "4321")
    payer.agent.settle("c", "ok")
    assert payer.tools == ["hold", "identify"]


def test_the_handoff_flow_does_not_send_it_back_to_write_again():
    payer = in_doubt(HOLD.replace("[amount]", "[amount, account]"), verify() + PERSON)
    payer("87654321", "C001", "12345678", "4321")
    payer.agent.settle("c", "ok")
    assert [arguments["account"] for arguments in payer.paid] == ["87654321"]
    assert payer.tools == ["hold", "identify", "pay"]
