"""Bytes to text."""

import math
import re
import unicodedata

from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import iana_name

from retrieval.errors import UnreadableError
from retrieval.formats import limits
from retrieval.formats.notes import Notes

# What Windows and Excel write around the world. Rarer code pages only add wrong guesses.
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949", "koi8_r", "mac_roman"),
]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_LINE_END = re.compile(r"\r+\n|[\r\x0b\x0c\x85\u2028\u2029]")
_NOT_TEXT = re.compile(r"[\x00\x1a\ufeff]|\x1b\[[\d;]*m")


def decode(data: bytes, notes: Notes, declared: str | None = None) -> str:
    """The text, with `\\n` line ends. `declared` is the encoding that the file claims."""
    limits.require(len(data), 4 * limits.CHARACTERS, "MB of text")
    # Browsers and mail programs read a declared Latin-1 as Windows-1252, and writers rely on it.
    claimed = iana_name(declared or "utf_8", strict=False).replace("latin_1", "cp1252")
    # No threshold, or UTF-8 with a few odd symbols in it would be passed over for a code page.
    matches = from_bytes(
        data, cp_isolation=[claimed, *_ENCODINGS], threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise UnreadableError("binary data, or text in an unknown encoding; save it as UTF-8")
    match = min(matches, key=lambda match: _rank(match, claimed))
    text = _NOT_TEXT.sub("", str(match))
    limits.require(len(text), limits.CHARACTERS, "characters")
    if len(_CONTROL.findall(text[:65536])) > 2 + len(text[:65536]) // 100:
        raise UnreadableError("binary data, not text")
    if not match.bom and not {claimed, "utf_8", "ascii"} & {*match.could_be_from_charset}:
        sample = re.search(r"\S{0,20}[^\x00-\x7f]\S{0,20}", text[:65536])
        doubt = "its encoding is not stated and was guessed; if that is wrong, save it as UTF-8"
        notes.doubt(doubt, sample[0] if sample else "")
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", text))


def _rank(match: CharsetMatch, claimed: str) -> tuple[float, ...]:
    """One £ or é reads equally well in many code pages, and Western is the likeliest of them."""
    names = match.could_be_from_charset
    return "utf_8" not in names, claimed not in names, match.chaos, "cp1252" not in names
