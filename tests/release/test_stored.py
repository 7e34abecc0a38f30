"""What each released format stored opens whole, and carries on."""

import hashlib
import json
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from handrail import Agent
from handrail.runtime import ledger
from handrail.runtime.output import Output
from handrail.store.step import step_from_json
from retrieval import Index
from tests.execution.parts import Clock
from tests.release.storing import CONVERSATIONS, DESK, KEYS


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda path: path.name)
def stored(request, home):
    shutil.unpack_archive(request.param, home, filter="data")
    # An index is named after the path of its folder, which differs in each checkout.
    digest = hashlib.sha256(bytes((DESK / "manuals").resolve())).hexdigest()
    (index,) = (home / "knowledge").iterdir()
    index.rename(index.with_name(f"manuals-{digest[:12]}"))
    return home


@pytest.mark.parametrize("name", KEYS)
def test_conversations_and_their_ledgers_carry_on(stored, monkeypatch, name):
    monkeypatch.setenv("HANDRAIL_KEY", KEYS[name])
    ledgers, clock = json.loads((stored / "ledgers.json").read_text())[name], Clock()
    with Agent.load(DESK, store=stored / f"{name}.sqlite", clock=clock) as agent:
        for conversation in CONVERSATIONS:
            assert [step.to_json() for step in agent.steps(conversation)] == ledgers[conversation]
            assert agent.verify(conversation) == len(ledgers[conversation])
        assert agent.send("asking", "4321").text == "How much?"
        assert agent.send("confirming", "again", message_id="m4").text == "Pay $20.00?"
        assert agent.send("confirming", "yes").text.startswith("Paid as R1.")
        assert agent.settle("unknown", "ok", {"reference": "R2"}).text.startswith("Paid as R2.")
        assert [step.tool for step in agent.undo("unknown").steps] == ["refund"]
        assert agent.send("interrupted", "hello?").steps[0].status == "unknown"
        assert agent.send("clarifying", "the second").text == "Pay $30.00?"
        assert agent.send("unseen", "hello?").text.startswith("I'm passing you to a person")
        agent.erase("unseen")
        clock.now += timedelta(days=1)
        woken = {reply.conversation: reply.text for reply in agent.tick()}
        assert woken == dict.fromkeys(["waiting", "confirming"], "$20.00 has cleared.")
        assert agent.send("waiting", "pay a bill").text == "How much?"
        assert "walnuts" in agent.send("new", "what did I say I am allergic to?", user="ann").text


def test_each_stored_entry_has_a_type_that_writes_it_back_as_it_was(stored):
    ledgers = json.loads((stored / "ledgers.json").read_text())
    steps = [step_from_json(s) for each in ledgers.values() for one in each.values() for s in one]
    assert {"claim", "consent", "tool", "reply"} <= {step.kind for step in steps}
    for step in steps:
        entry = ledger.entry_of(step)
        assert (entry.kind, entry.state) == (step.kind, step.state)
        assert json.dumps(entry.details()) == json.dumps(step.details)


@pytest.mark.parametrize(
    "flags",
    [(), ("question",), ("filler",), ("disclosure",), ("carried",), ("disclosure", "carried")],
)
def test_a_stored_line_of_a_reply_is_written_back_as_it_was(flags):
    line = {flag: flag in flags for flag in ("question", "filler", "disclosure", "carried")}
    data = {"lines": [{"text": "Hello.", **line}], "sources": [], "steps": [], "reply": None}
    assert Output.from_json(data).to_json()["lines"] == data["lines"]


def test_the_index_is_searched_without_being_built_again(stored):
    with Index(DESK / "manuals", stored) as index:
        assert not index.ingest().changed
        assert "within one day" in index.search("how long until it clears?")[0].text
