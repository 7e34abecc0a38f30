"""How a customer changes part of a list or an address: the words, and the value that they mean."""

from random import Random
from typing import Any

from benchmarks.oracle.vocabulary import ENTRIES, VALUES, bare

Edit = tuple[str, Any]


def of(random: Random, slot: str, held: Any) -> list[Edit]:
    """Some ways to change the value that is held. None for a value that has no parts."""
    if not held:
        return []
    if slot == "address":
        return _address(random, held)
    if slot == "goods":
        return _selection(random, held)
    return _list(random, slot, held) if slot in ENTRIES else []


def _address(random: Random, held: dict[str, str]) -> list[Edit]:
    other, unit = random.choice(VALUES["address"]), f"apartment {random.choice([6, 7])}"
    return [
        (f"the zip is {other['postcode']}", held | {"postcode": other["postcode"]}),
        (f"the city is {other['city']}", held | {"city": other["city"]}),
        (f"the state is {other['region']}", held | {"region": other["region"]}),
        (unit, {"street": held["street"], "unit": unit, **held} | {"unit": unit}),
    ]


def _selection(random: Random, held: list[str]) -> list[Edit]:
    old, new = random.choice(held), random.choice(VALUES["item"])
    return [
        (f"add the {bare('item', new)}", list(dict.fromkeys([*held, new]))),
        (f"remove the {bare('item', old)}", [each for each in held if each != old]),
        (f"only the {bare('item', new)}", [new]),
    ]


def _list(random: Random, slot: str, held: list[dict[str, Any]]) -> list[Edit]:
    key, detail = ENTRIES[slot]
    new = {part: random.choice(VALUES[part]) for part in (key, detail)}
    place = random.randrange(len(held))
    old = new | held[place]

    def replaced(*entries: dict[str, Any]) -> list[dict[str, Any]]:
        return [*held[:place], *entries, *held[place + 1 :]]

    changed, renamed = old | {detail: new[detail]}, old | {key: new[key]}
    return [
        (f"add {bare(slot, new)}", [*held, new]),
        (f"add {bare(key, new[key])}", [*held, {key: new[key]}]),
        (f"remove {bare(key, old[key])}", replaced()),
        ("remove the last one", held[:-1]),
        (f"make it {bare(slot, changed)}", replaced(changed)),
        (f"change {bare(key, old[key])} to {bare(key, new[key])}", replaced(renamed)),
    ]
