"""What the ledger holds, how it is shown, and what `verify` finds."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from handrail import Agent, InputError, Outcome, StoreError, tool
from tests.execution.parts import SHOP, Shop, build, entries
from tests.support import MONDAY, ScriptedModel, commands, handrail, talk, write_agent

TOOLS = """
@tool
def charge(amount: Decimal) -> Outcome[Literal["ok"]]:
    raise TimeoutError("the bank is silent")

@tool
def tip() -> None: ...
"""
PERSONAL = """
name: desk
slots:
  name: {type: name, personal: true, ask: "Your name?"}
  account: {type: pattern, pattern: '\\d{8}', personal: true, ask: "Your account?"}
  born: {type: date, max: today, personal: true, ask: "Your date of birth?"}
  phone: {type: phone, personal: true, ask: "Your phone number?"}
  story: {type: text, personal: true, ask: "What happened?"}
  street: {type: text, personal: true}
flows:
  claim:
    examples: [make a claim]
    states:
      WHO: {collect: [name, account, born, phone, story], next: FIND}
      FIND: {call: find, on: {ok: CHECK}}
      CHECK:
        set: {street: "{find.street}"}
        confirm: "{name}, born {born}, of {street}?"
        on: {yes: PERSON, no: PERSON}
      PERSON: {handoff: "{name} has a claim."}
