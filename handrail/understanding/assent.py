"""Whether a message is a yes as a whole. Any word that nothing accounts for withholds it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from handrail.language.phrases import Grammar, Matcher, Token, tokenize
from handrail.slots import Span

VALUE = "\0"
"""In place of the words that say a confirmed value again."""
_PAUSES = frozenset(",;:-–—、，¡¿")
_STOPS = frozenset(".!?\n。！")
_WEAK, _FIRM = 1, 2
_STRENGTHS = {"firm": _FIRM, "weak": _WEAK, "courtesy": 0, "farewell": 0}


@dataclass
class Assent:
    """What comes with the yes."""

    questions: list[Span] = field(default_factory=list)
    requests: list[Span] = field(default_factory=list)

    @property
    def asides(self) -> list[Span]:
        return sorted([*self.questions, *self.requests])


@dataclass(frozen=True)
class _Account:
    """Of the words up to some place."""

    strength: int = 0
    needs_firm: bool = False


def _stretches(tokens: Sequence[Token]) -> Iterator[tuple[list[Token], str]]:
    """The runs of words between punctuation, each with the marks that end it."""
    words: list[Token] = []
    for is_mark, group in groupby(tokens, lambda token: token.text in _PAUSES | _STOPS):
        found = list(group)
        if not is_mark:
            words += found
        elif not _is_a_hyphen(found, words):
            yield from [(words, "".join(mark.text for mark in found))] * bool(words)
            words = []
    yield from [(words, "")] * bool(words)


def _is_a_hyphen(marks: Sequence[Token], before: Sequence[Token]) -> bool:
    is_glued = bool(before) and before[-1].end == marks[0].start
    return is_glued and [mark.text for mark in marks] == ["-"]


def _accounts(matcher: Matcher) -> dict[int, _Account]:
    """For each place up to which all words are accounted for, the best way."""
    reached = {0: _Account()}
    for at in range(len(matcher.words)):
        if (so_far := reached.get(at)) is None:
            continue
        for start in (at, *matcher.ends("joint", at)):
            for part, strength in _STRENGTHS.items():
                new = _Account(
                    max(so_far.strength, strength), so_far.needs_firm or part == "farewell"
                )
                for end in matcher.ends(part, start):
                    reached[end] = max(reached.get(end, new), new, key=_rank)
    return reached


def _rank(account: _Account) -> tuple[int, bool]:
    return account.strength, not account.needs_firm


def _aside(
    matcher: Matcher, start: int, marks: str, goes_on: Assent | None, any_opening: bool
) -> str | None:
    """What the rest of a stretch is. `goes_on` is set where the one before it was an aside."""
    if matcher.has("doubt", start, but_for="harmless"):
        return None
    size = len(matcher.words)
    if goes_on and goes_on.requests:
        return "requests"
    is_further = goes_on and start == 0 and ("?" in marks or matcher.ends("further", 0))
    opens = any(end < size or size - start > 1 for end in matcher.ends("question", start))
    if opens or is_further or (any_opening and start == 0 and size > 1 and "?" in marks):
        has_figure = any(word[0].isdecimal() for word in matcher.words[start:])
        if not has_figure and not matcher.has("doubt_in_a_question", start, but_for="harmless"):
            return "questions"
        return None
    return "requests" if any(end < size for end in matcher.ends("request", start)) else None


def judge(grammar: Grammar, tokens: Sequence[Token], any_opening: bool = False) -> Assent | None:
    words = [token.text for token in tokens if token.text not in _PAUSES | _STOPS]
    # A phrase there may name marks, and a full stop also stands for the start of the message.
    marked = [".", *(token.text for token in tokens)]
    if any(grammar.on(said).has("overruled") for said in (words, marked)):
        return None
    assent, strength, needs_firm, was_aside = Assent(), 0, False, False
    for stretch, marks in _stretches(tokens):
        matcher = grammar.on([token.text for token in stretch])
        reached, size, goes_on = _accounts(matcher), len(stretch), assent if was_aside else None
        end = size if size in reached and "?" not in marks else None
        if end is None and _only_leads_in(matcher, marks):
            needs_firm = True
            continue
        for start in sorted(reached.keys() - {size}, reverse=True) if end is None else ():
            has_yes = max(strength, reached[start].strength) == _FIRM
            if has_yes and (kind := _aside(matcher, start, marks, goes_on, any_opening)):
                getattr(assent, kind).append(
                    (stretch[start].start, stretch[-1].end + len(marks[:1]))
                )
                end = start
                break
        if end is None or grammar.on(matcher.words[:end]).has("veto"):
            return None
        strength = max(strength, reached[end].strength)
        stands_alone = end == size and marks in (".", "!") and not needs_firm
        strength = _FIRM if strength and stands_alone and not reached[end].needs_firm else strength
        needs_firm, was_aside = needs_firm or reached[end].needs_firm, end < size
    is_unfinished = needs_firm and not was_aside and _ends_in_a_joint(grammar, words)
    return assent if strength >= (_FIRM if needs_firm else _WEAK) and not is_unfinished else None


def is_bare_yes(grammar: Grammar, text: str) -> bool:
    """With no question or request beside it."""
    return judge(grammar, tokenize(text)) == Assent()


def _only_leads_in(matcher: Matcher, marks: str) -> bool:
    """As "also," does."""
    return "?" not in marks and any(
        len(matcher.words) in matcher.ends(part, 0) for part in ("further", "also")
    )


def _ends_in_a_joint(grammar: Grammar, words: Sequence[str]) -> bool:
    matcher = grammar.on(words)
    places, parts = range(len(words)), ("further", "also", "unfinished")
    return any(len(words) in matcher.ends(part, at) for part in parts for at in places)
