"""Removes tables, in wiki syntax and in HTML."""

import re

from sensemill.tasks.wikitext.marks import BREAK, GAP, HOLE

# A bar before exactly two braces ends a template, not a table.
_WIKI_EDGE = re.compile(rf"\n[ \t:{GAP}{HOLE}{BREAK}]*+(?:(\{{\|)|\|\}}(?!\}}(?!\}})))")
_HTML_EDGE = re.compile(r"<(?i:(table)|/table)\b[^<>]*+>")


def strip_closed_tables(text: str) -> str:
    """Safe before templates are read, which spares the work on those inside tables."""
    kept, rest = _strip_nested(text, _WIKI_EDGE)
    return kept + rest


def strip_tables(text: str) -> str:
    for sign, edges in (("{", _WIKI_EDGE), ("<", _HTML_EDGE)):
        if sign in text:
            text, unclosed = _strip_nested(text, edges)
            if unclosed:
                # A template may have closed the table, so what follows its last row is kept.
                last_row = max(unclosed.rfind("\n|"), unclosed.rfind("\n!"), 0)
                text += "\n\n" + unclosed[last_row + 1 :].partition("\n")[2]
    return text


def _strip_nested(text: str, edges: re.Pattern[str]) -> tuple[str, str]:
    """The text without its tables, up to one that never closes; and the rest from there."""
    kept: list[str] = []
    done = depth = 0
    for edge in edges.finditer(text):
        if edge.lastindex:
            if not depth:
                kept += text[done : edge.start()], f"\n{BREAK}"
                done = edge.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                done = edge.end()
    if depth:
        return "".join(kept[:-1]), text[done:]
    return "".join([*kept, text[done:]]), ""
