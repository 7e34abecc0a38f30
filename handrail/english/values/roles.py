"""Which end of a journey, stay or transfer a slot holds, and which a customer means."""

from handrail.english.values.cues import Role
from handrail.english.values.finder import Context, Finder
from handrail.english.values.message import Message
from handrail.slots.readings import Span

_PREPOSITIONS = {
    **dict.fromkeys(("from", "since", "between", "starting"), Role.START),
    **dict.fromkeys(("to", "until", "through", "into", "-"), Role.END),
}
COUNTS = ("integer", "number", "money")


def rivals_of(context: Context, kind: Finder) -> list[Finder]:
    """The slots that take the same sort of value, this one included, in flow order."""
    sort = kind.slot.type, kind.slot.options
    return [other for other in context.among if (other.slot.type, other.slot.options) == sort]


def role_of(context: Context, kind: Finder) -> Role | None:
    """A slot's own role, or the opposite of its partner's, or for dates and times its place."""
    if kind.slot.type in COUNTS:
        return None
    rivals = rivals_of(context, kind)
    if kind.cues.role or len(rivals) != 2 or kind.shapeless:
        return kind.cues.role
    partner = rivals[rivals[0] is kind]
    if partner.cues.role:
        return Role.START if partner.cues.role is Role.END else Role.END
    if kind.slot.type in ("date", "time"):
        return Role.START if rivals[0] is kind else Role.END
    return None


def role_said(message: Message, span: Span, strictly: bool = False) -> Role | None:
    """The role that the words before a value give it. `strictly` trusts no mere "to"."""
    at = message.indexes(span)[0] - 1
    is_owned = at >= 0 and message.said(message.cover(at, at + 1)).endswith(("'s", "’s"))
    is_others = message.word(at) in ("his", "her", "their") or (is_owned and message.is_content(at))
    at -= is_others or message.word(at) in ("the", "my", "our", "a")
    word, clause = message.word(at), message.clause_before(max(at, 0))
    if word == "and" and "between" in clause:
        return Role.END
    if word in ("to", "-"):
        # "Change it to Friday" names no end.
        is_change = message.lexicon["changes"].within(clause) and "from" not in clause
        if strictly or is_change or (word == "-" and not message.word(at - 1)[:1].isdecimal()):
            return None
    return _PREPOSITIONS.get(word, Role.END if is_others and not strictly else None)
