"""At a confirmation and just after it, customers amend a pick in their own words."""

import pytest

from handrail import Agent
from tests.support import handrail, talk, write_agent

LIBRARY = r"""
name: library
knowledge: manuals
slots:
  pin: {type: pattern, pattern: '\d{4}', label: PIN, secret: true, ask: "Your PIN?"}
  loans: {type: choice, many: true, options: "{list_loans.loans}", ask: "Which loans?"}
flows:
  renew:
    description: Renew loans
    examples: [renew my books]
    states:
      WHO: {collect: [pin], call: list_loans, on: {found: PICK}}
      PICK: {collect: [loans], next: CONFIRM}
      CONFIRM: {confirm: "Renew {loans}?", on: {yes: RENEW, no: END}}
      RENEW: {call: renew, on: {ok: END}}
      END: {end: over}
"""
TOOLS = """
LOANS = [
    {"value": "L1", "label": "Dune", "author": "Frank Herbert", "kind": "book"},
    {"value": "L2", "label": "Animal Farm", "author": "George Orwell", "kind": "book"},
    {"value": "L3", "label": "Spirited Away", "author": "Hayao Miyazaki", "kind": "DVD"},
]
@tool(read_only=True)
def list_loans(pin: str) -> Outcome[Literal["found"]]:
    return Outcome("found", loans=LOANS)
@tool(idempotent=True)
def take_back() -> Literal["ok"]: return "ok"
@tool(idempotent=True, undo=take_back)
def renew(loans: list[str]) -> Literal["ok"]: return "ok"
"""
FAQ = "Question,Answer\nI forgot my PIN. What do I do?,Bring photo ID to the desk.\n"
TO_CONFIRM = ("renew my books", "7391", "Dune")


@pytest.fixture
def folder(tmp_path):
    folder = write_agent(tmp_path / "library", LIBRARY, TOOLS)
    (folder / "manuals").mkdir()
    (folder / "manuals/faq.csv").write_text(FAQ)
    return folder


@pytest.fixture
def library(folder):
    with Agent.load(folder, store="memory") as agent:
        yield agent


@pytest.mark.parametrize(
    ("said", "loans"),
    [
        ("no, the Orwell one", ["L2"]),
        ("oh and the DVD too", ["L1", "L3"]),
        ("and Animal Farm?", ["L1", "L2"]),
        ("Orwell is my favourite writer", ["L1"]),
    ],
)
def test_a_pick_is_amended_by_a_records_field(library, said, loans):
    reply = talk(library, *TO_CONFIRM, said)
    assert (reply.state, reply.slots["loans"]) == ("renew.CONFIRM", loans)


def test_cancelling_what_is_done_offers_to_undo_it(library):
    talk(library, *TO_CONFIRM, "yes", "actually cancel that")
    assert [step.tool for step in talk(library, "yes").steps if step.tool] == ["take_back"]


def test_asking_what_to_do_without_a_pin_is_answered(library):
    reply = talk(library, "renew my books", "I forgot my PIN, what do I do?")
    assert (reply.asking, "photo ID" in reply.text) == ("pin", True)


def test_ingesting_an_agents_folder_indexes_only_its_manuals(folder):
    done = handrail("ingest", folder)
    assert done.stdout.startswith(str(folder / "manuals"))
    assert "tools.py" not in done.stdout + done.stderr
