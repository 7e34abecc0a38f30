"""A settlement gives the flow what it can use, and takes no person from who wants one."""

import pytest

from handrail import InputError, Outcome, tool
from tests.desk.parts import LENDER, PERSON, Lender, listed, post, quote
from tests.execution.parts import SHOP, Shop, build
from tests.server.serving import serving
from tests.support import talk

BRANCH = '"{pay.held}", on: {true: LATER, false: MORE}'
PAID = {"held": False, "reference": "R1"}


@pytest.mark.parametrize(
    ("branch", "refused", "held", "paid"),
    [
        (BRANCH, ["yes", "no", "1", None], "true", "False"),
        ('"pay.held == true", on: {true: LATER, false: MORE}', ["yes", "maybe"], "true", False),
        ('"not pay.held", on: {true: MORE, false: LATER}', ["no", "Yes"], "by the bank", "false"),
        ('"{pay.held}", on: {yes: LATER, no: MORE}', ["maybe"], True, "no"),
        ('"{pay.held}", on: {frozen: LATER, open: MORE}', ["true", "froze"], "Frozen", " open"),
        ('"{pay.held}", on: {frozen: LATER, else: MORE}', [], "frozen", "anything"),
        ('"pay.held > 100", on: {true: LATER, false: MORE}', ["$200", "many"], "200.5", 7),
    ],
)
def test_a_field_is_held_to_what_the_flow_does_with_it(branch, refused, held, paid):
    lender = Lender(LENDER.replace(BRANCH, branch), store="memory")
    with lender.agent as agent:
        for name in "ab":
            lender.pays(name)
        for value in (*refused, "", "  "):
            with pytest.raises(InputError, match="reads held of this result"):
                agent.settle("a", "ok", PAID | {"held": value})
        with pytest.raises(InputError, match=r"reference .* cannot be blank"):
            agent.settle("a", "ok", {"held": held, "reference": " "})
        assert agent.settle("a", "ok", PAID | {"held": held}).text == "It is held."
        assert agent.settle("b", "ok", PAID | {"held": paid}).text.startswith("Paid as R1.")


def test_settling_hands_back_only_where_nobody_wants_a_person():
    lender = Lender(store="memory")
    with serving(lender.agent) as client:

        def settled(name, **body):
            reply = post(client, name, "settlements", outcome="ok", fields=PAID, **body).json()
            assert "Paid as R1." in reply["text"]
            return reply["status"], reply["text"].endswith("Anything else?")

        for name in ("patient", "asks", "claimed", "kept"):
            lender.pays(name)
        lender.says("patient", "any news?")
        lender.says("asks", PERSON)
        post(client, "claimed", "claim", operator="Kim")
        (write,) = client.get("/conversations/kept").json()["unknown"]
        assert write["fields"]["ok"]["held"] == {"kind": "boolean", "options": []}
        assert settled("patient") == ("active", True)
        assert settled("asks") == settled("claimed") == ("handed_off", False)
        assert settled("kept", hand_back=False) == ("handed_off", False)
        assert [item["kind"] for item in listed(client)] == ["handoff"] * 3
        back = post(client, "kept", "events", event="resume").json()
        assert back["text"].endswith("Anything else?")


def test_a_handoff_that_came_before_the_doubt_outlasts_its_settlement():
    ahead = "      WAIT: {collect: [amount], next: SOON}\n"
    ahead += "      SOON: {wait: 1d, on: {due: PAY, dropped: END}}\n      PAY: {call: pay"
    yaml = LENDER.replace("      PAY: {collect: [amount, pin], call: pay", ahead)

    @tool
    def pay(amount):
        return Outcome("unknown")

    with build(yaml, quote, pay, store="memory") as agent:
        talk(agent, "pay a bill", "20", PERSON)
        assert agent.signal("c", "due").steps[0].status == "unknown"
        assert agent.settle("c", "ok", PAID).status == "handed_off"


def test_a_second_write_in_doubt_is_handed_back_like_the_first():
    def lost():
        raise TimeoutError

    shop = Shop(SHOP.replace("{ok: OFFER}", "{ok: TIP}").replace("      OFFER:", "      #"))
    shop.during = {"charge": lost, "tip": lost}
    talk(shop.agent, "pay a bill", "20", "yes")
    assert shop.agent.settle("c", "ok").status == "handed_off"
    assert (shop.agent.settle("c", "ok").status, shop.calls) == ("idle", ["charge", "tip"])
