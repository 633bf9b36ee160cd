"""Cuts a page into headings, list items and paragraphs, by how its lines begin."""

import re

from sensemill.tasks.wikitext.marks import BREAK, GAP, HOLE

HEADING = -1

_INVISIBLE = f" {GAP}{HOLE}"
_TERM = re.compile(r"(?:[^:\[]++|\[\[[^\[\]]*+\]\]|\[|:(?=//))*+:")
_SENTENCE_END = ".!?:\"“”»«)'"


def split_blocks(text: str) -> tuple[list[str], list[int]]:
    """Each block's text, and its depth: 0 for a paragraph, more for a list item, or `HEADING`."""
    texts: list[str] = []
    depths: list[int] = []
    lines: list[str] = []
    for line in text.split("\n"):
        first = line[:1]
        if first not in "*#:;= |!-\x01\x02" and BREAK not in line:
            lines.append(line)
            continue
        if first == "*" and line[1:2] == " ":
            depth, line = 1, line[2:]
        elif first:
            depth, line = _classify(line)
            if depth == 0 and line and BREAK not in line:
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
        elif depth and first != ";":
            texts.append(line.replace(BREAK, " "))
            depths.append(depth)
        else:
            pieces = [piece for piece in line.split(BREAK) if piece.strip(_INVISIBLE)]
            texts += pieces
            depths += [depth] * len(pieces)
    if lines:
        texts.append(" ".join(lines))
        depths.append(0)
    return texts, depths


def _classify(line: str) -> tuple[int, str]:
    """A line's depth and content. The content is empty where the line is not running text."""
    first = line[0]
    if first in "*#:;":
        content = line.lstrip("*#:;")
        depth = len(line) - len(content)
        if line[depth - 1] == ";" and (term := _TERM.match(content)):
            content = content[: term.end() - 1] + BREAK + content[term.end() :]
        return depth, content
    if first == "=" and (heading := line.rstrip(_INVISIBLE + BREAK)).endswith("="):
        return HEADING, heading.strip("=") or GAP
    if line.startswith("----"):
        return 0, BREAK + line.lstrip("-")
    # Indented lines are code, and bars are rows of a table that a template began.
    if (first == " " and BREAK not in line) or line.lstrip(_INVISIBLE)[:1] in "|!":
        return 0, ""
    return 0, line
