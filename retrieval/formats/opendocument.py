"""What OpenDocument texts and spreadsheets share: the package, styles and running text."""

import io
import re
from collections.abc import Iterator
from functools import cache

from odfdo import Document, Element

from retrieval.errors import UnreadableError
from retrieval.formats import symbols
from retrieval.formats.notes import Left, Notes
from retrieval.formats.office import open_package
from retrieval.formats.runs import Run, plain

PARAGRAPHS = ("text:p", "text:h")
_CHARACTERS = {"text:s": " ", "text:tab": " ", "text:line-break": "\n"}
_LEFT_OUT = {
    "office:annotation": Left.COMMENTS,
    **dict.fromkeys(("draw:image", "draw:object", "draw:object-ole"), Left.PICTURES),
}
_UNSEEN = ("draw:text-box", "svg:title", "svg:desc", "text:number", "text:ruby-text", *PARAGRAPHS)
_ROW_GROUPS = ("table:table-header-rows", "table:table-rows", "table:table-row-group")


class Package:
    def __init__(self, data: bytes, notes: Notes) -> None:
        with open_package(data) as package:
            if b"encryption-data" in package.read("META-INF/manifest.xml"):
                raise UnreadableError("encrypted; save a copy without the password")
            styled = "styles.xml" in package.namelist()
        document = Document(io.BytesIO(data))
        self.notes = notes
        self.body = document.body
        # The content's own styles come last, since they may reuse a name.
        self._roots = [*([document.styles.root] if styled else []), document.content.root]
        self._styles = {
            (get(style, "style:family"), get(style, "style:name")): style
            for style in self.everywhere("style:style")
        }
        self._fields = {
            get(field, "form:id"): field for field in self.body.get_elements("//*[@form:id]")
        }
        self.lineage = cache(self._lineage)
        self.setting = cache(self._setting)

    def everywhere(self, tag: str) -> Iterator[Element]:
        for root in self._roots:
            yield from root.get_elements(f"//{tag}")

    def text(self, paragraph: Element, around: Run) -> str:
        style = self.styled(around, "paragraph", get(paragraph, "text:style-name"))
        return plain(self._runs(paragraph, style), self.notes).strip()

    def styled(self, around: Run, family: str, name: str) -> Run:
        """The style of text in `name`, where it stands inside text styled as `around`."""
        line = self.setting(family, name, "style:text-line-through-style")
        line = line or self.setting(family, name, "style:text-line-through-type")
        height = self.setting(family, name, "style:text-position")
        return Run(
            "",
            struck=line != "none" if line else around.struck,
            hidden=around.hidden or self.setting(family, name, "text:display") == "none",
            raised=bool(re.match(r"super|[1-9]", height)) if height else around.raised,
            font=self.setting(family, name, "style:font-name") or around.font,
        )

    def _lineage(self, family: str, name: str) -> list[Element]:
        found: dict[str, Element] = {}
        while name not in found and (style := self._styles.get((family, name))) is not None:
            found[name] = style
            name = get(style, "style:parent-style-name")
        return list(found.values())

    def _setting(self, family: str, name: str, key: str) -> str:
        holders = (
            each for style in self.lineage(family, name) for each in (style, *style.children)
        )
        return next(filter(None, (get(each, key) for each in holders)), "")

    def _runs(self, parent: Element, style: Run) -> Iterator[Run]:
        yield style.saying(re.sub(r"\s+", " ", parent.text))
        for child in parent.children:
            match tag := child.tag:
                case "text:span":
                    own = self.styled(style, "text", get(child, "text:style-name"))
                    yield from self._runs(child, own)
                case "text:note":
                    lines = child.get_elements("text:note-body//text:p")
                    text = " ".join(self.text(line, Run("")) for line in lines)
                    yield style._replace(text=f" ({text.strip()})", raised=False, font="")
                case "draw:control":
                    yield Run(_value(self._fields.get(get(child, "draw:control"))))
                case "field:fieldmark" if get(child, "field:type").endswith("CHECKBOX"):
                    on = child.get_elements(
                        "*[@field:name='Checkbox_Checked'][@field:value='true']"
                    )
                    yield Run(symbols.TICKED if on else symbols.UNTICKED)
                case _ if tag in _CHARACTERS:
                    yield style.saying(_CHARACTERS[tag])
                case _ if tag in _LEFT_OUT:
                    self.notes.left_out(_LEFT_OUT[tag])
                case _ if tag not in _UNSEEN:
                    yield from self._runs(child, style)
            yield style.saying(re.sub(r"\s+", " ", child.tail or ""))


def get(element: Element, name: str) -> str:
    return element.get_attribute_string(name) or ""


def count(element: Element, name: str) -> int:
    """A number of repeats, or a span."""
    return max(int(get(element, name) or 1), 1)


def rows(table: Element) -> Iterator[Element]:
    for child in table.children:
        if child.tag == "table:table-row":
            yield child
        elif child.tag in _ROW_GROUPS:
            yield from rows(child)


def _value(field: Element | None) -> str:
    """What a form's field shows."""
    if field is None:
        return ""
    if field.tag in ("form:checkbox", "form:radio"):
        state = get(field, "form:current-state") or get(field, "form:current-selected")
        box = symbols.TICKED if state in ("checked", "true") else symbols.UNTICKED
        return f" {box} {get(field, 'form:label')} "
    chosen = field.get_elements("form:option[@form:current-selected='true']")
    text = get(field, "form:current-value") or ", ".join(get(each, "form:label") for each in chosen)
    return f" {text} "
