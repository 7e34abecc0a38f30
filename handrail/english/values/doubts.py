"""Rules that cast doubt on a mention: a bound, a sum, a correction or an edge that is unread."""

from collections.abc import Sequence

from handrail.english.thresholds import SYNONYM
from handrail.english.tokens import singular
from handrail.english.values.corrections import is_correction
from handrail.english.values.cues import Role
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.roles import COUNTS
from handrail.english.values.scan.claims import claims
from handrail.slots.readings import Span

_FEW = 2  # words
_ORDERED = (*COUNTS, "date", "time")
_ENDS: dict[Role | None, tuple[str, ...]] = {
    Role.START: ("from", "after", "since", "between", "than"),
    Role.END: ("until", "to", "before", "between", "than"),
}
_SPELLED = ("name", "email", "phone", "pattern", "address")


def unexplained_words(context: Context, kind: Finder, spans: Sequence[Span]) -> list[int]:
    """The words that are no value, no name of a slot and no mere grammar."""
    message, lexicon = context.message, context.message.lexicon
    covered = message.covered(spans)
    return [
        at
        for at, word in enumerate(message.words)
        if at not in covered and word.isalnum()
        if word in lexicon["turning"] or not lexicon.is_plain(word)
        if not kind.cues.weight(message.terms[at])
        if all(other.cues.weight(message.terms[at]) < SYNONYM for other in context.among)
    ]


def has_doubt(context: Context, kind: Finder, mention: Mention, spans: Sequence[Span]) -> bool:
    """`spans` are all the values that the message has, of any slot."""
    rules = (_is_qualified, is_amended, _has_a_but, _has_loose_edges, _has_a_stray_figure)
    return any(rule(context, kind, mention, spans) for rule in rules)


def is_its_end(message: Message, kind: Finder, mention: Mention) -> bool:
    """ "Until Friday" only bounds a day, but it is the very value of a last day."""
    first = message.indexes(mention.span)[0]
    before = message.word(first - 1 - (message.word(first - 1) == "the"))
    return kind.slot.type in ("date", "time") and before in _ENDS.get(kind.cues.role, ())


def overwrites(context: Context, kind: Finder, mention: Mention, spans: Sequence[Span]) -> bool:
    """Asked for the nights, "back on Monday, so four" does not move the day of arrival."""
    message, setting = context.message, context.setting
    held = setting.values.get(kind.name)
    if held is None or held in mention.values or setting.asking in (None, kind.name):
        return False
    is_named = any(kind.cues.weight(term) >= SYNONYM for term in message.terms)
    unexplained = unexplained_words(context, kind, spans)
    # The "no" or "wait" of a longer story is no sign that a bare number corrects anything.
    is_put_right = is_correction(message) and (mention.fit or len(unexplained) <= _FEW)
    return bool(unexplained) and not (is_named or mention.is_relative or is_put_right)


def _is_qualified(context: Context, kind: Finder, mention: Mention, spans: Sequence[Span]) -> bool:
    """Whether a bound or some arithmetic is left over: "after the 10th", "20 each"."""
    message, lexicon = context.message, context.message.lexicon
    first, end = message.indexes(mention.span)
    first -= message.word(first - 1) == "the"
    if kind.slot.type not in _ORDERED:
        return bool(lexicon["comparisons"].ending(message.words, first))
    if kind.slot.type in COUNTS and _counts_something_else(context, kind, mention, spans):
        return True
    if kind.slot.type in COUNTS and message.word(first - 1) == "by" and not mention.is_relative:
        return True
    own = kind.cues.title + kind.cues.prose
    if size := lexicon["bounds"].ending(message.words, first):
        is_its_own = {*message.words[first - size : first]} <= {*own}
        if not (is_its_own or is_its_end(message, kind, mention)):
            return True
    end += kind.cues.weight(message.term(end)) >= SYNONYM
    is_open = any(lexicon[name].starting(message.words, end) for name in ("open_ends", "apiece"))
    if is_open and not any(word in own and len(word) > 3 for word in message.words[end : end + 2]):
        return True
    if message.word(end) == "or" and message.word(end + 1)[:1].isdecimal():
        return True
    name = "shifting" if kind.slot.type in ("date", "time") else "reckoning"
    covered = message.covered(spans)
    return context.setting.asking == kind.name and any(
        lexicon[name].starting(message.words, at) and word not in own
        for at, word in enumerate(message.words)
        if at not in covered and message.word(at + 1) not in ("today", "tonight")
    )


