"""Long-term memory as a customer meets it."""

from datetime import timedelta

import pytest

from handrail import Agent
from tests.support import MONDAY, ScriptedModel, commands, write_agent

SAID = "The head of Department A mentioned a new policy on working from home on Fridays."
ASKED = "What was that policy the head of Department A mentioned last week?"


@pytest.fixture
def folder(tmp_path):
    manual = "# Staff\n\n## Working from home\n\nStaff may work from home on two days a week.\n"
    folder = write_agent(tmp_path / "desk", "name: desk\nknowledge: manuals", staff=manual)
    with Agent.load(folder, clock=lambda: MONDAY - timedelta(days=5)) as agent:
        agent.send("old", SAID, user="ann")
    return folder


def ask(folder, user, **options):
    with Agent.load(folder, clock=lambda: MONDAY, **options) as agent:
        return agent.send(f"new-{user}", ASKED, user=user)


def test_embedded_mode_recalls_it_and_looks_it_up(folder):
    reply = ask(folder, "ann")
    assert SAID in reply.text
    assert "two days a week" in reply.text


def test_asking_again_recalls_what_was_said_and_not_the_earlier_question(folder):
    with Agent.load(folder, clock=lambda: MONDAY - timedelta(days=4)) as agent:
        agent.send("between", ASKED, user="ann")
        agent.send("later", "What did I say about the head of Department A?", user="ann")
    assert SAID in ask(folder, "ann").text


@pytest.mark.parametrize("user", ["bob", None])
def test_nobody_else_hears_of_it(folder, user):
    assert "Fridays" not in ask(folder, user).text


def test_it_enters_a_models_prompts(folder):
    answer = {"answer": "It was about working from home on Fridays.", "excerpts": []}
    model = ScriptedModel(outputs=[commands(("question", "", ASKED)), answer])
    assert ask(folder, "ann", model=model).text.startswith(answer["answer"])
    assert all(SAID in prompt for prompt in model.prompts)


@pytest.mark.parametrize(
    "how", [{"user": "ann"}, {"conversation": "old"}, {"older_than": timedelta(days=2)}]
)
def test_erasure_and_expiry_cover_it(folder, how):
    with Agent.load(folder, clock=lambda: MONDAY) as agent:
        assert agent.erase(**how) == 1
    assert "Fridays" not in ask(folder, "ann").text
