"""Orders records by a field: "the cheapest", "the latest", "the one with the most storage"."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from handrail.english.values.lexicon import Lexicon
from handrail.slots.types.records import Entry, Fact, Path, plain_words

_SIZES = ("xxs", "xs", "s small", "m medium", "l large", "xl", "xxl", "xxxl")
_SIZE = {name: float(rank) for rank, names in enumerate(_SIZES) for name in names.split()}
_UNITS = {"mb": (0.001, "gb"), "tb": (1000, "gb"), "ml": (0.001, "l"), "g": (0.001, "kg")}
_UNITS |= {"liter": (1, "l"), "litre": (1, "l"), "mm": (0.001, "m"), "cm": (0.01, "m")}

Measure = dict[Entry, float]


def _quantity(fact: Fact) -> tuple[float, str] | None:
    if fact.date:
        try:
            moment = datetime.fromisoformat(fact.date.replace("Z", "+00:00"))
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), "date"
        except ValueError:
            return None
    if fact.amount:
        number, unit = fact.amount[0], "".join(plain_words(fact.amount[1]))
        factor, unit = _UNITS.get(unit, (1, unit))
        return number * factor, unit
    size = _SIZE.get(str(fact.value).lower())
    return None if size is None else (size, "size")


def measures(entries: Sequence[Entry], by: str, named: str, lexicon: Lexicon) -> list[Measure]:
    """The outermost fields that are `named`, or else are of the sort `by`. Lists are summed."""
    columns: dict[Path, list[tuple[Entry, float, str]]] = defaultdict(list)
    for entry in entries:
        for fact in entry.facts:
            if fact.is_inner or not (quantity := _quantity(fact)):
                continue
            if named in fact.key if named else _is_of(by, fact, lexicon):
                columns[fact.path].append((entry, *quantity))
    found: list[Measure] = []
    for path, rows in columns.items():
        units = {unit for _, _, unit in rows}
        if len(units) == 1 and len(path) == min(map(len, columns)):
            measure: Measure = {}
            found.append(measure)
            for entry, number, unit in rows:
                held = measure.get(entry, 0)
                measure[entry] = max(held, number) if unit in ("date", "size") else held + number
    return found or _counts(entries, named)


def _is_of(by: str, fact: Fact, lexicon: Lexicon) -> bool:
    if by == "date":
        return bool(fact.date) or fact.key == ("year",)
    # An order is not as big as the shirts in it.
    is_own = by == "price" or not fact.scope
    return bool(by) and is_own and lexicon[f"{by}_fields"].within(fact.key)


def _counts(entries: Sequence[Entry], named: str) -> list[Measure]:
    """ "The most items" counts a list."""
    counts: Measure = {
        entry: len(value)
        for entry in entries
        for name, value in entry.fields.items()
        if isinstance(value, list) and named in plain_words(name)
    }
    return [counts] if counts else []


@dataclass(frozen=True)
class Rank:
    measures: list[Measure]
    sign: int  # 1 for the highest
    is_comparative: bool = False
    places: range = range(1)  # "the second cheapest", "the two oldest"

    def best(self, pool: Sequence[Entry]) -> list[Entry]:
        """More than was asked for where fields disagree, values tie or an entry has none."""
        kept: set[Entry] = set()
        for measure in self.measures:
            values = sorted((self.sign * measure[e] for e in pool if e in measure), reverse=True)
            wanted = values[self.places.start : self.places.stop]
            if self.is_comparative and self.places == range(1):
                # Of three, two are cheaper than another.
                wanted = [value for value in values if value > values[-1]] or values
            kept |= {e for e in pool if e not in measure or self.sign * measure[e] in wanted}
        return [entry for entry in pool if entry in kept]
