"""The embedded sentence encoder: all-MiniLM-L6-v2 on ONNX Runtime."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from langchain_core.embeddings import Embeddings
from numpy.typing import NDArray

from retrieval import runtime
from retrieval.hub import ENCODER
from retrieval.words import STOP_WORDS, encodable, stems

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

Vectors = NDArray[np.float32]

DIMENSIONS = 384
MAX_TOKENS = 256
# Well past what MAX_TOKENS can hold, and spares tokenising a megabyte to keep its first page.
_MAX_CHARACTERS = 4000
# Larger batches fall out of the processor's cache and run slower.
_BATCH_TOKENS = 512
# About 60 MB, or some 5,000 sentences.
_REMEMBERED_VECTORS = 80_000


@dataclass(frozen=True)
class Encoded:
    vector: Vectors
    terms: tuple[str, ...]
    """The stems of the words that carry meaning."""
    states: NDArray[np.float16]
    """A vector for each term, in the sense that it has in this text."""

    @property
    def size(self) -> int:
        return len(self.terms) + 2


class Encoder(Embeddings):
    """Turns texts into unit vectors. Thread-safe, and loads its model on first use."""

    model = ENCODER.repository

    def __init__(self, folder: Path | None = None) -> None:
        """`folder` holds `tokenizer.json` and `model.onnx`, for machines without a network."""
        self._folder = folder
        self._loading = threading.Lock()
        self._runtime: tuple[CompiledTokenizer, Any] | None = None
        self._remembering = threading.Lock()
        self._recent: OrderedDict[str, Encoded] = OrderedDict()
        self._held = 0

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row a text. Recent texts are not embedded again."""
        vectors = [each.vector for each in self.read(texts)]
        return np.array(vectors, np.float32).reshape(-1, DIMENSIONS)

    def read(self, texts: Sequence[str]) -> list[Encoded]:
        """As `encode`, and from the same run of the model, with a vector for each word."""
        texts = [text[:_MAX_CHARACTERS] for text in texts]
        with self._remembering:
            known = {text: self._recent[text] for text in texts if text in self._recent}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for position, ids, states in self._run(new):
            known[new[position]] = self._by_word(ids, states)
        with self._remembering:
            for text, encoded in known.items():
                self._held += 0 if text in self._recent else encoded.size
                self._recent[text] = encoded
                self._recent.move_to_end(text)
            while self._held > _REMEMBERED_VECTORS:
                self._held -= self._recent.popitem(last=False)[1].size
        return [known[text] for text in texts]

    def encode_once(self, texts: Sequence[str]) -> Vectors:
        """As `encode`, for bulk work that would only push useful texts out of the cache."""
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        for position, _, states in self._run(texts):
            vectors[position] = states.sum(axis=0)
        return unit(vectors)

    def _run(self, texts: Sequence[str]) -> Iterator[tuple[int, list[int], Vectors]]:
        """Each text's position, its tokens, and the model's vector for each token."""
        if not texts:
            return
        tokenizer, session = self._load()
        tokens = [tokenizer.encode(encodable(text[:_MAX_CHARACTERS])).ids for text in texts]
        for batch in _batches([len(ids) for ids in tokens]):
            ids = np.zeros((len(batch), len(tokens[batch[-1]])), np.int64)
            mask = np.zeros_like(ids)
            for row, position in enumerate(batch):
                ids[row, : len(tokens[position])] = tokens[position]
                mask[row, : len(tokens[position])] = 1
            feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
            for position, states in zip(batch, session.run(None, feed)[0], strict=True):
                yield position, tokens[position], states[: len(tokens[position])]

    def _by_word(self, ids: list[int], states: Vectors) -> Encoded:
        pieces = [self._load()[0].id_to_token(each) or "" for each in ids]
        starts = [at for at, piece in enumerate(pieces) if not piece.startswith("##")]
        spans = list(pairwise([*starts, len(pieces)]))
        words = ["".join(pieces[start:end]).replace("##", "") for start, end in spans]
        kept = [at for at, word in enumerate(words) if word.isalnum() and word not in STOP_WORDS]
        means = np.add.reduceat(states, starts) / np.diff(spans)
        return Encoded(
            unit(states.sum(axis=0)),
            tuple(stems([words[at] for at in kept])),
            means[kept].astype(np.float16),
        )

    def knows(self, word: str) -> bool:
        """Whether a lower-case word is common enough to be in the model's vocabulary."""
        return self._load()[0].token_to_id(word) is not None

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [vector.tolist() for vector in self.encode_once(texts)]

    def embed_query(self, text: str) -> list[float]:
        return [float(number) for number in self.encode([text])[0]]

    def _load(self) -> "tuple[CompiledTokenizer, Any]":
        with self._loading:
            if self._runtime is None:
                vocabulary = ENCODER.file("tokenizer.json", self._folder)
                graph = ENCODER.file("onnx/model.onnx", self._folder)
                self._runtime = runtime.load("encoder", vocabulary, lambda: graph, MAX_TOKENS)
            return self._runtime


_DEFAULT = Encoder()


def default_encoder() -> Encoder:
    """The one encoder of this process."""
    return _DEFAULT


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Positions grouped by similar length, shortest first, so that little time goes on padding."""
    batch: list[int] = []
    for position in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (
            (len(batch) + 1) * lengths[position] > _BATCH_TOKENS
            or lengths[position] > 1.25 * lengths[batch[0]] + 4
        ):
            yield batch
            batch = []
        batch.append(position)
    yield batch
