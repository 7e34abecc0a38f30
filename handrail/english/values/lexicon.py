"""An agent's word lists, in the form that tokens are compared with."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from handrail.english.tokens import stem, words_of
from handrail.language import Language


class Phrases:
    """A set of phrases. Lengths are in tokens, and 0 means no match."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = {words for phrase in phrases if (words := words_of(phrase))}
        self._sizes = sorted({len(words) for words in self._phrases}, reverse=True)
        self._firsts = {words[0] for words in self._phrases}
        self._lasts = {words[-1] for words in self._phrases}

    def __contains__(self, word: str) -> bool:
        return (word,) in self._phrases

    def starting(self, words: tuple[str, ...], at: int) -> int:
        """The length of the longest phrase that starts at `at`."""
        if not 0 <= at < len(words) or words[at] not in self._firsts:
            return 0
        sizes = (size for size in self._sizes if at + size <= len(words))
        return next((size for size in sizes if words[at : at + size] in self._phrases), 0)

    def ending(self, words: tuple[str, ...], at: int) -> int:
        """The length of the longest phrase that ends just before `at`."""
        if not 0 < at <= len(words) or words[at - 1] not in self._lasts:
            return 0
        sizes = (size for size in self._sizes if size <= at)
        return next((size for size in sizes if words[at - size : at] in self._phrases), 0)

    def within(self, words: tuple[str, ...]) -> bool:
        firsts = self._firsts
        return any(word in firsts and self.starting(words, at) for at, word in enumerate(words))


@lru_cache(maxsize=256)
def phrases(listed: tuple[str, ...]) -> Phrases:
    return Phrases(listed)


def terms_of(words: Sequence[str]) -> list[str]:
    """Each word's stem. A verb keeps its "in" or "out", which is all that tells some apart."""
    terms = [stem(word) for word in words]
    for at, term in enumerate(terms[:-1]):
        if term in ("check", "mov"):
            particle = at + 2 if words[at + 1] == "-" and at + 2 < len(words) else at + 1
            if words[particle] in ("in", "out"):
                terms[at] = term + words[particle]
    return terms


@lru_cache(maxsize=16)
def _synonyms(groups: tuple[str, ...]) -> dict[str, frozenset[str]]:
    related: dict[str, frozenset[str]] = {}
    for group in groups:
        heads, _, others = group.partition(":")
        terms = frozenset(terms_of(words_of(f"{heads} {others}")))
        for term in terms_of(words_of(heads)):
            related[term] = related.get(term, frozenset()) | terms
    return related


class Lexicon:
    """`lexicon["links"]` is the list `value_links`."""

    def __init__(self, language: Language, locale: str) -> None:
        self.language, self.locale = language, locale
        self._lists: dict[str, Phrases] = {}

    def __getitem__(self, name: str) -> Phrases:
        if name not in self._lists:
            self._lists[name] = phrases(tuple(self.language.words(f"value_{name}")))
        return self._lists[name]

    @cached_property
    def synonyms(self) -> dict[str, frozenset[str]]:
        """For a term in a slot's definition, the terms that customers use for it."""
        return _synonyms(tuple(self.language.words("value_synonyms")))

    @cached_property
    def _plain(self) -> Phrases:
        names = ("value_grammar", "value_fillers", "value_courtesies")
        return phrases(tuple(phrase for name in names for phrase in self.language.words(name)))

    def is_plain(self, word: str) -> bool:
        """Whether a word is grammar or courtesy, and so no part of a value."""
        return word in self._plain


@lru_cache(maxsize=64)
def lexicon_of(language: Language, locale: str) -> Lexicon:
    return Lexicon(language, locale)
