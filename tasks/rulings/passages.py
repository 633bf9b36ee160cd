"""Lines become passages: one per margin number or paragraph, and none too long to read."""

import re
from collections.abc import Iterator

from sensemill.tasks.rulings.model import Line, Passage
from sensemill.tasks.text.sentences import split_roughly

LONGEST_NUMBERED = 8000
LONGEST_UNNUMBERED = 3000
PIECE = 1500

ENUMERATOR = re.compile(r"[„“\"]?(?:\(?(?:\d{1,3}|[IVX]{1,5}|[A-Za-z]{1,2})[.)]|\d+(?:\.\d+)+\.?|[-–—•·])")
_OUTLINE_HEADING = re.compile(r"(?:[IVX]{1,5}|[A-H])\.(?: .{0,100}[^.,;:])?|\d\d?\.")
_SENTENCE_MARK = re.compile(r"[.!?…][\"'”“’»«)\]]*$")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_CONTEXT = 60
# Text without sentences, such as a long table, is cut at a line's end, at a space, or else anywhere.
_WRAPPED = re.compile(
    rf"(?s)\S(?:.{{0,{PIECE}}}\Z|.{{{PIECE // 2},{PIECE}}}(?=\n)|.{{0,{PIECE}}}(?=\s)|.{{{PIECE}}})"
)


def build_passages(lines: list[Line], language: str) -> tuple[Passage, ...]:
    passages = []
    for section, number, texts in _groups(lines, language):
        text = (
            "".join(text + (" " if ENUMERATOR.fullmatch(text) else "\n") for text in texts[:-1]) + texts[-1]
        )
        too_long = len(text) > (LONGEST_UNNUMBERED if number is None else LONGEST_NUMBERED)
        pieces = _pieces(text, language) if too_long else [text]
        passages += [Passage(section, number, piece) for piece in pieces if _ALPHANUMERIC.search(piece)]
    return tuple(passages)


def _groups(lines: list[Line], language: str) -> Iterator[tuple[str, int | None, list[str]]]:
    _mark_outline_headings(lines)
    group: list[Line] = []
    for line in lines:
        if group and not _continues(group, line, language):
            yield group[0].section, group[0].number, [member.text for member in group]
            group = []
        group.append(line)
    if group:
        yield group[0].section, group[0].number, [member.text for member in group]


def _mark_outline_headings(lines: list[Line]) -> None:
    """A "II." just before a margin number belongs to neither that number nor the one before."""
    before_number = False
    for line in reversed(lines):
        if before_number and line.number is None and _OUTLINE_HEADING.fullmatch(line.text):
            line.is_heading = True
        else:
            before_number = line.number is not None


def _continues(group: list[Line], line: Line, language: str) -> bool:
    first, last = group[0], group[-1]
    if line.section != first.section or line.number is not None or line.is_first:
        return False
    if line.is_heading or last.is_heading:
        return line.is_heading and last.is_heading
    if first.number is not None or ENUMERATOR.fullmatch(last.text):
        return True
    # Text from a PDF breaks its lines anywhere, also after the "Abs." of a citation.
    tail = last.text[-_CONTEXT:]
    if not _SENTENCE_MARK.search(tail):
        return True
    if ENUMERATOR.match(line.text) and len(last.text) > 2 * _CONTEXT:
        return False
    sentences = split_roughly(f"{tail}\n{line.text[:_CONTEXT]}", language)
    return all(end != len(tail) for _, end in sentences)


def _pieces(text: str, language: str) -> Iterator[str]:
    """Cut at sentences, into pieces of about equal length."""
    length = len(text) / round(len(text) / PIECE)
    start = None
    sentences = split_roughly(text, language)
    for first, end in sentences:
        start = first if start is None else start
        if end - start >= length or end == sentences[-1][1]:
            piece = text[start:end]
            yield from [piece] if len(piece) <= LONGEST_UNNUMBERED + PIECE else _WRAPPED.findall(piece)
            start = None
