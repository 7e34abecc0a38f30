"""Whether a text gives away something that only internal passages say."""

from collections.abc import Sequence

import retrieval
from retrieval.words import STOP_WORDS, stems, words

_RUN, _WORDS = 4, 3


def discloses(text: str, internal: Sequence[str], public: Sequence[str], question: str) -> bool:
    """By a run of their words, by several scattered ones, or by one figure, name or code.

    The customer's own words do not count, but agreeing with a guessed code or run of words does.
    """
    if not internal:
        return False
    said, secret, known = (_stems(" . ".join(part)) for part in ([text], internal, public))
    if (_runs(said) & _runs(secret)) - _runs(known):
        return True
    given_away = set(said).intersection(secret).difference(known)
    if len(given_away.difference(_stems(question), stems(list(STOP_WORDS)))) >= _WORDS:
        return True
    return any(
        _is_telling(word, before) and given_away.intersection(_stems(word))
        for passage in internal
        for line in passage.splitlines()
        for before, word in zip([".", *line.split()], line.split(), strict=False)
    )


def _stems(text: str) -> list[str]:
    return stems(words(text))


def _runs(found: list[str]) -> set[tuple[str, ...]]:
    runs = (tuple(found[at : at + _RUN]) for at in range(len(found) - _RUN + 1))
    return {run for run in runs if sum(word not in STOP_WORDS for word in run) > 1}


def _is_telling(word: str, before: str) -> bool:
    parts = [part for part in words(word) if part not in STOP_WORDS]
    is_name = word[:1].isupper() and before[-1] not in ".!?|-"
    is_odd = any(
        not part.isalpha() or not retrieval.default_encoder().knows(part) for part in parts
    )
    return bool(parts) and (is_name or is_odd or (word.isupper() and len(word) > 2))
