"""Sections and margin numbers of text without markup, from the headings in the language's `rulings.toml`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import dropwhile, takewhile

from sensemill.schemas.facts import language_facts
from sensemill.tasks.rulings.model import Line
from sensemill.tasks.rulings.passages import ENUMERATOR
from sensemill.tasks.rulings.values import clean

_LONGEST_HEADING = 120
_DECORATION = re.compile(r"[\s.:;,\-–]+")
_OUTLINE = re.compile(r"^(?:[IVX]{1,4}|[A-D]|\d)[.)] ")
_BRACKETED_NUMBER = re.compile(r"\[(\d{1,3})\](?: (.*))?")
_BARE_NUMBER = re.compile(r"(\d{1,3})(?: (.*))?")
_GLUED_NUMBER = re.compile(
    r"(?:^|(?<=[^\d\s][.:\"“)])|(?<=\d{4}\.)) ?(\d{1,3})"
    r"(?=[A-ZÄÖÜ][a-zäöü.]|[a-z]{1,2}\)|\d\. [A-ZÄÖÜ]| [A-ZÄÖÜ]|$)"
)
_GLUED_LINE = 2000
_SPARSEST_NUMBERING = 4000


@dataclass(frozen=True)
class _Headings:
    whole_line: re.Pattern[str]
    """Matches a line in lower case, without spaces and punctuation. The group's name is the section."""
    inside_line: re.Pattern[str] | None
    lead_ins: tuple[tuple[str, re.Pattern[str]], ...]
    not_inside: dict[str, list[str]]
    not_before: dict[str, str]


def text_lines(text: str, section: str = "other") -> list[Line]:
    return [Line(section, line) for line in map(clean, text.splitlines()) if line]


def structure(lines: list[Line], language: str) -> list[Line]:
    """Give the lines of section `other` their sections, and all lines their margin numbers."""
    facts = language_facts(language, "rulings.toml")
    if "headings" in facts:
        headings = _headings(language)
        lines = [part for line in lines for part in _cut_at_headings(line, headings)]
        _mark_sections([line for line in lines if line.section == "other"], headings)
    if "margin_label" in facts and all(line.number is None for line in lines):
        lines = _with_margin_numbers(lines, facts["margin_label"])
    _mark_unnamed_reasons(lines)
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


def _mark_unnamed_reasons(lines: list[Line]) -> None:
    """Where the reasons have no heading, they begin with the first margin number."""
    if {line.section for line in lines}.isdisjoint(["facts", "reasons"]):
        rest = list(dropwhile(lambda line: line.number is None, lines))
        if rest and (section := rest[0].section) in ("heading", "order"):
            for line in list(takewhile(lambda line: line.section == section, rest)):
                line.section = "reasons"


def _with_margin_numbers(lines: list[Line], label: str) -> list[Line]:
    """Read the first way of numbering that the text bears out, and take the numbers out of the text."""
    labelled = re.compile(rf"{label} ?(\d{{1,3}})(?!\d) ?(.*)")
    marked = {
        at: match
        for at, line in enumerate(lines)
        if (match := _BRACKETED_NUMBER.fullmatch(line.text) or labelled.fullmatch(line.text))
        or (at and lines[at - 1].text == label and (match := _BARE_NUMBER.fullmatch(line.text)))
    }
    marked = marked or _counted_lines(lines)
    if not marked:
        return _cut_at_glued_numbers(lines)
    numbered, number = [], None
    for at, line in enumerate(lines):
        if match := marked.get(at):
            number, line.text = int(match[1]), match[2] or ""
        if line.text and not (line.text == label and at + 1 in marked):
            line.number, number = number, None
            numbered.append(line)
    return numbered


def _counted_lines(lines: list[Line]) -> dict[int, re.Match[str]]:
    """Bare numbers that count up from 1 between sentences. Page numbers also count up, but fall anywhere."""
    found: dict[int, re.Match[str]] = {}
    last = between_sentences = 0
    for at, line in enumerate(lines[1:-1], 1):
        match = _BARE_NUMBER.fullmatch(line.text)
        if match and 0 < int(match[1]) - last <= (2 if last else 1):
            before, after = lines[at - 1], match[2] or lines[at + 1].text
            ends = before.is_heading or before.text[-1] in '.:,;"“”)' or len(before.text) < 40
            begins = not after[0].islower() or ENUMERATOR.match(after) or before.text[-1] in ",:"
            fits = bool(ends and begins)
            if fits or not match[2]:
                found[at], last = match, int(match[1])
                between_sentences += fits
    expected = max(3, sum(len(line.text) for line in lines) / _SPARSEST_NUMBERING)
    return found if len(found) >= expected and between_sentences >= 0.85 * len(found) else {}


def _cut_at_glued_numbers(lines: list[Line]) -> list[Line]:
    """Scraped text may run on as "...tragen.2Der Kläger". Only numbers that count up from 1 are taken."""
    if all(len(line.text) < _GLUED_LINE for line in lines):
        return lines
    cut, last = [], 0
    for line in lines:
        start, number = 0, None
        for match in _GLUED_NUMBER.finditer(line.text):
            if int(match[1]) == last + 1:
                cut.append(Line(line.section, line.text[start : match.start()].strip(), number))
                last += 1
                start, number = match.end(), last
        cut.append(Line(line.section, line.text[start:].strip(), number, line.is_heading))
    return [line for line in cut if line.text] if last >= 3 else lines
