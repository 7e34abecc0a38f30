"""Yes or no. A hedge, a condition or a question is never a yes."""

import re
from collections.abc import Iterable, Sequence

from handrail.language import Language
from handrail.machine.commands import Act
from handrail.understanding.clauses import Clause, Mood, leftover, words

_CONTRAST = re.compile(r"\b(?:but|though|however|unless|only if|first|before)\b", re.IGNORECASE)


def _stated(language: Language, clauses: Sequence[Clause]) -> str:
    """The message without what it asks."""
    stated = []
    for clause in clauses:
        if clause.mood is Mood.STATEMENT:
            inquiry = language.pattern("inquiries").search(clause.text)
            stated.append(clause.text[: inquiry.start()] if inquiry else clause.text)
    return " . ".join(stated)


def _without_idioms(language: Language, text: str) -> str:
    """ "No problem" has a no in it, and "sure" is in "not sure"."""
    return language.pattern("yes").sub(lambda m: "yes" if " " in m[0] else m[0], text)


def has_reservation(language: Language, clauses: Sequence[Clause]) -> bool:
    """Whether anything in the message rules a yes out, whoever else may hear one in it."""
    stated = _stated(language, clauses)
    if not words(stated) and not language.pattern("yes").search(stated):
        return True
    if language.pattern("hedges").search(stated):
        return True
    plain = _without_idioms(language, stated)
    if language.pattern("no").search(plain) or language.pattern("conditions").search(plain):
        return True
    asked = [clause for clause in clauses if clause.mood is not Mood.STATEMENT]
    if any(_CONTRAST.search(clause.text) for clause in asked):
        return True
    weak = not leftover(language, stated, "weak_yes") and not re.search(
        r"\b(?:yes|yeah|that|it)", stated, re.IGNORECASE
    )
    return bool(asked) and weak and not re.search(r"[.!]", clauses[0].text)


def verdict(language: Language, clauses: Sequence[Clause], known: Iterable[str]) -> Act | None:
    """`known` are words that add nothing new, such as those of the question."""
    stated = _stated(language, clauses)
    plain = _without_idioms(language, stated)
    if language.pattern("hedges").search(stated):
        return None
    if language.pattern("no").search(plain):
        opens_with_yes = re.match(r"\W*(?:yes|yeah|yep|sure)\b", plain, re.IGNORECASE)
        return None if opens_with_yes else Act.DENY
    if has_reservation(language, clauses) or not language.pattern("yes").search(stated):
        return None
    if leftover(language, stated, "yes", "agreeable", known=known):
        return None
    # A request may be for a change that no parser caught: "yes, can you make it the other branch".
    requests = [c.text for c in clauses if c.mood in (Mood.REQUEST, Mood.PROPOSAL)]
    changes = (language.pattern(name) for name in ("change", "correction"))
    return None if any(p.search(text) for p in changes for text in requests) else Act.AFFIRM


def bare(language: Language, text: str) -> Act | None:
    """Exactly a yes or a no, but for punctuation and a please or thanks."""
    core = re.sub(r"\b(?:please|thanks|thank you)\b|[.,!]", " ", text.casefold()).strip()
    if len(core.split()) <= 2 and language.pattern("yes").fullmatch(core):
        return Act.AFFIRM
    return Act.DENY if language.pattern("no").fullmatch(core) else None
