"""Splits text into tokens in one plain spelling: lower case, no accents, numbers as digits."""

import re
import unicodedata
from typing import NamedTuple


class Token(NamedTuple):
    text: str
    start: int
    end: int
    spelled: bool = False  # a number that was written in words


_LETTERS = r"[^\W\d_]+"
_TOKEN = re.compile(rf"\d+|{_LETTERS}(?:['’`\u0300-\u036f]+{_LETTERS})*[\u0300-\u036f]*|\S")
_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "×": "x", "。": "."})
_DASHES = frozenset("‐‑‒–—−")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    """Numbers a row of words. A slash joins spellings of one word."""
    rows = enumerate(words.split())
    return {word: first + index * step for index, row in rows for word in row.split("/")}


_CARDINALS = _numbered(
    "zero/nought/naught one two three/thre four/fuor five/fiev six seven/sevn eight/eigth nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen/ninteen",
    0,
) | _numbered("twenty thirty forty/fourty fifty sixty seventy eighty ninety/ninty", 20, 10)
_ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth/nineth tenth eleventh "
    "twelfth/twelth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth "
    "twentieth",
    1,
) | {"thirtieth": 30}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_REPEATS = {"double": 2, "triple": 3, "treble": 3}
_ZEROS = ("oh", "o")
_DIGIT_WORD = "|".join(word for word, value in _CARDINALS.items() if value < 10)
_RUN_TOGETHER = re.compile(f"(?:{_DIGIT_WORD}){{3,20}}")
_STARTERS = {*_CARDINALS, *_ORDINALS, *SCALES, *_REPEATS, *_ZEROS, "a"}

# Long enough that a slip of one key rarely makes another word; the exceptions follow.
_MENDABLE = word_set(
    "monday tuesday wednesday thursday friday saturday sunday january february august september "
    "october november december tomorrow tonight yesterday morning afternoon evening midnight "
    "quarter dollars hundred thousand people"
)
_MENDABLE_BY_INITIAL = {w[0]: [v for v in sorted(_MENDABLE) if v[0] == w[0]] for w in _MENDABLE}
_NO_TYPOS = word_set(
    "sundae sundry mondal frida freda augusta auguste augusto mourning moaning mooring morphing "
    "quartet quarters dollar hundreds thousands eventing tuesdays thursdays mondays wednesdays "
    "fridays saturdays sundays"
)
_SHORTHAND = {
    short: word
    for word, shorts in {
        "today": "todya tody toady todays",
        "tomorrow": "tmrw tmr tmw tomoz",
        "tonight": "tonite",
        "night": "nite",
        "noon": "noonish",
        "oclock": "oclok oclck oclcok",
        "march": "marhc mrach",
        "april": "apirl aprl",
        "next": "nxt",
        "people": "ppl peeps",
        "sorry": "sry srry soz",
        "yes": "yse yess",
        "um": "umm ummm uhm erm",
        "uh": "uhh uhhh",
        "hmm": "hmmm",
        "through": "thru",
        "until": "til till untill",
    }.items()
    for short in shorts.split()
}


def is_typo(typed: str, word: str) -> bool:
    """Whether `typed` is `word` with a slip, or with two in a long word."""
    allowed = 2 if len(word) >= 8 else 1
    if len(word) < 4 or len(typed) < 4 or typed[0] != word[0]:
        return False
    if len(word) == 4:
        # Any other slip in so short a word makes another word.
        return typed == word[:2] + word[3] + word[2]
    if abs(len(typed) - len(word)) > allowed or len(set(typed) ^ set(word)) > 2 * allowed:
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(typed, word, score_cutoff=allowed) <= allowed


def _fold(raw: str) -> str:
    if raw.isascii():
        folded = raw.lower()
    elif raw.isdecimal():
        return "".join(str(unicodedata.decimal(digit)) for digit in raw)
    elif raw in _DASHES:
        return "-"
    else:
        parts = unicodedata.normalize("NFKD", raw.translate(_MARKS)).casefold()
        folded = "".join(c for c in parts if not unicodedata.combining(c) and not c.isspace())
    return (folded.replace("'", "").replace("`", "") if len(raw) > 1 else folded) or raw


def _mend(word: str) -> str:
    if len(word) < 5 or word in _NO_TYPOS or word in _MENDABLE or word in _STARTERS:
        return _SHORTHAND.get(word, word)
    # Two slips turn too many real words into these, unless both ends are intact.
    alike = _MENDABLE_BY_INITIAL.get(word[0], ())
    close = (known for known in alike if word[-1] == known[-1] or set(word) <= {*known, "s"})
    return _SHORTHAND.get(word) or next((known for known in close if is_typo(word, known)), word)


def _below_hundred(words: list[str], at: int) -> tuple[int, int] | None:
    """The value that starts at `at`, and the index after it."""
    value = _CARDINALS.get(words[at], _ORDINALS.get(words[at]))
    if value is None:
        return None
    if value >= 20 and words[at] in _CARDINALS:
        unit_at = at + 2 if words[at + 1] == "-" else at + 1
        unit = _CARDINALS.get(words[unit_at], _ORDINALS.get(words[unit_at], 0))
        if 0 < unit < 10:
            return value + unit, unit_at + 1
    return value, at + 1


