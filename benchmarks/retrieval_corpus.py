"""doc2dial as a knowledge folder, for the retrieval benchmarks.

The data folder holds `doc2dial/documents.jsonl` and `questions.jsonl` (Feng et al. 2020,
doc2dial/sharedtask-dialdoc2021) and `clinc150/data_full.json` (Larson et al. 2019, clinc/oos-eval).
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Page:
    file: str
    title: str
    text: str


@dataclass(frozen=True)
class Question:
    text: str
    history: list[str]
    page: Page
    start: int
    end: int

    def is_held_by(self, document: str, chunk: str) -> bool:
        """Whether a chunk is from the right page and holds the middle of the gold span."""
        middle = self._offset((self.start + self.end) // 2)
        return any(start <= middle < end for start, end in self._places(document, chunk))

    def is_overlapped_by(self, document: str, quotation: str) -> bool:
        first, last = self._offset(self.start), self._offset(self.end)
        places = [place for line in quotation.split("\n") for place in self._places(document, line)]
        return any(start < last and first < end for start, end in places)

    def _offset(self, position: int) -> int:
        return len(_letters(self.page.title + self.page.text[:position]))

    def _places(self, document: str, text: str) -> list[tuple[int, int]]:
        # Compared by letters and digits alone, since readers differ in spacing and list markers.
        whole, part = _letters(self.page.title + self.page.text), _letters(text)
        start = whole.find(part) if document == self.page.file else -1
        return [(start, start + len(part))] if start >= 0 else []


def load(data: Path) -> tuple[list[Page], list[Question]]:
    pages = {
        record["doc_id"]: Page(f"{number:03}.md", record["doc_id"].split("#")[0], record["text"])
        for number, record in enumerate(_records(data / "doc2dial" / "documents.jsonl"))
    }
    questions = [
        Question(
            record["question"],
            [turn["text"] for turn in record["history"]],
            pages[record["doc_id"]],
            record["gold_start"],
            record["gold_end"],
        )
        for record in _records(data / "doc2dial" / "questions.jsonl")
    ]
    return list(pages.values()), questions


def out_of_scope(data: Path) -> list[str]:
    splits = json.loads((data / "clinc150" / "data_full.json").read_text("utf-8"))
    return [text for name in ("oos_train", "oos_val") for text, _ in splits[name]]


def write(pages: list[Page], folder: Path) -> None:
    folder.mkdir(parents=True)
    for page in pages:
        (folder / page.file).write_text(f"# {page.title}\n\n{page.text}", "utf-8")


def _records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
