"""Scores each mention of each slot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from handrail.slots.corrections import is_change_from, is_negated, is_repair
from handrail.slots.cues import Role
from handrail.slots.readings import Span
from handrail.slots.types.base import Context, Fit, Mention, SlotType

# What each kind of evidence adds to a mention's own fit.
_ANNOUNCED = 3.0  # "the amount is"
_REPLACES = 2.5  # the slot's old value was ruled out in the same message
_ROLE = 2.0  # "from", "until"
_NEAR = 1.5
_ASKED = 1.3
_EMPTY = _WANTED = 0.3
_RESTATED = 0.2
_FIRST_OF_PAIR = 0.1
_INVALID = -1.0

_MOST_MENTIONS = 24  # of one slot; a message with more is no answer, and would be slow
_ROLES = {
    **dict.fromkeys(("from", "since", "between", "starting"), Role.START),
    **dict.fromkeys(("to", "until", "through", "into", "-"), Role.END),
}


@dataclass(frozen=True)
class Candidate:
    kind: SlotType
    mention: Mention
    score: float

    @property
    def span(self) -> Span:
        return self.mention.span


def candidates(context: Context) -> tuple[list[Candidate], list[Candidate]]:
    """The mentions that could fill each slot, and those that rule out what it holds."""
    found = {kind: list(kind.find(context)) for kind in context.among}
    found = {
        kind: _alternatives(context, all_)
        for kind, all_ in found.items()
        if 0 < len(all_) <= _MOST_MENTIONS
    }
    edges = sorted(
        {context.message.indexes(m.span) for all_ in found.values() for m in all_ if m.fit}
    )
    offered: list[Candidate] = []
    rejected: list[Candidate] = []
    for kind, mentions in found.items():
        held = context.setting.values.get(kind.name)
        withdrawn = _withdrawn(context, kind, mentions)
        old = [m for m in withdrawn if held is not None and (kind.is_same(m, held) or m.whole)]
        rejected += [Candidate(kind, mention, mention.fit) for mention in old]
        for mention in mentions:
            if mention not in withdrawn:
                score = _score(context, kind, mention, edges, replaces=bool(old))
                if score is not None:
                    offered.append(Candidate(kind, mention, score))
    gone = {candidate.span for candidate in rejected}
    return [candidate for candidate in offered if candidate.span not in gone], rejected


def _alternatives(context: Context, mentions: list[Mention]) -> list[Mention]:
    """Makes one mention of "Friday or Saturday"."""
    merged = mentions[:1]
    for mention in mentions[1:]:
        last = merged[-1]
        gap = [word for word in context.message.between(last.span, mention.span) if word != ","]
        if (
            gap[:1] == ["or"]
            and len(gap) <= 3
            and not is_repair(context.message, last.span, mention.span)
            and last.values
            and mention.values
        ):
            values = last.values + tuple(v for v in mention.values if v not in last.values)
            merged[-1] = Mention(
                (last.span[0], mention.span[1]), values, max(last.fit, mention.fit)
            )
        else:
            merged.append(mention)
    return merged


def _withdrawn(context: Context, kind: SlotType, mentions: list[Mention]) -> list[Mention]:
    message = context.message
    withdrawn = [
        mention
        for mention in mentions
        if (
            not mention.values and not mention.problem
            if mention.whole
            else is_negated(message, mention.span)
        )
    ]
    held = context.setting.values.get(kind.name)
    for at, (earlier, later) in enumerate(pairwise(mentions)):
        if later in withdrawn:
            continue
        is_held = held is not None and kind.is_same(earlier, held)
        is_change = is_change_from(message, earlier.span, later.span) and (
            is_held or not _has_rival(context, kind)
        )
        # "4 people, no, 5" repeats no unit, but "2 adults, sorry, 3 rooms" corrects nothing.
        is_alike = later.fit >= earlier.fit or not message.word_after(later.span).isalpha()
        if is_change or (
            is_alike
            and is_repair(message, earlier.span, later.span)
            and not (
                _has_rival(context, kind)
                and later.fit < Fit.NAMED
                and len(message.between(earlier.span, later.span)) > 5
            )
        ):
            withdrawn.append(earlier)
            mentions[at + 1] = replace(later, fit=max(later.fit, earlier.fit))
    return withdrawn


def _rivals(context: Context, kind: SlotType) -> list[SlotType]:
    """The slots that take the same sort of value, this one included, in flow order."""
    return [
        other
        for other in context.among
        if other.slot.type == kind.slot.type and other.slot.options == kind.slot.options
    ]


def _has_rival(context: Context, kind: SlotType) -> bool:
    return len(_rivals(context, kind)) > 1


def _role(context: Context, kind: SlotType) -> Role | None:
    """A slot's own role, or the opposite of its partner's, or for dates and times its place."""
    rivals = _rivals(context, kind)
    if kind.cues.role or len(rivals) != 2:
        return kind.cues.role
    partner = rivals[rivals[0] is kind]
    if partner.cues.role:
        return Role.START if partner.cues.role is Role.END else Role.END
    if kind.slot.type in ("date", "time"):
        return Role.START if rivals[0] is kind else Role.END
    return None


def _role_said(context: Context, span: Span) -> Role | None:
    message = context.message
    at = message.indexes(span)[0] - 1
    while message.word(at) in ("the", "my", "our", "his", "her", "their", "a", "on") and at > 0:
        if message.word(at) in ("his", "her", "their"):
            return Role.END
        at -= 1
    word = message.word(at)
    if (
        word == "to"
        and message.lexicon["changes"].within(message.clause_before(at))
        and "from" not in message.clause_before(at)
    ):
        return None
    if word == "and" and "between" in message.clause_before(at):
        return Role.END
    return _ROLES.get(word)


def _is_correcting(context: Context, mention: Mention) -> bool:
    """Whether a bare value is meant to replace one that some slot holds."""
    message = context.message
    first, _ = message.indexes(mention.span)
    lead = message.words[max(0, first - 6) : first]
    if message.lexicon["repairs"].within(lead) or message.word_after(mention.span) == "instead":
        return True
    if context.setting.asking is None:
        return message.lexicon["changes"].within(lead) or message.is_only(mention.span)
    return message.lexicon["changes"].within(lead)


def _score(
    context: Context,
    kind: SlotType,
    mention: Mention,
    edges: Sequence[tuple[int, int]],
    replaces: bool,
) -> float | None:
    message, setting = context.message, context.setting
    first, end = message.indexes(mention.span)
    held = setting.values.get(kind.name)
    is_asked = setting.asking == kind.name
    announced = kind.cues.announcing(message, first) if mention.fit < Fit.NAMED else 0
    is_corrected = held is not None and _is_correcting(context, mention)
    if not (mention.fit or is_asked or announced or replaces or is_corrected):
        return None
    if not (mention.values or mention.fit or is_asked or announced or replaces):
        return None
    score = mention.fit + _ANNOUNCED * announced + _REPLACES * replaces
    if mention.fit:
        floor = max((stop for _, stop in edges if stop <= first), default=0)
        ceiling = min((start for start, _ in edges if start >= end), default=len(message.words))
        score += (
            _NEAR
            * min(kind.cues.nearness(message, mention.span, floor, ceiling), 2)
            * _has_rival(context, kind)
        )
    role, said = _role(context, kind), _role_said(context, mention.span)
    if role and said and kind.slot.type not in ("integer", "number", "money"):
        if (
            role is not said
            and not (announced or is_asked or replaces or _has_rival(context, kind))
            and message.word(first - 1) != "-"
            and kind.slot.type != "time"
            and (
                role is Role.START
                and "to" not in message.words[max(0, first - 2) : first]
                or kind.slot.type == "choice"
            )
        ):
            return None
        score += _ROLE if role is said else -_ROLE
    if held is None:
        score += (
            _EMPTY
            + _WANTED * (kind.name in setting.wanted)
            + _FIRST_OF_PAIR * (role is Role.START and _has_rival(context, kind))
        )
    elif held in mention.values:
        score += _RESTATED
    if is_asked:
        score += _ASKED
    elif (
        is_corrected
        and not mention.fit
        and setting.asking
        and message.lexicon["repairs"].within(message.words[:first])
    ):
        # "Actually, 8" may as well correct the last answer as give the next.
        score += _ASKED + _EMPTY + _WANTED * (setting.asking in setting.wanted)
    if all(kind.problem(value, setting) for value in mention.values):
        score += _INVALID
    return score