def _has_loose_edges(
    context: Context, kind: Finder, mention: Mention, spans: Sequence[Span]
) -> bool:
    """A name with a correction or chat inside it: "Lina ugh autocorrect, Luna"."""
    if not (kind.slot.type == "name" or kind.is_entity) or "address" in kind.cues.title:
        return False
    message, lexicon = context.message, context.message.lexicon
    inside = range(*message.indexes(mention.span))
    words = tuple(message.words[at] for at in inside)
    small = [at for at in inside if message.is_content(at) and not message.is_capital(at)]
    has_capitals = message.is_capital(inside[0]) and message.is_capital(inside[-1])
    is_mixed = has_capitals and (kind.slot.type == "name" or "," in words)
    is_mixed = is_mixed and any(len(message.words[at]) > 3 for at in small)
    is_proper = kind.slot.type == "name" or kind.cues.is_about("things")
    is_described = not {words[0], message.word(inside[0] - 1)}.isdisjoint(
        ("my", "our", "his", "her")
    )
    is_described = is_described or (is_proper and message.word(inside[0] - 1) == "a")
    # With no capitals, nothing shows where a thing's name starts and ends in a sentence.
    is_buried = (
        kind.slot.type == "text" and mention.fit < Fit.LIKELY and not message.is_capital(inside[0])
    )
    is_buried = is_buried and len(unexplained_words(context, kind, spans)) > 1
    # A capital just before a lone name may be a part of it: "add Hope Lindqvist".
    before = inside[0] - 1
    is_cut = kind.slot.type == "name" and len(inside) == 1 and message.is_proper(before)
    is_cut = is_cut and not message.opens_sentence(before) and len(message.word(before)) > 3
    is_mended = "*" in words or (small and lexicon["repairs"].within(words))
    is_mended = is_mended or (small and message.has("indecision") and not mention.instead_of)
    return is_mixed or is_buried or is_cut or bool(is_mended or (small and is_described))


def _has_a_stray_figure(
    context: Context, kind: Finder, mention: Mention, spans: Sequence[Span]
) -> bool:
    """Digits after a code that no noun accounts for may amend it: "…0137, it's 848 not 908"."""
    message = context.message
    if kind.slot.type not in ("phone", "pattern", "address"):
        return False
    covered = message.covered(spans)
    return any(
        message.words[at].isdecimal() and len(message.words[at]) > 2
        for at in range(message.indexes(mention.span)[1], len(message.words))
        if at not in covered and message.word(at - 1) != "not"
        if not claims(message, message.cover(at, at + 1), context.setting) - {"digits", "time"}
        if not any(map(message.is_content, (at + 1, at - 1 - (message.word(at - 1) == "is"))))
    )


def _has_a_but(context: Context, kind: Finder, mention: Mention, spans: Sequence[Span]) -> bool:
    """A count or a choice that is followed by "but" and by words that nothing has read."""
    message = context.message
    end = message.indexes(mention.span)[1]
    is_answer = context.setting.asking == kind.name and kind.slot.type in (*COUNTS, "choice")
    if not is_answer or "but" not in message.words[end : end + 4]:
        return False
    but = message.words.index("but", end)
    is_read = any(message.indexes(span)[0] > but for span in spans)
    return not is_read and sum(at > but for at in unexplained_words(context, kind, spans)) > 1


def _counts_something_else(
    context: Context, kind: Finder, mention: Mention, spans: Sequence[Span]
) -> bool:
    """The trees of "enough for 4 trees", in a sentence, and the ounces of "12 lbs 4 oz"."""
    message = context.message
    end = message.indexes(mention.span)[1]
    if message.word(end) in message.lexicon["lesser_units"] and not mention.fit:
        return not kind.cues.weight(message.terms[end])
    if message.is_content(end) and message.word(end + 1).isdecimal():
        return message.word(end + 2) in message.lexicon["lesser_units"]
    noun, unexplained = message.word(end), unexplained_words(context, kind, spans)
    is_foreign = end in unexplained and singular(noun) != noun and not mention.fit
    return is_foreign and any(at < end for at in unexplained)


def is_amended(context: Context, kind: Finder, mention: Mention, spans: Sequence[Span]) -> bool:
    """Whether a correction follows that nothing has read: "…sorry, the last letter is an E"."""
    message, lexicon = context.message, context.message.lexicon
    words, end = message.words, message.indexes(mention.span)[1]
    marks = (
        at
        for at in range(end, len(words))
        if lexicon["repairs"].starting(words, at)
        or words[at] == "*"
        or (words[at] == "no" and message.word(at + 1).isdecimal())
    )
    if (mark := next(marks, None)) is None:
        return False
    covered = message.covered(spans)
    for at in range(mark + 1, min(mark + 8, len(words))):
        if at in covered or words[at - 1] == "not":
            continue
        claimed = claims(message, message.cover(at, at + 1), context.setting)
        is_figure = words[at][0].isdecimal() and not claimed - {"digits", kind.slot.type}
        is_letter = len(words[at]) == 1 and message.is_content(at)
        is_part = (
            is_letter or message.is_proper(at) or (message.is_glued(at) and words[at].isalpha())
        )
        if is_figure or (is_part and kind.slot.type in _SPELLED):
            return True
    return False
