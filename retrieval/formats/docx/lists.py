"""The numbers and bullets that Word puts before paragraphs and headings."""

import re
from collections import defaultdict

from retrieval.formats import symbols
from retrieval.formats.docx.markup import Element, attribute, by, inherited, value
from retrieval.formats.notes import Notes
from retrieval.formats.numbering import Counter, bullet, numeral

_STYLES = {
    "decimalZero": "01",
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
}


class Lists:
    def __init__(self, numbering: Element) -> None:
        shapes = by(numbering, "abstractNum", "abstractNumId")
        styled = {value(shape, "styleLink"): key for key, shape in shapes.items()}
        self._levels: dict[str, dict[str, Element]] = {}
        self._restarts: dict[tuple[str, str], int] = {}
        # Lists of one shape number on from each other, unless they say where to restart.
        shared: dict[str, Counter] = defaultdict(Counter)
        self._counters: dict[str, Counter] = {}
        for number, entry in by(numbering, "num", "numId").items():
            if (key := value(entry, "abstractNumId") or "") not in shapes:
                continue
            key = styled.get(value(shapes[key], "numStyleLink") or "", key)
            self._levels[number] = by(shapes[key], "lvl", "ilvl")
            self._counters[number] = shared[key]
            for depth, override in by(entry, "lvlOverride", "ilvl").items():
                self._levels[number] |= by(override, "lvl", "ilvl")
                if start := value(override, "startOverride"):
                    self._restarts[number, depth] = int(start)

    def marker(self, lineage: list[Element]) -> str:
        """For the next paragraph, given with the styles that it inherits from."""
        number = inherited(lineage, "pPr/numPr/numId") or ""
        if not (levels := self._levels.get(number)):
            return ""
        styles = [attribute(style, "styleId") for style in lineage[1:]]
        linked = (at for s in styles for at, level in levels.items() if value(level, "pStyle") == s)
        depth = inherited(lineage, "pPr/numPr/ilvl") or next(linked, "0")
        if (level := levels.get(depth)) is None:
            return ""
        counter = self._counters[number]
        restart = self._restarts.pop((number, depth), None)
        counter.advance(int(depth), restart or _start(level), restart is not None)
        pattern = value(level, "lvlText") or ""
        if value(level, "numFmt") == "bullet":
            font = value(level, "rPr/rFonts", "ascii") or ""
            return bullet(symbols.unicode(pattern, font, Notes()))

        def shown(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            own = levels.get(str(at), level)
            style = "decimal" if value(level, "isLgl") is not None else value(own, "numFmt")
            count = counter.at(at, _start(own))
            return "" if style == "none" else numeral(count, _STYLES.get(style or "", "1"))

        return f"{re.sub(r'%([1-9])', shown, pattern).strip()} ".lstrip()


def _start(level: Element) -> int:
    return int(value(level, "start") or 1)
