"""How much of a conversation bears on its latest question."""

from collections.abc import Sequence

import numpy as np

from retrieval.encoder import Vectors, encodable
from retrieval.words import terms

_UTTERANCES = 8
_CHARACTERS = 600
_DECAY = 0.85


def recent(history: Sequence[str], question: str) -> tuple[list[str], Vectors]:
    """The latest utterances that have a subject, newest first, and the weight of each."""
    latest = [encodable(text[:_CHARACTERS]) for text in history[-_UTTERANCES:] if text != question]
    said = [text for text in reversed(latest) if terms(text)]
    return said, (_DECAY ** np.arange(len(said))).astype(np.float32)
