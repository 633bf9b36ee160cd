"""Reads a disambiguation page: which link of an entry is its sense, and which words describe it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

from sensemill.schemas.facts import language_facts, languages_with
from sensemill.tasks.inventory.titles import QUALIFIER

Link = dict[str, Any]
"""start, end, target and fragment."""

_QUOTES = " \"'„“”‚‘’«»"
_DESCRIPTION = re.compile(r"[,;]\s|\s[-–—]\s|\s\(")
_QUALIFIER = re.compile(QUALIFIER)
_RUN_ON = re.compile(r"[ -]\w")
_WORDS = re.compile(r"\w+")
# A shorter word turns up inside others by chance, as "Ada" does in "Canada".
_IN_COMPOUNDS_FROM = 4
# No entry names its sense later, and a page of links without end stays quick.
MAX_LINKS = 20
# Without facts, a very short first word is taken for an article, unless many languages say "in" with it.
_LIKELY_ARTICLE = r"^(?!(?:[iîe]n|em|im|n[ao]|ve?|[wuiвуa]|d[ei]|op|på)$)\w{1,3}"


class Line(NamedTuple):
    text: str
    links: list[Link]
    depth: int
    is_term: bool
    heading: str


class Entry(NamedTuple):
    target: str
    fragment: str
    gloss: str
    group: str
    """The heading, and the line that introduces the list."""
    runs_on: bool
    """Whether the link may be no more than the first word of a description."""


@dataclass(frozen=True)
class Style:
    """How one wiki words its disambiguation pages."""

    see_also: re.Pattern[str]
    aside: re.Pattern[str]
    pointer: re.Pattern[str]

    @staticmethod
    def of(language: str, see_also: Sequence[str] = ()) -> "Style":
        facts = language_facts(language, "inventory.toml")
        # Small wikis often keep the headings of the pages that they translate.
        known = [language_facts(code, "inventory.toml") for code in languages_with("inventory.toml")]
        headings = [
            *see_also,
            *(heading for other in ([facts] if facts else known) for heading in other["see_also"]),
        ]
        pointers = facts.get("pointers", [_LIKELY_ARTICLE])
        phrases = "|".join(map(re.escape, headings))
        return Style(
            re.compile(rf"\W*(?:{phrases})\s*(?::|$)", re.IGNORECASE),
            re.compile(rf"[,;(]\s?(?:{phrases}):?\s$", re.IGNORECASE),
            re.compile(rf"(?:{'|'.join(pointers)}|→)$", re.IGNORECASE),
        )


def read_entries(word: str, lines: Sequence[Line], style: Style) -> Iterator[Entry]:
    """Yield the page's senses in order."""
    word = word.lower()
    heading = introduction = ""
    aside = False
    aside_below = None
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if line.heading != heading:
            heading, introduction, aside = line.heading, "", False
        if aside_below is not None and line.depth > aside_below:
            continue
        aside_below = None
        if style.see_also.match(heading):
            continue
        child = following if following and _is_below(following, line) else None
        if _is_see_also(line, style):
            # An item's aside is the list inside it; any other lasts until the next introduction.
            is_enclosed = line.links or (child and line.depth and not line.is_term)
            aside, aside_below = aside or not is_enclosed, line.depth
            continue
        if not line.depth or line.is_term or (line.text.endswith(":") and not line.links):
            introduction, aside = line.text, False
        if not aside and (link := _sense_link(word, line, child, style)):
            group = f"{heading} {introduction if line.depth else ''}"
            yield Entry(
                link["target"], link["fragment"], _gloss(line, link), group, _runs_on(word, line, link)
            )


def _is_below(line: Line, above: Line) -> bool:
    if line.heading != above.heading:
        return False
    begins_with_link = bool(line.links) and not line.links[0]["start"]
    return line.depth > above.depth or (above.is_term and not line.is_term and begins_with_link)


def _runs_on(word: str, line: Line, link: Link) -> bool:
    is_followed = bool(_RUN_ON.match(line.text, link["end"]))
    return is_followed and not link["start"] and not _is_named(word, line.text, link)


