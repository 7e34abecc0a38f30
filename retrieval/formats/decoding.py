"""Bytes to text."""

import re
import unicodedata

import chardet
import webencodings  # type: ignore[import-untyped]

from retrieval.errors import UnreadableError
from retrieval.formats import limits
from retrieval.formats.notes import Notes

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# What Windows and Excel write around the world. Rarer code pages only add wrong guesses.
_CODE_PAGES = [
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949", "koi8_r", "iso2022_jp"),
]
_LINE_END = re.compile(r"\r+\n|[\r\x0b\x0c\x85\u2028\u2029]")
_NOT_TEXT = re.compile(r"[\x00\x1a\ufeff]|\x1b\[[\d;]*m")


def decode(data: bytes, notes: Notes, declared: str = "") -> str:
    """The text, with `\\n` line ends. `declared` is the charset that a page or an e-mail names."""
    limits.require(len(data), 4 * limits.CHARACTERS, "MB of text")
    # A page often goes on claiming UTF-8 after an editor has saved it otherwise.
    stated = None if declared.lower().startswith("utf") else webencodings.lookup(declared)
    encoding = chardet.detect(
        data.replace(b"\x1b[", b"["),  # A terminal's colours would pass for binary data.
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + ([stated.codec_info.name] if stated else _CODE_PAGES),
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if not encoding:
        raise UnreadableError("binary data, or text in an unknown encoding; save it as UTF-8")
    text = _NOT_TEXT.sub("", data.decode(encoding, "replace"))
    limits.require(len(text), limits.CHARACTERS, "characters")
    if not stated and encoding not in _UNICODE:
        sample = next((word for word in text.split() if not word.isascii()), "")
        doubt = "its encoding is not stated and was guessed; if that is wrong, save it as UTF-8"
        notes.doubt(doubt, sample)
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", text))
