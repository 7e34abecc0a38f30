"""Corrects single parts of an address: "suite 5 not 4", "the zip is 10002"."""

import re
from collections.abc import Iterator

from handrail.english.values.lexicon import Lexicon
from handrail.english.values.scan.addresses import NUMBER, POSTCODE, AddressReader
from handrail.slots.readings import Span
from handrail.slots.types.address import Parts, country_code

Change = tuple[Span, str, str]  # where it was said, the part, and its new text or none

_TOKEN = r"[\w#][\w'’-]{0,40}"
_ROW = rf"{_TOKEN}(?: {_TOKEN}){{0,4}}"
_LINK = r"(?: (?:is|was|should be|should read|needs to be|must be|to|actually)\b|:)+ "
_SWAPS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?P<new>{_ROW}?),? (?:and )?(?:not|instead of|rather than) (?P<old>{_ROW})",
        rf"\b(?:not|isn['’]?t) (?P<old>{_ROW}?)(?:,? but|,|;| it['’]?s) (?P<new>{_ROW})",
        rf"\b(?:change|replace) (?P<old>{_ROW}?) (?:to|with) (?P<new>{_ROW})",
        rf"\b(?P<old>{_ROW}?) should be (?P<new>{_ROW})",
    )
]
_DENIED = re.compile(rf"\b(?:not|instead of|rather than) {_ROW}", re.IGNORECASE)
_SHORT = {"rd": "road", "st": "street", "ave": "avenue", "ln": "lane", "dr": "drive"}
_SHORT |= {"blvd": "boulevard", "ct": "court", "apt": "apartment", "ste": "suite"}


def spelled(text: str) -> list[str]:
    words = (word.strip(".,#").casefold() for word in text.split())
    return [_SHORT.get(word, word) for word in words]


def without_denied(text: str) -> str:
    return _DENIED.sub(lambda match: ";" * len(match[0]), text)


class Amendments:
    def __init__(self, reader: AddressReader, lexicon: Lexicon) -> None:
        self._reader, self._lexicon = reader, lexicon

    def changes(self, text: str, held: Parts) -> list[Change]:
        """A part that is named wins over one that is known only by what it replaces."""
        named = list(self._named(without_denied(text), held))
        swaps = list(self._swapped(text, held))
        taken = {part for _, part, _ in named}
        if not named:
            return swaps[:1]
        # The span takes in "not 4", which would otherwise be left for another slot.
        return [(span, part, "") for span, part, _ in swaps if part in taken] + named

    def _after(self, cue: str, value: str, text: str) -> re.Match[str] | None:
        return re.search(rf"\b(?:{cue}){value}", text, re.IGNORECASE)

    def _named(self, text: str, held: Parts) -> Iterator[Change]:
        reader, street = self._reader, held.get("street", "")
        units = reader.any_of("address_units")
        code = rf"(?:{_LINK}| )({POSTCODE.pattern})"
        if match := self._after(reader.any_of("postcode_words"), code, text):
            yield match.span(), "postcode", match[1]
        if match := self._after(rf"({units})(?: number)?", rf"{_LINK}({NUMBER})", text):
            yield match.span(), "unit", f"{match[1]} {match[2]}"
        elif (match := reader.unit.search(text)) and not match[0].startswith("#"):
            yield match.span(), "unit", match[0]
        elif match := self._after("no|remove the|drop the|without the", rf" {units}\b", text):
            yield match.span(), "unit", ""
        house = "(?:house|street|building|door) number" + "|(?<=the )number" * ("unit" not in held)
        if street and (match := self._after(house, rf"(?:{_LINK}| )({NUMBER})", text)):
            yield match.span(), "street", re.sub(NUMBER, match[1], street, count=1, flags=re.I)
        cues = {"street": "street(?: name)?", "city": "city|town", "country": "country"}
        for part, cue in (cues | {"region": "state|province|county|region"}).items():
            match = self._after(
                rf"(?:^|(?<=the )|(?<=my )|(?<=, ))(?:{cue})", f"{_LINK}({_ROW})", text
            )
            if match and (new := self._value(match[1], part, match[0])):
                end = match.start(1) + match[1].index(new) + len(new)
                yield (match.start(), end), part, self._whole(new, part, street)

    def _value(self, said: str, part: str, phrase: str) -> str:
        """ "The city is lovely" names none."""
        if part == "region" and self._reader.is_region(first := said.split()[0]):
            return first
        new = " ".join(self._own(said.split(), from_the_end=False))
        if not new or self._lexicon["faults"].within(tuple(spelled(new))):
            return ""
        if part == "country":
            return new if country_code(new) else ""
        is_street = part == "street" and re.search(
            rf"\b{self._reader.any_of('street_kinds')}$", new
        )
        is_known = is_street or (part == "region" and self._reader.is_region(new))
        is_order = re.search(r" (?:to|be) |:", phrase)
        return new if is_known or is_order or not new.islower() else ""

    def _whole(self, new: str, part: str, street: str) -> str:
        """A street's new name keeps its house number."""
        number = re.search(rf"^{NUMBER}|\b{NUMBER}$", street, re.IGNORECASE)
        if part != "street" or not number or re.search(rf"\b{NUMBER}", new, re.IGNORECASE):
            return new
        return f"{new} {number[0]}" if number.start() else f"{number[0]} {new}"

    def _own(self, words: list[str], from_the_end: bool) -> list[str]:
        """The first or last row of words that are no mere talk."""
        kept: list[str] = []
        for word in words[::-1] if from_the_end else words:
            plain = re.sub("['’]", "", word.casefold())
            is_code = len(word) == 2 and word.isupper() and self._reader.is_region(word)
            is_cue = plain in ("number", "city", "town", "state", "zip", "code", "postcode")
            if is_code or not (self._lexicon.is_plain(plain) or (is_cue and word.islower())):
                kept.append(word)
            elif kept:
                break
        return kept[::-1] if from_the_end else kept

    def _swapped(self, text: str, held: Parts) -> Iterator[Change]:
        for match in (match for pattern in _SWAPS for match in pattern.finditer(text)):
            is_new_first = match.start("new") < match.start("old")
            old = spelled(" ".join(self._own(match["old"].split(), not is_new_first)))
            new = self._own(match["new"].split(), is_new_first)
            places = [
                (part, at)
                for part, value in held.items()
                for at in range(len(value.split()))
                if old and spelled(value)[at : at + len(old)] == old
            ]
            if len(places) != 1 or not new:
                continue
            (part, at), said = places[0], spelled(" ".join(new))
            words, known = held[part].split(), spelled(held[part])
            before, after = known[:at], known[at + len(old) :]
            # "Elm Street, not Road" repeats words that stay.
            lead = max(n for n in range(len(before) + 1) if before[len(before) - n :] == said[:n])
            tail = max(n for n in range(len(after) + 1) if after[:n] == said[len(said) - n :])
            core = said[lead : len(said) - tail]
            has_digits = [bool(re.search(r"\d", " ".join(row))) for row in (old, core)]
            # "5 people, not 4" is about something else.
            if (
                core
                and has_digits[0] == has_digits[1]
                and (len(core) == len(old) or not has_digits[0])
            ):
                result = [*words[: at - lead], *new, *words[at + len(old) + tail :]]
                yield match.span(), part, " ".join(result)
