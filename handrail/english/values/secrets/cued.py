"""Values near a word such as "PIN", or near a secret slot's name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from handrail.english.tokens import word_set
from handrail.english.values.finder import Finder
from handrail.english.values.lexicon import phrases
from handrail.english.values.message import Message
from handrail.english.values.scan.claims import claims
from handrail.english.values.scan.numbers import Digits, runs
from handrail.english.values.secrets.search import Hidden, Search, shows_as_digits
from handrail.language import in_words
from handrail.slots.readings import Found, Span, overlap
from handrail.slots.types.card import CardType

_NOUNS = word_set("number code digits")
_REACH = 30  # tokens; digits further from a cue than this are about something else
_MOST_READ = 12  # values that are checked against slots; any further ones are just hidden
_WORD, _LINE = re.compile(r"\S+"), re.compile(r".+")


@dataclass(frozen=True)
class Cue:
    first: int
    end: int
    kind: Finder | None


def cued(search: Search) -> Iterator[Hidden]:
    message, cues = search.message, list(cues_in(search))
    words = [Hidden(span, cue.kind) for cue in cues if (span := word_after(search, cue))]
    yield from words
    found = [run for run in message.scan(runs) if len(run.digits) >= 3] if cues else []
    for count, run in enumerate(found):
        if any(overlap(run.span, secret.span) for secret in words):
            continue
        if count >= _MOST_READ:
            yield Hidden(run.span)
        elif secret := _digits(search, run, cues):
            yield secret


def cues_in(search: Search) -> Iterator[Cue]:
    words = search.message.words
    lists = [
        (kind, phrases((in_words(kind.name), kind.label, *kind.slot.cues)))
        for kind in search.declared
        if not isinstance(kind, CardType)
    ]
    for at in range(len(words)):
        for kind, names in [*lists, (None, search.message.lexicon["secrets"])]:
            if size := names.starting(words, at):
                yield Cue(at, at + size, kind)
                break


def _digits(search: Search, run: Digits, cues: list[Cue]) -> Hidden | None:
    """Hides digits that are tied to a cue, or that are near one and have no other owner."""
    message, lexicon = search.message, search.message.lexicon
    first, end = message.indexes(run.span)
    cue = next((cue for cue in reversed(cues) if cue.end <= first), cues[0])
    follows = cue.end <= first
    gap = message.words[cue.end : first] if follows else message.words[end : cue.first]
    if len(gap) > _REACH or claims(message, run.span, search.setting) & {"money", "address"}:
        return None
    is_tied = is_link(message, gap) and (follows or bool(gap))
    span = _with_letters(message, run.span, cue)
    if is_tied and (follows or not search.is_open_value(run.span)):
        return Hidden(span, cue.kind)
    fits = bool(cue.kind and isinstance(search.read(cue.kind, [span]), Found))
    if (len(run.digits) > 6 and not fits) or _has_other_owner(search, run):
        return None
    is_near = follows and all(not w.isalpha() or lexicon.is_plain(w) or w in _NOUNS for w in gap)
    return Hidden(span, cue.kind, sure=is_near)


def is_link(message: Message, gap: tuple[str, ...]) -> bool:
    """Whether these words make what stands on one side of them the value of the other."""
    links = message.lexicon["links"]
    is_linked = all(word in links or word in _NOUNS or word == "new" for word in gap)
    return is_linked and not {"in", "on", "at"} & set(gap[-1:])


def _has_other_owner(search: Search, run: Digits) -> bool:
    message = search.message
    first, end = message.indexes(run.span)
    lead = [
        word
        for word in message.clause_before(first, limit=4)
        if word not in message.lexicon["links"]
    ]
    lead = [word for word in lead if word not in _NOUNS]
    return bool(
        claims(message, run.span, search.setting) & {"date", "time"}
        or message.word(first - 1) in ("in", "since", *("at",) * (len(run.digits) < 4))
        or message.word(end) in message.lexicon["units"]
        or (
            lead
            and (lead[-1] in message.lexicon["numbered"] or lead[-1] in message.lexicon["paying"])
        )
        or search.is_open_value(run.span)
        or search.is_part_of_a_code(run.span)
        or any(
            kind.cues.announcing(message, first) or kind.name == search.setting.asking
            for kind in search.open
            if kind.slot.type in ("money", "integer", "number")
        )
    )


def _with_letters(message: Message, span: Span, cue: Cue) -> Span:
    """Widens digits to the code that they are part of."""
    first, end = message.indexes(span)
    while message.is_glued(first) and message.word(first - 1).isalnum() and first != cue.end:
        first -= 1
    while message.is_glued(end) and message.word(end).isalnum():
        end += 1
    return message.cover(first, end)


def word_after(search: Search, cue: Cue) -> Span | None:
    """The "hunter2" of "password is hunter2", but not the "wrong" of "password is wrong"."""
    message, lexicon = search.message, search.message.lexicon
    is_password = lexicon["passwords"].starting(message.words, cue.first)
    if not (is_password or (cue.kind and not shows_as_digits(cue.kind))):
        return None
    at, copulas, asides = cue.end, lexicon["copulas"], ("should", "now", ",", "it", "name")
    while at < cue.end + 3 and (message.word(at) in copulas or message.word(at) in asides):
        at += 1
    if at >= len(message.words):
        return None
    word, start = message.words[at], message.tokens[at].start
    is_answer = cue.kind is not None and cue.kind is search.asked
    text = (
        (_LINE if is_answer else _WORD).findall(message.text, start, start + 200)[0].rstrip(" .,")
    )
    is_ordinary = (
        lexicon.is_plain(word) or word in lexicon["not_names"] or word.endswith(("ing", "ed"))
    ) or word in lexicon["ordinary"]
    is_ordinary = is_ordinary and text.replace("-", "").isalpha() and not message.is_proper(at)
    is_stated = copulas.within(message.words[cue.end : at]) and not is_ordinary
    if not any(map(str.isalnum, text)) or not (is_stated or any(map(str.isdecimal, text))):
        return None
    if lexicon.is_plain(word) and message.word(at + 1).isalpha():
        return None  # "isn't working", "is not accepted"
    # Digits may go on past a space.
    run = next((run for run in message.scan(runs) if run.span[0] == start), None)
    return start, max(start + len(text), run.span[1] if run else 0)
