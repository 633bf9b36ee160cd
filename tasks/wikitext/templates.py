"""Replaces each template by its words, by nothing, or by a hole."""

import re
from collections.abc import Iterator

from sensemill.tasks.wikitext.marks import BREAK, GAP, HOLE
from sensemill.tasks.wikitext.patterns import Arguments
from sensemill.tasks.wikitext.rules import rules_of
from sensemill.tasks.wikitext.site import Site

MAX_NESTING = 12
"""A template that lies inside more templates than this is a hole."""
MAX_GROWTH = 500
"""How much longer than its source a template's text may be, so that nesting cannot multiply a page."""

_LONGEST_NAME = 255
_PADDING = f" \t\n{GAP}"
_ARGUMENT = re.compile(r"\|((?:[^|\[]++|\[\[[^\[\]]*+(?:\[\[[^\[\]]*+\]\][^\[\]]*+)*+\]\]|\[)*+)")
_ONLY_DATED = re.compile(r"(?:\|\s*+(?:reason\s*+=[^|]*+\|\s*+)?date\s*+=[^|]*+(?:\|\s*+reason\s*+=[^|]*+)?)")


def expand_templates(text: str, site: Site, title: str, nesting: int = 0) -> str:
    find_rule = rules_of(site).find
    kept: list[str] = []
    done = 0
    for start, end in _outermost(text):
        before = text[done:start]
        done = end
        bar = text.find("|", start, end)
        rule, first = find_rule(text[start + 2 : end - 2 if bar < 0 else bar][:_LONGEST_NAME])
        alone = text[start - 1 : start] == "\n" == text[end : end + 1]
        if rule is None:
            shown = _unknown(text, start, end, bar)
        elif isinstance(rule, str):
            shown = "" if alone and rule == GAP else rule
        elif nesting < MAX_NESTING:
            source = text[start + 2 + first : end - 2]
            if "{{" in source:
                source = expand_templates(source, site, title, nesting + 1)
            words = rule(_arguments(source, bool(first), title))
            shown = HOLE if words is None or len(words) > end - start + MAX_GROWTH else words + GAP
        else:
            shown = HOLE
        if alone and shown == HOLE and _interrupts_sentence(before, text[end + 1 : end + 2]):
            before = before[:-1] + " "
        if nesting:
            # What an inner template yields never separates or names the outer one's arguments.
            shown = "&#124;" if shown == "|" else shown.replace("=", "&#61;")
        kept += before, shown
    kept.append(text[done:])
    return "".join(kept)


def _outermost(text: str) -> Iterator[tuple[int, int]]:
    """The spans of the templates that lie in no other."""
    # Searching for one character is many times faster than searching for two.
    find, count = text.find, text.count
    start = find("{")
    while start >= 0:
        end, depth = start + 2, 1
        if text[start + 1 : end] != "{":
            start = find("{", start + 1)
            continue
        close = find("}", end)
        if close > 0 and text[close + 1 : close + 2] == "}" and find("{", end, close) < 0:
            end, depth = close + 2, 0
        while depth:
            close = find("}}", end)
            if close < 0:
                yield from _outermost_of_unbalanced(text, start)
                return
            depth += count("{{", end, close) - 1
            end = close + 2
        yield start, end + (text[start + 2] == "{" and text[end : end + 1] == "}")
        start = find("{", end)


def _outermost_of_unbalanced(text: str, start: int) -> list[tuple[int, int]]:
    """The same by a stack, which is slower but skips braces that never close without reading on from each."""
    spans: list[tuple[int, int]] = []
    opened = []
    for braces in re.compile(r"\{\{|\}\}").finditer(text, start):
        if braces[0] == "{{":
            opened.append(braces.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, braces.end()))
    return spans


def _unknown(text: str, start: int, end: int, bar: int) -> str:
    """A box, if it takes several lines and stands at the edge of one; a maintenance tag, if only dated."""
    if text.find("\n", start, end) > 0 and "\n" in (text[start - 1 : start], text[end : end + 1]):
        return BREAK
    if bar > 0 and text[start - 1 : start] != "\n" and _ONLY_DATED.fullmatch(text, bar, end):
        return GAP
    return HOLE


def _interrupts_sentence(before: str, following: str) -> bool:
    last = before[-3:-1].rstrip(" ")[-1:]
    return (last.isalpha() or last == ",") and following.islower()


def _arguments(source: str, is_function: bool, title: str) -> Arguments:
    """Arguments by name and by number. A function's first argument follows its colon, and has no name."""
    arguments = {"PAGENAME": title}
    pieces = _ARGUMENT.findall("|" + source) if "[[" in source else source.split("|")
    number = 0
    if is_function:
        number, arguments["1"] = 1, pieces[0].strip(_PADDING)
    for piece in pieces[1:]:
        name, equals, value = piece.partition("=")
        if not equals or "[" in name or "<" in name:
            number += 1
            name, value = str(number), piece
        arguments[name.strip()] = value.strip(_PADDING)
    return arguments
