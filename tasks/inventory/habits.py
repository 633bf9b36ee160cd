"""What a sample of paragraphs reveals about a wiki whose language has no facts."""

import polars as pl

from sensemill.tasks.inventory.disambiguation import Pages
from sensemill.tasks.inventory.mentions import anchored_links

_MIN_ARTICLES = 5
# German and Luxembourgish links begin in lower case far less often than this.
_LOWER_CASE_SHARE = 0.15


def see_also_heading(paragraphs: pl.DataFrame, pages: Pages) -> list[str]:
    """The heading under which most articles list nothing but links, if there is such a custom."""
    items = paragraphs.filter(pl.col("depth") > 0, pl.col("heading") != "")
    bare = anchored_links(items.join(pages.disambiguations, on="page_id", how="anti")).filter(
        pl.col("anchor") == pl.col("text")
    )
    counts = (
        bare.group_by("heading").agg(pl.col("page_id").n_unique()).filter(pl.col("page_id") >= _MIN_ARTICLES)
    )
    return counts.sort("page_id", "heading")["heading"].tail(1).to_list()


def writes_nouns_small(paragraphs: pl.DataFrame) -> bool:
    anchors = anchored_links(paragraphs.filter(depth=0))["anchor"]
    lower, any_case = (int(anchors.str.contains(letter).sum()) for letter in (r"^\p{Ll}", r"^\p{L}"))
    return lower > _LOWER_CASE_SHARE * any_case
