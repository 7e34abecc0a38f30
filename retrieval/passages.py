"""Widens the statement that answers into a passage that can be read alone."""

import re
from collections.abc import Sequence
from itertools import pairwise

from retrieval import cues, faqs, rows
from retrieval.statements import Statement
from retrieval.words import terms

_SENTENCES = 3
_CHARACTERS = 450
_BRIEF_CHARACTERS = 250
_LINES = 8
_LIST_CHARACTERS = 700
# How far below the best fit a statement may be and still belong to the answer.
_NEAR_SENTENCE = 3.0
_NEAR_LINE = 1.5
_TIED = 12.0
_DEPENDENT = re.compile(
    r"(?:it|they|this|that|these|those|otherwise|however|but|then|after that|if (?:not|so))\b",
    re.IGNORECASE,
)


def passage(found: Sequence[Statement], scores: Sequence[float], best: int, question: str) -> str:
    """`found` are the statements of one excerpt, and `scores` how well each one answers."""
    # Of several headings in a row, the one that matched says enough.
    told = next((at for at in range(best, len(found)) if not found[at].announces), best)
    is_own = not any(found[at].opens for at in range(best + 1, told + 1))
    chosen = sorted({best, *_around(found, scores, told if is_own else best, question)})
    text = _said(found[chosen[0]])
    for before, after in pairwise(found[position] for position in chosen):
        text += (" " if before.line == after.line else "\n") + _said(after)
    return text


def _around(
    found: Sequence[Statement], scores: Sequence[float], best: int, question: str
) -> list[int]:
    statement = found[best]
    introduces = statement.text.endswith(":") and best + 1 < len(found)
    topic = _topic(found, best)
    if faqs.is_question(statement.topic) and found[topic[0]].opens and _is_one_answer(found, topic):
        chosen = topic
    elif statement.kind == "row":
        chosen = _rows(found, scores, best, question)
    elif statement.kind == "item":
        chosen = _items(found, scores, best)
    elif introduces and found[best + 1].kind != "sentence":
        run = _run(found, best + 1)
        chosen = [best, *(run if _is_short(found, run) else _nearest(found, scores, run))]
    else:
        chosen = _sentences(found, scores, best)
    return chosen


def _said(statement: Statement) -> str:
    return rows.said(statement.cells) if statement.cells else statement.text


def _is_one_answer(found: Sequence[Statement], topic: list[int]) -> bool:
    """A short answer to a question was written to be read whole."""
    is_short = sum(len(found[at].text) for at in topic) <= _CHARACTERS
    return is_short and not any(_has_verdict(found, at) for at in topic[1:])


def _has_verdict(found: Sequence[Statement], position: int) -> bool:
    return faqs.opens_with_verdict(found[position].text)


def _continues(found: Sequence[Statement], position: int) -> bool:
    """Whether a statement can be quoted after the one before it."""
    before, after = found[position - 1], found[position]
    if after.opens or _has_verdict(found, position):
        return False
    return before.line == after.line or _needs(before, after) > 0


def _sentences(found: Sequence[Statement], scores: Sequence[float], best: int) -> list[int]:
    first = last = best
    if _is_brief_topic(found, scores, topic := _topic(found, best), best):
        return topic
    while last - first + 1 < _SENTENCES:
        wanted: dict[int, float] = {}
        if first > 0 and _continues(found, first):
            wanted[first - 1] = scores[first - 1] + _needs(found[first - 1], found[first])
        if last + 1 < len(found) and _continues(found, last + 1):
            wanted[last + 1] = scores[last + 1] + _needs(found[last], found[last + 1]) / 2
        room = _CHARACTERS - sum(len(each.text) for each in found[first : last + 1])
        fitting = [
            position
            for position, score in wanted.items()
            if score >= scores[best] - _NEAR_SENTENCE
            and found[position].kind == "sentence"
            and len(found[position].text) <= room
            and not (position > last and found[position].text.endswith(":"))
        ]
        if not fitting:
            break
        position = max(fitting, key=wanted.__getitem__)
        first, last = min(first, position), max(last, position)
    return list(range(first, last + 1))


def _topic(found: Sequence[Statement], position: int) -> list[int]:
    first = max((at for at in range(position + 1) if found[at].opens), default=0)
    end = next((at for at in range(position + 1, len(found)) if found[at].opens), len(found))
    return list(range(first, end))


def _is_brief_topic(
    found: Sequence[Statement], scores: Sequence[float], topic: list[int], best: int
) -> bool:
    """A rule and its exception stand together, and either alone would mislead."""
    if any(found[at].kind != "sentence" for at in topic) or len(topic) > _SENTENCES:
        return False
    if not all(_continues(found, at) for at in topic[1:]):
        return False
    if sum(len(found[at].text) for at in topic) > _BRIEF_CHARACTERS:
        return False
    return len(topic) == 2 or (
        best == topic[-1] and scores[topic[0]] >= scores[best] - _NEAR_SENTENCE
    )


def _needs(before: Statement, after: Statement) -> float:
    """A bonus for two sentences of which one makes little sense without the other."""
    # A bare "Yes." in an FAQ is the answer, and what follows is its reason.
    is_bare = len(terms(before.text)) < 2 or (len(before.text) < 20 and before.line == after.line)
    tied = _DEPENDENT.match(after.text) or before.text.endswith(":") or is_bare
    return _TIED if tied else 0.0


def _items(found: Sequence[Statement], scores: Sequence[float], best: int) -> list[int]:
    run = _run(found, best)
    introduced = run[0] > 0 and found[run[0] - 1].text.endswith(":")
    lead = [run[0] - 1] if introduced else []
    numbered = found[best].text[0].isdigit()
    if (introduced or numbered) and _is_short(found, run):
        return lead + run
    return lead + _nearest(found, scores, run)


def _rows(
    found: Sequence[Statement], scores: Sequence[float], best: int, question: str
) -> list[int]:
    """The rows that the question names, or else those that answer about equally well."""
    run = _run(found, best)
    labels = {row: found[row].text.split("; ")[0] for row in run}
    names = {row: {*terms(label), *cues.implied(label)} for row, label in labels.items()}
    asked = set(terms(question)) - set.intersection(*names.values())
    most = max(len(name & asked) for name in names.values())
    named = [row for row in run if len(names[row] & asked) == most]
    nearest = _nearest(found, scores, named)
    return run if not most and len(nearest) > 1 and _is_short(found, run) else nearest


def _nearest(
    found: Sequence[Statement], scores: Sequence[float], positions: list[int]
) -> list[int]:
    ranked = sorted(positions, key=scores.__getitem__, reverse=True)
    near = [each for each in ranked if scores[each] >= scores[ranked[0]] - _NEAR_LINE]
    if len(near) == len(positions) and _is_short(found, near):
        return positions
    return sorted(near[:_SENTENCES] if _is_short(found, near[:_SENTENCES]) else near[:1])


def _run(found: Sequence[Statement], position: int) -> list[int]:
    """The whole list or table that a position is in."""

    def joined(at: int) -> bool:
        before, after = found[at - 1], found[at]
        return before.kind == after.kind and after.line == before.line + 1

    first = last = position
    while first > 0 and joined(first):
        first -= 1
    while last + 1 < len(found) and joined(last + 1):
        last += 1
    return list(range(first, last + 1))


def _is_short(found: Sequence[Statement], positions: list[int]) -> bool:
    length = sum(len(found[position].text) for position in positions)
    return len(positions) <= _LINES and length <= _LIST_CHARACTERS
