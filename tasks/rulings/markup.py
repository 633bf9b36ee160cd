"""The text of an XML or HTML tree as lines. Every word is kept unless its element is marked to be skipped."""

import re
from dataclasses import dataclass, field

from lxml import etree

from sensemill.schemas.errors import RecordError
from sensemill.tasks.rulings.limits import check_pieces
from sensemill.tasks.rulings.model import Line
from sensemill.tasks.rulings.values import clean

Element = etree._Element

_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
_ROWS = frozenset(["tr", "row", "ROW"])
_BLOCK_TAGS = """p P para div br hr li ul ol dl dt dd pre blockquote absatz table td th entry CELL NOTE
    footnote authorialNote LIST TXT ALINEA"""
_INLINE_TAGS = "a b i u s em strong span sub sup small font img emphasis HT QUOT.START QUOT.END"
_BLOCKS = _HEADINGS | _ROWS | frozenset(_BLOCK_TAGS.split())
_INLINE = frozenset(_INLINE_TAGS.split())
_NEVER_TEXT = frozenset(["script", "style"])
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{60,}+(?: [A-Za-z0-9+/]{60,}+)*+(?: [A-Za-z0-9+/]*+=++|=*+)")
_SHORTEST_IMAGE = 1200


@dataclass
class Marks:
    """What a format says about single elements."""

    sections: dict[Element, str | None] = field(default_factory=dict)
    """None skips an element, except for the sections inside it."""
    numbers: dict[Element, int] = field(default_factory=dict)
    headings: set[Element] = field(default_factory=set)


def markup_lines(root: Element, marks: Marks) -> list[Line]:
    lines: list[Line] = []
    parts: list[str] = []
    section: str | None = "other"
    number: int | None = None
    in_heading = in_row = in_prose = is_first = False
    outer: list[tuple[str | None, bool, bool, bool, bool]] = []

    def end_line() -> None:
        nonlocal number, is_first
        text = "".join(parts)
        parts.clear()
        if section and text and not text.isspace() and (text := _without_images(clean(text))):
            lines.append(Line(section, text, number, in_heading and number is None, is_first))
            number, is_first = None, False

    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag = element.tag
        if event == "start":
            is_heading = tag in _HEADINGS or element in marks.headings
            is_marked = is_heading or element in marks.sections or tag in _NEVER_TEXT
            is_block = is_marked or tag in _BLOCKS or not (in_prose or tag in _INLINE)
            if is_marked or element in marks.numbers or (is_block and not in_row):
                end_line()
            elif is_block:
                parts.append(" ")
            outer.append((section, in_heading, in_row, in_prose, is_block))
            section = None if tag in _NEVER_TEXT else marks.sections.get(element, section)
            if section and element in marks.numbers:
                number = marks.numbers[element]
            is_first |= bool(marks.sections.get(element))
            in_heading |= is_heading
            in_row |= tag in _ROWS
            text = element.text
            # An unknown element is inline if it stands among words, and a block if among other elements.
            in_prose = not is_block or bool(text and not text.isspace()) or _has_loose_text(element)
            if text and tag == "sup" and text.isdecimal():
                text = text.translate(_SUPERSCRIPT) + (" " if (element.tail or "")[:1].isalpha() else "")
            if text:
                parts.append(text)
        else:
            outer_section, outer_heading, in_row, in_prose, is_block = outer.pop()
            if (is_block and not in_row) or section != outer_section or in_heading != outer_heading:
                end_line()
            elif is_block:
                parts.append(" ")
            section, in_heading = outer_section, outer_heading
            if outer and element.tail:
                parts.append(element.tail)
    end_line()
    return lines


def html_lines(html: str) -> list[Line]:
    check_pieces(html.count("<"), "tags")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(html.encode(errors="ignore"), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise RecordError(f"its HTML cannot be read to the end ({fatal[0].message.strip()})")
    return [] if root is None else markup_lines(root, Marks())


def _has_loose_text(element: Element) -> bool:
    return len(element) > 0 and any((tail := child.tail) and not tail.isspace() for child in element)


def _without_images(text: str) -> str:
    """Some publishers embed their images as Base64."""
    if len(text) < _SHORTEST_IMAGE or text.count(" ") * 30 > len(text):
        return text
    return _BASE64.sub(lambda run: run[0] if len(run[0]) < _SHORTEST_IMAGE else "", text).strip()
