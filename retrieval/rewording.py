"""Puts a question in the manual's words, where both the encoder and keyword search are blind:
slips of typing, words written apart or together, and everyday names for one thing.
"""

import re
from collections.abc import Container
from string import ascii_lowercase

from retrieval.encoder import default_encoder
from retrieval.words import STOP_WORDS, stems, terms

# A shorter word is one slip away from too many others.
_WORD = re.compile(r"\b[A-Za-z]{5,20}\b")
_MOST_WORDS = 60
_TWO_WORDS = re.compile(r"\b([A-Za-z]{2,12})(?=[- ]([A-Za-z]{2,12})\b)")
_GREETING = r"(?:(?:hello|hi|hey|good (?:morning|afternoon|evening))(?: there)?\b\W*)+"
_LEAD_IN = (
    r"(?:please\W+)?(?:i|we|can|could|would|tell|give)\b(?:\W+\w+){0,8}?\W+"
    r"(?:information|info|questions?|details|know|learn|ask|me|more)\W+(?:about|regarding|on)\W+"
    r"|i(?: would|['’]?d)? (?:like|want|wanted|need) to (?:know|ask)(?: if| whether)?\W+"
    r"|i(?: was| am|['’]m)? wonder(?:ing)?(?: if| whether)?\W+"
)
_PREAMBLE = re.compile(rf"\s*(?:{_GREETING})?(?P<lead>{_LEAD_IN})?", re.IGNORECASE)
_ASKING = frozenset(
    terms(
        "information info question details learn ask more give obtain wanted find out few couple "
        "looking provide hoping receive general little bit was wondering whether regarding"
    )
)

# What a customer says, and what a manual may say for it. A kind can stand for one of its members,
# since what holds for pets holds for dogs, but never the other way round.
_EQUIVALENTS = [
    (re.compile(rf"\b(?:{said})\b", re.IGNORECASE), written.split("|"))
    for said, written in (
        (
            r"bring(?: in)? (?:\w+ )?own (?:beer|wine|alcohol|drink|bottle|beverage|liquor)s?",
            "BYOB",
        ),
        (r"byob?", "bring my own wine|corkage"),
        (
            r"take[- ]?(?:out|away)|carry[- ]?out|to[- ]go(?=\W*$| from| orders?)",
            "takeout|takeaway",
        ),
        (r"wi[- ]?fi|(?:wireless )?internet(?: access)?", "WiFi|Wi-Fi|internet"),
        (r"gym|fitness (?:cent(?:er|re)|room)|work ?out", "gym|fitness center"),
        (r"dogs?|cats?|pupp(?:y|ies)", "pets|animals"),
        (r"beers?|wines?|cocktails?|liquor|booze", "alcohol"),
        (r"kids?|child(?:ren)?", "children|kids"),
        (r"lifts?|elevators?", "elevator|lift"),
        (r"fridges?|refrigerators?", "refrigerator|fridge"),
        (r"tvs?|televisions?", "TV|television"),
        (r"luggage|baggage|suitcases?", "luggage|baggage"),
        (r"reception|front desk", "reception|front desk"),
        (r"restrooms?|toilets?", "restroom|toilet"),
        (r"a/?c|air ?con", "air conditioning"),
        (r"reserve|book(?= an? )", "make a reservation for|book|reserve"),
        (r"atmosphere|vibe|ambi[ae]nce", "atmosphere|ambience|ambiance"),
        (r"amex", "American Express"),
        (r"atms?|cash (?:machine|point)s?", "ATM|cash machine"),
        (r"parcels?|packages?", "parcel|package"),
        (r"coupons?|vouchers?|promo codes?", "coupon|voucher|discount code"),
    )
]


def without_preamble(question: str) -> str:
    """Without "Hello, I need some information about", which no manual has an answer to."""
    found = _PREAMBLE.match(question[:200])
    if not found:
        return question
    says_more = not _ASKING.issuperset(terms(found["lead"] or ""))
    rest = question[found.start("lead") if says_more else found.end() :]
    return rest if terms(rest) else question


def respelled(question: str, known: Container[str]) -> str:
    """Changes only words whose stems are not `known`, and only into words whose stems are."""

    def has(text: str) -> bool:
        return all(term in known for term in terms(text))

    for first, second in _TWO_WORDS.findall(question)[:_MOST_WORDS]:
        is_plain = first.lower() in STOP_WORDS or second.lower() in STOP_WORDS - {"in"}
        is_one = stems([(first + second).lower()])[0] in known
        if is_one and not is_plain and not has(f"{first} {second}"):
            question = re.sub(rf"\b{first}[- ]{second}\b", first + second, question)
    for said, written in _EQUIVALENTS:
        if (found := said.search(question)) and not has(found[0]):
            question = said.sub(next(filter(has, written), found[0]), question, 1)
    return _mended(question, known)


def _mended(question: str, known: Container[str]) -> str:
    """Mends each word that the encoder lacks, if it is near a known one or is two run together."""
    is_word = default_encoder().knows

    def mend(found: re.Match[str]) -> str:
        word = found[0].lower()
        if is_word(word) or stems([word])[0] in known:
            return found[0]
        slips = _slips(word)
        near = [slip for slip, stem in zip(slips, stems(slips), strict=True) if stem in known]
        halves = (f"{word[:at]} {word[at:]}" for at in range(3, len(word) - 2))
        apart = (two for two in halves if all(stem in known for stem in stems(two.split())))
        return min(near, key=lambda slip: (not is_word(slip), slip), default=next(apart, found[0]))

    return _WORD.sub(mend, question, _MOST_WORDS)


def _slips(word: str) -> list[str]:
    """With one letter dropped, swapped, added or changed. People get the first one right."""
    found = []
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        found += [head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]]
        found += [head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])]
    return found
