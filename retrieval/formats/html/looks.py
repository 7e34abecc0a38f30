"""How an element looks, by its tag, its own style and the page's style sheets."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import tinycss2  # type: ignore[import-untyped]
from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from retrieval.formats import symbols
from retrieval.formats.runs import Run

Element = etree._Element
_STRUCK = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through")
_RAISED = re.compile(r"vertical-align\s*:\s*super")
_FONT = re.compile(r"font-family\s*:\s*[\"']?([^;,\"']+)")
# The names that style libraries give them, whose sheets are in other files.
_STRUCK_CLASS = re.compile(r"(?:^|[\s-])(?:line-through|strike-?(?:through|out)?|struck)(?:\s|$)")
_ICON = re.compile(
    r"(?:^|\s)(?:fa|bi|icon|glyphicon|mdi|ti|lucide|feather)?-?"
    r"(?:(check|checkmark|tick|done)|times|xmark|x|cross|close|clear|remove|cancel)"
    r"(?:[-_](?:circle|lg|square|fill|o|icon|outline))*(?:\s|$)"
)
_MOST_RULES = 200


class Looks:
    def __init__(self, page: Element) -> None:
        self._declared: dict[Element, str] = defaultdict(str)
        for selector, declarations in islice(_telling_rules(page), _MOST_RULES):
            with suppress(SelectorError, etree.XPathError):
                found = page.xpath(HTMLTranslator().css_to_xpath(selector))
                for element in found if isinstance(found, list) else ():
                    if isinstance(element, Element):
                        self._declared[element] += f"{declarations};"

    def style(self, element: Element, around: Run) -> Run:
        css = f"{element.get('style', '')};{self._declared.get(element, '')}".lower()
        classes = element.get("class", "")
        font = _FONT.search(css)
        return Run(
            "",
            struck=around.struck
            or element.tag in ("s", "del", "strike")
            or bool(_STRUCK.search(css) or _STRUCK_CLASS.search(classes)),
            raised=around.raised or element.tag == "sup" or bool(_RAISED.search(css)),
            font=font[1] if font else element.get("face", around.font),
        )


def icon(element: Element) -> str:
    """The tick or cross that a picture or an icon font draws, if it is one."""
    classes = element.get("class", "")
    if element.tag == "img":
        classes += " " + re.sub(r".*/|\.\w+$", "", element.get("src", "")[-200:])
    elif "material-" in classes:  # That font draws the word inside the element.
        classes = element.text or ""
    elif element.tag not in ("i", "span", "svg") or (element.text or "").strip():
        return ""
    found = _ICON.search(classes.lower())
    return "" if not found else "✓" if found[1] else "✗"


def field(element: Element) -> str:
    """What a form's field shows."""
    if element.tag == "select":
        options = [each for each in element.iter("option") if each.get("selected") is not None]
        return ", ".join(option.text or "" for option in options)
    match element.get("type", "text").lower():
        case "checkbox" | "radio" if is_switch(element):
            return ""
        case "checkbox" | "radio":
            return symbols.UNTICKED if element.get("checked") is None else symbols.TICKED
        case "hidden" | "password" | "submit" | "button" | "reset" | "image" | "file" | "search":
            return ""
    return element.get("value", "")


def is_switch(box: Element) -> bool:
    """Whether a box only unfolds a menu or an answer, as it does on pages without scripts."""
    label = box.getnext()
    asks = label is not None and label.tag == "label" and "?" in (label.text or "")
    in_form = next(box.iterancestors("form", "td"), None) is not None
    named = re.search("toggle|accordion|dropdown|menu|faq", f"{box.get('class')} {box.get('id')}")
    return box.get("role") == "button" or bool(named) or (asks and not in_form)


def _telling_rules(page: Element) -> Iterator[tuple[str, str]]:
    """The rules that change what text says."""
    for sheet in page.iter("style"):
        for rule in tinycss2.parse_stylesheet(sheet.text or "", True, True):
            if rule.type == "qualified-rule":
                declarations = tinycss2.serialize(rule.content).lower()
                font = _FONT.search(declarations)
                pictorial = font and symbols.is_pictorial(font[1])
                if pictorial or _STRUCK.search(declarations) or _RAISED.search(declarations):
                    yield tinycss2.serialize(rule.prelude), declarations
