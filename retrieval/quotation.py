"""Picks the sentences that answer a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from retrieval.encoder import default_encoder
from retrieval.excerpt import Excerpt
from retrieval.sentences import is_caption, sentences


@dataclass(frozen=True)
class Quotation:
    text: str
    excerpts: tuple[Excerpt, ...]
    confidence: float


def quote(
    question: str, excerpts: Sequence[Excerpt], *, history: Sequence[str] = ()
) -> Quotation | None:
    found = [
        (excerpt, sentence)
        for excerpt in excerpts
        for line in excerpt.text.splitlines()
        if not is_caption(line)
        for sentence in sentences(line)
    ]
    if not found:
        return None
    vectors = default_encoder().encode([question, *(f"{e.section}: {s}" for e, s in found)])
    scores = vectors[1:] @ vectors[0]
    excerpt, sentence = found[int(scores.argmax())]
    return Quotation(sentence, (excerpt,), float(scores.max())) if scores.max() > 0.33 else None
