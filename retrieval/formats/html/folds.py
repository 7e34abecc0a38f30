"""Tells what a visitor can unfold, as in an FAQ or a row of tabs, from what is kept from view."""

import re

from retrieval.formats.html.looks import Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_PANEL_CLASS = re.compile(r"accordion|collaps|answer|faq|tab-?pane", re.IGNORECASE)
_POINTERS = ("aria-controls", "data-target", "data-bs-target")
_POP_UPS = ("dialog", "alertdialog", "menu", "listbox", "alert", "status")
_POP_UP_CLASS = re.compile(r"\b(?:modal|dropdown|popup|cookie)", re.IGNORECASE)
_LONGEST_LABEL = 200


class Folds:
    def __init__(self, page: Element) -> None:
        self._openers = {
            target.lstrip("#"): element
            for element in page.iter()
            for name in _POINTERS
            for target in element.get(name, "").split()
        }

    def is_hidden(self, element: Element) -> bool:
        return _is_closed(element) and not self._unfolds(element)

    def is_opener(self, element: Element) -> bool:
        """Whether it is the label that a visitor presses to unfold the text after it."""
        if element.tag == "summary":
            return True
        pressed = element.tag == "button" or element.get("role") == "button"
        following = element.getnext()
        if not pressed and (following is None or not _is_closed(following)):
            return element.get("aria-expanded") is not None and _asks(element)
        if element.get("role") == "tab" or element.get("aria-haspopup", "false") != "false":
            return False
        if _asks(element):
            return True
        if following is None and (parent := element.getparent()) is not None:
            following = parent.getnext()
        if not pressed or following is None or not _label(element):
            return False
        opens = element.get("aria-expanded") is not None or _is_closed(following)
        return (opens or bool(_PANEL_CLASS.search(element.get("class", "")))) and self._unfolds(
            following
        )

    def tab(self, panel: Element) -> str:
        """The name of a tab's panel, which stands apart from it in the row of tabs."""
        opener = self._openers.get(panel.get("id", ""))
        return _label(opener) if opener is not None and opener.get("role") == "tab" else ""

    def _unfolds(self, panel: Element) -> bool:
        classes = panel.get("class", "")
        if panel.get("role") in _POP_UPS or _POP_UP_CLASS.search(classes):
            return False
        if panel.get("id") in self._openers or panel.get("role") == "tabpanel":
            return True
        if _PANEL_CLASS.search(classes):
            return True
        if (before := panel.getprevious()) is None or _is_closed(before):
            return False
        buttons = [
            each
            for each in (before, *list(before)[:2])
            if each.tag == "button" or each.get("role") == "button" or each.get("aria-expanded")
        ]
        # What a form's button reveals is a message, such as "Thank you".
        in_form = next(panel.iterancestors("form"), None) is not None
        return _asks(before) or (bool(buttons) and not in_form)


def _is_closed(element: Element) -> bool:
    hidden = element.get("hidden") not in (None, "until-found")
    return hidden or bool(_HIDDEN_STYLE.search(element.get("style", "")))


def _asks(element: Element) -> bool:
    return bool(re.search(r"[?？]\W{0,4}$", _label(element)))


def _label(element: Element) -> str:
    """Its text, where that is short enough to be a label."""
    text = ""
    for piece in element.itertext():
        if len(text := " ".join(f"{text} {piece!s}".split())) > _LONGEST_LABEL:
            return ""
    return text
