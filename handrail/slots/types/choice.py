"""The type `choice`."""

import re
from collections.abc import Iterator

from handrail.slots.corrections import is_negated
from handrail.slots.message import Message
from handrail.slots.readings import Setting, overlap
from handrail.slots.scan.claims import claims
from handrail.slots.types.base import Context, Fit, Mention
from handrail.slots.types.catalogue import Entry, Hit, Listed
from handrail.slots.types.counting import fit_of, free_numerals, implied_counts
from handrail.values import Json

_POSITION = re.compile(
    r"\b(?:(?:the )?(?:(?P<back>2nd (?:to |from )?last)|(?P<nth>\d\d?)(?:st|nd|rd|th)"
    r"|(?P<word>last|latter|former|middle))(?P<noun> 1| option| choice)?"
    r"|(?:option|number|choice|#) ?(?P<number>\d\d?))\b"
)
_ALL = re.compile(r"\b(?:both|all|everything|every 1)\b")
_OBJECTS = ("my", "the", "on", "if", "whether", "in", "out", "up")


class Choice(Listed):
    takes = ("options", "many")

    def find(self, context: Context) -> Iterator[Mention]:
        entries = self.catalogue(context.setting).entries
        if entries and all(re.fullmatch(r"\d{1,3}(\.\d+)?", entry.label) for entry in entries):
            found = list(self._numbers(context))
        else:
            found = list(self._names(context))
            if context.setting.asking == self.name:
                named = [m for m in found if m.fit or context.message.is_only(m.span)]
                places = [
                    p
                    for p in self._positions(context, entries)
                    if not any(overlap(p.span, m.span) for m in named)
                ]
                found = [m for m in found if not any(overlap(p.span, m.span) for p in places)]
                found = sorted(found + places, key=lambda mention: mention.span)
        yield from self._together(context, found) if self.slot.many else found

    def _numbers(self, context: Context) -> Iterator[Mention]:
        """Options that are all numbers are read as counts, so "at 2" is none of them."""
        by_number = {float(e.label): e.value for e in self.catalogue(context.setting).entries}
        counts = [
            (n.span, float(n.value), fit_of(self, context, n.span)) for n in free_numerals(context)
        ]
        counts = [count for count in counts if count[2] is not None]
        for span, number, fit in counts or implied_counts(self, context):
            if number in by_number:
                yield Mention(span, (by_number[number],), fit or Fit.BARE)
            else:
                yield self.refusal(
                    span, "invalid_option", fit or Fit.BARE, hint=self.hint(context.setting)
                )

    def _names(self, context: Context) -> Iterator[Mention]:
        message = context.message
        hits = [
            (hit, self._fit(context, hit)) for hit in self.catalogue(context.setting).hits(message)
        ]
        kept = [(hit, fit) for hit, fit in hits if fit is not None][:40]
        for hit, fit in kept:
            # In "the shirt, the blue one", each part narrows the other.
            entries = set(hit.entries)
            for other, _ in kept:
                if len(entries) > 1 and not is_negated(message, other.span):
                    entries = entries & set(other.entries) or entries
            yield Mention(hit.span, tuple(e.value for e in hit.entries if e in entries), fit)

    def _fit(self, context: Context, hit: Hit) -> float | None:
        message, setting = context.message, context.setting
        first, end = message.indexes(hit.span)
        words = message.words[first:end]
        is_common = all(self.lexicon.is_plain(word) or word[0].isdecimal() for word in words)
        is_proper = message.is_capital(first) and not message.opens_sentence(first)
        if "@" in message.text and "email" in claims(message, hit.span, setting):
            return None
        if is_common:
            if words[0][0].isdecimal():
                if claims(message, hit.span, setting) - (
                    {"time", "date", "money"} if hit.complete else set()
                ):
                    return None
                return (
                    Fit.CLEAR
                    if len("".join(words)) > 3 and words[0].isdecimal()
                    else Fit.BARE
                    if hit.complete or message.is_only(hit.span)
                    else None
                )
            ends_phrase = not message.word(end).isalpha() or message.word(end) in (
                "please",
                "and",
                "or",
            )
            is_named = self.cues.announcing(message, first) or self.cues.means(
                message.word(end) or "."
            )
            return (
                Fit.BARE
                if (ends_phrase or (is_proper and words != ("i",)) or (is_named and hit.complete))
                and (hit.complete or len(words[0]) == 1 or len(message.words) < 5)
                else None
            )
        if (
            words[-1].endswith("ing")
            and message.word(end) in _OBJECTS[:5]
            and message.word(first - 1) not in ("my", "from", "to", "the")
        ):
            return None  # "checking my balance"
        if hit.complete:
            return Fit.CLEAR if hit.exact else Fit.LIKELY
        entries = self.catalogue(setting).entries
        if len(hit.entries) == len(entries) > 1 and (
            not message.is_only(hit.span) or self.cues.means(words[0])
        ):
            return None  # "airlines" says nothing about which
        if self.cues.is_about("persons") or self.cues.weight("who"):
            # "Bob Stone" is not the saved Bob Smith.
            beside = (
                at
                for at in (first - 1, end)
                if message.is_capital(at) and not message.opens_sentence(at)
            )
            if any(
                not self.lexicon.is_plain(message.word(at))
                and not claims(message, message.cover(at, at + 1), setting)
                for at in beside
            ):
                return None
            return Fit.LIKELY if hit.exact else Fit.BARE
        is_followed = self.cues.means(message.word(end) or ".")
        return (
            Fit.LIKELY if hit.exact and (is_proper or is_followed or end - first > 1) else Fit.BARE
        )

    def _positions(self, context: Context, entries: list[Entry]) -> Iterator[Mention]:
        """ "The second one", "the last", "option 3", or just "2"."""
        message, count = context.message, len(entries)
        if len(message.words) == 1 and message.plain.isdecimal() and len(message.plain) < 3:
            if 0 < int(message.plain) <= count and not any(
                re.search(r"\d", e.label) for e in entries
            ):
                yield Mention(
                    message.cover(0, 1), (entries[int(message.plain) - 1].value,), Fit.BARE
                )
        named = {"last": count, "latter": count, "former": 1, "middle": 2 if count == 3 else 0}
        for match in _POSITION.finditer(message.plain):
            span = message.span(match)
            if not (match["noun"] or match["number"] or self._is_position(message, match)):
                continue
            place = count - 1 if match["back"] else named.get(match["word"], 0)
            place = place or int(match["nth"] or match["number"] or 0)
            if 0 < place <= count:
                yield Mention(span, (entries[place - 1].value,), Fit.CLEAR)

    def _is_position(self, message: Message, match: re.Match[str]) -> bool:
        span = message.span(match)
        before, after = message.word_before(span), message.word_after(span)
        if before in ("a", "on", "at") or after == "of":
            return False
        if after.isalpha() and not self.lexicon.is_plain(after):
            return self.cues.weight(message.terms[message.indexes(span)[1]]) > 0
        return match[0].startswith("the") or len(message.words) <= 3

    def _together(self, context: Context, found: list[Mention]) -> Iterator[Mention]:
        """Folds the mentions of a `many` slot, and any that it holds, into its new list."""
        message, setting = context.message, context.setting
        is_asked = setting.asking == self.name
        found = [
            m for m in found if m.fit or (is_asked and (len(m.values) == 1 or len(found) == 1))
        ]
        everything = _ALL.search(message.plain) if is_asked else None
        held = setting.values.get(self.name)
        dropped = [
            m
            for m in found
            if is_negated(message, m.span, removing=True)
            and not is_asked
            or is_negated(message, m.span)
        ]
        added = [m for m in found if m not in dropped]
        spans = [m.span for m in found] + ([message.span(everything)] if everything else [])
        if not spans or any(m.problem for m in found):
            yield from found
            return
        chosen: list[Json] = []
        entries = self.catalogue(setting).entries
        if everything and not added and (everything[0] != "both" or len(entries) == 2):
            chosen = [entry.value for entry in entries]
        elif isinstance(held, list) and (dropped or message.has("additions")):
            chosen = list(held)
        chosen = [value for value in chosen if not any(value in m.values for m in dropped)]
        unclear = next((m for m in added if len(m.values) > 1 and not everything), None)
        chosen += [value for m in added if m is not unclear for value in m.values]
        lists = [[*chosen, value] for value in unclear.values] if unclear else [chosen]
        span = min(start for start, _ in spans), max(end for _, end in spans)
        if lists[0]:
            yield Mention(span, tuple(list(dict.fromkeys(one)) for one in lists), whole=True)
        elif held:
            yield Mention(span, (), whole=True)

    def canonical(self, value: Json, setting: Setting) -> Json:
        if not self.slot.many:
            return self.value_of(value, setting)
        values = value if isinstance(value, list) else [value]
        return list(dict.fromkeys(self.value_of(one, setting) for one in values))

    def show(self, value: Json, setting: Setting) -> str:
        values = value if isinstance(value, list) else [value]
        return self.join([self.label_of(one, setting) for one in values])

    def describe(self, setting: Setting) -> str:
        return f"{'any' if self.slot.many else 'one'} of: {self.listing(setting)}"

    def examples(self, setting: Setting) -> list[str]:
        return [entry.label for entry in self.catalogue(setting).entries]
