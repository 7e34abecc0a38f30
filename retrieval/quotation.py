"""Answers a question with the manual's own words, or finds that the manual has no answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from retrieval import cues, faqs
from retrieval.encoder import Vectors, default_encoder, unit
from retrieval.evidence import Candidate, Evidence, weigh
from retrieval.excerpt import Excerpt
from retrieval.followups import leans_on_history, recent
from retrieval.passages import passage
from retrieval.rewording import respelled, without_preamble
from retrieval.statements import Statement, statements
from retrieval.words import terms

MIN_CONFIDENCE = 0.45
"""Below this, a statement is not even on the question's subject."""

# In log odds: a near miss that is worth showing, and an answer to the very question that was asked.
_NEAR, _SURE = -1.5, 2.2
# In units of `Evidence.fit`.
_SEARCH, _CONVERSATION = 5.0, 5.0
# In units of cosine similarity.
_SHARED_WORDS, _NAMED, _RELATED = 0.15, 0.25, 0.33
# Each further word gives a long question another chance to resemble something by accident.
_PER_WORD, _MOST_FOR_WORDS = 0.015, 0.06
_ALIKE = 0.5
_MAX_STATEMENTS = 120
_MAX_QUESTION_CHARACTERS = 2000


@dataclass(frozen=True)
class Quotation:
    text: str
    """The document's words. A table's row is made into a sentence."""
    excerpts: tuple[Excerpt, ...]
    confidence: float
    """How close it is to the question's subject, from 0 to 1, and comparable between calls."""


@dataclass(frozen=True)
class Finding:
    answer: Quotation | None = None
    nearest: Quotation | None = None
    """Where nothing answers, a passage that almost does."""
    confidence: float = 0.0
    """The answer's, or else that of whatever is on the subject."""


def quote(
    question: str, excerpts: Sequence[Excerpt], *, history: Sequence[str] = ()
) -> Quotation | None:
    """The few sentences of `excerpts`, best first, that answer. None where they do not."""
    return find(question, excerpts, history).answer


def find(question: str, excerpts: Sequence[Excerpt], history: Sequence[str] = ()) -> Finding:
    said, weights = recent(history, question)
    follows = bool(said) and leans_on_history(question)
    question = without_preamble(question[:_MAX_QUESTION_CHARACTERS])
    candidates = _candidates(question, excerpts)
    if not candidates or not (terms(question) or follows):
        return Finding()
    question = respelled(question, {term for each in candidates for term in _terms(each.text)})
    evidence = weigh(question, candidates)
    coverage = _coverage(question, candidates)
    confidence = _closeness(question, evidence, coverage)
    behind = np.array([excerpts[each.excerpt].score - excerpts[0].score for each in candidates])
    # Another retriever's scores may be on any scale.
    fit = evidence.fit + _SEARCH * behind.clip(-0.3, 0)
    odds = evidence.odds if terms(question) else np.full_like(fit, -np.inf)
    # The conversation may choose among answers, but only a follow-up's can make one.
    answering = (odds > 0) & (odds[fit.argmax()] > 0)
    if said:
        conversation = default_encoder().encode(said)
        fit += _CONVERSATION * (evidence.vectors @ unit(weights @ conversation))
        if follows:
            # Only the last exchange can be what "it" refers to.
            subject = unit(conversation[:2].sum(axis=0))
            fit += _CONVERSATION * (evidence.vectors @ subject)
            joint = _followed(question, subject, evidence, coverage)
            answering |= joint >= MIN_CONFIDENCE
            confidence = np.maximum(confidence, joint)

    def quotation(best: int, is_answer: bool) -> Quotation:
        text, topic = _text(question, candidates, fit, best), candidates[best].statement.topic
        if faqs.is_question(topic) and not is_answer:
            text = _after(topic, text)
        else:
            text = _for_its_own_question(text, question, topic, is_answer and odds[best] > _SURE)
        closeness = float(confidence[best].clip(MIN_CONFIDENCE, 1))
        return Quotation(text, (excerpts[candidates[best].excerpt],), closeness)

    if answering.any():
        best = int(np.where(answering, fit, -np.inf).argmax())
        if _is_of_another_thing(question, candidates, best):
            return Finding(None, quotation(best, False), min(float(confidence[best]), 1.0))
        answer = quotation(best, True)
        return Finding(answer, confidence=answer.confidence)
    best, closest = int(fit.argmax()), float(confidence.max())
    if closest < MIN_CONFIDENCE:
        return Finding()
    is_near = odds[best] > _NEAR and not evidence.signs["rival"][best]
    return Finding(None, quotation(best, False) if is_near else None, min(closest, 1.0))


