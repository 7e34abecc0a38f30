"""The type `address`."""

import re
from functools import cache

from babel import Locale

from handrail.language import in_words
from handrail.slots.readings import Setting
from handrail.slots.types.base import SlotType
from handrail.slots.values import Json

Parts = dict[str, str]
_NAMES = {
    "street": "address address1 addressline1 line1 street1 streetaddress",
    "unit": "address2 addressline2 line2 street2 apartment apt suite flat",
    "city": "town locality",
    "region": "state province county",
    "postcode": "zip zipcode postalcode postal",
    "country": "countrycode",
}
PARTS = tuple(_NAMES)
_PART_CALLED = {name: part for part, names in _NAMES.items() for name in (part, *names.split())}
_WITHOUT_POSTCODES = ("AE", "HK", "IE", "QA")


def tidy_postcode(code: str) -> str:
    code = " ".join(code.upper().split())
    lettered = re.fullmatch(r"([A-Z][A-Z\d]{1,3})[ -]?(\d[A-Z][A-Z\d])", code)
    return f"{lettered[1]} {lettered[2]}" if lettered else code


@cache
def _countries() -> dict[str, str]:
    locales = (Locale(code) for code in ("nl", "it", "es", "fr", "de", "en"))
    names = {n.casefold(): c for loc in locales for c, n in loc.territories.items() if c.isalpha()}
    names |= dict.fromkeys(("us", "usa", "united states of america"), "US")
    names |= dict.fromkeys(("uk", "england", "scotland", "wales", "great britain"), "GB")
    return names | {"hong kong": "HK", "uae": "AE", "northern ireland": "GB", "holland": "NL"}


def country_code(name: str) -> str | None:
    return _countries().get(name.casefold().replace(".", ""))


def _parts(value: Json) -> Parts:
    return {name: str(part) for name, part in value.items()} if isinstance(value, dict) else {}


def stored(parts: Parts) -> dict[str, Json]:
    parts = parts | {"postcode": tidy_postcode(parts.get("postcode", ""))}
    return {name: text for name in _NAMES if (text := " ".join(parts.get(name, "").split()))}


def missing(parts: Parts) -> list[str]:
    needs_code = country_code(parts.get("country", "")) not in _WITHOUT_POSTCODES
    return [
        name for name in ("street", "city", "postcode")[: 2 + needs_code] if not parts.get(name)
    ]


class Address(SlotType):
    has_parts = True

    def _known(self, setting: Setting) -> Parts:
        return _parts(setting.begun.get(self.name) or setting.values.get(self.name))

    def canonical(self, value: Json, setting: Setting) -> Json:
        known = self._known(setting)
        if not isinstance(value, dict) or not value:
            raise ValueError(f"{value!r} is not an address. Give an object, or one line of text.")
        given: Parts = {}
        for name, text in value.items():
            part = _PART_CALLED.get(in_words(name).replace(" ", ""))
            if part is None or isinstance(text, bool | list | dict):
                raise ValueError(f"{name!r} is no part of an address. Use {', '.join(_NAMES)}.")
            given[part] = given.get(part) or ("" if text is None else str(text))
        return stored(known | given if missing(given) else given)

    def problem(self, value: Json, setting: Setting) -> str | None:
        names = [self.sentence(f"shown_{part}") for part in missing(_parts(value))]
        if names[1:]:
            names = [self.sentence("shown_and", others=", ".join(names[:-1]), last=names[-1])]
        return self.sentence("invalid_address", parts=names[0]) if names else None

    def show(self, value: Json, setting: Setting) -> str:
        if not isinstance(value, dict):
            return str(value)
        street, unit, city, region, code, country = (_parts(value).get(n, "") for n in _NAMES)
        if region:
            places = [city, f"{region} {code}"]
        else:
            is_us = (country_code(country) or (setting.home or setting.locale)[-2:]) == "US"
            is_code_first = code[:1].isdecimal() and not (is_us and street[:1].isdecimal())
            places = [f"{code} {city}" if is_code_first else f"{city} {code}"]
        return ", ".join(filter(None, map(str.strip, (street, unit, *places, country))))

    def python(self, value: Json) -> object:
        return dict(value) if isinstance(value, dict) else value

    def describe(self, setting: Setting) -> str:
        return (
            "a JSON object with street (with its number), unit, city, region, postcode, country;"
            " only parts that were said; to correct one, give just that part, or null to remove it"
        )

    def examples(self, setting: Setting) -> list[str]:
        lines = ["12 Oak Street, Springfield, IL 62701", "8 Elm Road, Leeds LS1 4AP"]
        return lines if setting.locale.endswith("US") else lines[::-1]
