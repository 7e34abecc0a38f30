"""Counts the people of a group, for a slot that counts them all, or the adults, or the children."""

from collections.abc import Iterator

from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.scan.groups import Group, groups

_GROWN = ("speaker", "companions", "heads", "number", "name")


def parties(kind: Finder, context: Context) -> Iterator[Mention]:
    message, setting = context.message, context.setting
    is_for_children, is_asked = kind.cues.means("children"), setting.asking == kind.name
    if not (is_for_children or kind.cues.means("people")):
        return
    are_apart = "adult" in kind.cues.own or any(o.cues.means("children") for o in context.among)
    sorts = ("children",) if is_for_children else _GROWN if are_apart else (*_GROWN, "children")
    held = setting.values.get(kind.name)
    for group in message.scan(groups):
        size, only = group.size(*sorts), group.members[0]
        sign = _joins_or_leaves(message, group) if isinstance(held, int) else 0
        if not size:
            continue
        if sign and isinstance(held, int):
            yield Mention(group.span, (held + sign * size,), whole=True, is_relative=True)
        elif group.members[1:]:
            is_open = any(member.count is None for member in group.members)
            unsure = is_open if is_for_children else group.is_partial
            if is_asked or not (is_for_children and unsure):
                own = [member for member in group.members if member.sort in sorts]
                span = message.cover(own[0].first, own[-1].end) if are_apart else group.span
                yield Mention(span, (size,), Fit.NAMED, unsure=unsure)
        elif "couple" in message.said(group.span).lower() and not is_for_children:
            yield Mention(group.span, (size,), Fit.CLEAR)
        elif only.sort == "speaker" and _is_alone(message, only.first):
            yield Mention(group.span, (1,), Fit.LIKELY)
        elif is_for_children and is_asked and only.count and only.is_related:
            yield Mention(group.span, (size,), Fit.BARE)
    for at, word in enumerate(message.words):
        if word in ("alone", "solo") and not is_for_children:
            yield Mention(message.cover(at, at + 1), (1,), Fit.LIKELY)


def _is_alone(message: Message, at: int) -> bool:
    """ "A table for me" may be for a party, unlike "just me" and "for myself"."""
    is_only = {"just", "only"} & {*message.clause_before(at, limit=4), message.word(at + 1)}
    is_last = not message.is_content(at + 1) and message.word(at + 1) not in ("a", "an", "the")
    word, before = message.words[at], message.word(at - 1)
    if word == "i" or not is_last or message.is_content(at - 1):
        return False
    return bool(is_only) or (word == "myself" and before in ("for", "by")) or len(message.words) < 3


def _joins_or_leaves(message: Message, group: Group) -> int:
    """1 for "my brother is coming too", -1 for "one of us can't make it", and otherwise 0."""
    first, end = message.indexes(group.span)
    rest, lexicon = message.words[end : end + 6], message.lexicon
    has_total = any(word.isdecimal() for word in (*message.words[:first], *message.words[end:]))
    if has_total or group.has_speaker or any(member.count is None for member in group.members):
        return 0
    if lexicon["leaving"].within(rest):
        return -1
    is_added = message.word(first - 1) in ("add", "adding", "plus")
    # "Oh, and my two kids"
    is_all = message.word(first - 1) == "and" and first < 4 and not any(map(str.isalnum, rest))
    is_added = is_added or (is_all and group.members[0].is_related)
    is_also = lexicon["additions"].within(message.words) and lexicon["coming"].within(message.words)
    return int(is_added or is_also or lexicon["joining"].within(rest))