def _closeness(question: str, evidence: Evidence, coverage: Vectors) -> Vectors:
    length = min(_PER_WORD * max(len(terms(question)) - 2, 0), _MOST_FOR_WORDS)
    bonus = _SHARED_WORDS * coverage + _NAMED * evidence.signs["only_kind"]
    return np.asarray(evidence.signs["cosine"] + bonus - length, np.float32)


def _followed(
    question: str,
    subject: Vectors,
    evidence: Evidence,
    coverage: Vectors,
) -> Vectors:
    """How close each candidate is to a follow-up and its subject together."""
    signs = evidence.signs
    # The follow-up must itself point at the statement, or any remark would be answered.
    pointed = (
        (coverage > 0.5) | (signs["found"] >= _ALIKE) if terms(question) else signs["kind"] > 0
    )
    linked = pointed & (evidence.vectors @ subject >= _RELATED) & (signs["rival"] == 0)
    joint = evidence.vectors @ unit(default_encoder().encode([question])[0] + subject)
    return np.asarray(linked * (joint + _SHARED_WORDS), np.float32)


def _is_of_another_thing(question: str, candidates: Sequence[Candidate], best: int) -> bool:
    """Whether a written question, whose answer is a yes or no, names Canada for our Mexico."""
    topic = candidates[best].statement.topic
    if not (faqs.takes_yes_or_no(question) and faqs.takes_yes_or_no(topic)):
        return False
    here: set[str] = set()
    elsewhere: set[str] = set()
    for each in candidates:
        held = here if each.statement.topic == topic else elsewhere
        held.update(_terms(each.text), cues.implied(each.text))
    # What other entries name too is the business itself, which has many names.
    return any(a not in here and b not in elsewhere for a, b in faqs.swaps(question, topic))


def _text(question: str, candidates: Sequence[Candidate], fit: Vectors, best: int) -> str:
    chosen = candidates[best]
    scores: dict[Statement, float] = {}
    for each, score in zip(candidates, fit.tolist(), strict=True):
        if each.excerpt == chosen.excerpt:
            scores[each.statement] = max(score, scores.get(each.statement, score))
    found = list(scores)
    return passage(found, list(scores.values()), found.index(chosen.statement), question)


def _after(asked: str, text: str) -> str:
    return f"{asked}{'' if asked.endswith('?') else ':'} {text}"


def _for_its_own_question(text: str, question: str, topic: str, is_sure: bool) -> str:
    """A yes or no stays with the question that it was written for, or else is left out."""
    if not faqs.opens_with_verdict(text):
        return text
    if faqs.is_question(topic):
        is_same = faqs.takes_yes_or_no(question) and terms(question) == terms(topic)
        return text if is_same else _after(topic, text)
    if is_sure and faqs.takes_yes_or_no(question) and not faqs.is_negative(question):
        return text
    rest = faqs.without_verdict(text)
    return rest if len(terms(rest)) > 1 else f"{topic}: {text}"


def _candidates(question: str, excerpts: Sequence[Excerpt]) -> list[Candidate]:
    found = []
    for rank, excerpt in enumerate(excerpts):
        for statement in statements(excerpt):
            topic = statement.topic
            text = f"{topic}: {statement.text}" if topic else statement.text
            found.append(Candidate(rank, statement, cues.labelled_by_kind(text)))
            if statement.opens and faqs.is_question(topic):
                found.append(Candidate(rank, statement, topic))
    if len(found) <= _MAX_STATEMENTS:
        return found
    # Another retriever may return whole books, which would take minutes to embed.
    promise = np.convolve(_coverage(question, found), (0.3, 1, 0.3), "same")
    return [found[row] for row in sorted(np.argsort(-promise, kind="stable")[:_MAX_STATEMENTS])]


@lru_cache(maxsize=4096)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _coverage(question: str, candidates: Sequence[Candidate]) -> Vectors:
    """The share of the question's words that each candidate has or implies."""
    asked = set(terms(question))
    counts = [len(asked & (_terms(each.text) | cues.implied(each.text))) for each in candidates]
    return np.array(counts, np.float32) / np.float32(max(len(asked), 1))
