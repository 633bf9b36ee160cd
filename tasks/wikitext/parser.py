"""Wikitext to paragraphs with links, as MediaWiki renders them."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

from sensemill.tasks.wikitext.blocks import HEADING, split_blocks
from sensemill.tasks.wikitext.characters import decode_entities, single_spaced, without_controls
from sensemill.tasks.wikitext.embeds import strip_embeds, strip_web_links
from sensemill.tasks.wikitext.emphasis import strip_emphasis
from sensemill.tasks.wikitext.links import Link, link_reader
from sensemill.tasks.wikitext.marks import HOLE, LINK_EDGE, LITERALS
from sensemill.tasks.wikitext.site import Site
from sensemill.tasks.wikitext.switches import strip_switches
from sensemill.tasks.wikitext.tables import strip_closed_tables, strip_tables
from sensemill.tasks.wikitext.tags import strip_html, strip_opaque
from sensemill.tasks.wikitext.templates import expand_templates

# Marks with the spaces around them, and spaces that are doubled or at an end.
_UNTIDY = re.compile(f"[ {HOLE}{LINK_EDGE}](?:[ {HOLE}{LINK_EDGE}]++|(?<! )|$|(?<=^ ))")


class Paragraph(NamedTuple):
    """A paragraph or a list item. Offsets count code points."""

    text: str
    links: list[Link]
    kind: str
    """`paragraph` or `item`."""
    depth: int
    """How deep the item is nested, from 1; 0 for a paragraph."""
    heading: str
    """The nearest heading above; empty in the lead."""
    holes: tuple[int, ...]
    """Where a template's or formula's words are missing; empty if the text is complete."""
    is_term: bool
    """Whether it is the term of a `; term: definition` line, which often labels the items below."""


def parse_wikitext(
    text: str, language: str = "de", *, site: Site | None = None, title: str = ""
) -> list[Paragraph]:
    """The paragraphs and list items of one page, without tables, captions and footnotes.

    `site` describes the wiki, where its dump is at hand. `title` is the page's own title: it fills
    `{{PAGENAME}}` and is the target of links such as `[[#History]]`.
    """
    site = site or Site.of(language)
    text = strip_opaque(f"\n{without_controls(text)}\n")
    if "{" in text:
        text = expand_templates(strip_closed_tables(text), site, title)
    text = strip_embeds(strip_tables(text), site)
    text = strip_web_links(strip_emphasis(strip_html(text)))
    texts, depths, terms = split_blocks(strip_switches(text, site) + "\n")

    # From here on each block is one line, and a pass over all of them costs less than a call for each.
    reader = link_reader(site)
    text = single_spaced(decode_entities(reader.close_gaps("\n".join(texts))))
    text, links, untidy = reader.read(text, len(texts), title)
    for sign, stand_in in LITERALS.items():
        if stand_in in text:
            text = text.replace(stand_in, sign)
    texts = text.split("\n")
    holes: list[tuple[int, ...]] = [()] * len(texts)
    for line in untidy.union(_lines_with(HOLE, text), _lines_with(LINK_EDGE, text)):
        texts[line], links[line], holes[line] = _tidied(texts[line], links[line])
    return _paragraphs(texts, links, depths, holes, terms)


def _paragraphs(
    texts: list[str],
    links: list[list[Link]],
    depths: list[int],
    holes: list[tuple[int, ...]],
    terms: set[int],
) -> list[Paragraph]:
    paragraphs = []
    heading = ""
    # Twice as fast as the constructor of a named tuple.
    new = tuple.__new__
    for line, text, own_links, depth, own_holes in zip(count(), texts, links, depths, holes):
        if depth == HEADING:
            heading = text
        elif text:
            kind = "item" if depth else "paragraph"
            paragraphs.append(
                new(Paragraph, (text, own_links, kind, depth, heading, own_holes, line in terms))
            )
    return paragraphs


def _lines_with(mark: str, text: str) -> Iterator[int]:
    line = done = 0
    while (place := text.find(mark, done)) >= 0:
        line += text.count("\n", done, place)
        done = place + 1
        yield line


def _tidied(text: str, links: list[Link]) -> tuple[str, list[Link], tuple[int, ...]]:
    """Take out the marks and the spare spaces, and move the offsets to match."""
    if not text.strip(f" {HOLE}"):
        return "", [], ()
    holes = [hole.start() for hole in re.finditer(HOLE, text)]
    cuts = []
    for run in _UNTIDY.finditer(text):
        start, end = run.span()
        kept_space = text.find(" ", start, end) if start and end < len(text) else -1
        cuts += [place for place in range(start, end) if place != kept_space]
    tidy = "".join(text[start + 1 : end] for start, end in pairwise([-1, *cuts, len(text)]))
    moved = []
    for link in links:
        start, end = link.start - bisect_left(cuts, link.start), link.end - bisect_left(cuts, link.end)
        anchor = tidy[start:end]
        if words := anchor.strip(" "):
            start += anchor.index(words[0])
            moved.append(Link(start, start + len(words), link.target, link.fragment))
    return tidy, moved, tuple(dict.fromkeys(hole - bisect_left(cuts, hole) for hole in holes))
