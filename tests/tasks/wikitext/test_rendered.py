import pytest

from benchmarks.wikitext import accuracy, read_sample
from tests.data import shared


@pytest.mark.parametrize(
    ("dump", "exact", "links", "holes"),
    [
        ("german-2013.xml.bz2", 0.995, 0.998, 0.01),
        ("english.xml.bz2", 0.995, 0.998, 0.04),
        ("ukrainian.xml.xz", 0.985, 0.998, 0.04),
        ("friulian.xml.gz", 0.985, 0.995, 0.04),
    ],
)
def test_real_pages_come_out_as_mediawiki_renders_them(dump, exact, links, holes):
    path = shared(f"data/wiki/{dump}")
    figures = accuracy(path, *read_sample(path))
    assert figures["exact"] >= exact
    assert min(figures["link recall"], figures["link precision"]) >= links
    assert figures["markup"] <= 0.0005
    assert figures["holes"] <= holes
