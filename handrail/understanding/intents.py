"""Which flow a message asks for, learnt from the flows' descriptions and examples.

Kernel ridge regression, on sentence vectors and on character n-grams, needs no iterations and
does well on ten examples a flow.
"""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import retrieval
from handrail.language.translated import Translated
from handrail.understanding.words import words

Vector = NDArray[np.float32]
_SHARPNESS, _SPELLING, _RIDGE, _CENTROID = 3.0, 0.25, 0.1, 0.5
_ALIKE = 0.75


@dataclass(frozen=True)
class Match:
    flow: str
    score: float
    """Ranks the flows for one message."""
    confidence: float
    """About 0.3 for an unrelated message, and above 1 for one that is much like an example."""
    example: str
    """The flow's nearest example."""


def _grams(text: str) -> set[str]:
    tokens = re.findall(r"\w+", text.casefold()[:500])
    padded = [f" {token} " for token in tokens]
    pieces = {w[i : i + n] for w in padded for n in (3, 4, 5) for i in range(len(w) - n + 1)}
    return pieces | {f"{a}_{b}" for a, b in itertools.pairwise(tokens)}


class _Spelling:
    """Cosines between TF-IDF vectors of character n-grams."""

    def __init__(self, texts: Sequence[str]) -> None:
        grams = [_grams(text) for text in texts]
        counts = Counter(gram for found in grams for gram in found)
        self._rarest = float(np.log(1 + len(texts)) + 1)
        self._weights = {g: self._rarest - float(np.log(1 + n)) for g, n in counts.items()}
        self._lengths = np.array([self._length(found) for found in grams], np.float32)
        rows = defaultdict(list)
        for row, found in enumerate(grams):
            for gram in found:
                rows[gram].append(row)
        self._rows = {gram: np.array(found) for gram, found in rows.items()}

    def _length(self, grams: set[str]) -> float:
        return float(np.sqrt(sum(self._weights.get(g, self._rarest) ** 2 for g in grams))) or 1.0

    def similarity(self, text: str) -> Vector:
        grams, dots = _grams(text), np.zeros_like(self._lengths)
        for gram in grams & self._rows.keys():
            dots[self._rows[gram]] += self._weights[gram] ** 2
        return dots / self._lengths / np.float32(self._length(grams))


class Intents:
    def __init__(self, examples: Mapping[str, Sequence[str]]) -> None:
        self.examples, self._flows = examples, list(examples)
        self._texts = [text for texts in examples.values() for text in texts]
        self._labels = np.array([n for n, texts in enumerate(examples.values()) for _ in texts])

    @cached_property
    def _trained(self) -> tuple[Vector, _Spelling, Vector, Vector]:
        vectors = retrieval.default_encoder().encode(self._texts)
        spelling = _Spelling(self._texts)
        kernel = _kernel(vectors @ vectors.T, np.array([*map(spelling.similarity, self._texts)]))
        members = np.eye(len(self._flows), dtype=np.float32)[self._labels]
        weights = np.linalg.solve(kernel + _RIDGE * np.eye(len(kernel)), members)
        centroids = members.T @ vectors
        centroids /= np.linalg.norm(centroids, axis=1, keepdims=True)
        return vectors, spelling, weights.astype(np.float32), centroids

    @cached_property
    def _by_words(self) -> dict[tuple[str, ...], set[str]]:
        found = defaultdict(set)
        for text, label in zip(self._texts, self._labels, strict=True):
            for wording in text.wordings.values() if isinstance(text, Translated) else [text]:
                found[tuple(words(wording))].add(self._flows[label])
        return dict(found)

    def verbatim(self, text: str) -> str | None:
        """The one flow that has these very words as an example, in any of its languages."""
        flows = self._by_words.get(tuple(words(text)), set())
        return next(iter(flows)) if len(flows) == 1 else None

    def are_alike(self, flow: str, other: str) -> bool:
        centroids = self._trained[3]
        one, two = (centroids[self._flows.index(name)] for name in (flow, other))
        return bool(one @ two >= _ALIKE)

    def rank(self, text: str, count: int = 2) -> list[Match]:
        if not self._flows:
            return []
        vectors, spelling, weights, centroids = self._trained
        vector = retrieval.default_encoder().encode([text])[0]
        nearness = vectors @ vector
        fit, centred = _kernel(nearness, spelling.similarity(text)) @ weights, centroids @ vector
        scores = fit + _CENTROID * centred
        return [
            Match(
                self._flows[index],
                float(scores[index]),
                float(centred[index] + _CENTROID * fit[index]),
                self._texts[int(np.where(self._labels == index, nearness, -1).argmax())],
            )
            for index in np.argsort(-scores, kind="stable")[:count]
        ]


def _kernel(meaning: Vector, spelling: Vector) -> Vector:
    return np.asarray(np.exp(_SHARPNESS * (meaning - 1)) + _SPELLING * spelling, np.float32)
