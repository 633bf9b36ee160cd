"""Court XML. The built-in formats are declared in `data/formats.toml`, in the same way as a user's own."""

import re
import tomllib
from functools import cache
from html.entities import name2codepoint
from pathlib import Path
from typing import Any

from lxml import etree

from sensemill.schemas.errors import RecordError
from sensemill.schemas.settings.rulings import FIELDS, RulingSettings, XmlFormat
from sensemill.tasks.rulings.limits import check_pieces
from sensemill.tasks.rulings.markup import Element, Marks, markup_lines
from sensemill.tasks.rulings.model import Document, Line
from sensemill.tasks.rulings.values import clean

SAFE_PARSING: dict[str, Any] = {
    "load_dtd": False,
    "no_network": True,
    "huge_tree": True,  # The size of a record is limited before it gets here.
    "remove_comments": True,
    "remove_pis": True,
}
_NAMED_ENTITY = re.compile(rb"&(?!amp;|lt;|gt;|quot;)([A-Za-z]\w{1,8});")
_LATIN_1 = re.compile(rb"<\?xml[^>]*iso-8859-1", re.IGNORECASE)
_NUMBER = re.compile(r"(?:R[a-z]{1,9}\.? ?)?[\[(]?(\d{1,6})[.)\]]?")
_LEADING_SPAN = (
    "descendant-or-self::div[span]/node()[normalize-space()][1]"
    "[self::span][translate(., '0123456789 ', '') = '']"
)
_OUTSIDE_THE_PARTS = ("title", "norms", "history", "heading", "headnote", "other")
_JOINERS = {"docket": ", ", "norms": "; ", "title": " "}


def formats_for(settings: RulingSettings) -> tuple[XmlFormat, ...]:
    return (*settings.formats, *_built_in())


def unknown_format(element: str) -> str:
    return f"XML with the root <{element}> is no known format of rulings"


def read_xml(payload: bytes, settings: RulingSettings) -> Document:
    root = _parse(payload)
    for xml_format in formats_for(settings):
        if root.tag in xml_format.element.split() and _select(root, f"boolean({xml_format.when or 1})"):
            return _read(root, xml_format)
    raise RecordError(f"{unknown_format(root.tag)}; describe it under [[rulings.formats]]")


@cache
def _built_in() -> tuple[XmlFormat, ...]:
    declared = tomllib.loads((Path(__file__).parent / "data" / "formats.toml").read_text(encoding="utf-8"))
    return tuple(XmlFormat(**entry) for entry in declared["formats"])


def _parse(payload: bytes) -> Element:
    check_pieces(payload.count(b"<"), "tags")
    # DTDs are never loaded, so the characters that they name after HTML (&nbsp;) are put in here.
    payload = _NAMED_ENTITY.sub(_character_reference, payload)
    # Bavaria's files keep their ISO-8859-1 declaration when a scraper saves them as UTF-8.
    is_utf_8 = _LATIN_1.match(payload) and payload.decode(errors="ignore").encode() == payload
    options: dict[str, Any] = {"resolve_entities": "internal", "encoding": "utf-8" if is_utf_8 else None}
    parser = etree.XMLParser(**options, **SAFE_PARSING)
    try:
        root = etree.fromstring(payload, parser)
    except etree.XMLSyntaxError as error:
        raise RecordError(f"the XML is broken or cut off ({clean(error.msg)})") from error
    if b"xmlns" in payload:
        for element in root.iter("*"):
            element.tag = element.tag.rpartition("}")[2]
            for name in [name for name in map(str, element.attrib) if name[0] == "{"]:
                element.set(name.rpartition("}")[2], element.attrib.pop(name))
    return root


def _character_reference(match: re.Match[bytes]) -> bytes:
    code = name2codepoint.get(match[1].decode())
    return b"&#%d;" % code if code else match[0]


@cache
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path, extensions={(None, "character"): lambda _, code: chr(int(code, 16))})


def _select(root: Element, path: str | None) -> list[Any]:
    if path is None:
        return []
    try:
        found = _compiled(path)(root)
    except (etree.XPathError, ValueError) as error:
        raise RecordError(f"the XPath {path!r} fails ({error}); write names without a prefix") from error
    return found if isinstance(found, list) else [found] if found else []


def _elements(root: Element, path: str | None) -> list[Element]:
    found = _select(root, path)
    # `tenor/text()` means the element too: its other children hold words as well.
    owners = (_owner(node) for node in found if not getattr(node, "is_attribute", False))
    return [owner for owner in owners if owner is not None]


def _owner(node: Any) -> Element | None:
    if isinstance(node, Element):
        return node
    parent = node.getparent() if hasattr(node, "getparent") else None
    return parent.getparent() if parent is not None and node.is_tail else parent


def _text(node: Any) -> str:
    if not isinstance(node, Element):
        return clean(f"{node:.0f}" if isinstance(node, float) else str(node))
    return (
        " ".join(line.text for line in markup_lines(node, Marks())) if len(node) else clean(node.text or "")
    )


def _values(root: Element, path: str | None) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_text, _select(root, path)))))


def _read(root: Element, xml_format: XmlFormat) -> Document:
    for path, replacement in xml_format.rewrite.items():
        for element in _elements(root, path):
            text = "".join(_select(element, f"string({replacement})"))
            element[:] = []
            element.text = text
    values = {name: _values(root, getattr(xml_format, name)) for name in FIELDS}
    labels = values.pop("labels")
    fields = {name: _JOINERS[name].join(v) if name in _JOINERS else v[0] for name, v in values.items() if v}
    extra = {
        name: v[0] if len(v) == 1 else v for name, p in xml_format.extra.items() if (v := _values(root, p))
    }
    lines = markup_lines(root, _marks(root, xml_format))
    if "norms" in fields and all(line.section != "norms" for line in lines):
        lines.insert(0, Line("norms", fields["norms"]))
    is_plain = all(line.section in _OUTSIDE_THE_PARTS for line in lines)
    return Document(fields, lines, is_plain, xml_format.scheme, labels, extra)


def _marks(root: Element, xml_format: XmlFormat) -> Marks:
    marks = Marks(headings=set(_elements(root, xml_format.headings)))
    for section, path in xml_format.sections.items():
        marks.sections.update(dict.fromkeys(_elements(root, path), section))
    in_text = set(marks.sections)
    has_words = cache(lambda parent: bool(_select(parent, "boolean(text()[normalize-space()])")))
    for name, path in [*((name, getattr(xml_format, name)) for name in FIELDS), *xml_format.extra.items()]:
        for element in _elements(root, path):
            # A field inside a section or a sentence is part of the text as well.
            stands_apart = in_text.isdisjoint([element, *element.iterancestors()])
            if element is not root and stands_apart and not has_words(element.getparent()):
                marks.sections[element] = name if name in ("title", "norms") else None
    marks.sections.update(dict.fromkeys(_elements(root, xml_format.skip)))
    for node in [*_select(root, _LEADING_SPAN), *_select(root, xml_format.margin_number)]:
        if (match := _NUMBER.fullmatch(_text(node))) and (owner := _owner(node)) is not None:
            marks.numbers[owner] = int(match[1])
            if not getattr(node, "is_attribute", False):
                owner.clear(keep_tail=True)  # type: ignore[call-arg]
    return marks
