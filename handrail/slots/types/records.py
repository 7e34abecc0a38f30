"""The fields of options that are records: laid flat, compared, and told apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from handrail.english.tokens import singular, words_of
from handrail.language import Language, in_words
from handrail.slots.values import Json

Path = tuple[str, ...]
Scope = tuple[tuple[Path, int], ...]  # which member of each list a fact is in

_DEEPEST, _MOST_SHOWN, _LONGEST_SHOWN, _FEW_KINDS = 8, 4, 60, 12
_AMOUNT = re.compile(r"[$€£]?\s?(-?\d[\d,]{0,20}(?:\.\d+)?)[ -]?([^\W\d_]*)")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Entry:
    value: str | int | float
    label: str
    aliases: tuple[str, ...] = ()
    fields: Mapping[str, Json] = field(default_factory=dict, compare=False)
    """The rest of its record."""
    shared_label: str = ""
    """The label that it was given, where that had to be told from another's."""

    @property
    def name(self) -> str:
        return self.shared_label or self.label

    @cached_property
    def facts(self) -> list["Fact"]:
        """Its fields however nested, but for those that only repeat its value or label."""
        own = (str(self.value), self.name)
        return [
            f for f in _flat(dict(self.fields), (), ()) if f.path[1:] or str(f.value) not in own
        ]


@dataclass(frozen=True)
class Fact:
    path: Path
    value: bool | int | float | str
    scope: Scope = ()

    @cached_property
    def words(self) -> tuple[str, ...]:
        is_text = isinstance(self.value, str) and not self.date
        return plain_words(str(self.value)) if is_text else ()

    @cached_property
    def key(self) -> tuple[str, ...]:
        """The words of the field's own name."""
        return plain_words(in_words(self.path[-1]))

    @property
    def date(self) -> str:
        return str(self.value) if _DATE.match(str(self.value)) else ""

    @cached_property
    def amount(self) -> tuple[float, str] | None:
        """A number and its unit."""
        match = _AMOUNT.fullmatch(str(self.value))
        return (float(match[1].replace(",", "")), match[2].lower()) if match else None

    @property
    def is_inner(self) -> bool:
        return bool({"id", "ids", "sku", "uuid", "url"}.intersection(self.key[-1:]))

    def goes_with(self, other: "Fact") -> bool:
        """A blue bottle and a black keyboard make no blue keyboard."""
        places = dict(self.scope)
        return all(places.get(path, index) == index for path, index in other.scope)


def plain_words(text: str) -> tuple[str, ...]:
    return tuple(singular(word) for word in words_of(text) if word.isalnum())


def _flat(value: Json, path: Path, scope: Scope) -> Iterator[Fact]:
    if len(path) + len(scope) > _DEEPEST or value is None or value == "":
        return
    if isinstance(value, dict) and path:
        # Records that are filed under their ids are a list.
        is_filed = all(isinstance(v, dict) and re.search(r"\d", str(k)) for k, v in value.items())
        value = list(value.values()) if is_filed else value
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _flat(item, (*path, str(name)), scope)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _flat(item, path, (*scope, (path, index)))
    else:
        yield Fact(path, value, scope)


def _columns(entries: Sequence[Entry]) -> dict[Path, list[list[Fact]]]:
    """For each field that a customer may see, every entry's facts."""
    columns: dict[Path, list[list[Fact]]] = defaultdict(lambda: [[] for _ in entries])
    for index, entry in enumerate(entries):
        for fact in entry.facts:
            if not fact.is_inner and fact.path[-1] != "value" and fact.value != entry.value:
                columns[fact.path][index].append(fact)
    return columns


def _called(path: Path) -> str:
    is_generic = len(path) > 1 and path[-1] in ("name", "label", "title")
    return singular(in_words(path[-2])) if is_generic else in_words(path[-1])


def _shown(facts: Sequence[Fact], language: Language) -> str:
    if not facts:
        return ""
    value, name = facts[0].value, _called(facts[0].path)
    if isinstance(value, bool):
        return f"{name}: {language.sentence('shown_yes' if value else 'shown_no')}"
    texts = (f"{f.value:.2f}" if _is_cents(f.value) else str(f.value) for f in facts)
    text = " + ".join(dict.fromkeys(texts))
    text = text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN].rstrip() + "…"
    is_plain = re.search(r"[a-z]{3}|\d ?[A-Za-z]", text) and text not in ("yes", "none")
    return text if is_plain else f"{name} {text}"


def _is_cents(value: object) -> bool:
    return isinstance(value, float) and value >= 10 and round(value, 2) == value


def _differences(twins: Sequence[Entry], language: Language) -> list[str]:
    """First the fields that it takes to tell them apart, then others that differ."""
    ordered = sorted(
        _columns(twins).values(),
        key=lambda rows: min((len(f.scope), not f.words) for row in rows for f in row),
    )
    columns = [[_shown(row, language) for row in rows] for rows in ordered]
    columns = [column for column in columns if len(set(column)) > 1]
    kept: list[list[str]] = []
    for column in columns:
        if len({*zip(*kept, column, strict=True)}) > len({*zip(*kept, strict=True)}):
            kept.append(column)
    kept += [c for c in columns if c not in kept][: max(0, _MOST_SHOWN - len(kept))]
    rows = [[c[at] for c in columns if c in kept and c[at]] for at in range(len(twins))]
    texts = [", ".join(dict.fromkeys(row)) for row in rows]
    counts = Counter(texts)
    return [t if counts[t] == 1 else f"{t}, {n}".lstrip(", ") for n, t in enumerate(texts, 1)]


def told_apart(entries: Sequence[Entry], language: Language) -> list[Entry]:
    """Adds to a label that several entries share the fields in which they differ."""
    places: dict[str, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        places[entry.label.casefold()].append(index)
    result = list(entries)
    for indexes in (each for each in places.values() if len(each) > 1):
        differences = _differences([entries[index] for index in indexes], language)
        for index, text in zip(indexes, differences, strict=True):
            label = entries[index].label
            if text:
                result[index] = replace(
                    entries[index], label=f"{label} ({text})", shared_label=label
                )
    return result


def telling_field(entries: Sequence[Entry]) -> tuple[str, list[str]] | None:
    """The field whose value would leave the fewest entries, and its values, commonest first."""
    ranked = []
    for path, rows in _columns(entries).items():
        values = [dict.fromkeys(str(f.value) for f in row if f.words) for row in rows]
        counts = Counter(value for row in values for value in row if len(value) <= _LONGEST_SHOWN)
        if len(counts) > 1 and sum(map(bool, values)) >= 0.8 * len(entries):
            left = sum(count**2 for count in counts.values()) / counts.total()
            # A field that nearly every entry has its own value of is a code, which nobody recalls.
            is_code = len(counts) > max(_FEW_KINDS, counts.total() / 2)
            ranked.append((is_code, left, _called(path), [v for v, _ in counts.most_common()]))
    return min(ranked)[2:] if ranked else None