"""
STORY = 'My "blue" bicycle was taken from the shed. ' + "The thief also took a pump. " * 30


def change(home, sql):
    with closing(sqlite3.connect(home / "handrail.sqlite")) as database, database:
        assert database.execute(sql).rowcount


def test_a_write_is_recorded_with_its_consent_claim_result_and_transition(shop):
    shop.at_confirmation().send("c", "yes please")
    steps = shop.agent.steps("c")
    assert [step.number for step in steps] == list(range(1, len(steps) + 1))
    consent, claim, call = (entries(shop.agent, k)[0] for k in ("consent", "claim", "tool"))
    assert consent.number < claim.number < call.number
    assert consent.details == {
        "given": True,
        "shown": "Pay $20.00?",
        "values": {"amount": "20.00"},
        "unshown": {},
        "message": "yes please",
        "pressed": False,
    }
    assert (call.tool, call.input, call.output) == (
        "charge",
        {"amount": "20.00"},
        {"reference": "R1"},
    )
    assert (call.at, call.state, call.status) == (MONDAY, "pay.CHARGE", "ok")
    assert (call.details["retries"], call.details["error"]) == (0, None)
    assert call.details["seconds"] > 0
    assert claim.details["key"] == call.details["key"] == shop.keys[0]
    moves = [
        (s.state, s.details["event"], s.details["target"])
        for s in entries(shop.agent, "transition")
    ]
    assert moves[1:] == [("pay.CONFIRM", "yes", "pay.CHARGE"), ("pay.CHARGE", "ok", "pay.OFFER")]


def test_decisions_are_recorded_with_their_reasons():
    outputs = [commands(["start", "pay"], ["set", "amount", "$20"]), commands(["undo"])]
    shop = Shop(model=ScriptedModel(outputs=outputs))
    shop.tools[0] = replace(shop.tools[0], undo=None)
    agent = shop.another()
    talk(agent, "pay a bill of $20", "yes", "undo that payment")
    assert entries(agent, "understood")[0].details["commands"][0]["values"] == {"amount": "20.00"}
    reasons = {s.details["code"]: s.details["reason"] for s in entries(agent, "decision")}
    assert "slots are known" in reasons["skipped"]
    assert "cannot be undone" in reasons["refused"]


def test_an_answer_is_recorded_with_its_passages_and_their_versions(tmp_path):
    for fee in (9, 11):
        fees = f"# Fees\n\nThe late fee is {fee} dollars a month.\n"
        folder = write_agent(tmp_path / "agent", "name: a\nknowledge: manuals", fees=fees)
        with Agent.load(folder) as agent:
            agent.send("c", "What is the late fee?")
            passages = [step.details["sources"][0] for step in entries(agent, "answer")]
    old, new = passages
    assert (old["document"], "9 dollars" in old["text"]) == ("fees.md", True)
    assert "11 dollars" in new["text"]
    assert old["version"] != new["version"]


@pytest.mark.parametrize("key", ["", "a passphrase"])
@pytest.mark.parametrize(
    ("sql", "complaint"),
    [
        ("UPDATE handrail_ledger SET body = body || ' ' WHERE number = 4", "at entry 4"),
        ("UPDATE handrail_ledger SET body = substr(body, 2) WHERE number = 4", "at entry 4"),
        ("DELETE FROM handrail_ledger WHERE number = 3", "at entry 3"),
        ("UPDATE handrail_ledger SET number = 99 WHERE number = 2", "at entry 2"),
        ("DELETE FROM handrail_ledger WHERE number > 5", "after entry 5"),
        ("DELETE FROM handrail_conversations", "cut off"),
    ],
)
def test_verify_finds_tampering(home, monkeypatch, key, sql, complaint):
    monkeypatch.setenv("HANDRAIL_KEY", key)
    agent = Shop().at_confirmation()
    assert agent.verify("c") == len(agent.steps("c"))
    change(home, sql)
    with pytest.raises(StoreError, match=complaint):
        agent.verify("c")


def test_a_cut_tail_shows_though_the_length_was_mended_and_the_talk_went_on(shop, home):
    agent = shop.at_confirmation()
    head = agent.steps("c")[2].hash
    change(home, "DELETE FROM handrail_ledger WHERE number > 3")
    change(home, f"UPDATE handrail_conversations SET length = 3, head = '{head}'")
    with pytest.raises(StoreError, match="after entry 3"):
        agent.send("c", "yes")
    with pytest.raises(StoreError, match="after entry 3"):
        agent.verify("c")
    assert shop.calls == []


def test_verify_knows_no_such_conversation(shop):
    with pytest.raises(InputError, match="no conversation"):
        shop.agent.verify("nobody")


@tool(read_only=True)
def find(name, account, story):
    shown = f"{account[:4]}.{account[4:]}"
    return Outcome("ok", street="9 Quince Lane", first=name.split()[0], cards={shown: 1})


@pytest.mark.parametrize(
    "messages",
    [
        ["make a claim", "zelda  quimby", "4471 9283", "12 April 1988", "(415) 555-2671", STORY],
        [
            "My name is Zelda Quimby and I was born on April 12th, 1988",
            "make a claim for account 44-71-92-83",
            "four one five five five five two six seven one",
            STORY,
        ],
    ],
)
def test_personal_values_are_masked_wherever_and_however_they_stand(messages):
    later = "This is ZELDA, born 04/12/1988, on 415.555.2671 about 44 71 92 83"
    with build(PERSONAL, find) as agent:
        reply = talk(agent, *messages, "yes")
        assert "quimby" in reply.summary.lower()
        agent.send("c", later, message_id="m")
        masked, whole = (
            json.dumps([dict(step.details, key="") for step in agent.steps("c", personal=shown)])
            for shown in (False, True)
        )
    for part in ("zelda", "quimby", "4471", "92 83", "1988", "2671", "bicycle", "pump", "quince"):
        assert part in whole.lower()
        assert part not in masked.lower()
    assert "92-83" not in masked
    assert "six seven" not in masked
    assert "Your account?" in masked or "Your phone number?" in masked


def test_the_commands_show_settle_verify_and_erase_a_conversation(tmp_path, home):
    yaml = SHOP.replace("currency: USD,", "currency: USD, personal: true,")
    folder = write_agent(tmp_path / "shop", yaml, TOOLS)
    with Agent.load(folder) as agent:
        talk(agent, "pay a bill", "4075", "yes")
        talk(agent, "pay a bill", conversation="other")

        shown = handrail("steps", folder, "c").stdout
        assert "! tool       charge(amount=[personal]) → unknown" in shown
        assert "the bank is silent" in shown
        assert "3 turns took" in shown
        assert "Held up (!) at: pay.CHARGE" in shown
        assert "4,075" not in shown
        exported = handrail("steps", folder, "c", "--json", "--personal").stdout.splitlines()
        assert list(map(json.loads, exported)) == [
            step.to_json() for step in agent.steps("c", personal=True)
        ]

        assert "Paid as X1." in handrail("settle", folder, "c", "ok", "reference=X1").stdout
        # The customer did not see that terminal.
        assert "Paid as X1." in agent.send("c", "yes").text
        assert [step.tool for step in entries(agent, "tool")] == ["charge"]

        change(home, "DELETE FROM handrail_ledger WHERE number = 12")
        checked = handrail("verify", folder)
        assert checked.returncode == 1
        assert "broken at entry 12" in checked.stdout
        assert f"other: {agent.verify('other')} entries, intact" in checked.stdout

        assert handrail("erase", folder, "c").stdout == "Erased 1 conversation.\n"
        assert agent.erase(older_than=timedelta()) == 1
