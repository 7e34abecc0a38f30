"""Answers: a quotation from the manuals, or a model's wording, held to what it was given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from handrail.understanding import figures, prompts
from handrail.understanding.manuals import Lookup
from handrail.understanding.model import ModelError
from handrail.understanding.schemas import Consult, Worded
from handrail.understanding.situation import Situation
from handrail.understanding.words import leftover
from retrieval import Excerpt, Recollection
from retrieval.titles import source

MAX_ANSWER_CHARACTERS = 1200
_SHARED_WORDS = 2


@dataclass(frozen=True)
class Answered:
    text: str = ""
    """Empty where there is no answer."""
    sources: tuple[Excerpt, ...] = ()
    method: str = "quotation"
    rejected: str | None = None
    """Why a model's wording was replaced."""
    nearest: str = ""
    """Said after "no answer", and no source."""
    titles: tuple[str, ...] = ()
    """What the customer is told of each source."""


def _cited(situation: Situation, text: str, sources: tuple[Excerpt, ...], method: str) -> Answered:
    titles = tuple(source(excerpt, text) for excerpt in sources)
    if sources:
        named = "; ".join(dict.fromkeys(titles))
        text = situation.wording.sentence("answer", text=text, sources=named)
    return Answered(text, sources, method, titles=titles)


def _content(situation: Situation, text: str) -> set[str]:
    return {word[:5] for word in leftover(situation.language, text, "value_grammar")}


def _is_in_the_manuals_language(situation: Situation) -> bool:
    return situation.language.is_english and situation.blueprint is situation.blueprint.default


def _drawn_on(situation: Situation, text: str, cited: Sequence[Excerpt]) -> tuple[Excerpt, ...]:
    """Small models cite all that they are given. An excerpt stays if it adds to the others."""

    if not _is_in_the_manuals_language(situation):
        return tuple(cited)
    left, kept = _content(situation, text), []
    shared = [left & _content(situation, f"{excerpt.section} {excerpt.text}") for excerpt in cited]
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
        lookup = max(lookup, about, key=lambda found: (bool(found.quotation), found.confidence))
    return memories, lookup


def quoted(situation: Situation, question: str, rejected: str | None = None) -> Answered:
    memories, lookup = _remembered(situation, question)
    wording = situation.wording
    said = [
        wording.sentence("recalled", date=situation.scene.moment(found.at.date()), text=found.text)
        for found in memories
    ]
    if quotation := lookup.quotation:
        cited = _cited(situation, quotation.text, quotation.excerpts, "quotation")
        return replace(cited, text="\n".join([*said, cited.text]), rejected=rejected)
    if lookup.failure and not said:
        return Answered(wording.sentence("manuals_unavailable"), method="none")
    if (near := lookup.nearest) and not said:
        return Answered(rejected=rejected, nearest=wording.sentence("nearest", text=near.text))
    return Answered("\n".join(said), (), "memory", rejected)


def held_to(
    situation: Situation,
    question: str,
    worded: Worded,
    excerpts: Sequence[Excerpt],
    goal: str | None = None,
) -> Answered:
    """The model's answer if it is borne out by what it was given, or else the quotation.

    Toward a `goal` it may also just talk.
    """
    text, given = worded.answer.strip(), range(1, len(excerpts) + 1)
    if not text:
        return Answered(method="model")
    cited = [excerpts[n - 1] for n in dict.fromkeys(worded.excerpts) if n in given]
    sources, facts = _drawn_on(situation, text, cited), prompts.facts(situation, question)
    passages = [goal or "", *(f"{e.section} {e.text}" for e in excerpts)]
    if invented := figures.unfounded(text, [*facts, *passages], question, worded.sums):
        return quoted(situation, question, f"Nothing that it was given has {', '.join(invented)}.")
    if len(text) > MAX_ANSWER_CHARACTERS:
        return quoted(situation, question, "It is too long.")
    rests = sources or goal is not None or _rests_on(situation, text, facts)
    if any(number not in given for number in worded.excerpts) or not rests:
        return quoted(situation, question, "It rests on no excerpt or result that it was given.")
    return _cited(situation, text, sources, "model")


def _rests_on(situation: Situation, text: str, facts: Sequence[object]) -> bool:
    """Its figures are known by now to be borne out."""
    if not facts or figures.has_any(text) or not _is_in_the_manuals_language(situation):
        return bool(facts)
    return bool(_content(situation, text) & _content(situation, str(facts)))


def answer(
    situation: Situation, question: str, message: str, consult: Consult[Worded] | None
) -> Answered:
    """`question` is what is looked up, and `message` all that the customer wrote."""
    _, lookup = _remembered(situation, question)
    if consult is None or not (lookup.excerpts or prompts.facts(situation, question)):
        return quoted(situation, question)
    prompt = prompts.answer(situation, lookup.excerpts, question, message)
    try:
        return held_to(situation, question, consult("answer", prompt, Worded), lookup.excerpts)
    except ModelError:
        return quoted(situation, question)
