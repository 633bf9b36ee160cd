"""Finds the pages in a piece of a dump, and reads each one's newest revision."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lxml import etree

from sensemill.schemas.errors import RecordError
from sensemill.tasks.wiki.dump import XML, Wiki

# MediaWiki saves no page above 2 MB, and lxml reads no text above 10 MB.
MAX_PAGE_BYTES = 16 << 20
OPENING = b"<page>"
_GAP = b"\0gap\0"
_TIMESTAMP = re.compile(rb"<timestamp>([^<]*)")
_NAMESPACE = re.compile(rb"<ns>(-?[0-9]{1,9})</ns>")
_TITLE = re.compile(rb"<title>([^<]{1,1000})")
_ID = re.compile(rb"<id>([0-9]{1,18})<")
_REDIRECT = re.compile(r"\s*+#([^\W\d]++)\s*+:?\s*+\[\[([^\[\]|\n]++)")


class Page(NamedTuple):
    page_id: int
    revision_id: int
    title: str
    text: str
    redirect: str | None
    """The target as written, with its fragment."""


class PageCutter:
    """Yields the pages that are whole within a piece, and keeps what lies before and after them.

    The `edges` of all pieces, joined in order, are a small dump of exactly the pages that were cut.
    """

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = chunks
        self.edges = b""
        self.count = 0

    def __iter__(self) -> Iterator[bytes]:
        head = None
        rest = b""
        for chunk in self._chunks:
            *whole, rest = (rest + chunk).split(OPENING)
            if head is None and whole:
                head = _newest_only(whole.pop(0)) + OPENING
            self.count += len(whole)
            yield from whole
            rest = _newest_only(rest)
            if len(rest) > MAX_PAGE_BYTES:
                rest = rest[:4096] + _GAP + rest[-len(OPENING) :]
        self.edges = (head or b"") + rest


def namespace_of(xml: bytes, wiki: Wiki) -> int:
    """Tell a page's namespace without parsing it. Old schemas give it only in the title."""
    if found := _NAMESPACE.search(xml, 0, 2000):
        return int(found[1])
    prefix, colon, _ = _title(xml).partition(":")
    return next((key for key, name in wiki.namespaces.items() if colon and name == prefix), 0)


def describe(xml: bytes) -> str:
    """Name a page that may be unreadable."""
    found = _ID.search(xml, 0, 2000)
    return f"page {found[1].decode() if found else '?'} ({_title(xml)})"


def read_page(xml: bytes) -> Page:
    try:
        page = etree.fromstring(OPENING + _newest_only(xml).rpartition(b"</page>")[0] + b"</page>", XML)
    except etree.XMLSyntaxError as error:
        raise RecordError("the page is too long" if _GAP in xml else f"broken XML: {error.msg}") from error
    fields = {child.tag: child for child in page}
    revision = {child.tag: child for child in fields.get("revision", ())}
    if "text" not in revision or revision["text"].get("deleted"):
        raise RecordError("the page has no text, or its end is missing")
    text = revision["text"].text or ""
    if not text and revision["text"].get("bytes", "0") != "0":
        raise RecordError("the page's text is not in this file, as in a stub dump")
    if "title" not in fields or not fields["title"].text:
        raise RecordError("the page has no title")
    redirect = _redirect(fields.get("redirect"), text)
    return Page(_id(fields.get("id")), _id(revision.get("id")), fields["title"].text, text, redirect)


def _id(element: etree._Element | None) -> int:
    if element is None or not re.fullmatch(r"\s*[0-9]{1,18}\s*", element.text or ""):
        raise RecordError("the page or its revision has no id")
    return int(element.text or "")


def _redirect(element: etree._Element | None, text: str) -> str | None:
    """The element says that a page redirects, in any language; only the text has the fragment."""
    written = _REDIRECT.match(text)
    if element is None:
        return written[2] if written and written[1].upper() == "REDIRECT" else None
    target, mark, fragment = (written[2] if written else "").partition("#")
    return (element.get("title") or target) + mark + fragment


def _title(xml: bytes) -> str:
    found = _TITLE.search(xml, 0, 2000)
    return html.unescape(found[1].decode(errors="replace")) if found else ""


def _newest_only(xml: bytes) -> bytes:
    """Drop the whole revisions that a newer one follows or precedes. The rest may be a cut page."""
    start = xml.find(b"<revision>")
    if start < 0 or xml.find(b"<revision>", start + 1) < 0:
        return xml
    *revisions, rest = xml[start:].split(b"</revision>")
    if not revisions:
        return xml
    newest = max(reversed(revisions), key=lambda revision: _TIMESTAMP.findall(revision, 0, 2000)[:1])
    return xml[:start] + newest + b"</revision>" + rest
