"""Yes or no. A hedge, a condition or a question is never a yes."""

import re
from collections.abc import Collection, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

import retrieval
from handrail.language import Language
from handrail.machine.commands import Act
from handrail.understanding.clauses import (
    Clause,
    Mood,
    asks_for_details,
    body,
    leftover,
    parts,
    words,
)

_MOST_SLIPS, _LONGEST_PLAIN_YES = 4, 6
NAME_OR_NUMBER = re.compile(r"(?<=\w )[A-Z]\w+|\d+")


def _statements(language: Language, clauses: Sequence[Clause]) -> list[str]:
    """The parts of a message that ask nothing."""
    stated = []
    for clause in (clause for clause in clauses if clause.mood is Mood.STATEMENT):
        text = language.pattern("eagerness").sub("thanks", clause.text)
        # Cutting a clause into parts drops its joints, and a "but" matters.
        stated += [
            j for j in language.pattern("joints").findall(text) if language.has(j, "provisos")
        ]
        has_asked = False
        for start, end in parts(language, text, (0, len(text))):
            part = text[start:end]
            if has_asked and not leftover(
                language, part, "details", "code_words", "question_subjects"
            ):
                continue
            asking = language.pattern("inquiries").search(part)
            if not asking and asks_for_details(language, part):
                asking = language.pattern("fetching").search(part)
            if asking:
                has_asked = True
                stated += [part[: asking.start()], *language.pattern("provisos").findall(part)]
            else:
                stated.append(part)
    return stated


def _without_idioms(language: Language, text: str) -> str:
    """ "No problem" has a no in it, and "nothing to change" a change."""
    return language.pattern("yes").sub(lambda m: "ok" if " " in m[0] else m[0], text)


def _is_hedged(language: Language, stated: str) -> bool:
    is_soft = language.has(stated, "soft_hedges") and not language.has(stated, "firm_yes")
    return is_soft or language.has(stated, "hedges")


def _wants_something_else(language: Language, clause: Clause) -> bool:
    """Whether what follows a yes may be a change that no parser caught: "can you use my Visa?"."""
    text = body(language, clause.text)
    if clause.mood is Mood.QUESTION or language.has(text, "inquiries", "checking"):
        return False
    if asks_for_details(language, text):
        return False
    if language.opens(text, "requests"):
        return bool(leftover(language, text, "requests", "yes", "agreeable"))
    is_own = language.opens(text, "own_proposals")
    return is_own and language.has(text, "ordering", "change", "correction")


def has_reservation(language: Language, clauses: Sequence[Clause]) -> bool:
    """Whether anything in the message rules a yes out, whoever else may hear one in it."""
    stated = " . ".join(_statements(language, clauses))
    if not words(stated) and not language.has(stated, "yes"):
        return True
    plain = _without_idioms(language, stated)
    if _is_hedged(language, stated) or language.has(plain, "no", "conditions", "change"):
        return True
    asked = [clause for clause in clauses if clause.mood is not Mood.STATEMENT]
    if any(language.has(c.text, "provisos") or _wants_something_else(language, c) for c in asked):
        return True
    only_opens = not words(language.pattern("weak_yes", "openers").sub(" ", stated))
    return bool(asked) and only_opens and not re.search(r"[.!]", clauses[0].text)


def _mended(language: Language, text: str) -> str:
    """Puts right a slip of the finger in a word of agreement. A real word is no slip."""
    usual = [w.replace("'", "") for n in ("yes", "agreeable", "filler") for w in language.words(n)]
    for word in leftover(language, text, "yes", "agreeable", "no", "hedges")[:_MOST_SLIPS]:
        alike = [other for other in usual if other[:2] == word[:2] and len(other) > 2]
        near = process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=1)
        if near and len(word) > 3 and not retrieval.default_encoder().knows(word):
            text = re.sub(rf"\b{re.escape(word)}\b", near[0], text, flags=re.IGNORECASE)
    return text


def _unknown_words(language: Language, text: str, known: Collection[str]) -> list[str]:
    return leftover(language, text, "yes", "agreeable", known=known)


def _is_passing_remark(language: Language, part: str, known: Collection[str]) -> bool:
    """ "She will be thrilled" is, unlike "it's for Carol", "the red one" or "that's too much"."""
    opening = language.pattern("firm_yes").match(text := body(language, part))
    after = text[opening.end() :].lstrip() if opening else text
    names = {word.casefold() for word in NAME_OR_NUMBER.findall(part)}
    if names.difference(known) or language.has(part, "wishes", "objections"):
        return False
    # A preposition before a word that we do not know may bring in a value.
    objects = (part[found.end() :] for found in language.pattern("prepositions").finditer(part))
    if any(_unknown_words(language, " ".join(words(rest)[:2]), known) for rest in objects):
        return False
    return language.opens(after, "remark_subjects") or language.opens(text, "remark_subjects")


def _is_yes_and_no(language: Language, stated: str) -> bool:
    """ "Yes, but not today" is both, while "absolutely not" is a no."""
    text = body(language, stated)
    yes = language.pattern("firm_yes").match(text)
    return bool(yes and not language.opens(text[yes.end() :].lstrip(" "), "negations"))


def verdict(language: Language, clauses: Sequence[Clause], known: Collection[str]) -> Act | None:
    """`known` are words that add nothing new, such as those of the question."""
    statements = [_mended(language, part) for part in _statements(language, clauses)]
    stated = " . ".join(statements)
    if language.has(stated, "hedges"):
        return None
    plain = _without_idioms(language, stated)
    if language.has(plain, "no"):
        return None if _is_yes_and_no(language, stated) else Act.DENY
    if not language.has(stated, "yes") or has_reservation(language, clauses):
        return None
    if language.has(stated, "excess"):
        return None
    remarks = [part for part in statements if _unknown_words(language, part, known)]
    if remarks and not language.has(stated, "firm_yes"):
        return None
    return Act.AFFIRM if all(_is_passing_remark(language, r, known) for r in remarks) else None


def may_be_unknown_yes(language: Language, text: str, clauses: Sequence[Clause]) -> bool:
    """Whether a message could be a plain yes in words that no list has, as "sí, claro" is.

    Where it has a yes that we do know, we have judged it ourselves.
    """
    said = words(text)
    is_plain = all(clause.mood is Mood.STATEMENT for clause in clauses)
    is_plain = is_plain and len(said) <= _LONGEST_PLAIN_YES and not any(map(str.isdigit, text))
    is_unknown = 2 * len(leftover(language, text)) > len(said) and not language.has(text, "yes")
    return is_plain and is_unknown and not has_reservation(language, clauses)


def bare(language: Language, text: str) -> Act | None:
    """Exactly a yes or a no, but for punctuation and a please or thanks."""
    core = language.pattern("politeness").sub(" ", re.sub("[.,!]", " ", text)).strip()
    if len(core.split()) <= 2 and language.pattern("yes").fullmatch(core):
        return Act.AFFIRM
    return Act.DENY if language.pattern("no").fullmatch(core) else None
