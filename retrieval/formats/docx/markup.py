"""Word's XML. Names are compared without their namespace, which differs in "strict" files."""

from collections.abc import Iterable, Iterator
from zipfile import ZipFile

from lxml import etree

Element = etree._Element


def part(package: ZipFile, path: str) -> Element:
    """Empty where the package has no such part."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(package.read(path) if path in package.namelist() else "<a/>", parser)


def children(parent: Element, wanted: str) -> Iterator[Element]:
    """Through any content controls that wrap them."""
    for child in parent:
        if name(child) == wanted:
            yield child
        elif name(child) in ("sdt", "sdtContent", "customXml"):
            yield from children(child, wanted)


def by(parent: Element, wanted: str, key: str) -> dict[str, Element]:
    return {attribute(child, key) or "": child for child in children(parent, wanted)}


def name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, key: str) -> str | None:
    return element.get(f"{str(element.tag).rpartition('}')[0]}}}{key}")


def value(element: Element, path: str, key: str = "val") -> str | None:
    """None where the property is absent, and empty where it has no value."""
    found = element.find("{*}" + path.replace("/", "/{*}"))
    return None if found is None else attribute(found, key) or ""


def inherited(lineage: Iterable[Element], path: str) -> str | None:
    return next(filter(None, (value(element, path) for element in lineage)), None)


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")
