"""How a yes may say the values of its question again, without saying something else with them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from handrail.english.tokens import is_number, singular
from handrail.language.phrases import Token, tokenize
from handrail.machine.effects import View
from handrail.slots import Found, Span
from handrail.slots.readings import inside, overlap
from handrail.slots.values import Json
from handrail.understanding.assent import VALUE, is_bare_yes
from handrail.understanding.situation import Situation
from handrail.understanding.words import words

_JOINTS = {"and", "a", "an", "the", "my", "our", "x", "of"}
# Types whose values a customer could take for each other.
_SORTS = {
    "integer": "number",
    "money": "number",
    "email": "phone",
    "choice": "text",
    "name": "text",
}
Restated = Mapping[Span, int | None]
"""Where a value is said again, and its place in the question, if that shows it."""


@dataclass(frozen=True)
class Shown:
    slot: str | None
    sort: str
    words: list[str]


class Confirmation:
    """The question that is open."""

    def __init__(self, situation: Situation) -> None:
        self._situation, self._grammar = situation, situation.language.grammar

    @cached_property
    def values(self) -> list[Shown]:
        situation, view = self._situation, View.of(self._situation.snapshot)
        scene, node = situation.scene, situation.node
        if retreat := situation.snapshot.retreat:
            return [self._shown(s, s, scene.show(s, v, view)) for s, v in retreat.values.items()]
        with suppress(LookupError):
            return [
                self._shown(
                    None if each.path else each.name, each.like, scene.reference(each, view)
                )
                for each in dict.fromkeys(node.shows if node else ())
            ]
        return []

    def _shown(self, slot: str | None, like: str | None, text: str) -> Shown:
        spec = self._situation.blueprint.definition.slots.get(like or slot or "")
        sort = spec.type if spec else "number" if any(map(str.isdigit, text)) else "text"
        return Shown(slot, _SORTS.get(sort, sort), [token.text for token in tokenize(text)])

    @cached_property
    def _has_twins(self) -> bool:
        """Whether two values are of one sort, as an amount and its fee, or two changes, are."""
        sorts = 1 if self._situation.snapshot.retreat else len({v.sort for v in self.values})
        return sorts < len(self.values)

    @cached_property
    def _leads(self) -> list[list[str]]:
        """The words before each value, and last those after them all."""
        rest, leads = [token.text for token in tokenize(self._situation.question)], []
        for value in self.values:
            at = _index(rest, value.words, 0)
            leads.append(rest[: at or 0])
            rest = rest if at is None else rest[at + len(value.words) :]
        return [*leads, rest]

    @cached_property
    def words(self) -> set[str]:
        return {word for lead in self._leads for word in lead if word.isalpha()}

    @cached_property
    def sayable_alone(self) -> set[str]:
        """With no value. After "2 blankets and 4 straps", "the straps" is only a part of it."""
        last = self._leads[-1]
        ask = next((last[at:] for at, word in enumerate(last[:-1]) if word in ".!?:\n"), [])
        return {*self._leads[0], *ask} if self._has_twins else self.words

    def is_kept_to(self, said: Sequence[Token], restated: Restated) -> bool:
        """Whether no value has the words that the question puts with another.

        Where two are of one sort, that is sure only if all are said, in the question's order.
        """
        foreign = self.words - self._grammar.vocabulary("link")
        foreign -= set() if self._has_twins else {*self._leads[0]}
        places, lead = list[int | None](), set[str]()
        for token in said:
            if token.text != VALUE:
                lead = lead | {token.text} if token.text.isalpha() else set()
                continue
            places.append(place := restated[token.start, token.end])
            if place is not None and not lead & foreign <= {*self._leads[place]}:
                return False
            lead = set()
        if not self._has_twins:
            return True
        if not places:
            return {token.text for token in said} & foreign <= self.sayable_alone
        return places == [*range(len(self.values))] and lead & foreign <= {*self._leads[-1]}

    def mentions(self, text: str, tokens: Sequence[Token]) -> tuple[Restated, list[Span]]:
        """Where a message has a value that is being confirmed, and where any other."""
        parsed, others = self._parsed(text)
        slots = [value.slot for value in self.values]
        restated = {span: slots.index(s) if s in slots else None for s, span in parsed.items()}
        for place, span in self._literally(tokens):
            if not any(overlap(span, other) for other in parsed.values()):
                restated[span] = place
        return restated, others

    def _parsed(self, text: str) -> tuple[dict[str, Span], list[Span]]:
        situation, blueprint = self._situation, self._situation.blueprint
        run, retreat, setting = (
            situation.snapshot.run,
            situation.snapshot.retreat,
            situation.setting,
        )
        held = {**setting.values, **(retreat.values if retreat else {})}
        # A loop's question is about one entry, and not about the list that it is from.
        looped = {blueprint.nodes[state].state.each for state in run.frames[:-1]} if run else set()
        among = [slot for slot in situation.among if slot in held and slot not in looped]
        among *= situation.language.is_english
        # Any words may be read as free text, and words that ask for it are unaccounted for anyway.
        types = {slot: blueprint.definition.slots[slot].type for slot in among}
        restated: dict[str, Span] = {}
        others: list[Span] = []
        for reading in blueprint.slots.read(text, among, setting, False) if among else ():
            said = text[slice(*reading.span)]
            if isinstance(reading, Found) and self._says_again(said, reading, held[reading.slot]):
                if reading.value is not False and not is_bare_yes(self._grammar, said):
                    restated.setdefault(reading.slot, reading.span)
            elif types.get(getattr(reading, "slot", "")) != "text":
                others.append(reading.span)
        return restated, others

    def _says_again(self, text: str, reading: Found, held: Json) -> bool:
        """Coming to the same value is not enough: each word must be one of the value's own.

        A list is also the same after "without the lamp" where it had none, and the mention of a
        list or a sum takes in whatever stands between its parts. Days and times have a closed
        grammar.
        """
        situation, slot = self._situation, reading.slot
        slots, kind = situation.blueprint.slots, situation.blueprint.definition.slots[slot].type
        if reading.value != held or kind in ("date", "time"):
            return bool(reading.value == held)
        shown, said = slots.show(slot, held, situation.setting), {*map(singular, words(text))}
        own = {*map(singular, words(shown))} - _JOINTS
        if kind != "address" and not self._names_each(slot, held, said):
            return False
        signs = situation.language.signs
        names = [*words(slots.label(slot)), *(n for s in signs if s in shown for n in signs[s])]
        return all(map(is_number, said - own - _JOINTS - {*map(singular, names)}))

    def _names_each(self, slot: str, held: Json, said: set[str]) -> bool:
        """A part of a list is not the list. Each entry needs a word that no other has."""
        entries: list[Json] = [[entry] for entry in held] if isinstance(held, list) else []
        entries += [{name: held[name]} for name in held] if isinstance(held, dict) else []
        slots, setting = self._situation.blueprint.slots, self._situation.setting
        names = [{*map(singular, words(slots.show(slot, each, setting)))} for each in entries]
        own = (mine.difference(*(other for other in names if other is not mine)) for mine in names)
        return all(
            any(not word.isdecimal() or len(word) > 2 for word in said & each) for each in own
        )

    def _literally(self, tokens: Sequence[Token]) -> Iterator[tuple[int, Span]]:
        """Values in the question's own words and order."""
        said, after = [token.text for token in tokens], 0
        for place, value in enumerate(self.values):
            whole = value.words
            if self._grammar.on(whole).has("doubt") or is_bare_yes(self._grammar, " ".join(whole)):
                continue  # a "no" that is shown as a value is still a no when it is said
            figures = [word for word in whole if word[0].isdecimal()]
            has_sign = not self._situation.language.signs.keys().isdisjoint(whole)
            is_a_sum = len(figures) == 1 and (has_sign or not any(map(str.isalpha, whole)))
            for form in (whole, figures) if is_a_sum else (whole,):
                if (at := _index(said, form, after)) is not None:
                    after = at + len(form)
                    yield place, (tokens[at].start, tokens[after - 1].end)
                    break


def _index(row: list[str], part: list[str], start: int) -> int | None:
    places = range(start, len(row) if part else 0)
    return next((at for at in places if row[at : at + len(part)] == part), None)


def marked(tokens: Sequence[Token], values: Sequence[Span]) -> Iterator[Token]:
    """With one token in place of each value."""
    done: set[Span] = set()
    for token in tokens:
        span = next((span for span in values if inside((token.start, token.end), span)), None)
        if span is None:
            yield token
        elif span not in done:
            done.add(span)
            yield Token(VALUE, *span)
