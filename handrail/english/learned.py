"""Small classifiers on the encoder's vector of a text and on its words.

Each has its examples in `examples/` and its weights in `weights/`, which `scripts/train_english.py`
makes from them.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import retrieval

FOLDER = Path(__file__).parent
FOCUS, OTHER = "[MASK]", "[UNK]"
"""Stand for the mention that is judged, and for any other. The encoder has a token for each."""
_WORD = re.compile(r"\[mask\]|\[unk\]|\w+|[,.?!;]")
_NEAR, _FAR = 3, 8
Matrix = NDArray[np.float32]


def features(text: str) -> set[str]:
    """Words and pairs. Around a `FOCUS`, also on which side of it they stand, and how near."""
    plain = re.sub(r"\d+", "0", re.sub("['’]", "", text.casefold()))
    words = ["<", *_WORD.findall(plain), ">"]
    if FOCUS.lower() not in words:
        return {*words[1:-1], *map(" ".join, pairwise(words))}
    at, found = words.index(FOCUS.lower()), set[str]()
    for side, row in (("before", words[:at][::-1]), ("after", words[at + 1 :])):
        found |= {f"{side} next {' '.join(row[:size])}" for size in range(1, _NEAR + 1)}
        stop = next((n for n, word in enumerate(row) if word in ",.?!;" or word == "but"), len(row))
        own, beyond = row[:stop][:_FAR], row[stop:][:_FAR]
        found |= {f"{side} near {word}" for word in own[:_NEAR]}
        found |= {f"{side} {part}" for part in (*own, *map(" ".join, pairwise(own)))}
        found |= {f"{side} far {part}" for part in (*beyond, *map(" ".join, pairwise(beyond)))}
    return found


def softmax(scores: Matrix) -> Matrix:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True), np.float32)


@dataclass(frozen=True)
class Classifier:
    labels: Sequence[str]
    of_vector: Matrix
    of_feature: dict[str, Matrix]
    bias: Matrix

    def odds(
        self, texts: Sequence[str], obvious: tuple[str, float] | None = None
    ) -> list[dict[str, float]]:
        """For each text, the probability of each label. Raises `RetrievalError`.

        The encoder is spared a text whose words alone give `obvious`: a label, and its odds.
        """
        scores = np.tile(self.bias, (len(texts), 1))
        for row, text in zip(scores, texts, strict=True):
            for feature in sorted(features(text) & self.of_feature.keys()):
                row += self.of_feature[feature]
        label, enough = obvious or (self.labels[0], math.inf)
        rows = np.flatnonzero(softmax(scores)[:, self.labels.index(label)] < enough)
        vectors = retrieval.default_encoder().encode([texts[row] for row in rows.tolist()])
        scores[rows] += vectors @ self.of_vector
        return [dict(zip(self.labels, map(float, row), strict=True)) for row in softmax(scores)]


@cache
def classifier(name: str) -> Classifier:
    with np.load(FOLDER / "weights" / f"{name}.npz") as saved:
        rows = saved["of_feature"].astype(np.float32)
        of_feature = dict(zip(saved["features"].tolist(), rows, strict=True))
        return Classifier(saved["labels"].tolist(), saved["of_vector"], of_feature, saved["bias"])
