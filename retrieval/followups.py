"""How much of a conversation bears on its latest question."""

import re
from collections.abc import Sequence

import numpy as np

from retrieval.encoder import Vectors
from retrieval.words import encodable, terms

_UTTERANCES = 8
_CHARACTERS = 600
_DECAY = 0.85
_CONTINUING = re.compile(r"\W*(?:and|but|so|then|what about|how about)\b", re.IGNORECASE)
_POINTING = re.compile(r"\b(?:it|that|this|they|them|those|one|ones|how much\W*$)\b", re.IGNORECASE)


def recent(history: Sequence[str], question: str) -> tuple[list[str], Vectors]:
    """The latest utterances that have a subject, newest first, and the weight of each."""
    latest = [encodable(text[:_CHARACTERS]) for text in history[-_UTTERANCES:] if text != question]
    said = [text for text in reversed(latest) if terms(text)]
    return said, (_DECAY ** np.arange(len(said))).astype(np.float32)


def leans_on_history(question: str) -> bool:
    """Whether a question leaves its subject unsaid: "how much is it?", "and on Sundays?"."""
    subject = len(terms(question))
    if _CONTINUING.match(question):
        return subject <= 4
    return subject == 0 or (subject <= 3 and bool(_POINTING.search(question)))
