"""A large index: peak memory while ingesting, and scoped queries beside plain Chroma ones.

The manuals are doc2dial's sentences, shuffled so that no two chunks are alike.
"""

import argparse
import random
import resource
import sys
import time
from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import chromadb
import numpy as np
from chromadb.config import Settings

from benchmarks.retrieval_corpus import Page, load
from retrieval import Index, default_encoder
from retrieval.sentences import sentences

FOLDERS = 10
SECTIONS = 20
QUERIES = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds doc2dial/")
    parser.add_argument("--chunks", type=int, default=20_000)
    parser.add_argument("--keep", type=Path, help="work in this folder, and reuse its index")
    arguments = parser.parse_args()
    if not (arguments.data / "doc2dial").is_dir():
        parser.error(f"{arguments.data} has no doc2dial folder")
    pages, questions = load(arguments.data)
    with TemporaryDirectory() as scratch:
        work = arguments.keep or Path(scratch)
        write_manuals(pages, work / "manuals", arguments.chunks)
        # In a process of its own, so that the peak is that of ingestion alone.
        process = get_context("spawn").Process(target=ingest, args=(work,))
        process.start()
        process.join()
        compare(work, Path(scratch), list(dict.fromkeys(question.text for question in questions)))


def write_manuals(pages: list[Page], folder: Path, chunks: int) -> None:
    lines = [line for page in pages for line in page.text.splitlines()]
    pool = [each for line in lines for each in sentences(line) if 40 < len(each) < 250]
    chance = random.Random(0)
    for number in range(chunks // SECTIONS):
        text = f"# {chance.choice(pages).title}\n"
        for section in range(SECTIONS):
            body = "Note:"
            while len(body) < 650:
                body += f" {chance.choice(pool)}"
            text += f"\n## Part {section}\n\n{body}\n"
        path = folder / f"team{number % FOLDERS}" / f"{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def ingest(work: Path) -> None:
    began = time.perf_counter()
    with Index(work / "manuals", work / "home") as index:
        report = index.ingest()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / 1e6 * (1 if sys.platform == "darwin" else 1024)
    print(
        f"Ingested {report.chunks:,} chunks ({report.embedded:,} embedded) in "
        f"{time.perf_counter() - began:.0f} s, peak memory {megabytes:.0f} MB",
        flush=True,
    )


def plain_collection(work: Path, scratch: Path) -> chromadb.Collection:
    """The same vectors in a collection with Chroma's defaults, and no texts, which favours it."""
    settings = Settings(anonymized_telemetry=False)
    (database,) = (work / "home").rglob("chroma.sqlite3")
    source = chromadb.PersistentClient(database.parent, settings).get_collection("chunks")
    client = chromadb.PersistentClient(scratch / "plain", Settings(anonymized_telemetry=False))
    plain = client.create_collection("plain", embedding_function=None)
    for offset in range(0, source.count(), 2000):
        part = source.get(limit=2000, offset=offset, include=["embeddings", "metadatas"])
        folders = [str(about["document"]).split("/")[0] for about in part["metadatas"] or []]
        plain.add(part["ids"], part["embeddings"], [{"in": f} for f in folders])
    return plain


def compare(work: Path, scratch: Path, queries: list[str]) -> None:
    plain, embed = plain_collection(work, scratch), default_encoder().encode_once
    half = [f"team{number}" for number in range(FOLDERS // 2)]
    with Index(work / "manuals", work / "home") as index:
        searches: dict[str, Callable[[str], object]] = {
            "Chroma, no filter": lambda q: plain.query(embed([q]), n_results=3),
            "Chroma, a tenth": lambda q: plain.query(
                embed([q]), n_results=3, where={"in": "team0"}
            ),
            "Handrail, one file": lambda q: index.search(q, scope=["team0/0.md"]),
            "Handrail, a tenth": lambda q: index.search(q, scope=["team0"]),
            "Handrail, a half": lambda q: index.search(q, scope=half),
            "Handrail, everything": index.search,
        }
        first = {name: _seconds(search, "First query") for name, search in searches.items()}
        seconds: dict[str, list[float]] = {name: [] for name in searches}
        chance = random.Random(0)
        for query in chance.sample(queries, QUERIES):
            # Interleaved in a random order. Trailing spaces keep the encoder's cache out of it.
            for spaces, name in enumerate(chance.sample(list(searches), len(searches))):
                seconds[name].append(_seconds(searches[name], query + " " * spaces))
    base = np.percentile(seconds["Chroma, no filter"], 95)
    for name, taken in seconds.items():
        p95 = np.percentile(taken, 95)
        print(
            f"{name}: p95 {1000 * p95:.1f} ms ({p95 / base:.2f} times Chroma without a filter), "
            f"first query {first[name]:.2f} s"
        )


def _seconds(search: Callable[[str], object], query: str) -> float:
    began = time.perf_counter()
    search(query)
    return time.perf_counter() - began


if __name__ == "__main__":
    main()
