"""Finds a value of the type `choice`."""

import re
from collections.abc import Iterator, Sequence

from handrail.english.tokens import words_of
from handrail.english.values.corrections import is_addition, is_correction, is_negated
from handrail.english.values.finder import Context, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.scan.claims import claims
from handrail.english.values.types.listed import Hit, ListedFinder, hits_in
from handrail.english.values.types.measures import measured
from handrail.english.values.types.picking import described
from handrail.english.values.types.ranking import Rank, measures
from handrail.english.values.types.several import together
from handrail.slots.readings import Span, overlap
from handrail.slots.types import offers
from handrail.slots.types.catalogue import Entry
from handrail.slots.types.choice import Choice
from handrail.slots.values import Json

_POSITION = re.compile(
    r"\b(?:(?:the )?(?:(?P<back>2nd (?:to |from )?last)|(?P<nth>\d\d?)(?:st|nd|rd|th)"
    r"|(?P<word>last|latter|former|middle))(?P<noun> 1| option| choice)?"
    r"|(?:option|number|choice) ?(?P<number>\d\d?))\b"
)
_NUMBER = re.compile(r"(?P<marked>(?:number|option|choice|no\.|nr\.?|#) ?)?\b(?P<number>\d\d?)\b")
_FAR_EXCEPTION = re.compile(
    r"\b(?:both|all|everything)\b(?:.{2,}\bbut|.*\b(?:excluding|besides|apart from|aside from))\b"
)
_ALL_OF = re.compile(
    r"\b(?:both|all)(?: of)?(?: my| the| our)? (?P<noun>\w+)(?:,? please)? *(?:[.!?]|$)"
)
_TRIMMING = re.compile(
    r"\b(?:(?:only|just) )?(?:(?P<keep>keep(?:ing)?)|(?P<only>only|just)(?= (?:the|my)\b)) [^,.;!]*"
)
_MOST_HITS = 40


