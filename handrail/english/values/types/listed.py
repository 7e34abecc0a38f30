"""Finds the options of a `choice` or `items` slot by their names."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from handrail.english.tokens import is_typo, singular
from handrail.english.values.finder import Finder
from handrail.english.values.lexicon import Lexicon
from handrail.english.values.message import Message
from handrail.slots.readings import Span
from handrail.slots.types.catalogue import Catalogue, Listed, key_of
from handrail.slots.types.records import Entry

_SHORT = {
    short: word
    for word, shorts in {
        "monday": "mon",
        "tuesday": "tue",
        "wednesday": "wedn",
        "thursday": "thu thur",
        "friday": "fri",
        "saturday": "sat",
        "sunday": "sun",
        "small": "sm",
        "medium": "med md",
        "large": "lg lrg",
    }.items()
    for short in shorts.split()
}


@dataclass(frozen=True)
class Hit:
    """Words that name one entry, or that several share."""

    span: Span
    entries: tuple[Entry, ...]
    complete: bool  # a whole name, and not just some of its words
    exact: bool  # with no typo


class ListedFinder(Finder, Listed):
    """A type whose values are named by their labels and aliases."""


def hits_in(catalogue: Catalogue, message: Message) -> Iterator[Hit]:
    return _index(catalogue, message.lexicon).hits(message)


def _is_inner_mark(message: Message, at: int) -> bool:
    """Whether a token is punctuation that can stand inside a name."""
    if message.words[at] == ".":
        return message.is_glued(at + 1) or message.word(at - 1) in ("dr", "mr", "mrs", "ms", "st")
    return message.words[at] in ("-", "_", "'", "(", ")", "#", "/")


def _plainly(message: Message, at: int) -> str:
    word, after = singular(message.words[at]), message.word(at + 1)
    is_verb = after in message.lexicon["fillers"] or after in ("be", "have", "just", "really")
    if word == "wed" and message.said(message.cover(at, at + 1)).isalpha() and not is_verb:
        return "wedn"  # and not "we'd"
    return "and" if word == "&" else word


class _Index:
    def __init__(self, catalogue: Catalogue, lexicon: Lexicon) -> None:
        self.entries, self._names, self._lexicon = catalogue.entries, catalogue.names, lexicon
        self._holders: dict[str, set[int]] = defaultdict(set)
        for index, entry in enumerate(self.entries):
            for word in (word for name in (entry.name, *entry.aliases) for word in key_of(name)):
                self._holders[word].add(index)
        self._longest = max(map(len, self._names), default=0)
        self._vocabulary: dict[str, set[str]] = defaultdict(set)
        for word in {word for key in self._names for word in key}:
            self._vocabulary[word[:1]].add(word)

    def _mend(self, word: str) -> str:
        known = self._vocabulary.get(word[:1], set())
        if word in known or not word.isalpha() or self._lexicon.is_plain(word):
            return word
        if word in _SHORT:
            return _SHORT[word] if _SHORT[word] in known else word
        close = [other for other in known if is_typo(word, other)]
        # A changed last letter makes another name more often than a slip: Alice, Alicia.
        close = [c for c in close if len(c) > 6 or c[-1] == word[-1] or set(word) <= set(c)]
        # A name run together, as in "producta", must not compete with its own first word.
        close = [c for c in close if c in self._holders] or close
        return close[0] if len(close) == 1 else word

    def hits(self, message: Message) -> Iterator[Hit]:
        places = [at for at in range(len(message.words)) if not _is_inner_mark(message, at)]
        typed = [_plainly(message, at) for at in places]
        mended = {word: self._mend(word) for word in set(typed)}
        words, at = tuple(mended[word] for word in typed), 0
        while at < len(words):
            size, entries = self._whole(words, at)
            part_size, part_entries = self._part(words, at)
            if words[at] == "a" and message.is_content(places[at] + 1):
                part_size = 0  # the article of "a lamp", and not the letter of "product A"
            complete = size >= part_size
            if not complete:
                size, entries = part_size, part_entries
            if size:
                span = message.cover(places[at], places[at + size - 1] + 1)
                exact = words[at : at + size] == tuple(typed[at : at + size])
                yield Hit(span, tuple(entries), complete, exact)
            at += size or 1

    def _whole(self, words: tuple[str, ...], at: int) -> tuple[int, list[Entry]]:
        if words[at] in self._vocabulary.get(words[at][:1], ()):
            for size in range(min(self._longest, len(words) - at), 0, -1):
                if entries := self._names.get(words[at : at + size]):
                    return size, entries
        return 0, []

    def _part(self, words: tuple[str, ...], at: int) -> tuple[int, list[Entry]]:
        """The longest row of words that all belong to the same entries, in any order."""
        holders, end = self._holders.get(words[at], set()), at + 1
        if not holders or (words[at] in self._lexicon["grammar"] and len(words[at]) > 1):
            return 0, []
        while end < len(words) and words[end] not in words[at:end]:
            if not (narrowed := holders & self._holders.get(words[end], set())):
                break
            holders, end = narrowed, end + 1
        while end - 1 > at and words[end - 1] in ("and", "of", "the", "for", "with"):
            end -= 1
        return end - at, [self.entries[index] for index in sorted(holders)]


_index = lru_cache(maxsize=128)(_Index)
