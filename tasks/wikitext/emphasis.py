"""Removes the apostrophes that mean bold and italic, and keeps those that are text."""

import re

from sensemill.tasks.wikitext.marks import BOLD, GAP, ITALIC

_FROM_FIRST_BOLD = re.compile(f"{BOLD}[^\n]*+")
_BOLD_ALONE = re.compile(f"{BOLD}(?!{ITALIC})")


def strip_emphasis(text: str) -> str:
    if "'''" not in text:
        return text.replace("''", GAP)
    text = text.replace("'''", BOLD)
    if BOLD + BOLD in text:
        text = re.sub(f"{BOLD}{{2,}}+'*+", lambda run: _long_run(run[0]), text)
    text = text.replace("''", ITALIC)
    kept = []
    done = 0
    for rest in _FROM_FIRST_BOLD.finditer(text):
        if rest[0].count(BOLD) % 2:
            start = text.rfind("\n", 0, rest.start()) + 1
            kept += text[done:start], _balanced(text[start : rest.end()])
            done = rest.end()
    kept.append(text[done:])
    return "".join(kept).replace(BOLD, GAP).replace(ITALIC, GAP)


def _long_run(run: str) -> str:
    """Of more than five apostrophes, the last five are markup."""
    return f"'{GAP}" * (len(run.replace(BOLD, "'''")) - 5) + BOLD + ITALIC


def _balanced(line: str) -> str:
    """With bold and italic both left open, one bold mark is an apostrophe and an italic mark: l'''amore''."""
    places = [mark.start() for mark in _BOLD_ALONE.finditer(line)]
    if not places or line.count(ITALIC) % 2 == 0:
        return line

    def preference(place: int) -> int:
        before = line[max(place - 2, 0) : place]
        return 2 if before.endswith(" ") else 0 if before.startswith(" ") else 1

    place = min(places, key=preference)
    return f"{line[:place]}{GAP}'{line[place:]}"
