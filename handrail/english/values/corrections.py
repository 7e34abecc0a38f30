"""The words with which customers take a value back."""

import re
from collections.abc import Collection

from rapidfuzz.distance import OSA

from handrail.english.tokens import word_set
from handrail.english.values.message import Message
from handrail.slots.readings import Span

# What may stand between a "not" and its value: "not on the", "can't make it at".
_BRIDGES = word_set(
    "on at for the a an my our to from in it be any of want need do make use send come say said "
    "mean meant under"
)

_ANY = word_set("anything anytime anywhere anyone anybody whenever")

_PIECE = re.compile(r"\.[a-z]+|\w+", re.IGNORECASE)
_SLIP = re.compile(
    r"[\s,.]*(?:\b(?:no,? )?(?:wait|sorry|sry|oops|i meant?)\b[\s,]*(?:it['’]?s )?\*?|\*)"
    r"(?P<new>\.?\w{2,})(?:,? not (?P<old>\.?\w{2,}))?[.!]?\s*$",
    re.IGNORECASE,
)


def is_negated(
    message: Message, span: Span, removing: bool = False, deeds: Collection[str] = ()
) -> bool:
    """Whether a value is named only to rule it out.

    With `removing`, "drop" does so too, unless the value is picked for that, one of `deeds`.
    """
    lexicon, words = message.lexicon, message.words
    first, end = message.indexes(span)
    for at in range(first, max(0, first - 5), -1):
        if lexicon["negations"].ending(words, at):
            return message.word(at - 2) not in ("why", "if")  # "why not Friday" proposes it
        if words[at - 1] == "but" and (
            message.word(at - 3) == "any" or message.word(at - 2) in _ANY
        ):
            return True
        if words[at - 1] in deeds:
            continue
        if removing and lexicon["removals"].ending(words, at):
            # "No olives" removes them, while "no 2 olives" lacks a comma.
            return words[at - 1] != "no" or not words[first][0].isdecimal()
        if words[at - 1] not in _BRIDGES:
            break
    # The objection may follow a unit: "4 people is too few".
    end += message.is_content(end) and not lexicon["objections"].starting(words, end)
    return bool(lexicon["objections"].starting(words, end))


def is_repair(message: Message, earlier: Span, later: Span) -> bool:
    """Whether the second value replaces the first: "Friday, no wait, Saturday"."""
    gap, lexicon = message.between(earlier, later), message.lexicon
    is_marked = "no" in gap or lexicon["repairs"].within(gap) or lexicon["changes"].within(gap)
    return len(gap) <= 9 and (is_marked or gap[-1:] == ("*",))


def is_plain_repair(message: Message, earlier: Span, later: Span) -> bool:
    """Whether nothing but the mark of a correction stands between two values."""
    gap = range(message.indexes(earlier)[1], message.indexes(later)[0])
    rest = {*gap} - message.listed(gap, "repairs", "changes")
    is_all = not any(message.is_content(at) or message.words[at].isdecimal() for at in rest)
    return earlier < later and is_all and is_repair(message, earlier, later)


def is_change_from(message: Message, old: Span, new: Span) -> bool:
    """Whether two values stand as in "move it from 7 to 8"."""
    gap = message.between(old, new)
    clause = message.clause_before(message.indexes(old)[0])
    return 0 < len(gap) <= 2 and "to" in gap and message.lexicon["changes"].within(clause)


def is_correction(message: Message) -> bool:
    is_marked = {"no", "nope", "not", "instead", "wrong", "meant"}.intersection(message.words)
    return bool(is_marked) or is_starred(message) or any(map(message.has, ("repairs", "changes")))


def is_addition(message: Message) -> bool:
    """ "The DVD too", and "oh, and the DVD?"."""
    said = (word for word in message.words if word.isalnum())
    opening = next((word for word in said if word not in message.lexicon["courtesies"]), "")
    return opening == "and" or message.has("additions")


def is_starred(message: Message) -> bool:
    """In a chat, "*Bella" or "Bella*" mends a slip."""
    return message.words.count("*") == 1 and "*" in (message.words[0], message.words[-1])


def without_slip(text: str) -> str:
    """Puts right a slip that the message's end corrects: "…0154, no wait, 0145". Spans stay."""
    slip = _SLIP.search(text, max(0, len(text) - 80))
    if slip is None:
        return text
    said, new = text[: slip.start()], slip["new"]
    olds = [slip["old"]] if slip["old"] else _PIECE.findall(said)
    olds = [old for old in olds if len(old) == len(new) and said.count(old) == 1]
    if not slip["old"]:
        olds = [old for old in olds if len(old) > 3 and 0 < OSA.distance(old, new) < 2]
    return said.replace(olds[0], new).ljust(len(text)) if len(olds) == 1 else text