class ChoiceFinder(ListedFinder, Choice):
    def find(self, context: Context) -> Iterator[Mention]:
        picked = self._trimmed(context) or described(self, context)
        # A description knows "all but" and "except". It would take other exceptions for the pick.
        is_unsafe = picked and self.slot.many and _FAR_EXCEPTION.search(context.message.plain)
        yield from self._by_label(context) if picked is None or is_unsafe else picked

    def all_but(self, context: Context, refused: Sequence[Mention]) -> Mention | None:
        gone = [value for mention in refused if not mention.whole for value in mention.values]
        offered = self.offered(context.setting)
        # "I just don't need it" does not rule out an option called "I don't need it".
        names = (name for e in offered if e.value in gone for name in (e.label, *e.aliases))
        if any(self.lexicon["denials"].within(words_of(name)) for name in names):
            return None
        left = tuple(e.value for e in offered if e.value not in gone)
        if self.slot.many or not (gone and left) or len(left) > offers.MOST_LISTED:
            return None
        return Mention((refused[0].span[0], refused[-1].span[1]), left, whole=True, unsure=True)

    def _trimmed(self, context: Context) -> list[Mention]:
        """ "Only the lamp" cuts a list down. So does "keep the lamp", of things to part with."""
        message, held = context.message, context.setting.values.get(self.name)
        match = _TRIMMING.search(message.plain)
        if not (match and isinstance(held, list)):
            return []
        span = message.span(match)
        hits = [
            h for h in hits_in(self.catalogue(context.setting), message) if h.span[0] >= span[0]
        ]
        named = [entry.value for hit in hits for entry in hit.entries if entry.value in held]
        is_spared = bool(match["keep"]) and bool(self.deeds(context.setting))
        if is_spared and hits and not named:
            return [Mention(span, (held,), whole=True)]  # it was never to go
        if not named or len(named) != len(hits) or hits[-1].span[1] > span[1]:
            return []
        if not (is_spared or match["only"]) or ("?" in message.words and not is_spared):
            return []
        if {"not", "dont", "never"} & {*message.clause_before(message.indexes(span)[0])}:
            return [Mention(span, (held,), whole=True)]
        left: list[Json] = [v for v in held if (v in named) != is_spared]
        return [Mention(span, (left,) if left else (), whole=True)] if left != held else []

    def _by_label(self, context: Context) -> Iterator[Mention]:
        setting = context.setting
        entries = self.catalogue(setting).entries
        if (matches := measured(self, context, entries)) is None:
            found = list(self._names(context)) or self._none(context, entries)
        else:
            found = [
                Mention(span, tuple(entry.value for entry in matching), fit)
                if matching
                else self.refusal(span, "invalid_option", fit, hint=self.hint(setting))
                for span, matching, fit in matches
            ]
        if context.is_request and not (found or self._asks_for_all(context.message)):
            return
        if setting.asking == self.name and not context.is_request:
            entries = self.offered(setting)
            found = self._by_number(context, found, entries) or self._with_positions(
                context, found, entries
            )
            found = found or self._sole(context, entries)
        yield from together(self, context, found) if self.slot.many else found

    def _asks_for_all(self, message: Message) -> bool:
        """ "Cancel both orders" needs no list. "All orders from May" says more."""
        match = _ALL_OF.search(message.plain)
        if not (self.slot.many and match and self.cues.means(match["noun"])):
            return False
        return not is_negated(message, message.span(match))

    def _names(self, context: Context) -> Iterator[Mention]:
        message = context.message
        hits = hits_in(self.catalogue(context.setting), message)
        kept = [(hit, fit) for hit in hits if (fit := self._fit(context, hit)) is not None]
        kept = kept[:_MOST_HITS]
        wanted = [set(hit.entries) for hit, _ in kept if not is_negated(message, hit.span)]
        wanted.append(set(self.offered(context.setting)))
        for hit, fit in kept:
            # In "the shirt, the blue one", each part narrows the other.
            entries = set(hit.entries)
            for others in wanted:
                entries = entries & others or entries
            yield Mention(hit.span, tuple(e.value for e in hit.entries if e in entries), fit)

    def _none(self, context: Context, entries: list[Entry]) -> list[Mention]:
        """ "Without subtitles" picks the option that stands for having none."""
        message = context.message
        nones = [e.value for e in entries if e.label.casefold() in self.lexicon["nones"]]
        for at, term in enumerate(message.terms if nones and not self.slot.many else ()):
            span = message.cover(at, at + 1)
            if term in self.cues.head[:1] and is_negated(message, span, removing=True):
                span = message.cover(at - (message.word(at - 1) == "no"), at + 1)
                return [Mention(span, (nones[0],), whole=True)]
        return []

    def _sole(self, context: Context, entries: list[Entry]) -> list[Mention]:
        """Where one option is offered, "yes" and "that one" take it."""
        message = context.message
        is_doubtful = "?" in message.words or message.has("hedges")
        if len(entries) != 1 or is_doubtful or not message.is_just("yes", "pointers"):
            return []
        return [Mention(message.cover(0, len(message.words)), (entries[0].value,), whole=True)]

    def _fit(self, context: Context, hit: Hit) -> float | None:
        message, setting = context.message, context.setting
        first, end = message.indexes(hit.span)
        before, after = message.word(first - 1), message.word(end)
        if "@" in message.text and "email" in claims(message, hit.span, setting):
            return None
        if not hit.complete and self._is_in_passing(context, hit):
            return None
        if hit.exact and not any(map(message.is_content, range(first, end))):
            return self._fit_of_common_words(context, hit)
        is_verb = message.words[end - 1].endswith("ing") and before not in ("my", "from", "to")
        if is_verb and after in ("my", "the", "on", "if", "whether"):
            return None  # "checking my balance"
        if hit.complete:
            return Fit.CLEAR if hit.exact else Fit.LIKELY
        if before == "-" and message.is_glued(first) and message.is_glued(first - 1):
            return None  # "mid-size" is not a part of "Full-size"
        if all(self.cues.means(word) for word in message.words[first:end]):
            return None  # "room" names the slot, and not the Attic Room
        is_shared = len(hit.entries) == len(self.catalogue(setting).entries) > 1
        if is_shared and (self.cues.means(message.words[first]) or not message.is_only(hit.span)):
            return None  # "airlines" says nothing about which
        if self.cues.is_of_people:
            if self._is_stranger(context, first - 1) or self._is_stranger(context, end):
                return None
            return Fit.LIKELY if hit.exact else Fit.BARE
        is_proper = message.is_proper(first) and not message.opens_sentence(first)
        is_marked = is_proper or end - first > 1 or self.cues.weight(message.term(end))
        return Fit.LIKELY if hit.exact and is_marked else Fit.BARE

    def _is_in_passing(self, context: Context, hit: Hit) -> bool:
        """A record's label lists things, such as products, that customers mention anyway."""
        message, setting = context.message, context.setting
        has_fields = self.catalogue(setting).has_records
        is_record = not self.fixed or (has_fields and self.name in setting.values)
        if setting.asking == self.name or self.cues.is_of_people or not is_record:
            return False
        if re.search(r"\d{4}", message.said(hit.span)) and not claims(message, hit.span, setting):
            return False  # an order's number
        is_amended = self.slot.many and (is_addition(message) or message.has("removals"))
        is_named = any(self.cues.means(word) for word in message.words)
        is_pointed = message.word_after(hit.span) == "1"  # "the Dune one"
        is_all = is_pointed or (not has_fields and message.is_only(hit.span))
        is_all = is_all and setting.asking is None
        return not ((is_correction(message) and (is_named or is_all)) or is_amended)

    def _is_stranger(self, context: Context, at: int) -> bool:
        """Whether a token is another name: "Bob Stone" is not the saved Bob Smith."""
        message = context.message
        if not (message.is_proper(at) and message.is_content(at)) or message.opens_sentence(at):
            return False
        is_title = message.words[at] in ("mr", "mrs", "ms", "dr")
        return not is_title and not claims(message, message.cover(at, at + 1), context.setting)

    def _fit_of_common_words(self, context: Context, hit: Hit) -> float | None:
        """An option such as "Other", "A" or "2024" is also a word of many sentences."""
        message = context.message
        first, end = message.indexes(hit.span)
        word = message.words[first]
        if word[0].isdecimal():
            if word.isdecimal() and len(word) > 3:
                return Fit.CLEAR
            is_free = hit.complete or not claims(message, hit.span, context.setting) - {"date"}
            return Fit.BARE if is_free and (hit.complete or message.is_only(hit.span)) else None
        if not (hit.complete or len(word) == 1 or len(message.words) < 5):
            return None
        ends_phrase = not message.word(end).isalpha() or message.word(end) in (
            "please",
            "and",
            "or",
        )
        is_proper = message.is_proper(first) and not message.opens_sentence(first)
        is_named = self.cues.announcing(message, first) or self.cues.weight(message.term(end))
        return Fit.BARE if ends_phrase or is_proper or (is_named and hit.complete) else None

    def _by_number(
        self, context: Context, found: list[Mention], entries: list[Entry]
    ) -> list[Mention]:
        """A reply of nothing but numbers, to a numbered list."""
        message, picked = context.message, []
        matches = list(_NUMBER.finditer(message.plain))
        rest = re.findall(r"\w+|[:/$€£]", _NUMBER.sub(" ", message.plain))
        if not offers.is_numbered(self, entries) or not all(map(self.lexicon.is_plain, rest)):
            return []
        if re.search(rf"\ball {len(entries)}\b", message.plain):
            return []  # "all five" counts them
        for match in matches if self.slot.many or len(matches) == 1 else ():
            span, number = message.span(match), int(match["number"])
            if not match["marked"] and claims(message, span, context.setting):
                return []
            values: list[Json] = [entry.value for entry in entries[number - 1 : number] if number]
            # Two that were offered because a number fitted both are not asked about for ever.
            is_settled = values and len(context.setting.shortlist) == 2
            if not (is_settled or (match["marked"] and values)):
                values += [entry.value for entry in offers.called_by(number, entries)]
                is_time = all(":" in entry.label[:3] for entry in entries)
                values += [v for m in found if is_time and overlap(m.span, span) for v in m.values]
            if not values and self.slot.many and len(matches) > 1:
                return [Mention(span, (), problem=self.not_a_value(context.setting))]
            picked += [Mention(span, tuple(dict.fromkeys(values)))] if values else []
        return picked

    def _with_positions(
        self, context: Context, found: list[Mention], entries: list[Entry]
    ) -> list[Mention]:
        """Adds "the second one", "the last", "option 3" or just "2", where no name says more."""
        message = context.message
        places = [
            (message.span(match), place)
            for match in _POSITION.finditer(message.plain)
            if (place := self._place(message, match, len(entries)))
        ]
        is_plain = len(entries) <= offers.MOST_LISTED and not any(
            re.search(r"\d", e.label) for e in entries
        )
        if re.fullmatch(r"#?\d\d?\.?", message.plain) and is_plain:
            places.append((message.cover(0, len(message.words)), int(message.plain.strip("#."))))
        for span, place in places:
            # "First" is the class, and "the first one" the place.
            rivals = [m for m in found if overlap(m.span, span)]
            is_named = any(m.values and (m.fit or m.span == span) for m in rivals)
            if 0 < place <= len(entries) and not is_named:
                found = [mention for mention in found if mention not in rivals]
                meant = [*self._latest_of(context, span, entries), entries[place - 1]]
                found.append(Mention(span, tuple(dict.fromkeys(entry.value for entry in meant))))
        return sorted(found, key=lambda mention: mention.span)

    def _latest_of(self, context: Context, span: Span, entries: list[Entry]) -> list[Entry]:
        """ "My last order" may be the newest, wherever that stands in the list."""
        message = context.message
        if (
            not message.said(span).lower().endswith("last")
            or not message.word_after(span).isalpha()
        ):
            return []
        dates = measures(entries, "date", "", self.lexicon)
        return Rank(dates, 1).best(entries) if self.cues.means(message.word_after(span)) else []

    def _place(self, message: Message, match: re.Match[str], count: int) -> int:
        """The option's place from 1, or 0 where the words are about something else."""
        first, end = message.indexes(message.span(match))
        if not (match["noun"] or match["number"]):
            if message.word(first - 1) in ("a", "1", "on", "at") or message.word(end) == "of":
                return 0
            if message.is_content(end) and not self.cues.weight(message.terms[end]):
                return 0
            if message.word(first) != "the" and len(message.words) > 3:
                return 0
        named = {"last": count, "latter": count, "former": 1, "middle": 2 if count == 3 else 0}
        if match["word"]:
            return named[match["word"]]
        return count - 1 if match["back"] else int(match["nth"] or match["number"])
