"""Removes tables, in wiki syntax and in HTML."""

import re

from sensemill.tasks.wikitext.marks import BREAK, GAP, HOLE

_WIKI_EDGE = re.compile(rf"\n[ \t:{GAP}{HOLE}{BREAK}]*+(?:(\{{\|)|\|\}})")
_HTML_EDGE = re.compile(r"<(?i:(table)|/table)\b[^<>]*+>")


def strip_tables(text: str) -> str:
    if "{" in text:
        text = _strip_nested(text, _WIKI_EDGE)
    return _strip_nested(text, _HTML_EDGE) if "<" in text else text


def _strip_nested(text: str, edges: re.Pattern[str]) -> str:
    kept = []
    done = depth = 0
    for edge in edges.finditer(text):
        if edge.lastindex:
            if not depth:
                kept.append(text[done : edge.start()])
                done = edge.start()
            depth += 1
        elif depth:
            depth -= 1
            done = edge.end()
    if depth:
        # A template may have closed the table, so what follows its last row is kept.
        last_row = max(text.rfind("\n|"), text.rfind("\n!"), done)
        done = text.find("\n", last_row + 1)
    return f"\n{BREAK}".join([*kept, text[done:] if done >= 0 else ""])
