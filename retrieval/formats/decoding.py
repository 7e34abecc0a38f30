"""Bytes to text, in the encodings that people save."""

import codecs
import re
import unicodedata
from contextlib import suppress

from retrieval.errors import UnreadableError
from retrieval.formats import limits

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# What Windows and Excel write around the world. Rarer code pages only add wrong guesses.
_LEGACY = [
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949", "koi8_r", "mac_roman"),
]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_LINE_END = re.compile(r"\r+\n|[\r\x0b\x0c\x85\u2028\u2029]")
_SIGN_IN_WORD = re.compile(r"[a-z][£¥¹³¼½¾¿±¶][a-z]")
_NUL_OR_COLOUR = re.compile(r"\x00|\x1b\[[\d;]*m")
_NOT_WESTERN = re.compile(r"[^\x00-\x7f\xa0]{3}|[a-z][À-ÖØ-ÞŽŠŒ¹³¿ˆ‡•ƒ]|[A-Za-z][¹³¿ˆ‡ƒ][a-z]")


def decode(data: bytes, declared: str | None = None) -> str:
    """The text, with `\\n` line ends. `declared` is the encoding that the file claims."""
    limits.require(len(data), 4 * limits.CHARACTERS, "MB of text")
    text = _decode(data, declared).rstrip("\x00\x1a")
    limits.require(len(text), limits.CHARACTERS, "characters")
    sample = text[:65536]
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 100:
        raise UnreadableError("binary data, not text")
    text = _LINE_END.sub("\n", _NUL_OR_COLOUR.sub("", text))
    return unicodedata.normalize("NFC", text).replace("\ufeff", "")


def _decode(data: bytes, declared: str | None) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if encoding := _unmarked_utf16(data[:4096]):
        return data.decode(encoding, "replace")
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    # Other encodings are almost never valid UTF-8 by chance, so a few bad bytes are just damage.
    if len(text) - len(text.encode("ascii", "ignore")) >= 4 * damaged:
        return text
    if declared:
        with suppress(LookupError, UnicodeError):
            # Browsers read a declared Latin-1 as Windows-1252, and pages rely on it.
            latin = codecs.lookup(declared).name == "iso8859-1"
            return data.decode("cp1252" if latin else declared)
    return _guess(data)


def _unmarked_utf16(sample: bytes) -> str:
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 8 and min(even, odd) < len(sample) / 100:
        return "utf-16-be" if even > odd else "utf-16-le"
    return ""


def _guess(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # A detector has little to go on in English with one £ or é, and picks an exotic code page.
    with suppress(UnicodeError):
        western = data.decode("cp1252")
        if len(_NOT_WESTERN.findall(western)) <= len(western) // 5000:
            return western
    if matches := list(from_bytes(data, cp_isolation=_LEGACY)):
        # Latin code pages differ in a few letters, which the wrong one shows as signs inside words.
        return min(map(str, matches), key=lambda text: len(_SIGN_IN_WORD.findall(text)))
    with suppress(UnicodeError):
        return data.decode("cp1252")
    raise UnreadableError("binary data, or text in an unknown encoding; save it as UTF-8")
