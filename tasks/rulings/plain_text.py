"""The sections of text without markup, from the headings in the language's `rulings.toml`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import dropwhile, takewhile

from sensemill.schemas.facts import language_facts
from sensemill.tasks.rulings.limits import check_pieces
from sensemill.tasks.rulings.margin_numbers import with_margin_numbers
from sensemill.tasks.rulings.model import Line
from sensemill.tasks.rulings.values import clean

_LONGEST_HEADING = 120
_DECORATION = re.compile(r"[\s.:;,\-–#*_]+")
_OUTLINE = re.compile(r"^(?:(?:[IVX]{1,4}|[A-D])[.)]|\d[.)]?) ")
_LONGEST_ORDER = 2500


@dataclass(frozen=True)
class _Headings:
    whole_line: re.Pattern[str]
    """Matches a line in lower case, without spaces and punctuation. The group's name is the section."""
    inside_line: re.Pattern[str] | None
    lead_ins: tuple[tuple[str, re.Pattern[str]], ...]
    not_inside: dict[str, list[str]]
    not_before: dict[str, str]


def text_lines(text: str, section: str = "other") -> list[Line]:
    check_pieces(text.count("\n"), "lines")
    return [Line(section, line) for line in map(clean, text.splitlines()) if line]


def structure(lines: list[Line], language: str) -> list[Line]:
    """Give the lines of section `other` their sections, and all lines their margin numbers."""
    facts = language_facts(language, "rulings.toml")
    if "headings" in facts:
        headings = _headings(language)
        lines = [part for line in lines for part in _cut_at_headings(line, headings)]
        _mark_sections([line for line in lines if line.section == "other"], headings)
    if "margin_label" in facts and all(line.number is None for line in lines):
        lines = with_margin_numbers(lines, facts["margin_label"], language)
    _mark_unnamed_reasons(lines, facts.get("order_closing"))
    return lines


@cache
def _headings(language: str) -> _Headings:
    facts = language_facts(language, "rulings.toml")
    groups = (f"(?P<{section}>{'|'.join(names)})" for section, names in facts["headings"].items())
    inside = facts.get("heading_inside_line")
    return _Headings(
        whole_line=re.compile("|".join(groups).replace(" ", "")),
        inside_line=re.compile(inside, re.VERBOSE) if inside else None,
        lead_ins=tuple((section, re.compile(lead)) for section, lead in facts.get("lead_ins", {}).items()),
        not_inside=facts.get("not_inside", {}),
        not_before=facts.get("not_before", {}),
    )


def _cut_at_headings(line: Line, headings: _Headings) -> Iterator[Line]:
    """Text that lost its line breaks has its headings in mid-line."""
    parts = headings.inside_line.split(line.text) if headings.inside_line and line.section == "other" else []
    if len(parts) < 2:
        yield line
        return
    number = line.number
    for text in filter(None, map(str.strip, parts)):
        yield Line(line.section, text, number, line.is_heading)
        number = None


def _mark_sections(lines: list[Line], headings: _Headings) -> None:
    openings = [_opening(line.text, headings) for line in lines]
    last_seen = {name: at for at, (name, _) in enumerate(openings)}
    section = "heading"
    for at, (line, (name, is_heading)) in enumerate(zip(lines, openings, strict=True)):
        if (
            name
            and section not in headings.not_inside.get(name, ())
            and at > last_seen.get(headings.not_before.get(name, ""), -1)
        ):
            section, line.is_heading = name, line.is_heading or is_heading
        line.section = section
    if section == "heading":
        for line in lines:
            line.section = "other"


def _opening(text: str, headings: _Headings) -> tuple[str | None, bool]:
    """The section that a line would open, and whether the line is a mere heading."""
    # A sentence's last word, alone on its line, is no heading.
    is_last_word = text[-1] == "," or (text[-1] == "." and " " not in text and not text.isupper())
    if len(text) <= _LONGEST_HEADING and not is_last_word:
        letters = _DECORATION.sub("", _OUTLINE.sub("", text).lower())
        if match := headings.whole_line.fullmatch(letters):
            return match.lastgroup, True
    for name, lead_in in headings.lead_ins:
        if lead_in.match(text):
            return name, False
    return None, False


def _mark_unnamed_reasons(lines: list[Line], order_closing: str | None) -> None:
    """Reasons without a heading begin with the first margin number, or after the order's closing formulas."""
    if not {line.section for line in lines}.isdisjoint(["facts", "reasons"]):
        return
    rest = list(dropwhile(lambda line: line.number is None, lines))
    order = [line for line in lines if line.section == "order"]
    if not rest and order_closing and sum(len(line.text) for line in order) > _LONGEST_ORDER:
        closes = re.compile(order_closing).match
        closing = dropwhile(lambda line: not closes(line.text), order)
        rest = list(dropwhile(lambda line: closes(line.text), closing))
    if rest and (section := rest[0].section) in ("heading", "order"):
        for line in list(takewhile(lambda line: line.section == section, rest)):
            line.section = "reasons"
