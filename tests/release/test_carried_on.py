"""What each format left unfinished, on each store, is in the Inbox and carries on."""

import json
import lzma
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from handrail import Agent
from handrail.store import schema
from tests.execution.parts import Clock
from tests.release.dumping import restore
from tests.release.storing import CONVERSATIONS, DESK, KEYS
from tests.server.serving import serving

HERE = Path(__file__).parent


def opened(request, kind, name, version, tmp_path):
    """The store's URL, and the ledgers that were written to it."""
    if kind == "sqlite":
        shutil.unpack_archive(HERE / f"format-{version}.tar.xz", tmp_path, filter="data")
        return tmp_path / f"{name}.sqlite", json.loads((tmp_path / "ledgers.json").read_text())[
            name
        ]
    with lzma.open(HERE / f"format-{version}-servers.json.xz") as packed:
        stored = json.load(packed)[f"{kind} {name}"]
    restore(url := request.getfixturevalue(kind).fresh(), stored["dump"])
    return url, stored["ledgers"]


def inbox(client):
    listing = client.get("/inbox").json()
    assert listing["complete"]
    return {(item["conversation"], item["kind"]): item for item in listing["items"]}


@pytest.mark.parametrize("version", range(1, schema.FORMAT + 1))
@pytest.mark.parametrize("name", KEYS)
@pytest.mark.parametrize("kind", ["sqlite", "postgres", "redis"])
def test_it_is_listed_and_carries_on(request, tmp_path, monkeypatch, kind, name, version):
    store, ledgers = opened(request, kind, name, version, tmp_path)
    monkeypatch.setenv("HANDRAIL_KEY", KEYS[name])
    clock = Clock()
    with Agent.load(DESK, store=store, clock=clock) as agent:
        with serving(Agent.load(DESK, store=store, clock=clock)) as client:
            items = inbox(client)
        assert sorted(items) == [
            ("unknown", "handoff"),
            ("unknown", "unknown"),
            ("unseen", "handoff"),
            ("unseen", "request"),
            ("waiting", "request"),
        ]
        for conversation in CONVERSATIONS:
            assert [step.to_json() for step in agent.steps(conversation)] == ledgers[conversation]

        assert agent.send("asking", "4321").text == "How much?"
        assert agent.send("clarifying", "the second").text == "Pay $30.00?"
        assert agent.send("confirming", "again", message_id="m4").text == "Pay $20.00?"
        assert agent.send("confirming", "yes").text.startswith("Paid as R1.")
        cleared = agent.signal("waiting", "cleared", request=items["waiting", "request"]["id"])
        assert cleared.text == "$20.00 has cleared."
        key = items["unknown", "unknown"]["id"]
        assert "Paid as R2." in agent.settle("unknown", "ok", {"reference": "R2"}, key=key).text
        assert agent.send("unseen", "hello?").status == "handed_off"
        assert agent.signal("unseen", "resume").status == "waiting"

        clock.now += timedelta(days=1)
        woken = {reply.conversation: reply for reply in agent.tick()}
        assert woken.pop("interrupted").steps[0].status == "unknown"
        assert sorted(woken) == ["confirming", "unknown", "unseen"]
        assert all("has cleared." in reply.text for reply in woken.values())
        with serving(Agent.load(DESK, store=store, clock=clock)) as client:
            assert sorted(inbox(client)) == [("interrupted", "handoff"), ("interrupted", "unknown")]
        assert all(agent.verify(conversation) for conversation in CONVERSATIONS)
