"""Finds a value of the type `name`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from handrail.english.tokens import word_set
from handrail.english.values.corrections import is_correction
from handrail.english.values.cues import Role
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.scan.claims import claims
from handrail.english.values.scan.groups import sort_of
from handrail.english.values.types.persons import persons
from handrail.english.values.types.phrases import (
    Stretch,
    answers,
    is_cue,
    phrase_end,
    proper_names,
    trim,
    without_lead_in,
)
from handrail.english.values.types.text import TextFinder
from handrail.slots.readings import Setting, Span
from handrail.slots.types.name import Name, is_written_like_a_name

_ALSO_NAMES = word_set("will may can do an he so my you go good best love hope")
_GIVEN, _FAMILY = "given_names", "family_names"
_LAST = word_set("last family surname")
_PARTS = word_set("1st given forename") | _LAST
_TELLING = word_set("is was has had wants needs cant isnt")
_MOST_BARE = 3
# Word lists whose phrases open a reply or a request, and so no name.
_OPENERS = ("yes", "no", "hedges", "changes", "removals", "paying", "verbs")
# After "I'm", such a word describes the speaker.
_PREDICATE = re.compile(r".{4,}(?:ing|ed|ly|ful|ous|ble|ian|ish|ese|can)")


def _part(kind: Finder) -> str | None:
    """Whether a slot holds only the given or the family name."""
    parts = [part for part in (_GIVEN, _FAMILY) if kind.cues.is_about(part)]
    return parts[0] if len(parts) == 1 and isinstance(kind, NameFinder) else None


def _in_full(message: Message, found: Sequence[Mention]) -> list[Mention]:
    """Makes one name of "first name Ann, last name Lee", or of "Ann, last name Lee"."""
    joined = list(found[:1])
    for mention in found[1:]:
        gap, last = message.between(joined[-1].span, mention.span), joined[-1]
        is_part = _PARTS.intersection(gap) and len(gap) <= 6
        if is_part and last.values and mention.values and " " not in str(last.values[0]):
            given, family = (last, mention) if _LAST.intersection(gap) else (mention, last)
            name = f"{given.values[0]} {family.values[0]}"
            joined[-1] = Mention((last.span[0], mention.span[1]), (name,), Fit.CLEAR)
        else:
            joined.append(mention)
    return joined


class NameFinder(TextFinder, Name):
    nouns = "name"
    question = "who"

    @cached_property
    def is_prose(self) -> bool:
        return False

    def find(self, context: Context) -> Iterator[Mention]:
        found, message = list(super().find(context)), context.message
        parts = {_part(kind): kind.name for kind in context.among}
        if not _part(self) or not parts.keys() >= {_GIVEN, _FAMILY}:
            yield from found if _part(self) else _in_full(message, found)
            return
        # A full name, even in answer to the question for the first, fills both slots.
        if not found and context.setting.asking == parts[_GIVEN]:
            full = self.remainder(context, [])
            is_wanted = parts[_FAMILY] not in context.setting.values
            found = (
                [replace(full, fit=Fit.LIKELY)]
                if full and is_wanted and " " in message.said(full.span)
                else []
            )
        for mention in found:
            (start, end), text = mention.span, message.said(mention.span)
            lead = message.clause_before(message.indexes(mention.span)[0], limit=3)
            given, _, family = text.partition(" ")
            if _PARTS.intersection(lead) or (not family and _part(self) is _GIVEN):
                yield mention
            elif _part(self) is _GIVEN:
                yield Mention((start, start + len(given)), (given,), mention.fit)
            elif family := family.strip():
                yield Mention((end - len(family), end), (family,), mention.fit)

    def _contenders(self, context: Context, found: Sequence[Mention]) -> Iterator[Mention]:
        """Names that nothing introduces. Unasked, it takes a whole name or a sign of one."""
        message, setting = context.message, context.setting
        is_asked, is_held = setting.asking == self.name, self.name in setting.values
        others = [kind for kind in context.among if kind.shapeless and kind is not self]
        plain = self.remainder(context, []) if is_asked and not found else None
        if plain and (message.is_only(plain.span) or len(message.words) <= _MOST_BARE):
            return
        is_signed = message.has("naming") or (is_held and is_correction(message))
        is_anothers = any(
            k.name == setting.asking or (_part(k) is None and k.name not in setting.values)
            for k in others
        )
        if not is_asked and (is_anothers or (is_held and not is_signed)):
            return
        for first, end in persons(context, in_any_case=is_asked):
            is_placed = message.word(first - 1) in ("in", "at", "from", "near", "to", "with", "on")
            is_clear = (end - first > 1 or is_signed) and not (is_placed and not is_held)
            if message.word(first - 1) in ("my", "the", "a") and not message.is_proper(first):
                continue  # "pay my bill"
            # "Actually Tom is 10" tells of Tom.
            is_clear = is_clear and (message.word(end) not in _TELLING or message.has("naming"))
            if is_asked or (is_clear and not self.names_another(context, first)):
                yield from filter(
                    None, [self.mention(context, first, end, Fit.LIKELY * (not is_asked))]
                )

    def introduced(self, context: Context, at: int) -> float | None:
        message = context.message
        word, before = message.word(at), message.word(at - 1)
        is_proper = message.is_proper(at)
        if not (message.is_content(at) or (word in _ALSO_NAMES and is_proper)) or word == "name":
            return None
        if sort_of(message, at) and message.word(at - 1) in ("my", "our", "his", "her"):
            return None
        if self.cues.role is Role.END:
            is_speaker = "my" in message.clause_before(at, limit=3) and not sort_of(message, at - 1)
            return (
                None if is_speaker else super().introduced(context, at) or self._paid(context, at)
            )
        if fit := super().introduced(context, at):
            return fit
        size = self.lexicon["introductions"].ending(message.words, at)
        if not size or claims(message, message.cover(at, at + 1), context.setting):
            return None
        if "nam" in message.terms[at - size : at]:
            is_spoken_of = before == "name" and message.word(at - 2) == "my" and not is_proper
            return None if is_spoken_of or self.names_another(context, at) else Fit.CLEAR
        if before in ("its", "is") and self._is_anothers_turn(context, at):
            return None
        if before == "under":
            return Fit.CLEAR if is_proper else Fit.LIKELY
        is_described = _PREDICATE.fullmatch(word) and not message.is_proper(at + 1)
        return Fit.LIKELY if is_proper and not is_described else None

    def _is_anothers_turn(self, context: Context, at: int) -> bool:
        """Whether "it's" refers to another slot, which was just asked for or named."""
        others = [other for other in context.among if other.shapeless and other is not self]
        terms = context.message.terms[max(0, at - 7) : at]
        return context.setting.asking != self.name and any(
            other.name == context.setting.asking
            or other.cues.own.difference(self.cues.own) & {*terms}
            for other in others
        )

    def _paid(self, context: Context, at: int) -> float | None:
        """The name in "send Raj 20" or "pay 20 to raj"."""
        message = context.message
        before, is_proper = message.word(at - 1), message.is_proper(at)
        if sort_of(message, at) or is_cue(context, at):
            return None
        if claims(message, message.cover(at, at + 1), context.setting):
            return None
        is_object = is_proper and (
            before in self.lexicon["paying"]
            or before == "to"
            or sort_of(message, at - 1) == "companions"
        )
        follows_sum = (
            before == "to"
            and at > 1
            and "money" in claims(message, message.cover(at - 2, at - 1), context.setting)
        )
        return Fit.LIKELY if is_object or follows_sum else None

    def mention(self, context: Context, first: int, end: int, fit: float) -> Mention | None:
        message = context.message
        if fit:
            stops = (at for at in range(first + 1, end) if self._stops_name(message, at))
            end = next(stops, end)
        first, end = trim(
            message, first, end - self.lexicon["afterthoughts"].ending(message.words, end)
        )
        is_relative = message.word(first) in ("my", "our") and sort_of(message, first + 1)
        if first >= end or is_relative or not self._is_name(message, first, end):
            return None
        start, stop = message.cover(first, end)
        text = re.sub(r"\s?['’]s$", "", message.text[start:stop])
        if not is_written_like_a_name(text):
            return None
        return Mention((start, start + len(text)), (" ".join(text.split()),), fit)

    def _stops_name(self, message: Message, at: int) -> bool:
        word, earlier = message.words[at], message.tokens[at - 1]
        is_owned = message.text[earlier.start : earlier.end].endswith(("'s", "’s"))
        is_next_part = word in _PARTS and message.word(at + 1) == "name"
        is_over = is_owned or is_next_part or word == "and"
        return is_over or (word[0].isdecimal() and not message.is_proper(at))

    def _is_name(self, message: Message, first: int, end: int) -> bool:
        """Refuses ordinary words, except where capitals or their place make them names."""
        words = message.words
        if all(token.spelled for token in message.tokens[first:end]):
            return False
        is_opener = any(self.lexicon[name].starting(words, first) for name in _OPENERS)
        if (
            is_opener
            and len(words[first]) > 1
            and not (end - first > 1 and message.is_proper(end - 1))
        ):
            return False
        for at in range(first, end):
            if not (self.lexicon.is_plain(words[at]) or words[at] in self.lexicon["not_names"]):
                continue
            is_initial = len(words[at]) == 1 and (
                message.word(at + 1) == "." or (at > first and message.is_capital(at))
            )
            is_surname = at > first and message.is_proper(at) and message.is_proper(first)
            is_common = words[at] in _ALSO_NAMES and (message.is_capital(at) or end - first <= 2)
            if not (is_initial or is_surname or is_common):
                return False
        if all(word in _ALSO_NAMES for word in words[first:end]):
            return (
                message.is_proper(end - 1)
                if end - first > 1
                else words[first] in ("will", "may", "hope")
            )
        return True

    def remainder(self, context: Context, taken: Sequence[Span]) -> Mention | None:
        message = context.message
        for first, end in answers(context, self, taken):
            if message.word(first) == "my" and sort_of(message, first + 1):
                first += 2 + (message.word(first + 2) == "name")
                first = without_lead_in(message, first, end)
            is_described = message.word(first - 1) in ("im", "am") and not message.is_capital(first)
            described = message.words[first : first + 1 + (message.word(first) == "so")]
            if first >= end or (is_described and _PREDICATE.fullmatch(described[-1])):
                continue
            for stretch, fit in self._guesses(context, first, end):
                if mention := self.mention(context, *stretch, fit):
                    return mention
        return None

    def _guesses(self, context: Context, first: int, end: int) -> Iterator[tuple[Stretch, Fit]]:
        """Where in an answer the name may stand: all of it, its opening, or its close."""
        message = context.message
        stop = min(end, phrase_end(context, self, first))
        after = message.word(stop)
        is_inner = message.is_glued(stop + 1) and message.is_content(stop + 1)  # "ann@example"
        is_set_off = not after.isalpha() and not is_inner
        # "Lee, Ann" is a whole name, but "Ann. Still waiting here" is not.
        if (end - first <= 3 and message.is_content(first)) or not is_set_off:
            yield (first, end), Fit.BARE
        # One word before "my" or "I" is more often a verb: "pay my bill".
        is_long = stop - first > 1
        is_followed = after in ("and", "here", "speaking") or (
            is_long and after in ("my", "i", "im")
        )
        if is_set_off or is_followed or (is_long and message.is_proper(stop - 1)):
            yield (first, stop), Fit.LIKELY
        for start, close in proper_names(message, first + 1, end):
            before = message.word(start - 1)
            # As in "our director, Ann Lee".
            is_set_beside = before == "," and message.word(first) in ("my", "our", "the")
            if close == end and (before in ("is", "be", "for", "to", "of") or is_set_beside):
                yield (start, close), Fit.LIKELY

    def examples(self, setting: Setting) -> list[str]:
        names = super().examples(setting)
        return [name.split()[_part(self) is _FAMILY] for name in names] if _part(self) else names
