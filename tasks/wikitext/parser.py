"""Wikitext to paragraphs with links, as MediaWiki renders them."""

import html
import re
from functools import lru_cache
from typing import NamedTuple

from sensemill.tasks.wikitext import marks
from sensemill.tasks.wikitext.blocks import HEADING, split_blocks
from sensemill.tasks.wikitext.embeds import strip_embeds, strip_web_links
from sensemill.tasks.wikitext.emphasis import strip_emphasis
from sensemill.tasks.wikitext.links import Link, resolve_links
from sensemill.tasks.wikitext.marks import GAP, LITERALS, TRAIL_END
from sensemill.tasks.wikitext.site import Site
from sensemill.tasks.wikitext.tables import strip_tables
from sensemill.tasks.wikitext.tags import strip_html, strip_opaque
from sensemill.tasks.wikitext.templates import expand_templates

_SWITCH = re.compile(r"__[^\W\d_a-z]{2,30}+(?:_[^\W\d_a-z]{1,30}+){0,4}+__")
_ENTITY = re.compile(r"&#?\w{1,32};")
_SPACES = re.compile("  +")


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


def parse_wikitext(
    text: str, language: str = "de", *, site: Site | None = None, title: str = ""
) -> list[Paragraph]:
    """The paragraphs and list items of one page, without tables, captions and footnotes.

    `site` describes the wiki, where its dump is at hand. `title` is the page's own title: it fills
    `{{PAGENAME}}` and is the target of links such as `[[#History]]`.
    """
    site = site or Site.of(language)
    text = strip_opaque(_clean(text))
    text = strip_tables(expand_templates(text, site, title))
    text = strip_web_links(strip_emphasis(strip_html(strip_embeds(text, site))))
    texts, depths = split_blocks(_SWITCH.sub(GAP, text))
    paragraphs = []
    heading = ""
    for block, depth in zip(_characters("\n".join(texts)).split("\n"), depths, strict=False):
        plain, links, holes = resolve_links(block, site, title)
        if depth == HEADING:
            heading = plain
        elif plain:
            paragraphs.append(
                Paragraph(plain, links, "item" if depth else "paragraph", depth, heading, holes)
            )
    return paragraphs


def _clean(text: str) -> str:
    for mark in (*marks.ALL, "\r", "\ufeff"):
        if mark in text:
            text = text.replace(mark, "")
    return f"\n{text}\n"


def _characters(text: str) -> str:
    """Close the gaps, decode entities and make every run of spaces one."""
    text = text.replace("]]" + GAP, "]]" + TRAIL_END).replace(GAP, "")
    text = _ENTITY.sub(lambda entity: _character(entity[0]), text.replace("&nbsp;", " "))
    return _SPACES.sub(" ", text.replace("\t", " ").replace("\xa0", " "))


@lru_cache(maxsize=4096)
def _character(entity: str) -> str:
    character = html.unescape(entity)
    if character.endswith(";") and len(character) > 1:
        return entity
    return " " if character.isspace() else LITERALS.get(character, character)
