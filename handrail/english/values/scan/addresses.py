"""Reads postal addresses, as they are written in North America, Britain and much of Europe."""

import re
from dataclasses import dataclass, field

from handrail.english.values.lexicon import Lexicon
from handrail.slots.readings import Span
from handrail.slots.types.address import country_code, tidy_postcode

WORD = r"[^\W\d_][\w'’-]{0,40}"
NUMBER = r"\d{1,6}(?:[a-z]|[-/]\d{1,4}[a-z]?| bis)?(?![\w])"
POSTCODE = re.compile(
    r"(?:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z][ -]?\d[a-z]\d|\d{5}-\d{4}|\d{4}-\d{3}"
    r"|\d\d-\d{3}|\d{4} ?(?-i:[A-Z]{2})|\d{3} \d\d|(?:[a-z]{1,2}-)?\d{4,5})(?![\w-])",
    re.IGNORECASE,
)
_CODE = r"(?:\d{1,5}-?[a-z]?|[a-z]-?\d{1,4}|(?-i:[A-HJ-Zb-hj-z]))(?![\w'’])"
_GAP = re.compile(r"[\s,]*")
_PLACE_WORD = re.compile(rf"(?:st|ste|ft|mt)\.|d\.c\.?|u\.[sk]\.(?:a\.?)?|{WORD}", re.IGNORECASE)
_JOINTS = ("upon", "on", "am", "an", "der", "of")
_OPENERS = ("port", "fort", "mount", "lake")
_MOST_PLACE_WORDS = 9


@dataclass
class Written:
    span: Span
    parts: dict[str, str] = field(default_factory=dict)


