"""Margin numbers in text without markup. A number leaves the text only where the whole text bears it out."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sensemill.tasks.rulings.model import Line
from sensemill.tasks.rulings.passages import ENUMERATOR
from sensemill.tasks.text.sentences import leads_to_number

_BRACKETED = re.compile(r"\[(\d{1,3})\](?: (.*))?")
_BARE = re.compile(r"(\d{1,3})(?: (.*))?")
_BETWEEN_SENTENCES = re.compile(
    r"""(?x) (?: (?:^ | (?<=[^\d\s][.:"“)\]]) | (?<=\d{4}\.))\ ?
    | (?<=[a-zäöüß]{3})(?=\d{1,3}[A-ZÄÖÜ][a-zäöü]))
    \d{1,3}
    (?=[A-ZÄÖÜ][a-zäöü.] | \ ?\(?[a-z]{1,2}\) | (?:\ \d\d?|\ ?[IVX]+)\.\ [A-ZÄÖÜ] | \ ?\(\d\) | \ [A-ZÄÖÜ]
    | \ ?["„]\w | $)
    | (?:^ | (?<=[^\d\s]\.) | (?<=\.["“])) \d{1,3} (?=\d\.\ [A-ZÄÖÜ])  # The 8 of "gezahlt.81. Die"
    """
)
# These only fill a gap between surer numbers, as before a motion: "beantragt,8die Klage abzuweisen".
_BETWEEN_CLAUSES = re.compile(r"(?:(?<=[^\d\s][,:])|(?<=\.)(?=\d+[^\W\d]{3})) ?\d{1,3}(?= ?[^\W\d]{2})")
_WIDEST_GAP = 6
_RUN_ON_LINE = 2000
_SPARSEST_NUMBERING = 4000


class _Found(NamedTuple):
    line: int
    start: int
    end: int
    number: int


def with_margin_numbers(lines: list[Line], label: str, language: str) -> list[Line]:
    """Read the first way of numbering that fits, and take the numbers out of the text."""
    least = max(3, sum(len(line.text) for line in lines) / _SPARSEST_NUMBERING)
    marked = _marked_lines(lines, label) or _counted_lines(lines, least, language)
    if not marked:
        return _cut_running_text(lines, least, language)
    numbered, number = [], None
    for at, line in enumerate(lines):
        if match := marked.get(at):
            number, line.text = int(match[1]), match[2] or ""
        if line.text and not (line.text == label and at + 1 in marked):
            line.number, number = number, None
            numbered.append(line)
    return numbered


def _marked_lines(lines: list[Line], label: str) -> dict[int, re.Match[str]]:
    """As "[3]", or "Randnummer 3" on one line or two. A wrapped "Randnummer 12 des Urteils" is a citation."""
    labelled = re.compile(rf"{label} ?(\d{{1,3}})(?!\d) ?(.*)")
    marked = {
        at: match
        for at, line in enumerate(lines)
        if (match := _BRACKETED.fullmatch(line.text) or labelled.fullmatch(line.text))
        or (at and lines[at - 1].text == label and (match := _BARE.fullmatch(line.text)))
    }
    return marked if any(int(match[1]) <= 1 for match in marked.values()) or len(marked) >= 3 else {}


def _counted_lines(lines: list[Line], least: float, language: str) -> dict[int, re.Match[str]]:
    """Bare numbers that count up from 1 between sentences. Page numbers also count up, but fall anywhere."""
    found: dict[int, re.Match[str]] = {}
    last = between_sentences = 0
    for at, line in enumerate(lines):
        match = _BARE.fullmatch(line.text)
        if match and 0 < int(match[1]) - last <= (3 if last else 1) and (match[2] or at + 1 < len(lines)):
            before, after = lines[at - 1].text if at else ".", match[2] or lines[at + 1].text
            if match[2] and leads_to_number(before, language):
                continue
            ends = before[-1] in '.:,;"“”)]>…' or len(before) < 40 or lines[at - 1].is_heading
            begins = not after[0].islower() or ENUMERATOR.match(after) or before[-1] in ",:"
            fits = bool(ends and begins)
            if fits or not match[2]:
                found[at], last = match, int(match[1])
                between_sentences += fits
    return found if len(found) >= least and between_sentences >= 0.85 * len(found) else {}


def _cut_running_text(lines: list[Line], least: float, language: str) -> list[Line]:
    """Scraped text may run on as "...tragen.2Der Kläger". The 2 of "Abs. 2 Satz 1" is no such number."""
    if all(len(line.text) < _RUN_ON_LINE for line in lines):
        return lines
    chain = _longest_count(_candidates(lines, _BETWEEN_SENTENCES, language))
    if len(chain) < least:
        return lines
    by_line = defaultdict(list)
    for found in _with_gaps_filled(chain, _candidates(lines, _BETWEEN_CLAUSES, language)):
        by_line[found.line].append(found)
    cut, number = [], None
    for at, line in enumerate(lines):
        start = 0
        for mark in [*by_line[at], None]:
            if text := line.text[start : mark.start if mark else None].strip():
                cut.append(Line(line.section, text, number, line.is_heading))
                number = None
            if mark:
                start, number = mark.end, mark.number
    return cut


def _candidates(lines: list[Line], pattern: re.Pattern[str], language: str) -> Iterator[_Found]:
    for at, line in enumerate(lines):
        for match in pattern.finditer(line.text):
            start, end = match.span()
            is_glued = match[0][0] != " " and line.text[end : end + 1].isupper()
            if is_glued or not leads_to_number(line.text[max(0, start - 40) : start], language):
                yield _Found(at, start, end, int(match[0]))


def _longest_count(candidates: Iterable[_Found]) -> list[_Found]:
    """The longest run of numbers that count up from 1, with small gaps at most."""
    runs: dict[int, list[_Found]] = {0: []}
    for found in candidates:
        lower = range(found.number - 1, found.number - 1 - _WIDEST_GAP, -1)
        earlier = [runs[number] for number in lower if number in runs and (number or found.number <= 2)]
        if earlier and len(run := max(earlier, key=len)) >= len(runs.get(found.number, ())):
            runs[found.number] = [*run, found]
    run = max(runs.values(), key=len)
    # A lone number after a gap is as likely a count of days or pages.
    while len(run) > 1 and run[-1].number - run[-2].number > 2:
        run.pop()
    return run


def _with_gaps_filled(chain: list[_Found], candidates: Iterable[_Found]) -> list[_Found]:
    filled: list[_Found] = []
    sure = set(chain)
    for found in sorted({*chain, *candidates}):
        following = bisect_right(chain, found)
        if found in sure or (
            0 < following < len(chain) and filled[-1].number + 1 == found.number < chain[following].number
        ):
            filled.append(found)
    return filled
