"""Retrieval, answers and ingestion on doc2dial, beside the stock LangChain and Chroma pipeline.

Both use the same encoder. Needs the `dev` extra.
"""

import argparse
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from chromadb.config import Settings
from langchain_chroma import Chroma
from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter

from benchmarks.retrieval_corpus import Page, Question, load, out_of_scope, write
from retrieval import Encoder, Index, default_encoder, quote

Search = Callable[[Question], list[tuple[str, str]]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds doc2dial/ and clinc150/")
    parser.add_argument("--rounds", type=int, default=3, help="ingestions of each pipeline")
    parser.add_argument("--rerank", action="store_true", help="measure the reranker instead")
    arguments = parser.parse_args()
    if not (arguments.data / "doc2dial").is_dir():
        parser.error(f"{arguments.data} has no doc2dial folder")
    pages, questions = load(arguments.data)
    opening = [question for question in questions if not question.history]
    following = [question for question in questions if question.history]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "pages")
        write(pages, folder)
        if arguments.rerank:
            compare_reranker(folder, Path(scratch, "home"), opening)
            return
        stock, home = ingest_both(pages, folder, Path(scratch), max(arguments.rounds, 1))
        with Index(folder, home) as index:
            report("Opening, stock", opening, stock_search(stock, lambda q: q.text))
            report("Opening, Handrail", opening, our_search(index))
            report("Follow-up, stock", following, stock_search(stock, lambda q: q.text))
            report("Follow-up, stock with history", following, stock_search(stock, with_history))
            report("Follow-up, Handrail", following, our_search(index))
            report_answers(index, pages, opening, out_of_scope(arguments.data))


def compare_reranker(folder: Path, home: Path, questions: list[Question]) -> None:
    for rerank in (False, True):
        with Index(folder, home, rerank=rerank) as index:
            index.ingest()
            index.search("Loads the model")
            report(f"Opening, {'with' if rerank else 'no'} reranker", questions, our_search(index))


def ingest_both(pages: list[Page], folder: Path, scratch: Path, rounds: int) -> tuple[Chroma, Path]:
    """In turns, so that a busy machine slows both alike."""
    encoder = Encoder()  # The same model, with a cache of its own.
    for each in (encoder, default_encoder()):
        each.encode(["Loads the model"])
    Chroma("warm", persist_directory=str(scratch / "warm"), client_settings=_settings())
    for number in range(rounds):
        home = scratch / f"home{number}"
        times = [_clocks()]
        stock = ingest_stock(pages, encoder, scratch / f"stock{number}")
        times.append(_clocks())
        for _ in range(2):
            with Index(folder, home) as index:
                index.ingest()
            times.append(_clocks())
        for clock, name in enumerate(("wall", "CPU")):
            theirs, ours, again = (times[n + 1][clock] - times[n][clock] for n in range(3))
            print(
                f"Ingestion, {name} time: stock {theirs:.1f} s, Handrail {ours:.1f} s "
                f"({ours / theirs:.2f} times), unchanged {again:.3f} s ({again / ours:.2%})"
            )
    return stock, home


def ingest_stock(pages: list[Page], encoder: Encoder, home: Path) -> Chroma:
    # Without the title line, which its splitter often turns into a chunk that answers nothing.
    documents = [Document(page.text, metadata={"source": page.file}) for page in pages]
    splitter = RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=200)
    return Chroma.from_documents(
        splitter.split_documents(documents),
        encoder,
        persist_directory=str(home),
        client_settings=_settings(),
    )


def with_history(question: Question) -> str:
    """Newest first, as the encoder drops the end of a long text."""
    return " ".join([question.text, *reversed(question.history)])


def stock_search(stock: Chroma, query: Callable[[Question], str]) -> Search:
    return lambda question: [
        (found.metadata["source"], found.page_content)
        for found in stock.similarity_search(query(question), k=3)
    ]


def our_search(index: Index) -> Search:
    return lambda question: [
        (found.document, found.text)
        for found in index.search(question.text, history=question.history)
    ]


def report(name: str, questions: list[Question], search: Search) -> None:
    span, document, first, seconds = [], [], [], []
    for question in questions:
        began = time.perf_counter()
        found = search(question)
        seconds.append(time.perf_counter() - began)
        span.append(any(question.is_held_by(*chunk) for chunk in found))
        first.append(question.is_held_by(*found[0]))
        document.append(any(file == question.page.file for file, _ in found))
    print(
        f"{name} ({len(questions)}): span in top 3 {fmean(span):.3f}, in top 1 {fmean(first):.3f}, "
        f"right document {fmean(document):.3f}, median {1000 * median(seconds):.0f} ms",
        flush=True,
    )


def report_answers(
    index: Index, pages: list[Page], questions: list[Question], unrelated: list[str]
) -> None:
    def answered(text: str, scope: Iterable[str] = ()) -> bool:
        return quote(text, index.search(text, scope=list(scope))) is not None

    quotations = [(q, quote(q.text, index.search(q.text))) for q in questions]
    given = [(question, found) for question, found in quotations if found]
    overlaps = sum(q.is_overlapped_by(found.excerpts[0].document, found.text) for q, found in given)
    print(f"Opening questions answered: {len(given) / len(questions):.3f}")
    print(f"Out-of-scope ones answered ({len(unrelated)}): {fmean(map(answered, unrelated)):.3f}")
    print(
        f"Quotation overlaps the gold span: {overlaps / len(questions):.3f} of all, "
        f"at a median of {median(len(found.text) for _, found in given):.0f} characters"
    )
    # Many pages come in two versions, so every page with the same title is withheld.
    withheld = [
        answered(q.text, (page.file for page in pages if page.title != q.page.title))
        for q in questions
    ]
    print(f"Answered though the document was withheld: {fmean(withheld):.3f}", flush=True)


def _settings() -> Settings:
    return Settings(anonymized_telemetry=False, is_persistent=True)


def _clocks() -> tuple[float, float]:
    return time.perf_counter(), time.process_time()


if __name__ == "__main__":
    main()
