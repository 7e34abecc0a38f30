"""Answers a question with the manual's own words, or finds that the manual has no answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retrieval.cues import gives_what_is_asked, is_all_that_is_asked, labelled_by_kind
from retrieval.encoder import Vectors, default_encoder, unit
from retrieval.excerpt import Excerpt
from retrieval.followups import leans_on_history, recent
from retrieval.passages import passage
from retrieval.spelling import respelled
from retrieval.statements import Statement, statements
from retrieval.words import terms

MIN_CONFIDENCE = 0.45
"""Confidence compares the question with one statement, so no corpus can shift it."""

# Weights are in units of cosine similarity.
_SHARED_WORDS = 0.15
_KIND = 0.06
_NAMED = 0.25
_OPENING = 0.03
_BROAD = 0.15
_RANK = 0.03
_CONVERSATION = 0.4
# Each further word gives a long question another chance to resemble something by accident.
_PER_WORD, _MOST_FOR_WORDS = 0.015, 0.06
_RELATED = 0.33
_MAX_STATEMENTS = 120
_MAX_QUESTION_CHARACTERS = 2000


@dataclass(frozen=True)
class Quotation:
    text: str
    """Verbatim. A table row reads `Header: cell; Header: cell`."""
    excerpts: tuple[Excerpt, ...]
    confidence: float
    """From 0 to 1, and comparable between calls."""


@dataclass(frozen=True)
class _Candidate:
    rank: int
    statement: Statement

    @cached_property
    def text(self) -> str:
        topic = self.statement.topic
        return labelled_by_kind(f"{topic}: {self.statement.text}" if topic else self.statement.text)


def quote(
    question: str, excerpts: Sequence[Excerpt], *, history: Sequence[str] = ()
) -> Quotation | None:
    """The few sentences of `excerpts`, best first, that answer. None where they do not."""
    question = question[:_MAX_QUESTION_CHARACTERS]
    candidates = _candidates(question, excerpts)
    follows = bool(history) and leans_on_history(question)
    if not candidates or not (terms(question) or follows):
        return None
    said, weights = recent(history, question)
    question = respelled(question, {term for each in candidates for term in terms(each.text)})
    vectors = default_encoder().encode([each.text for each in candidates])
    confidence = _match(question, candidates, vectors)
    kinds = np.array([gives_what_is_asked(question, each.statement.text) for each in candidates])
    scores = confidence + _KIND * kinds
    if said:
        conversation = default_encoder().encode(said)
        scores += _CONVERSATION * (vectors @ unit(weights @ conversation))
        if follows:
            # Only the last exchange can be what "it" refers to.
            subject = unit(conversation[:2].sum(axis=0))
            scores += _CONVERSATION * (vectors @ subject)
            # The follow-up must itself point at the statement, or any remark would be answered.
            pointed = _coverage(question, candidates) > 0.5 if terms(question) else kinds
            linked = (pointed | (confidence >= _RELATED)) & (vectors @ subject >= _RELATED)
            joint = vectors @ unit(default_encoder().encode([question])[0] + subject)
            confidence = np.maximum(confidence, linked * (joint + _SHARED_WORDS * pointed))
    if confidence.max() < MIN_CONFIDENCE:
        return None
    led = scores + _priors(question, candidates)
    best = int(np.where(confidence >= MIN_CONFIDENCE, led, -np.inf).argmax())
    rank = candidates[best].rank
    rows = [row for row, each in enumerate(candidates) if each.rank == rank]
    found = [candidates[row].statement for row in rows]
    text = passage(found, scores[rows].tolist(), rows.index(best), question)
    return Quotation(text, (excerpts[rank],), min(float(confidence[best]), 1.0))


def _match(question: str, candidates: Sequence[_Candidate], vectors: Vectors) -> Vectors:
    """How well each candidate answers, judged by the question alone."""
    named = np.array([is_all_that_is_asked(question, each.statement.text) for each in candidates])
    length = min(_PER_WORD * max(len(terms(question)) - 2, 0), _MOST_FOR_WORDS)
    cosines = vectors @ default_encoder().encode([question])[0]
    shared = _SHARED_WORDS * _coverage(question, candidates)
    return np.asarray(cosines + shared + _NAMED * named - length, np.float32)


def _candidates(question: str, excerpts: Sequence[Excerpt]) -> list[_Candidate]:
    found = [
        _Candidate(rank, statement)
        for rank, excerpt in enumerate(excerpts)
        for statement in statements(excerpt)
    ]
    if len(found) <= _MAX_STATEMENTS:
        return found
    # Another retriever may return whole books, which would take minutes to embed.
    promise = np.convolve(_coverage(question, found), (0.3, 1, 0.3), "same")
    return [found[row] for row in sorted(np.argsort(-promise, kind="stable")[:_MAX_STATEMENTS])]


def _coverage(question: str, candidates: Sequence[_Candidate]) -> Vectors:
    """The share of the question's words that each candidate has."""
    asked = set(terms(question))
    counts = [len(asked.intersection(terms(each.text))) for each in candidates]
    return np.array(counts, np.float32) / np.float32(max(len(asked), 1))


def _priors(question: str, candidates: Sequence[_Candidate]) -> Vectors:
    """Writers lead with the rule, and the retriever saw more than one sentence."""
    asked = set(terms(question))

    def prior(candidate: _Candidate) -> float:
        statement = candidate.statement
        # Asked only for a heading, the shortest sentence under it would look the most alike.
        broad = bool(asked) and asked <= set(terms(statement.topic))
        leads = statement.opens and statement.kind == "sentence"
        return leads * (_OPENING + _BROAD * broad) - _RANK * min(candidate.rank, 3)

    return np.array([prior(candidate) for candidate in candidates], np.float32)
