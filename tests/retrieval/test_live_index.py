"""Ingestion by other processes, while this one searches."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from retrieval import Index, RetrievalError

EMBEDDINGS = DeterministicFakeEmbedding(size=16)
OPEN = """
import sys
from pathlib import Path
from langchain_core.embeddings import DeterministicFakeEmbedding
from retrieval import Index
folder, home, url = sys.argv[1:]
index = Index(folder, home, chroma_url=url or None, embeddings=DeterministicFakeEmbedding(size=16))
"""
REWRITE = f"""{OPEN}
for number in range(5):
    draft = Path(folder, ".draft")
    draft.write_text(f"This is edition {{number}}.")
    draft.rename(Path(folder, "edition.md"))
    index.ingest()
"""
STALL = f"""{OPEN}
def stall(done, total, document):
    if done == 200:
        print("halfway")
        input()
index.ingest(stall)
"""


@pytest.fixture(params=["embedded", "server"])
def url(request):
    return request.getfixturevalue("chroma_server") if request.param == "server" else ""


@pytest.fixture
def live(folder, index_home, url):
    with Index(folder, index_home, chroma_url=url or None, embeddings=EMBEDDINGS) as index:
        index.ingest()
        yield index


def test_searches_stay_whole_while_another_process_ingests(live, spawn, folder, index_home, url):
    writer = spawn(REWRITE, folder, index_home, url)

    def search(scope):
        sizes = set()
        while writer.poll() is None:
            sizes.add(len(live.search("fee", scope=scope, k=99)))
        return sizes

    before = len(live.search("fee", k=99))
    with ThreadPoolExecutor() as pool:
        everything, fees = pool.map(search, [[], ["fees.md"]])
    assert writer.returncode == 0
    assert everything <= {before, before + 1}
    assert fees == {3}
    assert live.search("edition", scope=["edition.md"])[0].text == "This is edition 4."


def test_a_killed_ingestion_leaves_the_live_index(live, spawn, folder, index_home, url):
    before = live.search("fee", k=999)
    for number in range(250):
        (folder / f"note{number}.txt").write_text(f"Note number {number}.")
    writer = spawn(STALL, folder, index_home, url)
    assert writer.stdout.readline() == "halfway\n"
    writer.kill()
    writer.wait()
    with Index(folder, index_home, chroma_url=url or None, embeddings=EMBEDDINGS) as fresh:
        assert fresh.search("fee", k=999) == before
        assert fresh.ingest().added == 250
    assert len(live.search("fee", k=999)) == len(before) + 250
    assert len(list(index_home.rglob("chroma.sqlite3"))) == (0 if url else 1)


def test_workers_that_start_together_ingest_once(spawn, folder, index_home):
    code = f"{OPEN}\nprint(index.ingest().added, len(index.search('fee')))"
    workers = [spawn(code, folder, index_home, "") for _ in range(3)]
    assert sorted(worker.communicate()[0] for worker in workers) == ["0 3\n", "0 3\n", "4 3\n"]


def test_hosts_share_an_index_on_a_server(folder, tmp_path, chroma_server):
    with (
        Index(folder, tmp_path / "one", chroma_url=chroma_server) as one,
        Index(folder, tmp_path / "two", chroma_url=chroma_server) as two,
    ):
        one.ingest()
        assert not two.ingest().changed
        assert two.search("I mislaid my card")[0].document == "security.md"


def test_an_unreachable_server_is_named(folder, index_home, closed_url):
    with pytest.raises(RetrievalError, match=f"Chroma server at {closed_url}"):
        Index(folder, index_home, chroma_url=closed_url).ingest()
