import json
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from retrieval import Memory, RetrievalError, chroma, default_encoder
from retrieval.memory.periods import find_period

NOW = datetime(2026, 3, 12, 15, tzinfo=UTC)
REMOTE = "The head of Department A said that remote work is allowed on Fridays"
TRAVEL = "The head of Department A said the travel policy needs two approvals"
ALLERGY = "I am allergic to zucchini"


def ago(days):
    return NOW - timedelta(days)


def recalled(memory, query, user="ann", **options):
    return [found.text for found in memory.recall(user, query, now=NOW, **options)]


def fill(memory):
    memory.remember("ann", "old", TRAVEL, ago(60))
    memory.remember("ann", "old", ALLERGY, ago(60))
    memory.remember("ann", "recent", REMOTE, ago(7))
    memory.remember("ann", "recent", "ok thanks", ago(7))
    memory.remember("bob", "his", "I am allergic to shellfish", ago(7))


@pytest.fixture(params=["embedded", "server"])
def memory(request, tmp_path):
    url = request.getfixturevalue("chroma_server") if request.param == "server" else None
    with Memory(tmp_path, str(tmp_path), chroma_url=url) as memory:
        fill(memory)
        yield memory


def test_notes_are_found_by_meaning_and_date(memory):
    policy = "that policy the head of Department A mentioned"
    assert recalled(memory, f"{policy} last week") == [REMOTE]
    assert recalled(memory, f"{policy} in January") == [TRAVEL]
    assert recalled(memory, "what did I tell you last week?") == [REMOTE]
    assert recalled(memory, "what did I tell you yesterday?") == []
    assert recalled(memory, "is there parking?") == []
    (found,) = memory.recall("ann", "do I have any allergies?", now=NOW)
    assert (found.text, found.at, found.conversation) == (ALLERGY, ago(60), "old")


def test_notes_belong_to_one_user_and_skip_the_current_conversation(memory):
    assert recalled(memory, "my allergy", user="bob") == ["I am allergic to shellfish"]
    assert recalled(memory, "my allergy", user="../ann") == []
    assert recalled(memory, "my allergy", exclude="old") == []


@pytest.mark.parametrize(
    ("what", "left"),
    [
        ({"user": "ann"}, []),
        ({"conversation": "old"}, [REMOTE]),
        ({"before": ago(30)}, [REMOTE]),
        ({"user": "bob", "conversation": "old"}, [REMOTE, TRAVEL]),
    ],
)
def test_forgetting_takes_only_what_it_names(memory, what, left):
    assert len(recalled(memory, "the head of Department A")) == 2
    memory.forget(**what)
    assert sorted(recalled(memory, "the head of Department A")) == left
    assert recalled(memory, "my allergy", user="bob")


@pytest.mark.parametrize("searched", [False, True])
@pytest.mark.parametrize("what", [{"user": "ann"}, {"conversation": "old"}, {"before": ago(30)}])
def test_forgotten_words_and_vectors_are_in_no_file(tmp_path, what, searched):
    def stored():
        return b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())

    memory = Memory(tmp_path, "bank")
    fill(memory)
    vector = default_encoder().encode_once([TRAVEL, ALLERGY, REMOTE])[1, :8].tobytes()
    if searched:
        recalled(memory, "my allergy")
        recalled(memory, "my allergy", user="bob")
        assert vector in stored()
    assert b"zucchini" in stored()
    memory.forget(**what)
    assert b"zucchini" not in stored()
    assert vector not in stored()


@pytest.mark.parametrize("count", [1, 3])
def test_scrubbing_clears_spare_slots_and_keeps_vectors(tmp_path, count):
    vectors = np.eye(count, 8, dtype=np.float32)
    with chroma.embedded(tmp_path, "notes") as collection:
        collection.add([str(row) for row in range(count)], vectors)
    files = [*tmp_path.glob("*/data_level0.bin"), *tmp_path.glob("*/length.bin")]
    for file in files:
        file.write_bytes(file.read_bytes()[:-16] + b"4111111111111111")
    chroma.scrub(tmp_path)
    assert [b"4111" in file.read_bytes() for file in files] == [False, False]
    with chroma.embedded(tmp_path, "notes") as collection:
        assert collection.query(vectors, n_results=1)["ids"] == [[str(n)] for n in range(count)]


WORKER = """
import sys
from datetime import UTC, datetime
from retrieval import Memory
home, name, rounds = sys.argv[1:]
memory, now = Memory(home, "bank"), datetime.now(UTC)
for number in range(int(rounds)):
    memory.remember("ann", f"{name}{number}", f"My locker is {name} {number}", now)
    print(number)
    assert memory.recall("ann", "my locker", now=now)
    memory.remember("ann", "brief", "Something to drop", now)
    memory.forget(conversation="brief")
"""


def test_processes_lose_nothing_even_when_one_is_killed(tmp_path, spawn):
    steady, doomed = spawn(WORKER, tmp_path, "red", 4), spawn(WORKER, tmp_path, "blue", 999)
    for _ in range(4):
        doomed.stdout.readline()
    doomed.kill()
    assert steady.wait() == 0
    assert set(recalled(Memory(tmp_path, "bank"), "my locker", k=99)) >= {
        f"My locker is {name} {number}" for name in ("red", "blue") for number in range(4)
    }


def test_notes_survive_a_change_of_embedding_model(tmp_path):
    fill(memory := Memory(tmp_path, "bank"))
    assert recalled(memory, "my allergy") == [ALLERGY]
    other = Memory(tmp_path, "bank", embeddings=DeterministicFakeEmbedding(size=8))
    assert recalled(other, "my allergy") == [ALLERGY]
    assert recalled(Memory(tmp_path, "bistro"), "my allergy") == []


def test_misuse_and_newer_formats_are_refused(tmp_path):
    fill(memory := Memory(tmp_path, "bank"))
    with pytest.raises(RetrievalError, match="what to forget"):
        memory.forget()
    with pytest.raises(RetrievalError, match="empty"):
        memory.remember("", "c", ALLERGY, NOW)
    for about in tmp_path.rglob("about.json"):
        about.write_text(json.dumps({"format": 99}))
    with pytest.raises(RetrievalError, match="format 99"):
        recalled(memory, "my allergy")


@pytest.mark.parametrize(
    ("phrase", "first", "last"),
    [
        ("yesterday", "2026-03-11", "2026-03-11"),
        ("Last week", "2026-03-02", "2026-03-08"),
        ("on Monday", "2026-03-09", "2026-03-09"),
        ("3 days ago", "2026-03-09", "2026-03-09"),
        ("two weeks ago", "2026-02-23", "2026-03-01"),
        ("last month", "2026-02-01", "2026-02-28"),
        ("in December", "2025-12-01", "2025-12-31"),
        ("on the 3rd of March", "2026-03-03", "2026-03-03"),
        ("the past 5 days", "2026-03-07", "2026-03-12"),
    ],
)
def test_date_phrases(phrase, first, last):
    period = find_period(f"the fee {phrase}", NOW)
    assert period.start.date() == date.fromisoformat(first)
    assert period.end.date() - timedelta(1) == date.fromisoformat(last)
    assert period.rest == "the fee"


@pytest.mark.parametrize("text", ["may I ask", "on February 31", "my last weekly report"])
def test_other_words_are_no_date(text):
    assert find_period(text, NOW) is None
