"""Folds what a message says of a `choice` with `many` into one list."""

import re
from collections.abc import Iterator
from itertools import pairwise

from handrail.english.values.accounting import wanted_of
from handrail.english.values.corrections import is_addition, is_correction, is_negated
from handrail.english.values.doubts import unexplained_words
from handrail.english.values.finder import Context, Mention
from handrail.english.values.types.listed import ListedFinder
from handrail.slots.readings import Span
from handrail.slots.types.catalogue import Entry
from handrail.slots.values import Json

_BUT = re.compile(r"\b(?:but|minus|except|excluding|besides|apart from|aside from|other than)\b")
_AND = ("and", "n", "&", "plus", "+")
_STOPS = (",", ".", "!", "?", ";", "but")
_ALL = re.compile(r"\b(?:both|all|everything|every 1|every day|the works|the lot|the rest)\b")


def together(kind: ListedFinder, context: Context, found: list[Mention]) -> Iterator[Mention]:
    """Folds the mentions of a `many` slot, and any that it holds, into its new list."""
    message, setting = context.message, context.setting
    held, entries = setting.values.get(kind.name), kind.offered(setting)
    is_asked = setting.asking == kind.name
    if not (is_asked or held):
        found = [mention for mention in found if mention.fit]
    everything = _ALL.search(message.plain) if is_asked else None
    spans = [m.span for m in found] + ([message.span(everything)] if everything else [])
    if not spans or any(mention.problem for mention in found):
        yield from found
        return
    # When asked which, "remove the lamp" may be the very answer.
    but = everything and _BUT.search(message.plain, everything.end())
    dropped = [
        mention
        for mention in found
        if is_negated(message, mention.span, not is_asked, kind.deeds(setting))
        or (but and mention.span[1] > message.span(but)[1])
        or (message.word_before(mention.span) in ("no", "without") and mention is not found[0])
    ]
    open_ones = [mention for mention in found if mention not in dropped]
    wanted, refused, is_sure = wanted_of(context, kind, [m.span for m in found])
    added = [mention for mention in open_ones if mention.span in wanted]
    is_sure = is_sure or not open_ones
    if everything and everything[0] == "the rest":
        added, refused, is_sure = [], [mention.span for mention in found], False
    dropped += [mention for mention in open_ones if mention.span in refused]
    # "Ham, olives, no, lose the olives"
    added = [m for m in added if not any(m.span < d.span and m.values == d.values for d in dropped)]
    added += _between(context, added, entries)
    is_sure = is_sure and not (context.is_wary and _lists_more(kind, context, spans, everything))
    # An exception or a swap that took nothing off was not understood.
    is_unread = but or "except" in message.words or (not held and message.has("changes"))
    is_sure = is_sure and not (is_unread and not dropped and is_asked)
    chosen: list[Json] = []
    if everything and not added and (everything[0] != "both" or len(entries) == 2):
        chosen = [entry.value for entry in entries]
    elif isinstance(held, list) and (dropped or is_addition(message)):
        chosen = list(held)
    chosen = [value for value in chosen if not any(value in m.values for m in dropped)]
    # "Both shirts" takes every match, while "the shirt" needs a question.
    unclear = next((m for m in added if len(m.values) > 1 and not everything), None)
    chosen += [v for m in added if len(m.values) == 1 or everything for v in m.values]
    lists = [[*chosen, value] for value in unclear.values] if unclear else [chosen]
    span = min(start for start, _ in spans), max(end for _, end in spans)
    if lists[0]:
        yield Mention(
            span,
            tuple(list(dict.fromkeys(one)) for one in lists),
            whole=True,
            unsure=not is_sure,
        )
    elif held and dropped:
        yield Mention(span, (), whole=True)
    elif is_asked and (left := [m.values[0] for m in found if m not in dropped]):
        yield Mention(span, (list(dict.fromkeys(left)),), whole=True, unsure=True)


def _between(context: Context, ends: list[Mention], entries: list[Entry]) -> list[Mention]:
    """The options inside "Tuesday through Friday"."""
    values: list[Json] = [entry.value for entry in entries]
    inner = list[Mention]()
    for left, right in pairwise(ends):
        gap = context.message.between(left.span, right.span)
        is_range = gap == ("through",) or (
            gap in (("to",), ("-",)) and not is_correction(context.message)
        )
        if is_range and left.values[0] in values and right.values[0] in values:
            first, last = (values.index(each.values[0]) for each in (left, right))
            inner += [Mention(right.span, (value,)) for value in values[first + 1 : last]]
    return inner


def _lists_more(
    kind: ListedFinder, context: Context, spans: list[Span], everything: re.Match[str] | None
) -> bool:
    """Whether something that is no option is listed beside them, or narrows an "all"."""
    message = context.message
    if context.setting.asking != kind.name:
        return False
    covered = message.covered(spans)
    exceptions = map(message.span, _BUT.finditer(message.plain))
    unread = {*unexplained_words(context, kind, [*spans, *exceptions])}
    unread = {at for at in unread if message.words[at] not in kind.lexicon["turning"]}
    for span in spans:
        at = message.indexes(span)[1]
        if message.word(at).isdecimal() and at not in covered:
            return True  # "the first two"
        is_all = everything is not None and span == message.span(everything)
        if is_all and at + (message.word(at) == "the") in unread:
            return True
    # "Cut the grass and do the gutters": each side of an "and" should name an option.
    edges = [at for at, word in enumerate(message.words) if word in (*_AND, *_STOPS)]
    parts = [range(a + 1, b) for a, b in pairwise([-1, *edges, len(message.words)])]
    return any(
        covered.isdisjoint(other) and not unread.isdisjoint(other)
        for left, right in pairwise(parts)
        if message.words[left.stop] in _AND
        for own, other in ((left, right), (right, left))
        if not covered.isdisjoint(own)
    )
