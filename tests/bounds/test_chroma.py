"""A Chroma server that freezes, loses its data or wants a key, and a memory that is far behind."""

import json
import shutil
import time
from datetime import timedelta

import chromadb
import httpx
import pytest

from benchmarks import servers
from handrail import Agent, StoreError
from retrieval import Memory, link
from retrieval.embedder import Embedder
from tests.support import MONDAY, write_agent

MANUAL = "# Staff\n\n## Working from home\n\nStaff may work from home on two days a week.\n"
QUESTION = "How many days a week may staff work from home?"
SAID, ASKED = "I am allergic to zucchini.", "What did I say about my allergy?"


@pytest.fixture(scope="module")
def server():
    with servers.chroma() as server:
        yield server


@pytest.fixture
def folder(tmp_path, server, monkeypatch):
    monkeypatch.setenv("HANDRAIL_CHROMA", server.url)
    yaml = f"name: desk{abs(hash(tmp_path))}\nknowledge: manuals"
    return write_agent(tmp_path / "desk", yaml, staff=MANUAL)


def eventually(agent, text, wanted):
    """A note that could not be written waits a second for its next attempt."""
    for attempt in range(10):
        if wanted in agent.send(f"try{attempt}", text, user="ann").text:
            return True
        time.sleep(1)
    return False


def test_turns_go_on_while_it_is_frozen_and_no_note_is_lost(folder, server, monkeypatch):
    with Agent.load(folder) as agent:
        assert "two days" in agent.send("a", QUESTION).text
        with server.frozen(), monkeypatch.context() as patch:
            patch.setattr(link, "SECONDS", 0.3)
            assert "two days" not in agent.send("b", QUESTION).text
            agent.send("c", SAID, user="ann")
            agent.send("d", "I am allergic to shellfish.", user="bob")
            with pytest.raises(StoreError, match="not complete"):
                agent.erase(user="bob")
        assert eventually(agent, QUESTION, "two days")
        assert agent.erase(user="bob") == 1
    with Agent.load(folder) as agent:
        assert "zucchini" in agent.send("e", ASKED, user="ann").text
        assert "shellfish" not in agent.send("f", ASKED, user="bob").text


def test_a_note_that_waited_is_not_kept_once_another_worker_has_erased_it(folder, monkeypatch):
    remember = Memory.remember
    with Agent.load(folder) as one, Agent.load(folder) as other:

        def late(*arguments):
            other.erase("c")
            remember(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(Memory, "remember", late)
            one.send("c", SAID, user="ann")
            one.close()
        assert not other.steps("c")
        assert "zucchini" not in other.send("d", ASKED, user="ann").text


def test_answers_memory_and_erasure_return_after_it_comes_back_empty(folder, server):
    with Agent.load(folder) as agent:
        assert "two days" in agent.send("a", QUESTION, user="ann").text
        agent.send("b", ASKED, user="ann")
        server.stop()
        shutil.rmtree(server.folder / "data")
        server.start()
        assert eventually(agent, QUESTION, "two days")
        agent.send("c", SAID, user="ann")
        assert eventually(agent, ASKED, "zucchini")
        assert agent.erase("c") == 1
        assert "zucchini" not in agent.send("d", ASKED, user="ann").text


def test_every_request_has_the_tenant_database_and_key(folder, server, monkeypatch):
    httpx.post(f"{server.url}/api/v2/tenants", json={"name": "acme"}).raise_for_status()
    httpx.post(f"{server.url}/api/v2/tenants/acme/databases", json={"name": "desk"})
    for name, value in {"TENANT": "acme", "DATABASE": "desk", "KEY": "ck-test"}.items():
        monkeypatch.setenv(f"HANDRAIL_CHROMA_{name}", value)
    keys, send = set(), httpx.Client.send

    def watched(client, request, **options):
        if request.url.port == server.port:
            keys.add(request.headers.get("X-Chroma-Token"))
        return send(client, request, **options)

    monkeypatch.setattr(httpx.Client, "send", watched)
    with Agent.load(folder) as agent:
        assert "two days" in agent.send("a", QUESTION, user="ann").text
    assert keys == {"ck-test"}
    with chromadb.HttpClient(server.url, tenant="acme", database="desk") as client:
        assert len(client.list_collections()) == 3


def test_a_recall_embeds_a_portion_of_a_long_journal_and_finds_its_oldest_note(home, monkeypatch):
    memory = Memory(home, "bank")
    memory.remember("ann", "old", SAID, MONDAY - timedelta(400))
    (journal,) = home.rglob("journal.jsonl")
    note = json.loads(journal.read_text())
    with journal.open("a") as file:
        for n in range(1, 3000):
            file.write(
                "\n" + json.dumps(note | {"at": note["at"] + n, "text": f"Order {n} is late"})
            )
    embedded, documents = [], Embedder.documents
    monkeypatch.setattr(
        Embedder, "documents", lambda self, texts: embedded.extend(texts) or documents(self, texts)
    )
    assert [found.text for found in memory.recall("ann", "zucchini", now=MONDAY)] == [SAID]
    first = len(embedded)
    assert first < 250
    memory.remember("ann", "new", "My order came at last", MONDAY)
    assert len(set(embedded)) == len(embedded) > first
    assert len(embedded) + journal.read_text().count("\n") == 3001
