"""Angle brackets: comments and extension tags, which hide their content, and plain HTML."""

import re

from sensemill.tasks.wikitext.formulas import formula_text
from sensemill.tasks.wikitext.marks import BREAK, GAP, HOLE, escape

_HIDDEN = "ref|includeonly|indicator|templatestyles|section|categorytree|inputbox|charinsert"
_BLOCKS = "references|gallery|pre|timeline|imagemap|graph|mapframe|score|templatedata|syntaxhighlight|source"
_OPAQUE_NAMES = f"{_HIDDEN}|{_BLOCKS}|nowiki|math|chem|ce|hiero|maplink|poem"
_FOOTNOTE = r"ref(?:>[^<]*+</ref>| [^<>]*+>(?:(?<=/>)|[^<]*+</ref>))"
_OPAQUE = re.compile(
    # The first branch takes the usual footnotes in one step. Empty groups tell the branches apart.
    rf"<(?:{_FOOTNOTE}(?:<{_FOOTNOTE})*+()|!--"
    rf"|/?(?:noinclude|onlyinclude)>()|(?ai:({_OPAQUE_NAMES}))(\s[^<>]*+|/)?>)"
)
_CLOSING = {name: re.compile(rf"</(?i:{name})\s*+>") for name in _OPAQUE_NAMES.split("|")}
_HIDDEN_NAMES = frozenset(_HIDDEN.split("|"))
_BLOCK_NAMES = frozenset(_BLOCKS.split("|"))
_FORMULAS = ("math", "chem", "ce")
_PUNCTUATION_TO_LINE_END = re.compile(r"[ .,;]*+(?=\n)")
_BLANK_TO_LINE_END = re.compile(r"[ \t]*+\n")

_INLINE_HTML = (
    "abbr|bdi|bdo|big|b|cite|code|data|del|dfn|em|font|ins|i|kbd|mark|q|rb|rp|rtc|rt|ruby|samp|small|span"
    "|strike|strong|sub|sup|s|time|tt|u|var|wbr|nowiki|ref|references|math"
)
_BLOCK_HTML = "blockquote|center|div|dl|dd|dt|h[1-6]|hr|ol|ul|p|poem|table|tbody|caption|tr|td|th"
_HTML = re.compile(rf"</?(?i:({_INLINE_HTML})|(br)|(li)|{_BLOCK_HTML})(?:[\s/][^<>]*+)?>")


def strip_opaque(text: str) -> str:
    """Remove comments, footnotes and the like, and render the tags whose content is not wikitext."""
    kept: list[str] = []
    done = 0
    unclosed: set[str] = set()
    search = _OPAQUE.search
    while tag := search(text, done):
        start, end = tag.span()
        before, shown = text[done:start], GAP
        if tag.lastindex is None:
            before, end = _skip_comment(text, done, start)
            shown = ""
        elif tag.lastindex == 2:
            shown = ""
        elif tag.lastindex > 2 and not (attributes := tag[4] or "").endswith("/"):
            name = tag[3].lower()
            if name in unclosed or not (closing := _CLOSING[name].search(text, end)):
                unclosed.add(name)
            elif name in _FORMULAS and (rest := _displayed(before, text, closing.end())):
                shown, end = BREAK, rest.end()
            else:
                shown, end = _render(name, attributes, text[end : closing.start()]), closing.end()
        kept += before, shown
        done = end
    kept.append(text[done:])
    return "".join(kept)


def _skip_comment(text: str, done: int, start: int) -> tuple[str, int]:
    """The text before a comment, and where to go on. A comment alone on its line takes the line with it."""
    close = text.find("-->", start + 4)
    end = len(text) if close < 0 else close + 3
    before = text[done:start]
    unindented = before.rstrip(" \t")
    if (unindented or text[done - 1 : done]).endswith("\n") and (rest := _BLANK_TO_LINE_END.match(text, end)):
        return unindented, rest.end()
    return before, end


def _displayed(before: str, text: str, end: int) -> re.Match[str] | None:
    """The rest of the line, if the formula has that line to itself and so is no part of running text."""
    return _PUNCTUATION_TO_LINE_END.match(text, end) if before.rstrip(": ").endswith("\n") else None


def _render(name: str, attributes: str, content: str) -> str:
    if name in _HIDDEN_NAMES:
        return GAP
    if name == "nowiki" or (name in ("syntaxhighlight", "source") and "inline" in attributes):
        return escape(content)
    if name in _BLOCK_NAMES:
        return BREAK
    if name == "poem":
        verses = strip_opaque(content).replace("\n:", " ").replace("\n", " ")
        return BREAK + verses + BREAK
    if name in _FORMULAS and (formula := formula_text(content)) is not None:
        return escape(formula)
    return HOLE


def strip_html(text: str) -> str:
    """Remove the HTML tags that MediaWiki allows. Any other tag is text."""
    return _HTML.sub(_html_mark, text) if "<" in text else text


def _html_mark(tag: re.Match[str]) -> str:
    if tag.lastindex == 1:
        return GAP
    if tag.lastindex == 2:
        return GAP + " "
    if tag.lastindex == 3:
        return f"\n{BREAK}" if tag[0][1] == "/" else "\n* "
    return BREAK
