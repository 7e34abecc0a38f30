"""Finds the words of a message that say something of a record: a value, a bound or a rank."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from operator import ge, gt, lt

from handrail.english.tokens import is_typo, singular, word_set
from handrail.english.values.finder import Context, Finder
from handrail.english.values.scan.dates import Calendar, days
from handrail.english.values.scan.numbers import sums
from handrail.english.values.types.listed import hits_in
from handrail.english.values.types.ranking import Rank, measures
from handrail.slots.types.catalogue import Catalogue
from handrail.slots.types.date import date_order
from handrail.slots.types.records import Entry, Fact

DETERMINERS = word_set("the my a an this that these those our both all")
_MONTHS = "january february march april may june july august september october november december"
_NUMBER = re.compile(r"\d{1,12}(?:,\d{3})*(?:\.\d+)?")
_LABEL = ("",)


@dataclass
class Trait:
    first: int
    end: int
    facts: dict[Entry, list[Fact]] = field(default_factory=dict)
    """The entries that have it."""
    rank: Rank | None = None

    @property
    def is_label(self) -> bool:
        rows = self.facts.values()
        return bool(rows) and all(any(fact.path == _LABEL for fact in row) for row in rows)

    @property
    def paths(self) -> set[tuple[str, ...]]:
        return {fact.path for row in self.facts.values() for fact in row}


class Traits:
    def __init__(self, kind: Finder, context: Context, catalogue: Catalogue) -> None:
        self._kind, self._context, self._entries = kind, context, catalogue.entries
        self._message, self._lexicon = message, lexicon = context.message, kind.lexicon
        self._facts = [(entry, fact) for entry in self._entries for fact in entry.facts]
        self._facts += [(e, Fact(_LABEL, n)) for e in self._entries for n in (e.name, *e.aliases)]
        self._has_dates = any(fact.date for _, fact in self._facts)
        groups = [group.split() for group in lexicon.language.words("value_same_words")]
        self._same = {word: group[0] for group in groups for word in group}
        self._holders: dict[str, list[tuple[Entry, Fact]]] = defaultdict(list)
        self._amounts: dict[float, list[tuple[Entry, Fact]]] = defaultdict(list)
        for entry, fact in self._facts:
            if fact.amount:
                self._amounts[fact.amount[0] // 1].append((entry, fact))
            for word in {*self._spelled(fact.words)}:
                self._holders[word].append((entry, fact))
        names = {name for _, fact in self._facts for name in fact.path}
        self._keys = {w for name in names for w in self._spelled(Fact((name,), "").key)}
        self._words = [self._mended(word) for word in message.words] + [""] * 3
        self._hits = {
            message.indexes(h.span)[0]: h for h in hits_in(catalogue, message) if h.complete
        }

    def _spelled(self, words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(self._same.get(word, word) for word in words)

    def _mended(self, typed: str) -> str:
        word = self._same.get(singular(typed), singular(typed))
        if word in self._holders or word in self._keys or len(word) < 6 or not word.isalpha():
            return word
        close = [known for known in self._holders if known[-1] == word[-1] and is_typo(word, known)]
        return close[0] if len(close) == 1 and not self.is_neutral(typed) else word

    def is_key(self, at: int) -> bool:
        """Whether a token names a field."""
        return self._words[at] in self._keys and self._message.is_content(at)

    def is_reworded(self, trait: Trait) -> bool:
        """Whether it says "medium" where the records have "M"."""
        written = {word for row in trait.facts.values() for fact in row for word in fact.words}
        typed = map(singular, self._message.words[trait.first : trait.end])
        return any(word in self._same and word not in written for word in typed)

    def is_neutral(self, word: str) -> bool:
        """Whether a word could be said of any of the records."""
        is_common = self._lexicon.is_plain(word) or singular(word) in self._lexicon["describing"]
        return is_common or self._kind.cues.means(word)

    def __iter__(self) -> Iterator[Trait]:
        at, readers = 0, (self._name, self._value, self._rank, self._bound, self._date)
        while at < len(self._message.words):
            found = [t for read in (*readers, self._number, self._flag) if (t := read(at))]
            # Of two that are as long, one that some record has is meant.
            if trait := max(found, key=lambda t: (t.end, bool(t.facts)), default=None):
                yield trait
            at = trait.end if trait else at + 1

    def _having(self, first: int, end: int, test: Callable[[Fact], object]) -> Trait:
        return self._of(first, end, [(entry, fact) for entry, fact in self._facts if test(fact)])

    def _of(self, first: int, end: int, pairs: list[tuple[Entry, Fact]]) -> Trait:
        """A field's name beside the value says which is meant: "black frame", "size 9"."""
        beside = {self._words[at] for at in (self._key_before(first), end) if self.is_key(at)}
        named = [(e, f) for e, f in pairs if beside.intersection(self._spelled(f.key))]
        trait = Trait(first, end)
        for entry, fact in named or pairs:
            trait.facts.setdefault(entry, []).append(fact)
        return trait

    def _key_before(self, at: int) -> int:
        return max(-1, at - 1 - (self._message.word(at - 1) in (":", "is", "of")))

    def _name(self, at: int) -> Trait | None:
        if not (hit := self._hits.get(at)):
            return None
        end = self._message.indexes(hit.span)[1]
        if end == at + 1 and len(self._words[at]) < 3 and not self._message.is_content(at):
            return None
        return Trait(at, end, {entry: [Fact(_LABEL, entry.name)] for entry in hit.entries})

    def _value(self, at: int) -> Trait | None:
        """The longest row of words that stand together in some field."""
        message, words = self._message, self._words
        pairs, said, end = self._holders.get(words[at], []), [words[at]], at + 1
        while pairs:
            step = end + (words[end] in ("-", "_", "/", ".") and message.is_glued(end + 1))
            row = f" {' '.join([*said, words[step]])} "
            longer = [(e, f) for e, f in pairs if row in f" {' '.join(self._spelled(f.words))} "]
            if not words[step] or not longer:
                break
            pairs, said, end = longer, [*said, words[step]], step + 1
        whole = [(e, f) for e, f in pairs if list(self._spelled(f.words)) == said]
        typed, is_keyed = message.words[at:end], self.is_key(self._key_before(at))
        if all(word.isdecimal() for word in said) and len("".join(said)) < 4:
            return None
        if all(map(self._lexicon.is_plain, typed)) and not (
            is_keyed and len(typed[0]) > 1 and whole
        ):
            return None
        if len(said) == 1:
            is_verb = message.word(end) in DETERMINERS and typed[0] in self._lexicon["verbs"]
            is_vague = self.is_neutral(typed[0]) or self._kind.cues.weight(message.terms[at])
            if is_verb or self._kind.cues.means(typed[0]) or (is_vague and not whole):
                return None
            if self.is_key(at) and not whole:
                pairs = [(e, f) for e, f in pairs if f.path == _LABEL or f.path[-1] == "name"]
        # "Large" is a size of its own, and no part of "extra large".
        sized = {f.path for _, f in whole if f.path != _LABEL and f.path[-1] != "name"}
        pairs = [(e, f) for e, f in pairs if f.path not in sized or len(f.words) == len(said)]
        return self._of(at, end, pairs) if pairs else None

    def _flag(self, at: int) -> Trait | None:
        """A field that is a yes or a no, said by its name: "the waterproof one"."""
        if not self.is_key(at):
            return None
        own = [(e, f) for e, f in self._facts if self._words[at] in f.key]
        noes = ("false", "no", "none")
        if not any(str(fact.value).lower() in (*noes, "true", "yes") for _, fact in own):
            return None
        end = at + 1
        while any(self._words[end] in fact.key for _, fact in own):
            end += 1
        is_denied = self._words[end] == ":" and self._words[end + 1] in noes
        pairs = [(e, f) for e, f in own if (str(f.value).lower() in noes) == is_denied]
        return self._of(at, end + 2 * (self._words[end] == ":"), pairs)

    def _figure(self, at: int) -> tuple[float, int, bool] | None:
        """A number, the index after it, and whether it is money."""
        message = self._message
        money = [message.indexes(s.span) for s in message.scan(sums, self._context.setting.locale)]
        stop = next((end for first, end in money if first == at), 0)
        at += bool(stop) and not self._words[at][:1].isdecimal()
        if not self._words[at].isdecimal() or len(self._words[at]) > 12:
            return None
        token = message.tokens[at]
        match = _NUMBER.match(message.text, token.start)
        end = message.indexes(match.span())[1] if match and not token.spelled else at + 1
        number = float(match[0].replace(",", "") if match and not token.spelled else token.text)
        return number, max(stop, end), bool(stop)

    def _number(self, at: int) -> Trait | None:
        message = self._message
        if not (figure := self._figure(at)):
            return None
        number, end, is_money = figure
        is_keyed = self.is_key(self._key_before(at))
        if message.word(at - 1) in ("number", "option", "choice", "#") and number < 100:
            return None
        if message.tokens[at].spelled and number == 1 and not is_keyed:
            return None

        def is_equal(fact: Fact) -> bool:
            if not fact.amount or (is_money and not self._lexicon["price_fields"].within(fact.key)):
                return False
            # "The $50 one" may cost 50.88.
            near = (int(fact.amount[0]), round(fact.amount[0])) if is_money else ()
            return number in (fact.amount[0], *near)

        near = [pair for whole in (-1, 0) for pair in self._amounts.get(int(number) + whole, ())]
        trait = self._of(at, end, [(entry, fact) for entry, fact in near if is_equal(fact)])
        if exact := {
            e: r for e, r in trait.facts.items() if any(f.amount == (number, "") for f in r)
        }:
            trait.facts = exact
        if is_money or is_keyed:
            return trait
        is_count = message.is_content(end) and not self.is_key(end)
        is_place = message.is_only(message.cover(at, end)) and number < 100 and end == at + 1
        return trait if trait.facts and not (is_count or is_place) else None

    def _bound(self, at: int) -> Trait | None:
        """ "Under $50", "more than 100 dollars"."""
        for name, sign in (("below", -1), ("above", 1)):
            size = self._lexicon[name].starting(self._message.words, at)
            if size and (figure := self._figure(at + size)):
                number, end, _ = figure
                keys = [self._words[i] for i in (self._key_before(at), end) if self.is_key(i)]
                found = measures(self._entries, "price", "".join(keys[:1]), self._lexicon)
                within = [e for m in found for e in m if sign * m[e] > sign * number]
                if found and (keys or not self._message.is_content(end)):
                    return Trait(at, end, {e: [Fact(("bound",), number)] for e in within})
        return None

    def _date(self, at: int) -> Trait | None:
        message, setting, word = self._message, self._context.setting, self._message.words[at]
        if not word.isalnum() or not self._has_dates:
            return None
        for day in message.scan(days, Calendar(setting.now.date(), date_order(setting.locale))):
            first, end = message.indexes(day.span)
            if first == at and day.sure and day.dates:
                # A year that was not said may be any.
                start = 0 if re.search(r"\d{4}", message.said(day.span)) else 5
                said = {one.isoformat()[start:] for one in day.dates}
                return self._on(at, end, said, slice(start, 10))
        if word in _MONTHS.split() and (word != "may" or message.word(at - 1) in ("in", "from")):
            return self._on(at, at + 1, {f"{_MONTHS.split().index(word) + 1:02}"}, slice(5, 7))
        is_year = re.fullmatch(r"(?:19|20)\d\d", word)
        return self._on(at, at + 1, {word}, slice(4)) if is_year else None

    def _on(self, first: int, end: int, said: set[str], part: slice) -> Trait:
        word = self._message.word(first - 1)
        if word not in ("before", "after", "since"):
            return self._having(first, end, lambda fact: fact.date[part] in said)
        # With no year, the latest such day or month that has begun is meant.
        edge, today = min(said), self._context.setting.now.date().isoformat()
        if part.start:
            edge = f"{int(today[:4]) - (edge > today[part])}-{edge}"
        is_met = {"before": lt, "after": gt, "since": ge}[word]
        return self._having(first - 1, end, lambda f: f.date and is_met(f.date[: len(edge)], edge))

    def _rank(self, at: int) -> Trait | None:
        message, lead = self._message, re.fullmatch(r"([1-9])(st|nd|rd|th)?", self._words[at])
        is_led = bool(lead and (lead[2] or lead[1] != "1"))
        first, count = at + is_led, int(lead[1]) if lead and is_led else 1
        places = range(count - 1 if lead and lead[2] else 0, count)
        rows = self._lexicon.language.words("value_ranks")
        # In answer to a list, "the last" is a place in it.
        for row in [*rows, "date+: last"] if self._context.is_request else rows:
            head, _, listed = row.partition(": ")
            for phrase in (tuple(each.split()) for each in listed.split(", ")):
                if message.words[first : (end := first + len(phrase))] != phrase:
                    continue
                named = self._words[end] if self.is_key(end) else ""
                by, sign = head[:-1], 1 if head[-1] == "+" else -1
                found = measures(self._entries, "", named, self._lexicon) if named else []
                if by and self._kind.cues.means(named):
                    found = []
                end += bool(found)
                if found := found or measures(self._entries, by, "", self._lexicon):
                    is_comparative = phrase[0].endswith("er") or phrase[0] in ("more", "less")
                    return Trait(at, end, rank=Rank(found, sign, is_comparative, places))
        return None
