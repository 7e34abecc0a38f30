"""Digits that are read out in words which the tokenizer does not take for numbers.

A customer may say a PIN in their own language whatever the conversation's, so these are no word
lists of one language. They are only masked, and never read.
"""

import re

from handrail.slots.readings import Span

_DIGITS = """
    cero un[oa]? dos tr[eé]s cuatro cinco s[eé]is siete ocho nueve
    z[eé]ro deux trois quatre cinq six sept huit neuf
    null eins? zwei zwo drei vier f(?:ü|ue?)nf sechs? sieb(?:en)? acht neun
    [공영일이삼사오육륙칠팔구] 하나 둘 셋 넷 다섯 여섯 일곱 여덟 아홉
"""
_TENS = """
    diez dieci once doce trece catorce quince veint[ei] treinta cuarenta cincuenta sesenta setenta
    ochenta noventa dix onze douze treize quatorze quinze seize vingts? trente quarante cinquante
    soixante zehn elf zw(?:ö|oe)lf zwanzig drei(?:ß|ss)ig
"""
_JOINTS = r"[\s,.-] y et und zig hundert tausend mille mil cents? cientos? [십백천]"
# What dictation makes of "four", "two", "one" and "eight".
_MISHEARD = "fore? too? won ate tree free oh zero one two three four five seven eight nine"


def _row(words: str, fewest: int) -> str:
    word, joint = "|".join(words.split()), "|".join(_JOINTS.split())
    return rf"(?:{word})(?:(?:{joint}){{0,4}}(?:{word})){{{fewest - 1},40}}"


def _whole(*rows: str) -> re.Pattern[str]:
    # A Korean ending is written on to its number.
    return re.compile(rf"(?<!\w)(?:{'|'.join(rows)})(?![a-zà-ÿ])", re.IGNORECASE)


_CODE = _whole(_row(_DIGITS + _TENS, 4), _row(_DIGITS, 3))
_ANSWER = _whole(_row(f"{_DIGITS} {_TENS} {_MISHEARD}", 3), _row(_DIGITS + _TENS, 2))


def spoken_codes(text: str) -> list[Span]:
    """Rows that are too long to be a quantity."""
    return [match.span() for match in _CODE.finditer(text)]


def spoken_answers(text: str) -> list[Span]:
    """Rows that could be digits, where digits were asked for."""
    return [match.span() for match in _ANSWER.finditer(text)]
