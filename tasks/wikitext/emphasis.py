"""Removes the apostrophes that mean bold and italic, and keeps those that are text."""

import re

from sensemill.tasks.wikitext.marks import GAP

# Spelling out the shortest run gives `re` a literal to search for, which is much faster than `'{2,}`.
_RUN = re.compile("('''*)")
_MARKS = re.compile("'''*")
_FROM_FIRST_BOLD = re.compile("'''[^\n]*")


def strip_emphasis(text: str) -> str:
    kept: list[str] = []
    done = 0
    for rest in _FROM_FIRST_BOLD.finditer(text):
        if rest[0].count("'''") % 2 or "''''" in rest[0]:
            start = text.rfind("\n", 0, rest.start()) + 1
            kept += text[done:start], _mark_apostrophes(text[start : rest.end()])
            done = rest.end()
    kept.append(text[done:])
    return _MARKS.sub(GAP, "".join(kept))


def _mark_apostrophes(line: str) -> str:
    """Set apart the apostrophes that MediaWiki shows although they stand in a run."""
    parts = _RUN.split(line)
    runs = range(1, len(parts), 2)
    for run in runs:
        length = len(parts[run])
        if spare := 1 if length == 4 else max(length - 5, 0):
            parts[run - 1] += f"'{GAP}" * spare
            parts[run] = parts[run][spare:]
    lengths = [len(parts[run]) for run in runs]
    bold = [run for run in runs if len(parts[run]) == 3]
    # With bold and italic both left open, one bold mark is an apostrophe and an italic mark: l'''amore''.
    if bold and (len(lengths) - lengths.count(2)) % 2 and (len(lengths) - len(bold)) % 2:
        parts[min(bold, key=lambda run: _unlikeliness(parts[run - 1])) - 1] += f"'{GAP}"
    return "".join(parts)


def _unlikeliness(before: str) -> int:
    """An apostrophe most likely follows a word of one letter, and least likely a space."""
    return 2 if before.endswith(" ") else 0 if before[-2:-1] == " " else 1
