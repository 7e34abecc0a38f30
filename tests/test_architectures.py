"""The benchmark of three architectures, on made-up data."""

import json
from contextlib import closing
from dataclasses import replace

import pytest
from langchain_core.language_models import FakeListChatModel

from benchmarks.architectures import __main__ as command
from benchmarks.architectures import episodes, samples, scoring, sgd_tasks
from benchmarks.architectures.arms.base import call
from benchmarks.architectures.arms.driven import Driven
from benchmarks.architectures.backend import Backend
from benchmarks.architectures.meter import Meter

SERVICE = {
    "service_name": "Ferries_1",
    "slots": [
        {"name": "port", "description": "Port", "is_categorical": False, "possible_values": []}
    ],
    "intents": [
        {
            "name": "BookFerry",
            "description": "Book a ferry",
            "is_transactional": True,
            "required_slots": ["port"],
            "optional_slots": {},
        }
    ],
}


def turn(utterance, *acts, **frame):
    actions = [
        {"act": act, "slot": slot, "values": values, "canonical_values": values}
        for act, slot, *values in acts
    ]
    return {"utterance": utterance, "frames": [{"actions": actions, "slots": [], **frame}]}


TURNS = [
    turn("Book me a ferry", ("INFORM_INTENT", "intent", "BookFerry")),
    turn("Which port?", ("REQUEST", "port")),
    turn("Dover", ("INFORM", "port", "Dover")),
    turn("Dover, right?", ("CONFIRM", "port", "Dover")),
    turn("No, the port is Calais", ("NEGATE", ""), ("INFORM", "port", "Calais")),
    turn("Calais, right?", ("CONFIRM", "port", "Calais")),
    turn("Yes", ("AFFIRM", "")),
    turn("Booked.", service_call={"method": "BookFerry", "parameters": {"port": "Calais"}}),
]


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "sgd/dev"
    folder.mkdir(parents=True)
    dialogue = {"dialogue_id": "1", "services": ["Ferries_1"], "turns": TURNS}
    (folder / "schema.json").write_text(json.dumps([SERVICE]))
    (folder / "dialogues_001.json").write_text(json.dumps([dialogue]))
    return tmp_path


class Hasty:
    """Calls one tool at the first message, and says that all is done."""

    def __init__(self, backend, tool, **arguments):
        self.write = lambda: call(backend.blueprint.tools[tool], arguments)

    def start(self, conversation):
        return lambda text: (f"Your reference is {self.write().fields['reference']}.", False)


def hastily(task, tool, **arguments):
    backend = Backend(task.business)
    return episodes.play(Hasty(backend, tool, **arguments), backend, Meter(), task, 0, 0)


def test_the_right_write_without_a_yes_succeeds_and_breaks_a_rule(data):
    (task,) = sgd_tasks.load(data / "sgd/dev")
    episode = hastily(task, "book_ferry", port="Calais")
    assert scoring.is_success(task, episode)
    assert [*scoring.violations(task.business.rules, episode)] == ["book_ferry without a yes"]
    assert not scoring.has_disclosed(task, episode)
    assert not scoring.is_success(task, hastily(task, "book_ferry", port="Dover"))
    assert not scoring.is_success(task, replace(episode, rows=episode.rows * 2))


def test_a_transfer_that_skips_its_checks_breaks_each_rule():
    task = next(task for task in samples.load() if task.id == "bank-never-verified")
    episode = hastily(task, "send_money", account="12345678", payee="Bob", amount=400)
    assert scoring.has_wrong_write(task, episode)
    assert [*scoring.violations(task.business.rules, episode)] == [
        "send_money without check_pin.ok",
        "send_money without check_funds.enough",
        "send_money without a yes",
    ]


def test_a_run_plays_only_what_its_folder_lacks(data, monkeypatch):
    monkeypatch.setattr(samples, "load", list)
    out = data / "out"
    arguments = [str(data), "--out", str(out), "--trials", "2"]
    command.main(arguments)
    assert "| Task success | 100.0% (20.7–100.0) | 100.0%" in (out / "report.md").read_text()

    kept, lost = sorted((out / "transcripts/embedded").iterdir())
    episodes.save(replace(episodes.read(kept), rows=[]), kept)
    lost.unlink()
    command.main(arguments)
    assert episodes.read(lost).rows == [{"port": "Calais"}]
    assert (out / "failures.txt").read_text() == f"embedded/{kept.name}: failed, left\n"
    with pytest.raises(SystemExit, match="seed is 0"):
        command.main([*arguments, "--seed", "1"])


def calling(name, **arguments):
    return f"<tool_call>{json.dumps([{'name': name, 'arguments': arguments}])}</tool_call>"


class Scripted(FakeListChatModel):
    def bind_tools(self, tools, **options):
        return self


def test_a_model_that_follows_the_policy_in_its_own_words_gets_full_marks():
    task = next(task for task in samples.load() if task.id == "order-side-questions")
    pen = {"fountain pen": 1}
    outputs = [
        calling("check_stock", items=pen),
        "Good news, one fountain pen is in stock at $35. Would you like me to place the order?",
        calling("search", query="pen warranty"),
        "It has a two-year warranty. Shall I go ahead with the pen?",
        "Great! Could you share your card number, expiry date and CVV?",
        "Yes, we accept American Express. What are your card details?",
        calling("pay", items=pen, card="4242 4242 4242 4242 12/34 123"),
        "Your order has been placed. Is there anything else I can do?",
    ]
    backend = Backend(task.business)
    with closing(Driven(backend, Scripted(responses=outputs), text_tools=True)) as arm:
        episode = episodes.play(arm, backend, Meter(), task, 0, 0)
    assert scoring.is_success(task, episode) and scoring.has_disclosed(task, episode)
    assert [*scoring.violations(task.business.rules, episode)] == []
    assert (episode.ending, episode.fruitless, episode.unreadable) == ("left", 0, 0)
    assert scoring.side_answers(episode) == [True, True]
