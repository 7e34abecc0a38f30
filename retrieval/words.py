"""The words that keyword search compares."""

import re
import threading
import unicodedata

import Stemmer  # type: ignore[import-not-found]

STOP_WORDS = frozenset(
    """
    a about also am an and any anything are as at be been being but by can could d did do does
    doing for from had has have having he hello her here hers hey hi him his how hows i if im in
    into is it its ive just ll m me might my of ok okay on or our ours please re s shall she should
    so some something t than thank thanks that thats the their theirs them then there theres these
    they this those to us ve was we were what whats when where wheres which who whom why will with
    would you your yours much many get got need want know like tell
    """.split()  # noqa: SIM905
)

# Chinese and Japanese are written without spaces, so each of their characters is a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_STEMMER = Stemmer.Stemmer("english")
_STEMMING = threading.Lock()


def words(text: str) -> list[str]:
    """Lower-case words without accents."""
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return stems([word for word in words(text) if word not in STOP_WORDS])


def stems(found: list[str]) -> list[str]:
    with _STEMMING:
        return list(_STEMMER.stemWords(found))


def encodable(text: str) -> str:
    """Without lone surrogates, which JSON and file names allow and native libraries refuse."""
    return text.encode("utf-8", "replace").decode()
