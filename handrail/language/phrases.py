"""A small grammar of phrases, which a language's `assent.toml` is written in.

A phrase is a row of terms. A term is a word, a stem such as `cancel*`, a `<part>`, or several of
these with `|` between them, and a `?` after it makes it optional. `*` is any word, and `_` any run
of words. `+` joins the pieces of one word, as in `<deed>+<ending>`. Case, accents and apostrophes
do not count.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

# Korean writes its particles on to a name in any script: "Bob에게".
_LETTERS = r"[^\W\d_가-힣]+"
_WORD = rf"[가-힣]+|{_LETTERS}(?:['’]{_LETTERS})*"
_TOKEN = re.compile(rf"\d+(?:[.,:]\d+)*|{_WORD}|[:;]-?[)D](?!\w)|\.\.+|\S|\n")
_DECORATION = re.compile("[\ufe0f\u200d\U0001f3fb-\U0001f3ff'’]")
_LONGEST_WORD = 24
Term = tuple[tuple[str, ...], bool]


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int


def fold(word: str) -> str:
    letters = unicodedata.normalize("NFKD", _DECORATION.sub("", word).casefold())
    plain = unicodedata.normalize(
        "NFC", "".join(c for c in letters if not unicodedata.combining(c))
    )
    if plain[:1].isdecimal():
        return re.sub(r"[.,]00$", "", plain)
    return re.sub(r"([^\W\d])\1{2,}", r"\1", plain)


def tokenize(text: str) -> list[Token]:
    found = (Token(fold(match[0]), *match.span()) for match in _TOKEN.finditer(text))
    # A lone apostrophe is a quotation mark, and a quoted yes is not one's own.
    return [
        token if token.text else Token('"', token.start, token.end)
        for token in found
        if token.text or text[token.start] in "'’"
    ]


@lru_cache(maxsize=8192)
def _terms(phrase: str) -> tuple[Term, ...]:
    return tuple(
        (tuple(map(fold, term.removesuffix("?").split("|"))), term.endswith("?"))
        for term in phrase.split()
    )


def literal(text: str) -> str:
    """A phrase that stands for just these words."""
    return " ".join(t.text for t in tokenize(text) if t.text.strip("<>|?*+_-,.!\n"))


class Grammar:
    def __init__(self, parts: Mapping[str, Iterable[str]]) -> None:
        self.parts = {name: [_terms(p) for p in phrases if p] for name, phrases in parts.items()}

    def extended(self, parts: Mapping[str, Iterable[str]]) -> "Grammar":
        grammar = Grammar(parts)
        added = {name: [*self.parts.get(name, ()), *more] for name, more in grammar.parts.items()}
        grammar.parts = self.parts | added
        return grammar

    def vocabulary(self, *names: str) -> set[str]:
        words, ahead = set[str](), list(names)
        for name in ahead:
            for option in (o for terms in self.parts.get(name, ()) for os, _ in terms for o in os):
                if not _is_part(option):
                    words.add(option)
                elif option[1:-1] not in ahead:
                    ahead.append(option[1:-1])
        return words

    def on(self, words: Sequence[str]) -> "Matcher":
        return Matcher(self, words)

    def spells(self, option: str, word: str) -> bool:
        """Whether one alternative of a term stands for just this word."""
        return 1 in self.on([word]).fits(option, 0)


def _is_part(option: str) -> bool:
    return len(option) > 2 and option[0] == "<"


class Matcher:
    def __init__(self, grammar: Grammar, words: Sequence[str]) -> None:
        self._grammar, self._parts, self.words = grammar, grammar.parts, words
        self._ends: dict[tuple[str, int], Collection[int]] = {}

    def ends(self, part: str, start: int) -> Collection[int]:
        """Each place at which a phrase of this part can end, if it begins at `start`."""
        if (part, start) not in self._ends:
            self._ends[part, start] = ()
            phrases = self._parts.get(part, ()) if start < len(self.words) else ()
            found = {end for terms in phrases for end in self._phrase(terms, start)}
            self._ends[part, start] = found - {start}
        return self._ends[part, start]

    def _phrase(self, terms: Sequence[Term], start: int) -> set[int]:
        places = {start}
        for options, is_optional in terms:
            onward = {end for at in places for option in options for end in self.fits(option, at)}
            if not (places := onward | places if is_optional else onward):
                break
        return places

    def fits(self, option: str, at: int) -> Collection[int]:
        """Each place at which one alternative of a term can end."""
        word = self.words[at] if at < len(self.words) else ""
        if option.isalpha():
            return (at + 1,) if word == option else ()
        head, _, tail = option.partition("+")
        if head and tail:
            spells, cuts = self._grammar.spells, range(1, min(len(word), _LONGEST_WORD))
            is_made = any(spells(head, word[:cut]) and spells(tail, word[cut:]) for cut in cuts)
            return (at + 1,) * is_made
        if option == "_":
            return range(at, len(self.words) + 1)
        if _is_part(option):
            return self.ends(option[1:-1], at)
        fits = word.startswith(option[:-1]) if option[-1:] == "*" else word == option
        return (at + 1,) if word and fits else ()

    def has(self, part: str, start: int = 0, but_for: str = "") -> bool:
        """Whether a phrase of this part stands anywhere, other than inside one of `but_for`."""
        places = range(start, len(self.words))
        spared = [(at, end) for at in places for end in self.ends(but_for, at)]
        return any(
            not any(first <= at and end <= last for first, last in spared)
            for at in places
            for end in self.ends(part, at)
        )
