"""Tells a statement that answers a question from one that is only on its subject.

Whole sentences look alike for what they share, such as the name of the business. So words are
compared with words, and each counts for as much as it sets one statement apart from the others.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from retrieval import cues, faqs
from retrieval.encoder import Encoded, Vectors, default_encoder, unit
from retrieval.statements import Statement
from retrieval.words import STOP_WORDS, stems, terms, words

# Logistic regressions over the signs of `weigh`. docs/benchmarks.md says which data is tuned on.
_FIT = {
    "found": 5.3,
    "cosine": 4.6,
    "best_word": 3.2,
    "leads": 3.0,
    "returned": 2.0,
    "kind": 1.1,
    "rival": -1.9,
    "introduces": -3.7,
}
_ODDS = {
    "base": -0.8,
    "cosine_apart": 5.3,
    "returned": 4.4,
    "found": 2.6,
    "only_kind": 1.7,
    "yes_or_no": -0.8,
    "qualified_otherwise": -1.1,
    "narrower": -1.2,
    "is_question": -2.0,
    "figure_lacks": -2.5,
    "all_lack": -2.7,
    "section_lacks": -4.7,
    "rival": -5.7,
    # Together: a heading counts where it means what was asked, and not for a word in common.
    "headed": -1.3,
    "heading": 9.7,
    "heading_words": -4.9,
    # Too few questions turn on these two for a fit, so they are set to tip the cases that do.
    "owner_lacks": -5.0,
    "says_all": 1.5,
}
# The likeness of unrelated words, and that of a word to a text that implies it.
_UNRELATED, _IMPLIED = 0.1, 0.6
_FAR = 0.5
_SHORT_SECTION = 5
# These fit a question on any subject, so a statement that shares or lacks one shows little.
_FRAME = frozenset(
    terms("offer provide available option service facility site location place accept allow take")
    + terms("serve customer guest")
)
_FRAME_WEIGHT = 0.2


@dataclass(frozen=True)
class Candidate:
    excerpt: int
    statement: Statement
    text: str
    """What is compared: the statement after its topic, or the question that it answers."""


@dataclass(frozen=True)
class Evidence:
    signs: Mapping[str, Vectors]
    """Each has a number for each candidate."""
    vectors: Vectors

    @property
    def fit(self) -> Vectors:
        """Orders the candidates."""
        return self._sum(_FIT)

    @property
    def odds(self) -> Vectors:
        """Above 0 where a candidate more likely answers than not. They are log odds."""
        return self._sum(_ODDS)

    def _sum(self, weights: Mapping[str, float]) -> Vectors:
        return np.asarray(sum(w * self.signs[sign] for sign, w in weights.items()), np.float32)


def weigh(question: str, candidates: Sequence[Candidate]) -> Evidence:
    count, statements = len(candidates), [each.statement for each in candidates]
    texts, topics = [each.text for each in candidates], [each.topic for each in statements]
    names = list(dict.fromkeys(topics))
    section = np.array([names.index(topic) for topic in topics])
    asked, *encoded = default_encoder().read([question, *texts, *names])
    encoded, headings = encoded[:count], encoded[count:]
    vectors = np.array([each.vector for each in encoded])

    likeness, returned = _likeness(asked, encoded)
    usual = np.median([*likeness, *np.full((2, likeness.shape[1]), _UNRELATED)], axis=0)
    is_frame = _holding(asked, [_FRAME])[0]
    weights = (1.001 - usual) ** 2 * _salience(asked) * np.where(is_frame, _FRAME_WEIGHT, 1)
    share, relative = weights / weights.sum(), weights / weights.max()
    said = _holding(asked, [each.terms for each in encoded])
    implied = _holding(asked, [cues.implied(text) for text in texts])
    likeness = np.maximum(likeness, _IMPLIED * implied)
    lack = np.where(said | implied, 0, 1 - likeness)
    section_lack = np.array([lack[section == at].min(axis=0) for at in range(len(names))])
    is_owner = _holding(asked, [cues.owner(question) - _FRAME])[0]

    # A heading over everything that was found says nothing about any one statement.
    headed = len(names) > 1 or count <= _SHORT_SECTION
    heading = headed * (np.array([each.vector for each in headings]) @ asked.vector)[section]
    leads = np.array([each.opens and each.kind == "sentence" for each in statements])
    narrower, other = _qualifiers(question, dict(zip(asked.terms, relative, strict=False)), texts)
    signs = {
        "base": 1,
        "yes_or_no": faqs.takes_yes_or_no(question),
        "cosine": vectors @ asked.vector,
        "cosine_apart": _cosines_apart(asked.vector, vectors),
        "found": likeness @ share,
        "best_word": (likeness - usual).max(axis=1),
        "returned": _returned(encoded, returned, vectors.sum(axis=0) / (count + 1)),
        "section_lacks": (section_lack @ share)[section],
        "all_lack": (lack.min(axis=0) * relative).max(),
        # Another thing's price or rate misleads more than another thing's description.
        "figure_lacks": cues.asks_for_a_figure(question)
        * (section_lack * relative).max(1)[section],
        "owner_lacks": is_owner.any() * (section_lack[section][:, is_owner] > _FAR).all(axis=1),
        "says_all": (said | is_frame).all(axis=1) & ~is_frame.all(),
        "narrower": narrower,
        "qualified_otherwise": other,
        "rival": cues.rivals(question, texts),
        "kind": cues.giving_what_is_asked(question, [each.text for each in statements]),
        "only_kind": cues.giving_all_that_is_asked(question, [each.text for each in statements]),
        "headed": headed,
        "heading": heading,
        "heading_words": headed * (_likeness(asked, headings)[0] @ share)[section],
        "leads": leads * heading,
        "introduces": [each.text.endswith(":") for each in statements],
        "is_question": [each.text == each.statement.topic for each in candidates],
    }
    even = np.ones(count, np.float32)
    return Evidence({k: even * np.asarray(v, np.float32) for k, v in signs.items()}, vectors)


def _states(encoded: Encoded) -> Vectors:
    """A text of stop words alone, as "how much is it?", stands for itself."""
    return encoded.states.astype(np.float32) if encoded.terms else encoded.vector[None]


def _salience(encoded: Encoded) -> Vectors:
    """The encoder gives the words that matter most the longest vectors."""
    return np.asarray(np.square(_states(encoded)).sum(axis=1), np.float32)


def _likeness(asked: Encoded, others: Sequence[Encoded]) -> tuple[Vectors, list[Vectors]]:
    """How nearly each text has each word of the question, and the question each word of a text."""
    starts = np.cumsum([0, *(len(each.terms) or 1 for each in others[:-1])])
    cosines = unit(np.concatenate([_states(each) for each in others])) @ unit(_states(asked)).T
    return np.maximum.reduceat(cosines, starts), np.split(cosines.max(axis=1), starts[1:])


def _holding(asked: Encoded, held: Sequence[Collection[str]]) -> NDArray[np.bool_]:
    return np.array([[term in each for term in asked.terms or ("",)] for each in held])


def _returned(encoded: Sequence[Encoded], likeness: list[Vectors], mean: Vectors) -> list[float]:
    """How much of what sets each statement apart was asked about."""
    holders = Counter(term for each in encoded for term in set(each.terms))
    found = []
    for each, alike in zip(encoded, likeness, strict=True):
        rarity = 1 - np.array([holders[term] for term in each.terms or ("",)]) / (len(encoded) + 1)
        states = _states(each)
        length = np.sqrt(np.einsum("ij,ij->i", states, states))
        weights = (rarity * (1.001 * length - states @ mean)) ** 2
        found.append(float(alike @ weights / weights.sum()))
    return found


def _cosines_apart(asked: Vectors, vectors: Vectors) -> Vectors:
    """Without the direction that all the statements share, which a few of them show only partly."""
    shared = unit(vectors.sum(axis=0)) * np.float32(len(vectors) / (len(vectors) + 1)) ** 0.5
    apart = unit(vectors - np.outer(vectors @ shared, shared))
    return apart @ unit(asked - (asked @ shared) * shared)


def _qualifiers(
    question: str, weights: Mapping[str, float], texts: Sequence[str]
) -> tuple[list[float], list[float]]:
    """To "parking", "bike parking" is narrower. To "Apple Pay", "Google Pay" is another thing."""
    narrower, other = [], []
    for text in texts:
        own, pairs = _pairs(text)
        qualified = {head for before, head in pairs if head in weights and before not in weights}
        unmet = [a for a, head in _pairs(question)[1] if head in qualified and a not in own]
        narrower.append(max((weights[head] for head in qualified), default=0))
        other.append(max((weights.get(term, 0) for term in unmet), default=0))
    return narrower, other


@lru_cache(maxsize=4096)
def _pairs(text: str) -> tuple[frozenset[str], list[tuple[str, str]]]:
    """A text's terms, and those that stand side by side."""
    found = words(text)
    marked = [
        word not in STOP_WORDS and stem for word, stem in zip(found, stems(found), strict=True)
    ]
    return frozenset(terms(text)), [(a, b) for a, b in pairwise(marked) if a and b]