def _spelled(words: list[str], at: int) -> tuple[int, int] | None:
    """Like `_below_hundred`, for a whole number such as "two thousand and five"."""
    is_couple = "couple" in (words[at - 2], words[at - 1]) and words[at - 1] in ("couple", "of")
    if words[at] in SCALES and (
        is_couple or words[at - 1] in ("half", "quarter", "few", "several")
    ):
        return None
    if words[at] == "a" and words[at + 1] in SCALES and words[at - 1] not in ("half", "of"):
        group, end = 1, at + 1
    elif words[at] in SCALES and not (words[at - 1].isdecimal() or words[at - 1] == "a"):
        group, end = 1, at
    elif words[at].isdecimal():
        group, end = int(words[at]), at + 1
    elif small := _below_hundred(words, at):
        group, end = small
    else:
        return None
    total, ceiling = 0, 10**15
    while words[end - 1] not in _ORDINALS or end == at:
        end_of_scale = end + 2 if words[end] == "-" else end + 1
        scale = SCALES.get(words[end_of_scale - 1], 0)
        if scale == 100 and 0 < group < 100:
            group *= 100
        elif 100 < scale < ceiling and group:
            total, group, ceiling = total + group * scale, 0, scale
        else:
            break
        end = end_of_scale
        rest_at = end + 1 if words[end] in ("and", "-") else end
        if rest := _below_hundred(words, rest_at):
            group, end = group + rest[0], rest[1]
        elif words[at].isdecimal() and re.fullmatch(r"\d\d?", words[rest_at]):
            group, end = group + int(words[rest_at]), rest_at + 1
    return total + group, end


def _is_digit(word: str) -> bool:
    return word.isdecimal() or word in _CARDINALS


def _number_at(words: list[str], at: int) -> tuple[str, int] | None:
    word, following = words[at], words[at + 1]
    if word in _ZEROS:
        beside = _is_digit(words[at - 1]) or _is_digit(following) or following in _ZEROS
        is_clock = following == "clock" or words[at + 2] == "clock"
        # A typed "o" next to typed digits is a letter of a code.
        is_letter = word == "o" and (words[at - 1].isdecimal() or following.isdecimal())
        is_sigh = following.isdecimal() and not _is_digit(words[at - 1])
        beside = beside or (words[at - 1] in _ZEROS and _is_digit(words[at - 2]))
        return ("0", at + 1) if beside and not (is_clock or is_letter or is_sigh) else None
    if word in _REPEATS:
        digit = "0" if following in _ZEROS else str(_CARDINALS.get(following, following))
        return (digit * _REPEATS[word], at + 2) if digit.isdecimal() and len(digit) == 1 else None
    if not (number := _spelled(words, at)):
        return None
    value, end = number
    if words[end - 1] not in _ORDINALS:
        return str(value), end
    suffix = "th" if 10 < value % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    return f"{value}{suffix}", end


def _is_and(words: list[str], at: int) -> bool:
    """The "n" of "5 adults n 2 kids", and not that of "row n 12" or "12 n main st"."""
    before, after = words[at - 1], words[at + 1]
    is_count = after in _CARDINALS or (after.isdecimal() and len(after) < 3)
    return len(before) > 3 and before.isalpha() and (is_count or after in ("a", "an", "the", "my"))


def tokenize(text: str) -> list[Token]:
    matches = list(_TOKEN.finditer(text))
    words = [_mend(_fold(match[0])) for match in matches]
    words += [""] * 4  # looking a little past either end is then safe
    tokens: list[Token] = []
    at = 0
    while at < len(matches):
        start, word = matches[at].start(), words[at]
        # "3 hundred", but not the tail of "1.5 million"
        is_mixed = words[at + 1] in SCALES and words[at - 1] not in (".", ",")
        is_mixed = is_mixed and word.isdecimal() and len(word) <= 3
        if (word in _STARTERS or is_mixed) and (number := _number_at(words, at)):
            word, at = number
            tokens.append(Token(word, start, matches[at - 1].end(), spelled=True))
            continue
        if matches[at][0] == "n" and _is_and(words, at):
            word = "and"
        if len(word) > 8 and _RUN_TOGETHER.fullmatch(word):
            digits = "".join(str(_CARDINALS[name]) for name in re.findall(_DIGIT_WORD, word))
            tokens.append(Token(digits, start, matches[at].end(), spelled=True))
            at += 1
            continue
        if word.isdecimal() and words[at + 1] in ("st", "nd", "rd", "th"):
            is_suffix = matches[at + 1].start() == matches[at].end() or words[at + 1] == "th"
            if is_suffix:
                word, at = word + words[at + 1], at + 1
        tokens.append(Token(word, start, matches[at].end()))
        at += 1
    return tokens


def words_of(text: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokenize(text))


def singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if len(word) > 4 and word.endswith(("ches", "shes", "sses", "xes")):
        return word[:-2]
    return word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word


def stem(word: str) -> str:
    """Crude, but the same for "leave" and "leaving", or "drop" and "dropped"."""
    word = singular(word)
    if len(word) > 5 and word.endswith(("ing", "ed")):
        word = word[:-3] if word[-1] == "g" else word[:-2]
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2]):
        word = word[:-1]
    return word


def is_number(word: str) -> bool:
    """Whether a word is a number, in digits or spelled."""
    return any(token[0].isdecimal() for token in words_of(word))
