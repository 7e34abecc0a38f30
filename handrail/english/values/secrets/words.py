"""Words that could be a secret name or password. A word that no list knows is taken to be one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from handrail.english.tokens import words_of
from handrail.english.values.finder import Finder
from handrail.english.values.message import Message
from handrail.english.values.secrets.search import Search
from handrail.language import OPEN_LISTS, Language
from handrail.slots.readings import Found, Invalid, Span

_LISTS = (
    *OPEN_LISTS,
    *("value_grammar", "value_fillers", "value_courtesies", "value_not_names", "value_verbs"),
    *("value_changes", "value_repairs", "value_retries", "value_ordinary", "value_secrets"),
    *("value_units", "persons", "person_verbs"),
)
_STOPS = frozenset(".,;:!?")
_DESCRIBING = re.compile(r".{3,}(?:ing|ed|ly|ful|ous|ble|less)")
_PASSWORD = re.compile(r"(?<!\S)(?=\S*[A-Za-z])(?=\S*(?:\d|[_*#$%&!^][^\s!]))\S{5,200}(?<![.,?])")
_SHORT_MESSAGE, _LONGEST_NAME, _LONGEST_PHRASE = 14, 3, 6


@lru_cache(maxsize=16)
def _vocabulary(language: Language) -> frozenset[str]:
    return _words(tuple(phrase for name in _LISTS for phrase in language.words(name)))


@lru_cache(maxsize=16)
def _words(texts: tuple[str, ...]) -> frozenset[str]:
    return frozenset(word for text in texts for word in words_of(text) if word[0].isalpha())


def _unknown(message: Message, known: Iterable[str] = ()) -> list[int]:
    """The tokens that no list has, or that a capital makes a name: "it was Hope"."""
    listed, known = _vocabulary(message.lexicon.language), set(known)
    return [
        at
        for at, word in enumerate(message.words)
        if word[0].isalnum() and word not in known
        if word not in listed or _is_name(message, at)
    ]


def _is_name(message: Message, at: int) -> bool:
    is_acronym = message.words[at] in message.lexicon["secrets"] or message.words[at] == "ok"
    return message.is_proper(at) and not message.opens_sentence(at) and not is_acronym


def possible_answers(
    search: Search, asked: Finder, readings: Sequence[Found | Invalid]
) -> list[Span]:
    """What could be the secret in a reply to its question, where that is not made of digits."""
    message, language = search.message, search.message.lexicon.language
    if not message.words:
        return []
    unknown = _unknown(message, words_of(asked.label))
    is_talk = language.has(message.text, *OPEN_LISTS) or "?" in message.words
    is_brief = len(message.text.split()) <= 2
    # Any words at all could be a passphrase, and one or two could be any name.
    if (asked.slot.type == "text" or is_brief) and (unknown or not is_talk):
        return [message.cover(0, len(message.words))]
    spans = [_widened(message, message.cover(at, at + 1)) for at in unknown]
    found = [r.span for r in readings if isinstance(r, Found) and r.slot == asked.name]
    is_move = is_talk and not unknown and (asked.slot.type == "text" or is_brief)
    is_move = is_move and any(
        language.has(message.text, name) for name in ("dont_know", "person", "cancel", "why")
    )
    return spans if is_move else spans + found


def _widened(message: Message, span: Span) -> Span:
    """With all that is written on to it, as the signs in a password are."""
    first, end = message.indexes(span)
    while message.is_glued(first) and span[0] - message.tokens[first].start < 100:
        first -= 1
    while message.is_glued(end) and message.tokens[end].start - span[1] < 100:
        end += 1
    return message.cover(first, end - (message.word(end - 1) in ".,?"))


def word_shapes(
    search: Search, kind: Finder, public: Sequence[str], is_fresh: bool
) -> Iterator[Span]:
    """A name or password that is offered by itself, and is no part of a sentence's own matter."""
    message = search.message
    if kind.slot.type == "text":
        yield from (m.span() for m in _PASSWORD.finditer(message.text) if "@" not in m[0][1:-1])
    known = _words(tuple(public))
    unknown = {at for at in _unknown(message, known) if message.words[at][0].isalpha()}
    worded = [at for at, word in enumerate(message.words) if word[0].isalnum()]
    if not worded or len(worded) > _SHORT_MESSAGE:
        return
    whole = message.cover(worded[0], worded[-1] + 1)
    if is_fresh and kind.slot.type == "name" and len(worded) == 1 and not unknown:
        # "Hope" and "May" are in the lists.
        is_known = message.words[worded[0]] in known or message.lexicon.language.has(
            message.text, *OPEN_LISTS
        )
        if not is_known and isinstance(search.read(kind, [whole]), Found):
            yield whole
    is_phrase = is_fresh and kind.slot.type == "text" and "?" not in message.words
    if is_phrase and search.setting.asking is None and len(unknown) * 2 > len(worded):
        yield whole
    longest = _LONGEST_PHRASE if is_phrase else 1 + is_fresh
    for is_stop, tokens in groupby(range(len(message.words)), lambda i: message.words[i] in _STOPS):
        if not is_stop and (clause := [at for at in tokens if at in worded]):
            yield from _offered(message, clause, unknown, longest, is_fresh)


def _offered(
    message: Message, clause: list[int], unknown: set[int], longest: int, is_fresh: bool
) -> Iterator[Span]:
    lexicon, words = message.lexicon, message.words
    rest = [
        at
        for at in clause
        if at in unknown
        or not (words[at] in lexicon["retries"] or words[at] in lexicon["courtesies"])
    ]
    if not unknown.intersection(rest):
        return
    is_named = all(message.is_proper(at) for at in rest) and len(rest) <= _LONGEST_NAME
    is_wording = any(words[at] in lexicon["grammar"] and at not in unknown for at in rest)
    is_remark = rest != clause and _DESCRIBING.fullmatch(words[rest[-1]])
    if is_named or (len(rest) <= longest and not is_wording and not is_remark):
        yield message.cover(rest[0], rest[-1] + 1)
        return
    for is_name, tokens in groupby(clause, lambda at: at in unknown and _is_name(message, at)):
        name = list(tokens)
        is_placed = message.word(name[0] - 1) in lexicon["name_leads"]
        if is_name and not is_placed and (is_fresh or name[-1] == clause[-1]):
            yield message.cover(name[0], name[-1] + 1)
