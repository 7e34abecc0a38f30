"""Groups of people that are told member by member: "me, my wife and her parents"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from handrail.english.tokens import singular, word_set
from handrail.english.values.message import Message
from handrail.slots.readings import Span

_NOUNS = ("children", "companions", "heads")
_OWNERS = word_set("my our his her their")
_JOINTS = word_set(", and plus & + with")
_SPEAKERS = word_set("me myself i")
_BRINGING = word_set("with bringing bring taking take")
_NOT_COUNTED = word_set("table dog pm am of")
_SEVERAL = {"couple": 2, "pair": 2}
_USUALLY = {"parents": 2, "grandparents": 2, "twins": 2, "triplets": 3, "laws": 2, "folks": 2}
_IRREGULAR = word_set("people children men women gentlemen")


@dataclass(frozen=True)
class Member:
    first: int
    end: int
    count: int | None
    """None for "some friends"."""
    sort: str
    """One of speaker, companions, children, heads and number. The middle three are word lists."""
    is_related: bool = False


@dataclass(frozen=True)
class Group:
    span: Span
    members: tuple[Member, ...]
    has_speaker: bool

    @property
    def is_partial(self) -> bool:
        """Whoever says "my wife and son" may well be coming too."""
        is_counted = any(member.sort in ("heads", "number") for member in self.members)
        is_related = any(member.is_related for member in self.members)
        is_open = any(member.count is None for member in self.members)
        return is_open or (is_related and not (self.has_speaker or is_counted))

    def size(self, *sorts: str) -> int:
        return sum(member.count or 1 for member in self.members if member.sort in sorts)


def sort_of(message: Message, at: int) -> str | None:
    """The word list that has a noun for a person."""
    word, lexicon = message.word(at), message.lexicon
    return next((n for n in _NOUNS if word in lexicon[n] or singular(word) in lexicon[n]), None)


def _member(message: Message, first: int) -> Member | None:
    word, at = message.word, first
    if word(at) in _SPEAKERS:
        return Member(at, at + 1, 1, "speaker")
    is_related, is_led = word(at) in _OWNERS, word(at) in (*_OWNERS, "a", "an", "the", "us", "some")
    at += is_led
    count = int(word(at)) if word(at).isdecimal() and len(word(at)) < 3 else None
    if (word(at), word(at + 1)) == ("couple", "of"):
        count, at = 2, at + 1
    at += count is not None
    number = Member(first, at, count, "number") if count is not None else None
    if number and word(at) == "of" and word(at + 1) == "us":
        return Member(first, at + 2, count, "heads")
    if number and word(at) == "of" and word(at + 1) in _OWNERS:
        is_related, at = True, at + 2
    at += word(at) in ("other", "more")
    for noun in range(at, at + 3):
        if (sort := sort_of(message, noun)) and not sort_of(message, noun + 1):
            said = word(noun)
            if message.said(message.cover(noun, noun + 1))[-2:] in ("'s", "’s"):
                return None
            end = noun + 1
            if message.words[end : end + 2] == ("in", "law"):
                end += 2
            is_plural = said in _IRREGULAR or singular(said) != said
            if count is None:
                count = _USUALLY.get(said) if is_plural else 1
            count = count and count * _SEVERAL.get(singular(said), 1)
            return Member(first, end, count, sort, is_related)
        if not (message.is_content(noun) or word(noun) in ("-", "in", "best")):
            break
    if number:
        is_measure = message.is_content(at) and singular(word(at)) != word(at)
        is_inside = word(at) in (":", "/", "%") or word(first - 1) in (":", "/", "at", "$")
        is_thing = word(at) in message.lexicon["units"] or word(at) in _NOT_COUNTED
        return None if is_measure or is_inside or is_thing else replace(number, end=at)
    is_name = message.is_proper(first) and message.is_content(first)
    is_name = is_name and word(first - 1) in ("", ",", "for", "and", "be", "just")
    return Member(first, first + 1, 1, "name") if is_name else None


def _next(message: Message, members: list[Member]) -> Member | None:
    at = end = members[-1].end
    while message.word(at) in _JOINTS and at < end + 2:
        at += 1
    is_joined = at > end and message.word(at - 1) != ","
    member = _member(message, at)
    if member is None:
        return None
    is_run_on = message.word(at) in _OWNERS or {member.sort, members[-1].sort} <= {*_NOUNS}
    if at == end and not is_run_on:
        return None
    sorts = {each.sort for each in members}
    is_counted = bool(sorts & {"heads", "number"}) and not any(m.is_related for m in members)
    if message.word(at) == "i" and (not is_joined or is_counted or "speaker" in sorts):
        return None  # "two adults and I'd like a window"
    if "name" in (member.sort, members[-1].sort) and "speaker" not in {*sorts, member.sort}:
        return None
    if "number" in (member.sort, members[-1].sort) or member.sort == "name":
        is_sum = message.word(at - 1) in ("plus", "+") or member.sort != members[-1].sort
        return member if is_joined and is_sum else None
    # In "4 people with 2 kids", the kids may be among the four.
    return None if message.word(at - 1) == "with" and is_counted else member


def _rows(message: Message) -> Iterator[list[Member]]:
    at = 0
    while at < len(message.words):
        members = [member] if (member := _member(message, at)) else []
        while members and (member := _next(message, members)):
            members.append(member)
        if members:
            yield members
        at = members[-1].end if members else at + 1


def _goes_on(message: Message, at: int) -> bool:
    """Whether the list has one more, who is no known person: "…and the little one"."""
    is_led = message.word(at) in ("and", "plus") and message.word(at + 1) in (*_OWNERS, "the")
    is_last = not any(word.isalnum() for word in message.words[at + 4 : at + 5])
    return (
        is_led
        and is_last
        and message.is_content(at + 2)
        and message.word(at + 2) not in _NOT_COUNTED
    )


def groups(message: Message) -> list[Group]:
    found = []
    for members in _rows(message):
        first = members[0]
        rest = sum(member.count or 0 for member in members[1:])
        is_total = message.word(first.end - 1) in ("people", "guests", "us")
        if is_total and first.count == rest and message.word(first.end) == ",":
            members = members[1:]  # "4 people, 3 adults and a baby"
        if members[1:] and _goes_on(message, members[-1].end):
            end = members[-1].end
            members = [*members, Member(end, end + 3, None, "companions")]
        lead = message.clause_before(members[0].first, limit=5)
        has_speaker = any(member.sort == "speaker" for member in members)
        is_brought = lead and lead[-1] in _BRINGING and {"i", "im", "ill"}.intersection(lead)
        if is_brought and not has_speaker and members[0].sort in ("companions", "children"):
            members, has_speaker = [Member(first.first, first.first, 1, "speaker"), *members], True
        if members[1:] or first.sort not in ("name", "number"):
            span = message.cover(min(first.first, members[0].first), members[-1].end)
            found.append(Group(span, tuple(members), has_speaker))
    return found
