import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.schemas.errors import RecordError
from sensemill.tasks.wiki import pages
from sensemill.tasks.wiki.pages import OPENING, PageCutter, read_page
from tests.dumps import FOOTER, header, page, revision

HISTORY = revision("old", 1, 2001) + revision("newest", 2, 2020) + revision("imported later", 3, 2005)
DUMP = (
    header()
    + page(1, "Ä", "eins <page> & zwei")
    + page(2, "B", revisions=HISTORY)
    + page(3, "C", redirect="Ä")
    + FOOTER
).encode()


def read(xml):
    return read_page(xml.encode().removeprefix(OPENING))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.integers(0, len(DUMP)), max_size=8), st.integers(1, 300))
def test_pieces_cut_anywhere_give_each_page_once(cuts, chunk_bytes):
    bounds = [0, *sorted(cuts), len(DUMP)]
    found, edges = [], b""
    for start, end in itertools.pairwise(bounds):
        piece = DUMP[start:end]
        cutter = PageCutter(piece[at : at + chunk_bytes] for at in range(0, len(piece), chunk_bytes))
        found += cutter
        edges += cutter.edges
    found += PageCutter([edges + OPENING])
    assert sorted(map(read_page, found)) == [
        (1, 1, "Ä", "eins <page> & zwei", None),
        (2, 2, "B", "newest", None),
        (3, 3, "C", "#WEITERLEITUNG [[Ä]]", "Ä"),
    ]


def test_a_long_history_is_never_held_whole():
    revisions = (revision("x" * 1000, number, 2000 + number).encode() for number in range(500))
    cutter = PageCutter([b"<page><title>A</title>", *revisions])
    assert list(cutter) == []
    assert len(cutter.edges) < 2000


def test_an_endless_page_costs_that_page(monkeypatch):
    monkeypatch.setattr(pages, "MAX_PAGE_BYTES", 10_000)
    xml = (page(1, "A", "x" * 100_000) + page(2, "B", "kurz")).encode() + OPENING
    long, short = PageCutter(xml[at : at + 1000] for at in range(0, len(xml), 1000))
    assert read_page(short).text == "kurz"
    with pytest.raises(RecordError, match="too long"):
        read_page(long)


@pytest.mark.parametrize(
    ("text", "element", "target"),
    [
        ("#redirect[[Eisenbahn]]", "Eisenbahn", "Eisenbahn"),
        ("#WEITERLEITUNG [[Eisenbahn]]", "Eisenbahn", "Eisenbahn"),
        ("#ПЕРЕНАПРАВЛЕННЯ [[eisenbahn#Netz]]", "Eisenbahn", "Eisenbahn#Netz"),
        ("#REDIRECT: [[Eisenbahn|Bahn]]", None, "Eisenbahn"),
        ("#Siehe [[Eisenbahn]]", None, None),
    ],
)
def test_redirects(text, element, target):
    assert read(page(1, "A", text, redirect=element)).redirect == target


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("<text>x</text>", '<text deleted="deleted" />', "no text"),
        ("<text>x</text>", '<text bytes="9" id="3" />', "stub"),
        ("<id>1</id><rev", "<rev", "no id"),
        ("x</text>", "a & b</text>", "broken XML"),
        ("x</text>", "&secret;</text>", "broken XML"),
        ("</page>", "", "end is missing"),
    ],
)
def test_a_bad_page_says_why(old, new, reason):
    with pytest.raises(RecordError, match=reason):
        read(page(1, "A", "x").replace(old, new))
