"""How well a text fits each flow: by the flow's own examples, and by the need that they show.

Ten short examples do not say that "the sleeves are too short" wants an exchange. The classifier of
common needs knows that, and a flow has a need where one of its own examples is classified so.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import prod

from rapidfuzz import process
from rapidfuzz.distance import OSA

import retrieval
from handrail.english import thresholds
from handrail.english.learned import classifier
from handrail.understanding.intents import Intents, Match
from handrail.understanding.words import words

_COMPARED, _MOST_SENTENCES, _FRAGMENT = 12, 8, 3
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_PARTICULAR = re.compile(r"\S{1,64}@\S+|(?<!\S)(?![$£€])\S{0,12}\d{4}\S*")
_LONG_WORD = re.compile(r"\b[a-z]{5,20}\b")


@dataclass(frozen=True)
class Fit(Match):
    need: float
    """The chance that the text shows a need of the flow's. It is 1 where needs say nothing."""


@lru_cache(maxsize=32)
def _needs(intents: Intents) -> Mapping[str, frozenset[str]]:
    return {
        flow: frozenset(
            need
            for odds in classifier("needs").odds(examples)
            for need, chance in odds.items()
            if chance >= thresholds.HAS_NEED and need != "other"
        )
        for flow, examples in intents.examples.items()
    }


@lru_cache(maxsize=32)
def _vocabulary(intents: Intents) -> Sequence[str]:
    own = (word for examples in intents.examples.values() for word in words(" ".join(examples)))
    return sorted({*own, *filter(str.isalpha, classifier("needs").of_feature)})


def _gist(intents: Intents, text: str) -> str:
    """Without codes and addresses, which drown a short request, and with its typos mended."""

    def mended(word: re.Match[str]) -> str:
        if retrieval.default_encoder().knows(word[0]):
            return word[0]
        near = process.extractOne(
            word[0], _vocabulary(intents), scorer=OSA.distance, score_cutoff=1
        )
        return near[0] if near else word[0]

    return " ".join(_LONG_WORD.sub(mended, _PARTICULAR.sub(" ", text)).split()) or text


def is_story(text: str) -> bool:
    return len(words(text)) >= thresholds.STORY


def _shown(text: str) -> Mapping[str, float]:
    """The odds of each need. In a story, a telling sentence counts beside the whole."""
    sentences = [each for each in _SENTENCE_END.split(text) if len(words(each)) > _FRAGMENT]
    parts = sentences[-_MOST_SENTENCES:] if is_story(text) else []
    whole, *own = classifier("needs").odds([text, *parts])
    if not own:
        return whole
    return {n: whole[n] ** 0.5 * prod(each[n] ** (1 / len(own)) for each in own) for n in whole}


def rank(intents: Intents, text: str) -> Sequence[Fit]:
    """Best first."""
    text = _gist(intents, text)
    if not (matches := intents.rank(text, _COMPARED)):
        return []
    # Most of a story's words are beside the point, and short examples cannot tell which.
    ranks, assures = thresholds.NEED_OF_A_STORY if is_story(text) else thresholds.NEED
    needs, odds = _needs(intents), _shown(text)
    # Customers mostly come for what the agent is for.
    served = frozenset[str]().union(*needs.values())
    odds = {need: c * (thresholds.SERVED if need in served else 1) for need, c in odds.items()}
    total, found = sum(odds.values()), []
    # Among many flows several share each need, and their own examples are the better guide.
    weight = min(1.0, thresholds.FEW_FLOWS / len(needs)) ** 2
    shares = {m.flow: sum(odds[need] for need in needs[m.flow]) / total for m in matches}
    for match in matches:
        share = shares[match.flow]
        # The classifier cannot speak against a flow whose need it does not know.
        score = match.score + weight * ranks * (
            share if needs[match.flow] else max(shares.values())
        )
        confidence = match.confidence + weight * assures * share
        need = share if weight == 1 and needs[match.flow] else 1.0
        found.append(Fit(match.flow, score, confidence, match.example, need))
    return sorted(found, key=lambda match: -match.score)
