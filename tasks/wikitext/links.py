"""Turns `[[target|label]]trail` into text with spans."""

import re
from functools import cache
from typing import NamedTuple

from sensemill.tasks.wikitext.marks import GAP, HOLE, LITERALS, TRAIL_END
from sensemill.tasks.wikitext.site import Site

_ODD_TITLE = re.compile(r"[#:_%&\x01-\x10\u200e\u200f\u202a-\u202e\u0300-\u036f]|^ | $")
_RESTORE = str.maketrans({mark: sign for sign, mark in LITERALS.items()})


class Link(NamedTuple):
    """`text[start:end]` of a paragraph links to an article."""

    start: int
    end: int
    target: str
    """The normalised title, without its fragment and before redirects."""
    fragment: str
    """The section that the link names, or an empty string."""


@cache
def _link_pattern(trail: str) -> re.Pattern[str]:
    return re.compile(
        r"\[\[([^\[\]|<>{}\n]++)(?:\|((?:[^\[\]\n]++|\[(?!\[)[^\[\]\n]*+\](?=\]\]|[^\]])|\[(?!\[)|\](?!\]))*+))?"
        rf"\]\]([{trail}]*+){TRAIL_END}?"
    )


def resolve_links(text: str, site: Site, title: str) -> tuple[str, list[Link], tuple[int, ...]]:
    """One paragraph's text, links and holes."""
    parts = iter(_link_pattern(site.facts["link_trail"]).split(text))
    plain = ""
    links = []
    holes = []

    def add(piece: str) -> None:
        nonlocal plain
        for index, part in enumerate(piece.replace(TRAIL_END, "").split(HOLE)):
            if index:
                holes.append(len(plain))
            plain += part.lstrip(" ") if plain[-1:] in " " else part

    add(next(parts))
    for target, label, trail, after in zip(parts, parts, parts, parts):
        start = len(plain)
        add((label or target.lstrip().removeprefix(":")) + trail)
        name, fragment = site.split_title(target)
        prefix, colon, _ = name.partition(":")
        if not (
            colon
            and (
                site.namespace(prefix)
                or prefix.strip().lower() in site.facts["interwiki"]
                or prefix.strip().lower() in site.language_codes
            )
        ) and (name := name or title):
            start += plain[start : start + 1] == " "
            end = len(plain.rstrip())
            if end > start:
                links.append(Link(start, end, name, fragment))
        add(after)
    plain = plain.rstrip()
    return plain.translate(_RESTORE), links, tuple(min(hole, len(plain)) for hole in holes)
