"""Cuts a page into headings, list items and paragraphs, by how its lines begin."""

import re

from sensemill.tasks.wikitext.marks import BREAK, GAP, HOLE

HEADING = -1

_INVISIBLE = f" \t{GAP}{HOLE}"
_SPECIAL_STARTS = f"*#:;= |!-{GAP}{HOLE}\t"
_TERM = re.compile(r"(?:[^:\[]++|\[\[[^\[\]]*+\]\]|\[|:(?=//))*+:")


def split_blocks(text: str) -> tuple[list[str], list[int], set[int]]:
    """Each block's text and depth, and which blocks are the terms of `; term: definition` lines.

    The depth is 0 for a paragraph, more for a list item, or `HEADING`. The text must end with an empty line.
    """
    texts: list[str] = []
    depths: list[int] = []
    terms = set()
    lines: list[str] = []
    for line in text.split("\n"):
        if line:
            first = line[0]
            if first not in _SPECIAL_STARTS:
                depth = 0
            elif first == "*" and line[1:2] not in "*#:;":
                depth, line = 1, line[1:]
            else:
                depth, content = _classify(line)
                if depth > 0 and content and line[depth - 1] == ";":
                    terms.add(len(texts) + bool(lines))
                line = content
            if not depth and line and BREAK not in line:
                lines.append(line)
                continue
        if lines:
            texts.append(" ".join(lines))
            depths.append(0)
            lines = []
        if not line:
            continue
        if BREAK not in line:
            texts.append(line)
            depths.append(depth)
        elif depth and len(texts) not in terms:
            texts.append(line.replace(BREAK, " "))
            depths.append(depth)
        else:
            for piece in line.split(BREAK):
                if piece.strip(_INVISIBLE):
                    texts.append(piece)
                    depths.append(depth)
    return texts, depths, terms


def _classify(line: str) -> tuple[int, str]:
    """A line's depth and content. The content is empty where the line is not running text."""
    first = line[0]
    if first == "=" and (heading := line.rstrip(_INVISIBLE + BREAK)).endswith("="):
        return HEADING, heading.strip("=") or GAP
    if first in "*#:;":
        content = line.lstrip("*#:;")
        depth = len(line) - len(content)
        if line[depth - 1] == ";" and (term := _TERM.match(content)):
            content = content[: term.end() - 1] + BREAK + content[term.end() :]
        return depth, content if content.strip(_INVISIBLE) else ""
    if line.startswith("----"):
        return 0, BREAK + line.lstrip("-")
    # Indented lines are code, and bars are rows of a table that a template began.
    if (first == " " and BREAK not in line) or line.lstrip(f" \t{HOLE}")[:1] in "|!":
        return 0, ""
    # Templates with a line to themselves are boxes, whereas a lone `<br>` is part of its paragraph.
    return 0, "" if HOLE in line and not line.strip(_INVISIBLE) else line
