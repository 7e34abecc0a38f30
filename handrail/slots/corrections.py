"""The words with which customers take a value back."""

from handrail.slots.message import Message
from handrail.slots.readings import Span

# What may stand between a "not" and its value: "not on the", "can't make it at".
_BRIDGES = frozenset(
    "on at for the a an my our to from in it be any of want need do make use send come say said "
    "mean meant under".split()
)


def is_negated(message: Message, span: Span, removing: bool = False) -> bool:
    """Whether a value is named only to rule it out. With `removing`, "drop" does so too."""
    lexicon, words = message.lexicon, message.words
    first, end = message.indexes(span)
    for at in range(first, max(0, first - 5), -1):
        if lexicon["negations"].ending(words, at):
            # "Why not Friday" proposes it, and in "no I don't 4 please" the clause has ended.
            return message.word(at - 2) not in ("why", "if")
        if removing and lexicon["removals"].ending(words, at):
            return words[at - 1] != "no" or not message.word(first)[0].isdecimal()
        if words[at - 1] not in _BRIDGES:
            break
    return any(
        lexicon["objections"].starting(words, at)
        for at in (end, end + 1)
        if at == end or message.word(end).isalpha() and not lexicon.is_plain(message.word(end))
    )


def is_repair(message: Message, earlier: Span, later: Span) -> bool:
    """Whether the second value replaces the first: "Friday, no wait, Saturday"."""
    gap = message.between(earlier, later)
    return len(gap) <= 9 and (
        message.lexicon["repairs"].within(gap)
        or "no" in gap
        or message.lexicon["changes"].within(gap)
    )


def is_change_from(message: Message, old: Span, new: Span) -> bool:
    """Whether two values stand as in "move it from 7 to 8"."""
    gap = message.between(old, new)
    clause = message.clause_before(message.indexes(old)[0])
    return 0 < len(gap) <= 2 and "to" in gap and message.lexicon["changes"].within(clause)