def _is_see_also(line: Line, style: Style) -> bool:
    label = line.text[: line.links[0]["start"]] if line.links else line.text
    return bool(style.see_also.match(label))


def _sense_link(word: str, line: Line, child: Line | None, style: Style) -> Link | None:
    text = line.text
    links = [link for link in line.links[:MAX_LINKS] if link["target"]]
    if not links:
        return None
    if not line.depth:
        # Prose names a sense only as the page's main topic: "Austin is the capital of Texas."
        topics = (k for k in links if _is_the_word(word, text, k) or _is_pointed_at(text, k, 0, style))
        return next(topics, None)
    first = links[0]
    rest = text[first["end"] :]
    # As in "[[Bayern]]" above its villages, and in "[[Physik]]: [[Trajektorie]]".
    if child:
        is_label = rest.strip() == ":" or (not rest and (line.is_term or word in child.text.lower()))
    else:
        is_label = rest.startswith(":") and any(_is_named(word, text, link) for link in links[1:])
    leads = not text[: first["start"]].strip(_QUOTES) and (not is_label or _is_named(word, text, first))
    if leads and not _runs_on(word, line, first):
        return first
    head = _head_end(text, links)
    # Nothing after an entry's own "see also" is its sense.
    links = list(takewhile(lambda link: not style.aside.search(text, 0, link["start"]), links))
    if leads:
        # As in "[[Abkürzung]] für [[Eisenbahn]]".
        return next((link for link in links[1:] if _is_pointed_at(text, link, 0, style)), first)
    for link in links:
        is_own = not text.lower().lstrip(_QUOTES).startswith(word) or _anchor(text, link) == word
        if (is_own and _is_the_word(word, text, link)) or (
            link["start"] < head and _is_named(word, text, link)
        ):
            return link
    if child and (text.endswith(":") or line.links[-1]["end"] == len(text)):
        return None
    return next((link for link in links if _is_pointed_at(text, link, head, style)), None)


def _is_pointed_at(text: str, link: Link, head: int, style: Style) -> bool:
    before, after = text[: link["start"]].strip(_QUOTES), text[link["end"] :].lstrip(_QUOTES)
    if before.endswith(":") and link["start"] < head:
        return True
    # In "a [[genus]] of ducks" the link only begins a description, and before a colon it is a label.
    return bool(style.pointer.search(before[-120:])) and not (after[:1].isalnum() or after[:1] == ":")


def _head_end(text: str, links: list[Link]) -> int:
    """Where the entry's description begins."""
    marks = (found.start() for found in _DESCRIPTION.finditer(text))
    return next((at for at in marks if not any(k["start"] <= at < k["end"] for k in links)), len(text))


def _anchor(text: str, link: Link) -> str:
    return text[link["start"] : link["end"]].lower()


def _is_the_word(word: str, text: str, link: Link) -> bool:
    return word in (_anchor(text, link), _QUALIFIER.sub("", link["target"]).lower())


def _is_named(word: str, text: str, link: Link) -> bool:
    """Whether the link spells the word out: as a word, in a compound, or as its initials."""
    for name in (_anchor(text, link), _QUALIFIER.sub("", link["target"]).lower()):
        parts = _WORDS.findall(name)
        if word in (name if len(word) >= _IN_COMPOUNDS_FROM else [name, *parts]):
            return True
        if len(parts) > 1 and "".join(part[0] for part in parts) == word:
            return True
    return False


def _gloss(line: Line, link: Link) -> str:
    if not line.depth:
        return line.text
    before, after = line.text[: link["start"]].strip(_QUOTES), line.text[link["end"] :]
    if not before and not re.match(r"[-'’]\w", after):
        return after.lstrip(_QUOTES + ",;:-–—").rstrip(" ,;")
    if not after.strip(_QUOTES + ".") and (cut := re.search(r"[,;] \S+$", before)):
        return before[: cut.start()]
    return line.text.rstrip(" ,;")
