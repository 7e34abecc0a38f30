"""Which records a description fits: "the cheaper blue one", "both pending orders"."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from handrail.english.tokens import singular, word_set
from handrail.english.values.corrections import is_negated, is_repair
from handrail.english.values.finder import Context
from handrail.english.values.types.listed import ListedFinder, hits_in
from handrail.english.values.types.traits import DETERMINERS, Trait, Traits
from handrail.slots.readings import Span
from handrail.slots.types.records import Entry

_LINKS = word_set("with without in from has had have containing contains")
_VERBS = ("verbs", "partings", "swaps", "changes", "removals", "repairs")
_DENIALS = word_set("without non excluding nor neither hasnt havent doesnt arent werent")
_BRIDGES = word_set("or - been yet got contain include that is")
_MOST_TRAITS = 24


@dataclass(frozen=True)
class Part:
    """One thing that was described."""

    entries: list[Entry]
    is_plural: bool = False
    count: int = 0  # how many the customer said that there are
    only_denies: bool = False


class Description:
    def __init__(self, kind: ListedFinder, context: Context) -> None:
        self._kind, self._context, self._message = kind, context, context.message
        self._deeds = kind.deeds(context.setting)
        self._reader = Traits(kind, context, kind.catalogue(context.setting))
        found = list(islice(self._reader, _MOST_TRAITS))
        self._foreign = self._of_other_slots() if found else set()
        found = [t for t in found if t.facts or t.rank or t.first not in self._foreign]
        self._covered = {at for trait in found for at in range(trait.first, trait.end)}
        self.traits = [
            t for at, t in enumerate(found) if not self._is_taken_back(t, found[at + 1 :])
        ]

    def _of_other_slots(self) -> set[int]:
        context, spans = self._context, []
        for other in context.among:
            if isinstance(other, ListedFinder) and other is not self._kind:
                spans += [
                    hit.span for hit in hits_in(other.catalogue(context.setting), self._message)
                ]
            elif other is not self._kind:
                spans += [mention.span for mention in other.find(context) if mention.fit]
        return self._message.covered(spans)

    def _span(self, trait: Trait) -> Span:
        return self._message.cover(trait.first, trait.end)

    @property
    def span(self) -> Span:
        return self._message.cover(min(self._covered), max(self._covered) + 1)

    def _is_taken_back(self, trait: Trait, later: Sequence[Trait]) -> bool:
        return any(
            (trait.paths & other.paths or (trait.rank and other.rank))
            and is_repair(self._message, self._span(trait), self._span(other))
            and self._message.word(other.first - 1) != "no"
            for other in later
        )

    def _is_head(self, at: int) -> bool:
        """The "one" or the "order" that a description is of."""
        word = self._message.word(at)
        is_one = word == "ones" or (word == "1" and self._message.tokens[at].spelled)
        return is_one or (word.isalpha() and self._kind.cues.means(word))

    @property
    def has_head(self) -> bool:
        return any(self._is_head(trait.end) for trait in self.traits)

    def _denial(self, trait: Trait) -> int | None:
        """Where the phrase starts that rules a trait out, if one does."""
        message, at = self._message, trait.first
        while True:
            before = message.word(at - 1)
            is_lack = before == "no" and message.word(at - 2) in _LINKS
            is_asked = self._context.setting.asking == self._kind.name
            removing = self._kind.slot.many and not is_asked and before != "no"
            if is_lack or before in _DENIALS:
                return at
            # What follows is no denial: "the lamp is too dim" may be why it is the one.
            if is_negated(message, message.cover(at, len(message.words)), removing, self._deeds):
                return at
            is_inside = at - 1 in self._covered or self._is_head(at - 1) or before in _LINKS
            if at and self._reader.is_key(at - 1):
                is_inside = True
            if not (is_inside or before in DETERMINERS or before in _BRIDGES):
                return None
            at -= 1

    @property
    def is_by_label(self) -> bool:
        """Whether it says nothing that labels alone would not."""
        is_denied = not self._kind.slot.many and all(
            self._denial(t) is not None for t in self.traits
        )
        is_own = all(t.is_label and not self._reader.is_reworded(t) for t in self.traits)
        return is_own and not (self.is_unsure or is_denied)

    @property
    def is_unsure(self) -> bool:
        message = self._message
        if any(self._is_unexplained(at) for at in range(len(message.words))):
            return True
        is_parting = bool(self._deeds)
        ends = (trait.end + self._is_head(trait.end) for trait in self.traits)
        if not is_parting and any(
            message.lexicon["objections"].starting(message.words, at) for at in ends
        ):
            return True
        # Asked which to return, "I don't want the lamp" may mean the lamp.
        denials = [at for trait in self.traits if (at := self._denial(trait)) is not None]
        is_grudge = any({"dont", "didnt", "never"} & {*message.clause_before(at)} for at in denials)
        return is_grudge and is_parting

    def _is_word(self, at: int) -> bool:
        word = self._message.word(at)
        is_joint = word == "-" and self._message.is_glued(at)
        lexicon = self._message.lexicon
        is_plain = not word.isalnum() or lexicon.is_plain(word) or word in lexicon["negations"]
        return at in self._covered or is_joint or not is_plain or word in ("best", "better")

    def _is_unexplained(self, at: int) -> bool:
        """Whether a word describes the record, and is in none of them."""
        message, word = self._message, self._message.words[at]
        if at in self._covered or at in self._foreign or not (word.isalnum() and self._is_word(at)):
            return False
        is_praise = word in ("best", "better") and self._is_word(at + 1)
        is_neutral = self._reader.is_neutral(word) or self._kind.cues.weight(message.terms[at])
        if (is_neutral and not is_praise) or self._reader.is_key(at) or self._is_head(at):
            return False
        first, end = at, at + 1
        while self._is_word(first - 1):
            first -= 1
        while self._is_word(end):
            end += 1
        if word.isdecimal() and self._kind.slot.many and message.word(at - 1) in ("the", "all"):
            return False  # a count
        is_led = message.word(first - 1) in DETERMINERS
        if at == first and not is_led and any(word in message.lexicon[name] for name in _VERBS):
            return False
        anchors = [i for i in range(first, end) if i in self._covered or self._is_head(i)]
        if anchors or any(map(self._reader.is_key, range(first, end))):
            # In "the lamp arrived broken", the description has ended.
            after = message.words[anchors[-1] + 1 : at + 1] if anchors else ()
            return not any(w.endswith("ed") or w in ("came", "broke") for w in after)
        lead = message.word(first - 1 - is_led)
        if lead in _LINKS or lead in ("and", "or"):
            clause = range(first - len(message.clause_before(first, 12)), first)
            is_aside = lead in ("and", "or") and message.word(end) in DETERMINERS
            return not is_aside and any(i in self._covered or self._is_head(i) for i in clause)
        is_alone = lead in ("", ",") and message.word(end) in ("", ",", ".", "and", "please", "in")
        return is_alone and end - first <= 2

    @property
    def names_the_slot(self) -> bool:
        """As "the order with the lamp" does, and "order a lamp" does not."""
        message, start = self._message, self.traits[0].first
        for at, word in enumerate(message.words):
            if not (word.isalpha() and self._kind.cues.means(word)) or word.endswith("ed"):
                continue
            first = at
            while self._is_word(first - 1) and message.word(first - 1) not in DETERMINERS:
                first -= 1
            is_noun = message.word(first - 1) in DETERMINERS or message.word(first - 1) == "other"
            if is_noun and first <= start <= at + 6:
                return True
        return False

    def parts(self, pool: Sequence[Entry]) -> list[Part]:
        """One for each alternative, or with `many` for each thing that is listed."""
        groups = [[self.traits[0]]]
        for earlier, trait in pairwise(self.traits):
            if self._starts_anew(groups[-1], earlier, trait):
                groups.append([])
            groups[-1].append(trait)
        return [self._part(group, pool) for group in groups]

    def _starts_anew(self, group: list[Trait], earlier: Trait, trait: Trait) -> bool:
        message, gap = self._message, range(earlier.end, trait.first)
        words = [message.words[at] for at in gap]
        if self._denial(trait) is not None:
            return False
        if "or" in words:
            return words != ["or"] or not earlier.paths & trait.paths
        joint = next((at for at in gap if message.words[at] in ("and", ",", "plus")), None)
        if joint is None or not self._kind.slot.many:
            return False
        if any(map(self._is_head, [*range(joint, trait.first), trait.end])):
            return True
        # "The order with the lamp and the chair" is one, if an order has both.
        is_alike = any(trait.paths & other.paths for other in group)
        return is_alike and not earlier.facts.keys() & trait.facts.keys()

    def _part(self, group: list[Trait], pool: Sequence[Entry]) -> Part:
        message = self._message
        phrases: list[tuple[int | None, list[list[Trait]]]] = []
        for trait in group:
            denial, last = self._denial(trait), phrases[-1][1][-1][-1] if phrases else None
            gap = message.words[last.end : trait.first] if last else ()
            if last and denial == phrases[-1][0] and "or" in gap:
                phrases[-1][1][-1].append(trait)
            elif last and denial == phrases[-1][0] and (denial is not None or gap in ((), ("in",))):
                phrases[-1][1].append([trait])
            else:
                phrases.append((denial, [[trait]]))
        entries = list(pool)
        for denial, phrase in phrases:
            if denial is None:
                entries = _fitting(phrase, entries)
        for denial, phrase in phrases:
            if denial is not None:
                ruled_out = _ranked(phrase, _fitting(phrase, entries))
                entries = [entry for entry in entries if entry not in ruled_out]
        wanted = [each for denial, phrase in phrases if denial is None for each in phrase]
        entries = _ranked(wanted, entries)
        lead = message.clause_before(group[0].first)
        lead = lead[max((at + 1 for at, w in enumerate(lead) if w == "and"), default=0) :]
        counts = [int(w) for w in lead[-1:] if len(w) == 1 and w in "23456789"]
        counts += [2] * ("both" in lead) + [len(t.rank.places) for t in group if t.rank]
        near = range(max(0, group[0].first - len(lead)), min(group[-1].end + 1, len(message.words)))
        nouns = [message.words[at] for at in near if self._is_head(at)]
        nouns += [message.words[t.end - 1] for t in group if t.is_label]
        is_plural = bool({"all", "every", "everything", "those"} & {*lead}) or any(
            singular(noun) != noun for noun in nouns
        )
        count = max(counts, default=0)
        return Part(entries, is_plural or count > 1, count if count > 1 else 0, not wanted)


def _fitting(phrase: list[list[Trait]], pool: list[Entry]) -> list[Entry]:
    """Words that stand together must be true of one thing in a record."""
    kept = []
    for entry in pool:
        rows = [
            [fact for trait in either for fact in trait.facts.get(entry, ())]
            for either in phrase
            if not either[0].rank
        ]
        if not rows or any(all(any(map(f.goes_with, row)) for row in rows) for f in rows[0]):
            kept.append(entry)
    return kept


def _ranked(phrase: list[list[Trait]], pool: list[Entry]) -> list[Entry]:
    """ "The cheapest and newest" must be both."""
    best = [trait.rank.best(pool) for either in phrase for trait in either if trait.rank]
    return [entry for entry in pool if all(entry in each for each in best)]
