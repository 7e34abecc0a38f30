"""Scores each mention of each slot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from handrail.english import thresholds
from handrail.english.values.corrections import is_change_from, is_negated, is_repair, is_starred
from handrail.english.values.cues import Role
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.roles import rivals_of, role_of, role_said
from handrail.slots.readings import Span

_MOST_MENTIONS = 24  # of one slot; a message with more is no answer, and would be slow


@dataclass(frozen=True)
class Candidate:
    kind: Finder
    mention: Mention
    score: float

    @property
    def span(self) -> Span:
        return self.mention.span


def candidates(context: Context) -> tuple[list[Candidate], list[Candidate]]:
    """The mentions that could fill each slot, and those that rule out what it holds."""
    found = {
        kind: _alternatives(context, mentions)
        for kind in context.among
        if 0 < len(mentions := list(kind.find(context))) <= _MOST_MENTIONS
    }
    edges = {context.message.indexes(m.span) for each in found.values() for m in each if m.fit}
    offered: list[Candidate] = []
    rejected: list[Candidate] = []
    for kind, mentions in found.items():
        held = context.setting.values.get(kind.name)
        standing, withdrawn = _sift(context, kind, mentions)
        if not standing and context.is_wary and context.setting.asking == kind.name:
            standing = list(filter(None, [kind.all_but(context, withdrawn)]))
        old = [m for m in withdrawn if held is not None and (m.whole or kind.is_same(m, held))]
        rejected += [Candidate(kind, mention, mention.fit) for mention in old]
        scorer = _Scorer(context, kind, standing, edges, replaces=bool(old))
        offered += [Candidate(kind, m, scorer.score(m)) for m in standing if scorer.admits(m)]
    gone = {candidate.span for candidate in rejected}
    return [candidate for candidate in offered if candidate.span not in gone], rejected


def _alternatives(context: Context, mentions: list[Mention]) -> list[Mention]:
    """Makes one mention of "Friday or Saturday"."""
    message, merged = context.message, mentions[:1]
    for mention in mentions[1:]:
        last = merged[-1]
        gap = [word for word in message.between(last.span, mention.span) if word != ","]
        is_choice = gap[:1] == ["or"] and len(gap) <= 3 and last.values and mention.values
        if is_choice and not is_repair(message, last.span, mention.span):
            values = last.values + tuple(v for v in mention.values if v not in last.values)
            span = last.span[0], mention.span[1]
            merged[-1] = Mention(span, values, max(last.fit, mention.fit))
        else:
            merged.append(mention)
    return merged


def _sift(
    context: Context, kind: Finder, mentions: list[Mention]
) -> tuple[list[Mention], list[Mention]]:
    """Parts the mentions that stand from those that the customer takes back."""
    standing: list[Mention] = []
    withdrawn: list[Mention] = []
    for mention in mentions:
        is_emptied = not mention.values and not mention.problem
        if is_emptied if mention.whole else is_negated(context.message, mention.span):
            withdrawn.append(mention)
        elif standing and _supersedes(context, kind, standing[-1], mention):
            withdrawn.append(standing.pop())
            standing.append(replace(mention, fit=max(mention.fit, withdrawn[-1].fit)))
        else:
            standing.append(mention)
    # In "not 18 people, 8", the 8 counts what the 18 did.
    fit = max((mention.fit for mention in withdrawn), default=0) * (len(standing) == 1)
    gone = tuple(mention.span for mention in withdrawn)
    return [replace(m, fit=max(m.fit, fit), instead_of=gone) for m in standing], withdrawn


def _supersedes(context: Context, kind: Finder, earlier: Mention, later: Mention) -> bool:
    message, held = context.message, context.setting.values.get(kind.name)
    has_rival = len(rivals_of(context, kind)) > 1
    if is_change_from(message, earlier.span, later.span):
        return not has_rival or (held is not None and kind.is_same(earlier, held))
    if not is_repair(message, earlier.span, later.span):
        return False
    gap = message.between(earlier.span, later.span)
    if later.fit < earlier.fit:
        # "4 people, no, 5" repeats no unit, but "7 pm, and make it for 2" is about another slot.
        return gap[-1] != "for" and "and" not in gap
    return not has_rival or later.fit >= Fit.NAMED or len(gap) <= 5


class _Scorer:
    """Weighs one slot's mentions. `edges` are the token ranges of every slot's."""

    def __init__(
        self,
        context: Context,
        kind: Finder,
        mentions: Sequence[Mention],
        edges: set[tuple[int, int]],
        replaces: bool,
    ) -> None:
        self._message, self._setting = context.message, context.setting
        self._kind, self._edges, self._replaces = kind, edges, replaces
        self._firm = [mention for mention in mentions if mention.fit]
        self._held = context.setting.values.get(kind.name)
        self._is_asked = context.setting.asking == kind.name
        self._rivals = rivals_of(context, kind)
        self._has_rival = len(self._rivals) > 1
        self._role = role_of(context, kind)

    def admits(self, mention: Mention) -> bool:
        """Whether anything at all ties a mention to the slot."""
        if self._is_asked or self._replaces or self._announced(mention):
            return True
        if not mention.fit:
            return bool(mention.values) and self._is_correcting(mention)
        # With no slot for the other end, "until Friday" must still not start the stay.
        said = role_said(self._message, mention.span, strictly=True)
        return self._has_rival or not (self._role and said and self._role is not said)

    def score(self, mention: Mention) -> float:
        score = (
            mention.fit
            + thresholds.ANNOUNCED * self._announced(mention)
            + thresholds.REPLACES * self._replaces
        )
        score += self._surroundings(mention) + self._standing(mention)
        if all(self._kind.problem(value, self._setting) for value in mention.values):
            score += thresholds.INVALID
        return score

    def _announced(self, mention: Mention) -> float:
        if mention.fit >= Fit.NAMED:
            return 0.0
        return self._kind.cues.announcing(self._message, self._message.indexes(mention.span)[0])

    def _surroundings(self, mention: Mention) -> float:
        """What tells this slot from another of its type."""
        message, score = self._message, 0.0
        if self._role and (said := role_said(message, mention.span)):
            score += thresholds.ROLE if self._role is said else -thresholds.ROLE
        if not (self._has_rival and mention.fit):
            return score
        first, end = message.indexes(mention.span)
        floor = max((stop for _, stop in self._edges if stop <= first), default=0)
        ceiling = min(
            (start for start, _ in self._edges if start >= end), default=len(message.words)
        )
        near = {k: k.cues.nearness(message, mention.span, floor, ceiling) for k in self._rivals}
        # A word that all the rivals share tells nothing about which is meant.
        score += thresholds.NEAR * min(near[self._kind] - min(near.values()), 2)
        if self._role and len(self._firm) > 1:
            score += thresholds.IN_ORDER * (
                mention is self._firm[0 if self._role is Role.START else -1]
            )
        return score

    def _standing(self, mention: Mention) -> float:
        """What the conversation so far makes likely."""
        setting = self._setting
        if self._held is None:
            is_first = self._has_rival and self._role is Role.START
            score = (
                thresholds.EMPTY
                + thresholds.DUE * (self._kind.name in setting.wanted)
                + thresholds.FIRST_OF_PAIR * is_first
            )
        else:
            score = thresholds.RESTATED * (self._held in mention.values)
        if self._is_asked:
            return score + thresholds.ASKED
        if setting.asking and not mention.fit and self._is_correcting(mention, plainly=True):
            # "Actually, 8" may as well correct the last answer as give the next.
            score += (
                thresholds.ASKED
                + thresholds.EMPTY
                + thresholds.DUE * (setting.asking in setting.wanted)
            )
        return score

    def _is_correcting(self, mention: Mention, plainly: bool = False) -> bool:
        """Whether a bare value is meant to replace the one that the slot holds."""
        message = self._message
        if self._held is None:
            return False
        first, end = message.indexes(mention.span)
        lead = message.words[max(0, first - 6) : first]
        if message.lexicon["repairs"].within(lead) or message.word(end) == "instead":
            return True
        if is_starred(message):
            return True
        if plainly:
            return False
        is_reply = self._setting.asking is None and (
            message.is_only(mention.span) or message.is_content(first) or lead == ("no", ",")
        )
        return is_reply or message.lexicon["changes"].within(lead)
