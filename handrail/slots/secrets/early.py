"""A secret that is given with the answer before it, as in "12345678 4321"."""

import re
from collections.abc import Iterator

from handrail.slots.readings import Found, overlap
from handrail.slots.scan.claims import claims
from handrail.slots.secrets.search import Search, Secret, shows_as_digits

_DIGITS = re.compile(r"(?<![\w.@+-])\d{4,}(?![\w@-]|\.\w)")
_LONGEST_MESSAGE = 200


def early(search: Search) -> Iterator[Secret]:
    message, setting = search.message, search.setting
    asked = next((kind for kind in search.open if kind.name == setting.asking), None)
    wanted = [k for k in search.fillable if k.name in setting.wanted and shows_as_digits(k)]
    if asked is None or asked.shapeless or not wanted or len(message.text) > _LONGEST_MESSAGE:
        return
    for span in (match.span() for match in _DIGITS.finditer(message.text)):
        if (
            claims(message, span, setting) - {"digits"}
            or message.word_before(span) in message.lexicon["paying"]
        ):
            continue
        # The rest must answer the question by itself, or these digits may be a part of that answer.
        answer = search.read(asked, [(0, span[0]), (span[1], len(message.text))])
        whole = search.read(asked, [(0, len(message.text))])
        is_part = isinstance(whole, Found) and overlap(whole.span, span)
        fits = isinstance(search.read(wanted[0], [span]), Found)
        if fits and isinstance(answer, Found) and not is_part:
            rest = message.text[: span[0]] + message.text[span[1] :]
            # With other words around, it may be an amount: it is hidden, and not tried.
            yield Secret(span, wanted[0], sure=len(rest.split()) <= 3)
