"""BM25 over words and pairs of neighbouring words.

Pairs tell "cancel a transfer" from a page that merely has both words. There are too many to index
as strings each time a process starts, as BM25 libraries would, so they are counted as integers.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from retrieval.words import terms

_SATURATION = 1.5
_LENGTH_PENALTY = 0.75
_Integers = NDArray[np.int64]


class Keywords:
    def __init__(self, texts: Iterable[str]) -> None:
        numbering: defaultdict[str, int] = defaultdict(count(1).__next__)
        coded = [np.array([numbering[term] for term in terms(text)], np.int64) for text in texts]
        self._numbers = dict(numbering)
        self._size = len(coded)
        features = [self._features(numbers) for numbers in coded]
        lengths = np.array([len(each) for each in features])
        rows = np.repeat(np.arange(self._size), lengths)
        postings, counts = np.unique(
            np.concatenate(features) * self._size + rows, return_counts=True
        )
        self._keys = postings // self._size
        self._rows = (postings % self._size).astype(np.int32)
        relative = lengths[self._rows] / max(lengths.mean(), 1)
        damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * relative)
        self._weights = (counts / (counts + damping)).astype(np.float32)

    def __contains__(self, term: object) -> bool:
        return term in self._numbers

    def scores(self, query: str) -> NDArray[np.float32]:
        """One a text, in units of a word that only that text has, whatever the number of texts."""
        numbers = np.array([self._numbers.get(term, 0) for term in terms(query)], np.int64)
        keys = np.unique(self._features(numbers))
        starts, ends = np.searchsorted(self._keys, (keys, keys + 1))
        rarities = self._rarity(ends - starts) / self._rarity(np.ones(1, np.int64))
        scores = np.zeros(self._size, np.float32)
        for start, end, rarity in zip(starts, ends, rarities.tolist(), strict=True):
            if start < end:
                scores[self._rows[start:end]] += rarity * self._weights[start:end]
        return scores

    def _features(self, numbers: _Integers) -> _Integers:
        # 0 is an unknown word. With the offset, no pair is ever numbered as a single word is.
        pairs = (numbers[:-1] + 1) * (len(self._numbers) + 1) + numbers[1:]
        return np.concatenate([numbers, pairs])

    def _rarity(self, holders: _Integers) -> NDArray[np.float64]:
        return np.log1p((self._size - holders + 0.5) / (holders + 0.5))
