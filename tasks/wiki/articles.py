"""Turns one piece of a dump into rows: paragraphs, pages, dictionary senses and rejects."""

from collections.abc import Container, Iterable, Sequence
from itertools import count
from pathlib import PurePath
from typing import Any

import pyarrow as pa

from sensemill.schemas.errors import RecordError
from sensemill.schemas.table import Table
from sensemill.schemas.tables.accounts import REJECTS
from sensemill.schemas.tables.wiki import WIKI_PAGES, WIKI_PARAGRAPHS, WIKTIONARY_SENSES
from sensemill.tasks.collector import collector_paused
from sensemill.tasks.wiki import markers
from sensemill.tasks.wiki.dump import Wiki
from sensemill.tasks.wiki.pages import Page, describe, namespace_of, read_page
from sensemill.tasks.wiki.wiktionary import noun_senses
from sensemill.tasks.wikitext.parser import parse_wikitext
from sensemill.tasks.wikitext.site import TEMPLATE, Site

ARTICLE, MESSAGE = 0, 8
# Before `__DISAMBIG__`, a wiki listed its disambiguation templates in this message.
TEMPLATE_LIST = b":Disambiguationspage</title>"
LEAD_CHARACTERS = 400

Row = tuple[Any, ...]


# Rows hold no cycles, and looking for some in them would take a fifth of the time.
@collector_paused()
def read_pages(
    pages: Iterable[bytes], file: str, wiki: Wiki, repeats: Container[int] = ()
) -> dict[Table, pa.Table]:
    """Read the pages' XML. A page that fails costs that page.

    `repeats` are the positions in `wiki_pages`, from an earlier call, of the pages to set aside.
    """
    site = Site.of(wiki.language, wiki.namespaces, wiki.first_letter_case)
    content = WIKTIONARY_SENSES if wiki.is_wiktionary else WIKI_PARAGRAPHS
    rows: dict[Table, list[Row]] = {content: [], WIKI_PAGES: [], REJECTS: []}
    positions = count()
    for xml in pages:
        try:
            page_row, content_rows = _read(xml, wiki, site)
            if page_row and next(positions) in repeats:
                raise RecordError("the dump holds this page again, in the same or a newer revision")
        except Exception as error:
            reason = str(error) if isinstance(error, RecordError) else f"the parser failed: {error!r}"
            rows[REJECTS].append((f"{PurePath(file).name}, {describe(xml)}", reason))
            continue
        rows[WIKI_PAGES] += [page_row] if page_row else []
        rows[content] += content_rows
    if wiki.is_wiktionary:
        del rows[WIKI_PAGES]
    return {table: _arrow(table, values) for table, values in rows.items()}


def _read(xml: bytes, wiki: Wiki, site: Site) -> tuple[Row | None, Sequence[Row]]:
    namespace = namespace_of(xml, wiki)
    if wiki.is_wiktionary:
        return None, noun_senses(read_page(xml), site) if namespace == ARTICLE else []
    if namespace == ARTICLE:
        return _article(read_page(xml), wiki, site)
    if namespace == TEMPLATE:
        page = read_page(xml)
        source = markers.transcluded(page.text)
        return _page_row(page, TEMPLATE, site, source, markers.outermost_templates(source, site)), []
    if namespace == MESSAGE and TEMPLATE_LIST in xml:
        page = read_page(xml)
        return _page_row(
            page, MESSAGE, site, "", markers.linked_templates(markers.visible(page.text), site)
        ), []
    return None, []


def _article(page: Page, wiki: Wiki, site: Site) -> tuple[Row, list[Row]]:
    page_id, revision_id, title, text, redirect = page
    if redirect is not None:
        return _page_row(page, ARTICLE, site, "", []), []
    paragraphs = parse_wikitext(text, wiki.language, site=site, title=title)
    lead = next((p.text for p in paragraphs if not p.depth and not p.heading), "")[:LEAD_CHARACTERS]
    source = markers.visible(text)
    return _page_row(page, ARTICLE, site, source, markers.templates(source, site), lead), [
        (wiki.name, page_id, revision_id, title, p.text, p.links, p.depth, p.is_term, p.heading, p.holes)
        for p in paragraphs
    ]


def _page_row(
    page: Page, namespace: int, site: Site, source: str, templates: list[str], lead: str = ""
) -> Row:
    title = page.title.partition(":")[2] if namespace else page.title
    redirect, fragment = site.split_title(page.redirect) if page.redirect else (None, "")
    if redirect and namespace:
        redirect = markers.bare_title(redirect, site, namespace)
    marks = (templates, markers.categories(source, site), markers.is_marked(source))
    return (page.page_id, page.revision_id, namespace, title, redirect, fragment, *marks, lead)


def _arrow(table: Table, rows: list[Row]) -> pa.Table:
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(table.schema)))
