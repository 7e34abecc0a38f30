"""Who may read what, with and without a model."""

from contextlib import ExitStack

import pytest
from langchain_core.documents import Document
from langchain_core.runnables import RunnableLambda

from handrail import Agent
from handrail.checker.check import Checker
from handrail.definition import loader
from tests.support import ScriptedModel, commands, talk, write_agent

CLUB = """
name: club
knowledge: manuals
knowledge_access: {staff.md: internal, "visits.md#Alarm": internal, members: flows}
slots:
  number: {type: integer, ask: "What is your number?"}
  day: {type: date, ask: "Which day?"}
flows:
  court:
    examples: [I want to book a court]
    states:
      WHO: {collect: [number], call: verify, on: {member: DAY, stranger: END}}
      DAY: {collect: [day], knowledge: [members], next: END}
      END: {say: Goodbye., end: done}
"""
TOOLS = """
@tool(read_only=True)
def verify(number: int) -> Literal["member", "stranger"]:
    return "member" if number == 7 else "stranger"
"""
VISITS = (
    "# Visits\n## Parking\nParking is free for two hours.\n## Alarm\nThe alarm code is heron.\n"
)
STAFF = "# Staff\n## Refunds\nStaff may refund up to $90 without asking a manager.\n"
GATE = "# Gate\nThe password for the side gate is walrus.\n"
SECRETS = {
    "How much may staff refund without asking a manager?": "$90",
    "What is the alarm code?": "heron",
    "What is the password for the side gate?": "walrus",
}
REFUND, ALARM, PASSWORD = SECRETS
BOOK = "I want to book a court"


def write_club(folder, yaml=CLUB):
    write_agent(folder, yaml, TOOLS, visits=VISITS, staff=STAFF)
    (folder / "manuals/members").mkdir()
    (folder / "manuals/members/gate.md").write_text(GATE)
    return folder


def told(reply):
    """The secrets anywhere in a reply, its sources and its steps."""
    return {secret for secret in SECRETS.values() if secret in str(reply.to_json())}


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    return write_club(tmp_path_factory.mktemp("club"))


@pytest.fixture
def load(club, monkeypatch):
    """Its agents share one index."""
    monkeypatch.setenv("HANDRAIL_HOME", str(club / "home"))
    with ExitStack() as stack:
        yield lambda folder=club, **options: stack.enter_context(
            Agent.load(folder, store="memory", **options)
        )


def test_with_no_marks_anybody_reads_everything(load, club):
    unmarked = club / "unmarked.yaml"
    unmarked.write_text("\n".join(line for line in CLUB.split("\n") if "_access" not in line))
    agent = load(unmarked)
    for question, secret in SECRETS.items():
        assert secret in agent.send(secret.strip("$"), question).text


@pytest.mark.parametrize(
    ("before", "readable"),
    [
        ([], set()),
        ([BOOK], set()),
        ([BOOK, "8"], set()),
        ([BOOK, "7"], {"walrus"}),
        ([BOOK, "7", "tomorrow"], set()),
        ([BOOK, "7", "cancel"], set()),
    ],
    ids=["idle", "unverified", "refused", "verified", "ended", "cancelled"],
)
def test_a_customer_reads_only_what_the_state_opens(load, before, readable):
    agent = load()
    replies = [talk(agent, *before, q, conversation=f"c{n}") for n, q in enumerate(SECRETS)]
    assert set().union(*map(told, replies)) == readable
    assert "two hours" in talk(agent, *before, "Is parking free?").text


def test_a_model_that_answers_sees_only_what_the_customer_may_read(load):
    model = ScriptedModel()
    agent = load(model=model)

    def answering_prompt(question):
        read = commands(("question", "", question, question))
        model.outputs[:] = [read] * (1 + (question != PASSWORD)) + [{"answer": ""}] * 2
        assert told(talk(agent, question)) == set()
        return model.prompts[-1]

    for question, secret in SECRETS.items():
        prompt = answering_prompt(question)
        assert "two hours" in prompt
        assert secret not in prompt
    assert not any("walrus" in prompt for prompt in model.prompts)
    model.outputs[:] = [commands(("start", "court"))]
    assert talk(agent, BOOK, "7").state == "court.DAY"
    model.outputs[:] = [
        commands(("question", "", PASSWORD, PASSWORD)),
        {"answer": "The side gate's password is walrus.", "excerpts": [1]},
    ]
    assert [source.document for source in talk(agent, PASSWORD).sources] == ["members/gate.md"]


def test_an_internal_manual_guides_a_models_choice(load):
    model = ScriptedModel(outputs=[commands(("start", "court"))])
    assert talk(load(model=model), "I need a refund from your staff").state == "court.WHO"
    (prompt,) = model.prompts
    assert "$90" in prompt


def test_words_written_in_sight_of_an_internal_manual_are_asked_for_afresh(load):
    leak, plain = (commands(("question", "", text, REFUND)) for text in ("Is it ninety?", REFUND))
    model = ScriptedModel(outputs=[leak, plain, {"answer": ""}])
    reply = talk(load(model=model), REFUND)
    assert ["$90" in prompt for prompt in model.prompts] == [True, False, False]
    assert "ninety" not in reply.text + model.prompts[-1]


def test_the_agents_retriever_keeps_the_marks(load):
    agent = load()

    def found(state):
        documents = agent.retriever(state, k=9).invoke(PASSWORD)
        return {(each.metadata["document"], each.metadata["section"]) for each in documents}

    assert found(None) == found("court.WHO") == {("visits.md", "Parking")}
    assert found("court.DAY") == {("members/gate.md", "")}


@pytest.mark.parametrize(
    ("metadata", "is_read"),
    [
        ({"source": "news.md"}, True),
        ({"source": "staff.md"}, False),
        ({"source": "C:\\club\\manuals\\staff.md"}, False),
        ({"source": "/srv/manuals/members/gate.md"}, False),
        ({"source": "visits.md"}, False),
        ({}, False),
    ],
)
def test_another_retrievers_documents_are_held_to_the_marks(load, metadata, is_read):
    agent = load(retriever=RunnableLambda(lambda _: [Document(STAFF, metadata=metadata)]))
    assert bool(told(talk(agent, REFUND))) == is_read


def test_a_marked_file_that_is_renamed_is_not_laid_open(tmp_path):
    folder = write_club(tmp_path)
    with Agent.load(folder, store="memory") as agent:
        (folder / "manuals/staff.md").rename(folder / "manuals/team.md")
        reply = talk(agent, REFUND)
    assert (told(reply), reply.text) == (set(), "I can't look that up at the moment.")


@pytest.mark.parametrize(
    ("old", "new", "codes"),
    [
        ("", "", []),
        ("{staff.md:", "{stuff.md:", ["empty-access"]),
        (" knowledge: [members],", "", ["unread-knowledge"]),
        ("[number],", "[number], knowledge: [members/gate.md],", ["unguarded-knowledge"]),
        ("    states:", "    knowledge: [members]\n    states:", ["unguarded-knowledge"]),
    ],
)
def test_the_checker_finds_a_mark_that_does_not_do_its_job(tmp_path, old, new, codes):
    report = Checker(loader.load(write_club(tmp_path, CLUB.replace(old, new)))).check()
    found = [finding.problem.code for finding in report.findings]
    assert [code for code in found if code.endswith(("knowledge", "access"))] == codes
