"""A customer's message, in its own spelling and in the plain one that parsers read."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any, TypeVar

from handrail.english.tokens import tokenize
from handrail.english.values.lexicon import Lexicon, terms_of
from handrail.slots.readings import Span

T = TypeVar("T")

_STOPS = frozenset(".,;!?")


class Message:
    """Spans always count characters of the original text, and indexes count tokens."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text
        self.lexicon = lexicon
        self.tokens = tokenize(text)
        self.words = tuple(token.text for token in self.tokens)
        self._starts = [token.start for token in self.tokens]
        self._offsets: list[int] = []
        self._scans: dict[Hashable, Any] = {}
        parts, length = [], 0
        for at, word in enumerate(self.words):
            gap = "" if at == 0 or word == "," or self.is_glued(at) else " "
            self._offsets.append(length + len(gap))
            parts.append(gap + word)
            length += len(gap) + len(word)
        self.plain = "".join(parts)

    @cached_property
    def terms(self) -> list[str]:
        return terms_of(self.words)

    def scan(self, scanner: Callable[..., T], *arguments: Hashable) -> T:
        """Runs `scanner(message, *arguments)` once, however many slots want its result."""
        key = (scanner, arguments)
        if key not in self._scans:
            self._scans[key] = scanner(self, *arguments)
        result: T = self._scans[key]
        return result

    def has(self, phrases: str) -> bool:
        """Whether a phrase of this word list stands anywhere in the message."""
        return self.scan(_has, phrases)

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def term(self, at: int) -> str:
        return self.terms[at] if 0 <= at < len(self.words) else ""

    def is_content(self, at: int) -> bool:
        """Whether a token is a word that is neither grammar nor courtesy."""
        return self.word(at).isalpha() and not self.lexicon.is_plain(self.words[at])

    def is_proper(self, at: int) -> bool:
        """Whether a capital marks a token as a name. In a shouted message, none does."""
        is_pronoun = self.word(at) in ("i", "im", "id", "ill", "ive")
        return self.is_capital(at) and not is_pronoun and not self._is_shouted

    @cached_property
    def _is_shouted(self) -> bool:
        return len(self.words) > 3 and self.text.isupper()

    def is_glued(self, at: int) -> bool:
        """Whether no space stands before this token."""
        return 0 < at < len(self.tokens) and self.tokens[at - 1].end == self.tokens[at].start

    def is_capital(self, at: int) -> bool:
        return 0 <= at < len(self.tokens) and self.text[self.tokens[at].start].isupper()

    def opens_sentence(self, at: int) -> bool:
        return self.word(at - 1) in ("", ".", "!", "?")

    def span(self, match: re.Match[str], group: int | str = 0) -> Span:
        """Where a match in `plain` stands in the original."""
        first = bisect_right(self._offsets, match.start(group)) - 1
        return self.cover(first, bisect_left(self._offsets, match.end(group)))

    def covered(self, spans: Iterable[Span]) -> set[int]:
        """The indexes of the tokens in any of these spans."""
        return {at for span in spans for at in range(*self.indexes(span))}

    def cover(self, first: int, end: int) -> Span:
        return self.tokens[first].start, self.tokens[end - 1].end

    def indexes(self, span: Span) -> tuple[int, int]:
        """The first token of a span, and the one after its last."""
        return bisect_left(self._starts, span[0]), bisect_left(self._starts, span[1])

    def said(self, span: Span) -> str:
        return self.text[span[0] : span[1]]

    def between(self, left: Span, right: Span) -> tuple[str, ...]:
        return self.words[self.indexes(left)[1] : self.indexes(right)[0]]

    def word_before(self, span: Span) -> str:
        return self.word(self.indexes(span)[0] - 1)

    def word_after(self, span: Span) -> str:
        return self.word(self.indexes(span)[1])

    def clause_before(self, at: int, limit: int = 8) -> tuple[str, ...]:
        """The words that lead up to a token, back to the last punctuation."""
        first = at
        while first > max(0, at - limit) and self.words[first - 1] not in _STOPS:
            first -= 1
        return self.words[first:at]

    def listed(self, starts: range, *lists: str) -> set[int]:
        """The tokens of these lists' phrases that start in a range."""
        return {
            at + step
            for name in lists
            for at in starts
            for step in range(self.lexicon[name].starting(self.words, at))
        }

    def is_just(self, *lists: str) -> bool:
        """Whether it has a phrase of these lists, no denial, and otherwise no word of content."""
        covered = self.listed(range(len(self.words)), *lists)
        rest = [at for at in range(len(self.words)) if at not in covered]
        is_denied = any(self.words[at] in self.lexicon["denials"] for at in rest)
        return bool(covered) and not is_denied and not any(map(self.is_content, rest))

    def is_only(self, span: Span) -> bool:
        """Whether all the rest of the message is grammar, courtesy and punctuation."""
        content = self.scan(_content)
        first, end = self.indexes(span)
        return not content or (first <= content[0] and content[-1] < end)


def _has(message: Message, phrases: str) -> bool:
    return message.lexicon[phrases].within(message.words)


def _content(message: Message) -> list[int]:
    is_plain = message.lexicon.is_plain
    return [at for at, word in enumerate(message.words) if word.isalnum() and not is_plain(word)]
