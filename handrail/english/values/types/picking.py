"""When a description picks a record, and what the slot then holds."""

import re
from collections.abc import Sequence

from handrail.english.values.corrections import is_addition, is_correction
from handrail.english.values.finder import Context, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.types.descriptions import Description, Part
from handrail.english.values.types.listed import ListedFinder
from handrail.slots.types.records import Entry
from handrail.slots.values import Json

_OWNED = re.compile(r"\b(?:my|the|this|that|these|our)\b", re.IGNORECASE)
# A goal ends where the next thing is named, and takes in an afterthought: "for a blue one, size M".
_GOAL = re.compile(
    r"\b(to|into|for|with)\b(?:(?!\band (?:the|my|our)\b)[^,.;!?])*"
    r"(?:, (?:in )?(?!(?:the|my|our|order|from)\b)\w+(?: \w+)?(?=\s*(?:[,.;!?]|and\b|$)))*",
    re.IGNORECASE,
)


def described(kind: ListedFinder, context: Context) -> list[Mention] | None:
    """None where fields have no say, and the message is left to labels and places."""
    message, setting = context.message, context.setting
    catalogue, is_asked = kind.catalogue(setting), setting.asking == kind.name
    is_amended = kind.slot.many and (is_addition(message) or message.has("removals"))
    if not catalogue.has_records or not (is_asked or is_amended or is_correction(message)):
        return None
    if is_asked and (entry := catalogue.labelled(message.text)):
        span = message.cover(0, len(message.words))
        return [Mention(span, ([entry.value] if kind.slot.many else entry.value,), whole=True)]
    description = Description(kind, context)
    if not description.traits or description.is_by_label:
        return None
    # At a confirmation, words that only describe a record can be about nothing else.
    is_all = setting.asking is None and kind.name in setting.values and not description.is_unsure
    is_all = is_all and (description.has_head or is_amended)
    if not (is_asked or is_all or description.names_the_slot):
        return None
    offered, unsure = kind.offered(setting), description.is_unsure
    parts = description.parts(offered)
    if not any(part.entries for part in parts) and offered != catalogue.entries:
        # It is none of those just offered, so the customer may have changed their mind.
        parts, unsure = description.parts(catalogue.entries), True
    unsure |= context.is_request and any(part.only_denies for part in parts)
    if kind.slot.many:
        values = _lists(kind, context, parts)
        unsure |= any(part.count not in (0, len(part.entries)) for part in parts)
    else:
        values = [e.value for e in catalogue.entries if any(e in part.entries for part in parts)]
        unsure |= not all(part.entries for part in parts)
    problem = None if values else kind.not_a_value(setting)
    return [Mention(description.span, tuple(values), Fit.CLEAR, problem, True, unsure)]


def _lists(kind: ListedFinder, context: Context, parts: Sequence[Part]) -> list[Json]:
    """What a `many` slot could hold. "The pending one" leaves a list for each that is pending."""
    held = context.setting.values.get(kind.name)
    held = held if isinstance(held, list) else []
    if not all(part.entries for part in parts):
        return []
    if held and parts[0].only_denies:
        left: list[Json] = [entry.value for entry in parts[0].entries if entry.value in held]
        return [left] if left else []
    chosen = list(held) if is_addition(context.message) else []
    unclear: list[Entry] = []
    for part in parts:
        if len(part.entries) == 1 or (part.is_plural and part.count in (0, len(part.entries))):
            chosen += [entry.value for entry in part.entries]
        else:
            unclear += part.entries
    lists = [[*chosen, entry.value] for entry in unclear] or [chosen]
    return [list(dict.fromkeys(each)) for each in lists]


def subject_of(kind: ListedFinder, request: str, has_others: bool) -> str:
    """Blanks what is about another record. "Swap my red shirt for a blue one" describes two."""
    lexicon, goals, told = kind.lexicon, [], kind.cues.title + kind.cues.prose
    is_about_swaps = lexicon["swaps"].within(told) or lexicon["replacements"].within(told)
    owned = _OWNED.search(request)
    for goal in _GOAL.finditer(request, owned.end()) if owned else ():
        is_swap = is_about_swaps or Message(request[: goal.start()], lexicon).has("swaps")
        words = Message(goal[0], lexicon).words
        is_verb = goal[1].lower() == "to" and lexicon["partings"].starting(words, 1)
        if goal[1].lower() == "with" and (inner := _GOAL.search(request, goal.end(1), goal.end())):
            goal = inner
        if not is_verb and (goal[1].lower() in ("to", "into") or (is_swap and goal[1] == "for")):
            goals.append(range(*goal.span()))
    is_new = lexicon["replacements"].within(told) and bool(goals or has_others)
    return "".join(
        letter if any(at in goal for goal in goals) == is_new else " "
        for at, letter in enumerate(request)
    )
