"""Which verbs a yes may say again, in a language whose verbs inflect and may stand anywhere.

There `deeds` and `reversing` list stems, and a line of `reversing` is one meaning. A word of the
question is a verb if it ends in one of `verb_endings`, and is not the last word of one of `nouns`.
"""

import re
from collections.abc import Iterable, Sequence

from handrail.language.phrases import Grammar, tokenize

_SHORTEST_STEM = 2


def inflects(grammar: Grammar) -> bool:
    return "verb_endings" in grammar.parts


def sayable(grammar: Grammar, question: str, flow: str, is_undo: bool) -> dict[str, set[str]]:
    """The stems that may be said. There are none where the question could mean either of two.

    `deed` and `undoing` are the question's own verb. An `other_deed` is only likely to be, so it
    needs a yes beside it.
    """
    asked = _words(question)
    stems, deeds = _stems(grammar, asked), grammar.vocabulary("deeds")
    named, of_flow = _reversals(grammar, asked), _reversals(grammar, _words(flow))
    if is_undo:
        return {"undoing": set().union(*named)}
    if grammar.on(asked).has("contrasts") or (named and stems & deeds):
        return {}
    if not named:
        return {"deed": stems & deeds, "other_deed": stems if of_flow else stems | deeds}
    # A noun, as in "accept the cancellation policy?", counts only in a flow that is for cancelling.
    meant = (meaning for meaning in named if meaning & stems or meaning in of_flow)
    return {"undoing": set().union(*meant)}


def neutral(grammar: Grammar, question: str, words: Iterable[str]) -> set[str]:
    """The question's words that may stand beside a value, since they cannot pick a side."""
    has_sides = grammar.on(_words(question)).has("contrasts")
    return set() if has_sides else {word for word in words if not _reversals(grammar, [word])}


def _words(text: str) -> list[str]:
    """An elided word, as in "l'annuler", stands apart."""
    return [token.text for token in tokenize(re.sub("['’]", " ", text)) if token.text.isalpha()]


def _stems(grammar: Grammar, words: Sequence[str]) -> set[str]:
    matcher = grammar.on(words)
    nouns = {end - 1 for at in range(len(words)) for end in matcher.ends("nouns", at)}
    return {
        word[:cut]
        for at, word in enumerate(words)
        for cut in range(_SHORTEST_STEM, len(word))
        if at not in nouns and grammar.spells("<verb_endings>", word[cut:])
    }


def _reversals(grammar: Grammar, words: Sequence[str]) -> list[frozenset[str]]:
    """The meanings in `reversing` that these words touch on, each as its stems."""
    meanings = (stems for terms in grammar.parts["reversing"] for stems, _ in terms)
    return [frozenset(stems) for stems in meanings if any(w.startswith(stems) for w in words)]
