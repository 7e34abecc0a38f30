"""Answers from the manuals: a quotation, or a model's wording that is held to its excerpts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from handrail.machine.effects import View
from handrail.slots.tokens import tokenize
from handrail.understanding import prompts
from handrail.understanding.clauses import leftover
from handrail.understanding.manuals import Lookup
from handrail.understanding.model import ModelError
from handrail.understanding.modelled import Consult
from handrail.understanding.situation import Situation
from retrieval import Excerpt, Recollection

MAX_ANSWER_CHARACTERS = 1200
_SHARED_WORDS = 2
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_LINK = re.compile(r"(?:https?://|www\.)\S*\w|[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


class Worded(BaseModel):
    answer: str
    excerpts: list[int]


@dataclass(frozen=True)
class Answered:
    text: str = ""
    """Empty where there is no answer."""
    sources: tuple[Excerpt, ...] = ()
    method: str = "quotation"
    rejected: str | None = None
    """Why a model's wording was replaced."""


def _figures(text: str) -> set[str]:
    numbers = (re.sub(r"\.0+$", "", found.replace(",", "")) for found in _FIGURE.findall(text))
    # "One" is as often a pronoun.
    spelled = {t.text for t in tokenize(text) if t.spelled and t.text.isdecimal()} - {"1"}
    return {*(number.lstrip("0") or "0" for number in numbers), *spelled, *_LINK.findall(text)}


def _cited(situation: Situation, text: str, sources: Sequence[Excerpt]) -> str:
    citations = "; ".join(dict.fromkeys(excerpt.citation for excerpt in sources))
    return situation.wording.sentence("answer", text=text, sources=citations) if sources else text


def _drawn_on(situation: Situation, text: str, cited: Sequence[Excerpt]) -> tuple[Excerpt, ...]:
    """Small models cite all that they are given. An excerpt stays if it adds to the others."""

    def content(said: str) -> set[str]:
        return {word[:5] for word in leftover(situation.language, said, "value_grammar")}

    left, kept = content(text), []
    shared = [left & content(f"{excerpt.section} {excerpt.text}") for excerpt in cited]
    least = min(_SHARED_WORDS, len(left))
    for index in sorted(range(len(cited)), key=lambda index: -len(shared[index])):
        if len(shared[index] & left) >= least:
            left, least = left - shared[index], _SHARED_WORDS + 1
            kept.append(index)
    return tuple(cited[index] for index in sorted(kept))


def _remembered(situation: Situation, question: str) -> tuple[Sequence[Recollection], Lookup]:
    """What the question refers back to, and what the manuals say once that is filled in."""
    lookup = situation.look_up(question)
    refers_back = situation.language.pattern("memory_cues").search(question)
    memories = situation.recall(question)[:1] if refers_back or not lookup.quotation else ()
    if memories and refers_back:
        about = situation.look_up(memories[0].text)
        lookup = max(lookup, about, key=lambda found: found.confidence)
    return memories, lookup


def quoted(situation: Situation, question: str, rejected: str | None = None) -> Answered:
    memories, lookup = _remembered(situation, question)
    wording = situation.wording
    said = [
        wording.sentence("recalled", date=situation.scene.moment(found.at.date()), text=found.text)
        for found in memories
    ]
    if quotation := lookup.quotation:
        said.append(_cited(situation, quotation.text, quotation.excerpts))
    elif lookup.failure and not said:
        return Answered(wording.sentence("manuals_unavailable"), method="none")
    sources = quotation.excerpts if quotation else ()
    return Answered("\n".join(said), sources, "quotation" if sources else "memory", rejected)


def held_to(
    situation: Situation,
    question: str,
    worded: Worded,
    excerpts: Sequence[Excerpt],
    facts: Iterable[str],
    needs_source: bool,
) -> Answered:
    """The model's answer if it is borne out by what it was given, or else the quotation."""
    text, given = worded.answer.strip(), range(1, len(excerpts) + 1)
    cited = [excerpts[n - 1] for n in dict.fromkeys(worded.excerpts) if n in given]
    sources = _drawn_on(situation, text, cited)
    known = " ".join([*facts, *(f"{e.section} {e.text}" for e in excerpts)])
    if not text:
        return quoted(situation, question)
    if invented := _figures(text) - _figures(known):
        return quoted(situation, question, f"No excerpt has {', '.join(sorted(invented))}.")
    if len(text) > MAX_ANSWER_CHARACTERS:
        return quoted(situation, question, "It is too long.")
    if any(number not in given for number in worded.excerpts) or (needs_source and not sources):
        return quoted(situation, question, "It rests on no excerpt that it was given.")
    return Answered(_cited(situation, text, sources), sources, "model")


def answer(
    situation: Situation, view: View, question: str, consult: Consult[Worded] | None
) -> Answered:
    memories, lookup = _remembered(situation, question)
    if consult is None or not (lookup.excerpts or memories):
        return quoted(situation, question)
    try:
        worded = consult(
            "answer", prompts.answer(situation, view, lookup.excerpts, question), Worded
        )
    except ModelError:
        return quoted(situation, question)
    facts = [f"{found.at:%Y-%m-%d} {found.text}" for found in memories]
    return held_to(situation, question, worded, lookup.excerpts, facts, not memories)