class AddressReader:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        kinds, leading = self.any_of("street_kinds"), self.any_of("street_openers")
        grammar = self.any_of("grammar")
        name = rf"(?:(?!(?-i:{grammar}) ){WORD}\.?|\d+(?:st|nd|rd|th))"
        proper = rf"(?-i:(?![a-z]))(?!{grammar}\b(?<!\bthe)){WORD}"
        side = r"(?: (?:[ns][ew]|[nsew]|(?:north|south|east|west)(?=,))\b(?!['’]))?"
        first = r"(?<![\w#$.:/-])"
        self.unit = re.compile(
            rf"(?:\b{self.any_of('address_units')}\b\.? ?(?:number |no\.? |#)?|# ?){_CODE}"
            r"|\b\d{1,3}(?:st|nd|rd|th) floor\b",
            re.IGNORECASE,
        )
        self._house = re.compile(
            rf"\b(?:{proper} ){{1,2}}{self.any_of('houses')},? $", re.IGNORECASE
        )
        sure = (
            rf"{first}{NUMBER} (?:{name} )?(?:route|highway|hwy) \d{{1,3}}\b",
            rf"\bp\.? ?o\.? box \d+|{first}{NUMBER},? (?:{name} ){{1,4}}?{kinds}\b"
            rf"(?: (?!st\b){kinds}\b)?(?:\.(?=,| {self.any_of('address_units')}))?{side}",
            rf"{first}{NUMBER},? {leading}(?: {WORD}){{1,5}}(?=,| \d|\.?$)",
            rf"\b(?-i:(?![a-z])){leading}(?: {WORD}){{1,5}},? {NUMBER}",
            rf"\b(?:(?:{proper} )?(?={self.any_of('street_endings')}\b)|{WORD})"
            rf"{self.any_of('street_endings')}\.? {NUMBER}",
        )
        # With no word for a street, only a postcode shows that it is one.
        unsure = (
            rf"{first}{NUMBER},?(?: {name}){{1,4}}?(?=,| {self.any_of('address_units')}\b)",
            rf"\b{proper}(?: (?:{proper}|de[nrl]?|la|van)){{0,3}} {NUMBER}(?=,? \d{{3}})",
            rf"{first}{NUMBER} {name}",
        )
        self._streets = [(re.compile(p, re.IGNORECASE), p in sure) for p in (*sure, *unsure)]
        self._label = re.compile(
            rf"(?:(?:and )?(?:the |my )?{self.any_of('postcode_words')}\b(?: is\b|:)?|in\b|- )\s*",
            re.IGNORECASE,
        )
        self._regions = {word.casefold() for word in lexicon.language.words("value_provinces")}
        self._regions |= {*" ".join(lexicon.language.words("value_province_codes")).split()}

    def any_of(self, name: str) -> str:
        words = sorted(self._lexicon.language.words(f"value_{name}"), key=len, reverse=True)
        return f"(?:{'|'.join(map(re.escape, words))})"

    def is_region(self, name: str) -> bool:
        name = name.casefold().replace(".", "")
        return name in self._regions or name.endswith("shire")

    def all(self, text: str) -> list[Written]:
        """Those that have a street, in order."""
        found: list[Written] = []
        for pattern, is_sure in self._streets if re.search(r"\d", text) else ():
            for street in pattern.finditer(text):
                if any(w.span[0] < street.end() and street.start() < w.span[1] for w in found):
                    continue
                written, start = self.rest(text, street.end()), street.start()
                if house := self._house.search(text, max(0, start - 60), start):
                    start = house.start()
                line = text[start : street.end()]
                for unit in self.unit.finditer(text, max(0, start - 30), start):
                    if _GAP.fullmatch(text, unit.end(), start):
                        written.parts["unit"], start = unit[0], unit.start()
                district = written.parts.pop("district", "")
                written.parts["street"] = f"{line}, {district}" if district else line
                # In "2 Long Acre London", nothing shows where the street ends.
                is_parted = text[street.end() : street.end() + 2].strip()[:1] in ",0123456789"
                is_parted = (
                    is_parted
                    or " " not in written.parts.get("city", "")
                    or "region" in written.parts
                )
                if is_sure or (is_parted and {"postcode", "city"} <= written.parts.keys()):
                    found.append(Written((start, written.span[1]), written.parts))
        return sorted(found, key=lambda written: written.span)

    def rest(self, text: str, start: int) -> Written:
        """What follows a street: a unit, places and a postcode, in any order."""
        parts: dict[str, str] = {}
        places: list[list[str]] = [[]]
        end = at = start
        while sum(map(len, places)) < _MOST_PLACE_WORDS and (gap := _GAP.match(text, at)):
            at = gap.end()
            if "," in gap[0] or "\n" in gap[0]:
                places.append([])
            word = _PLACE_WORD.match(text, at)
            if unit := self.unit.match(text, at):
                parts["unit"] = f"{parts['unit']}, {unit[0]}" if "unit" in parts else unit[0]
                end = at = unit.end()
            elif "postcode" not in parts and (code := POSTCODE.match(text, at)):
                parts["postcode"] = tidy_postcode(code[0])
                end = at = code.end()
                if any(places):
                    region = re.compile(r",? (?!OK)([A-Z]{2})\b").match(text, at)
                    if region and self.is_region(region[1]):
                        parts["region"], end = region[1], region.end()
                    if country := self._country_at(text, end):
                        parts["country"], end = country[1], country.end()
                    break
            elif word and self._is_place(text, word, places[-1]):
                places[-1].append(word[0])
                end = at = word.end()
            elif label := self._label.match(text, at):
                at = label.end()
            else:
                break
        return Written((start, end), self._places([p for p in places if p], parts) | parts)

    def _country_at(self, text: str, at: int) -> re.Match[str] | None:
        for size in (4, 3, 2, 1):
            row = rf"[\s,]+((?:{_PLACE_WORD.pattern})(?: {WORD}){{{size - 1}}})"
            if (match := re.compile(row, re.IGNORECASE).match(text, at)) and country_code(match[1]):
                return match
        return None

    def _is_place(self, text: str, word: re.Match[str], earlier: list[str]) -> bool:
        said, after = word[0], text[word.end() : word.end() + 14].lstrip(" ,")
        plain = said.casefold().replace("'", "").replace("’", "")
        if len(said) == 2 and (self.is_region(said) or country_code(said)):
            has_code = POSTCODE.match(after) and bool(earlier or plain != "in")
            if has_code or (said.isupper() and said != "OK"):
                return True
        if plain in _JOINTS and earlier:
            following = after.partition(" ")[0].lower()
            return plain == "upon" or (after[:1].isupper() and not following.endswith("day"))
        lexicon = self._lexicon
        if said == "The" or self._label.match(text, word.start()):
            return said == "The"
        is_named = said.istitle() and re.match(
            rf" (?=[A-Z]){WORD},? [A-Z\d]{{2}}", text[word.end() :]
        )
        if is_named and not earlier and plain not in lexicon["grammar"]:
            return True  # Great Falls
        is_talk = any(
            plain in lexicon[name] for name in ("verbs", "not_names", "changes", "asides")
        )
        return not (lexicon.is_plain(plain) or (is_talk and not (earlier and said.istitle())))

    def _places(self, places: list[list[str]], known: dict[str, str]) -> dict[str, str]:
        """From the end: a country, a region and a city. What is left belongs to the street."""
        parts: dict[str, str] = {}
        for name in ("country", "region"):
            for size in (4, 3, 2, 1) if places and name not in known else ():
                text = " ".join(places[-1][-size:])
                is_all = len(places) == 1 and size >= len(places[0])
                is_region = self.is_region(text)
                fits = is_region if name == "region" else country_code(text) and not is_region
                if name == "country" and self.is_region(" ".join(places[-1][-2:])):
                    fits = False  # New Mexico
                if places[-1][-size - 1 : -size] and places[-1][-size - 1].casefold() in _OPENERS:
                    fits = False  # Port Washington
                # New York and Luxembourg are cities too.
                if fits and (not is_all or len(text) <= 3):
                    parts[name] = text.upper() if len(text) == 2 else text
                    places = [place for place in (*places[:-1], places[-1][:-size]) if place]
                    break
        if places:
            parts["city"] = " ".join(places[-1])
        if places[1:]:
            parts["district"] = ", ".join(" ".join(place) for place in places[:-1])
        return parts
