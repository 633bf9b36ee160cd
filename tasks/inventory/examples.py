"""Picks the examples: the uses of a word whose sense a link, an article or a dictionary gives away."""

import re

import numpy as np
import polars as pl
import xxhash

from sensemill.schemas.settings.inventory import InventorySettings
from sensemill.tasks.inventory.disambiguation import Pages
from sensemill.tasks.inventory.mentions import after, anchored_links, before
from sensemill.tasks.text.sentences import split_roughly

PARAGRAPH_COLUMNS = ["page_id", "text", "links", "depth", "holes"]
_FOUND = ["row", "word", "sense_id", "text", "start", "end", "page_id", "holes"]
# Shorter list items, as under "See also", say nothing about the word.
_ITEM_WITH_CONTEXT = r"\S+\s+\S+\s+\S+\s+\S"
_LETTER = r"[\p{L}\p{M}]"


class ExampleFinder:
    def __init__(
        self,
        routes: pl.DataFrame,
        forms: pl.DataFrame,
        pages: Pages,
        language: str,
        settings: InventorySettings,
    ) -> None:
        """`routes` lead from word, page, fragment and page_id to a sense_id; null if it was dropped."""
        self._routes, self._forms, self._pages = routes, forms, pages
        self._language, self._settings = language, settings
        places = routes.select("word", "page", "fragment", "sense_id")
        self._articles = places.filter(fragment="").drop("fragment")
        self._sections = places.filter(pl.col("fragment") != "").with_columns(is_section=True)

    def in_paragraphs(self, paragraphs: pl.DataFrame) -> pl.DataFrame:
        """Return rows of `examples`."""
        paragraphs = paragraphs.with_row_index("row").filter(
            ~pl.col("page_id").is_in(self._pages.disambiguations["page_id"].implode()),
            (pl.col("depth") == 0) | pl.col("text").str.contains(_ITEM_WITH_CONTEXT),
        )
        found = self._linked(paragraphs)
        if self._settings.own_article:
            own = self._in_own_articles(paragraphs).join(found, on=["row", "word", "start"], how="anti")
            found = pl.concat([found, own]).sort("row", "start", "sense_id")
        return self._finished(self._without_broken_sentences(found))

    def in_sentences(self, sentences: pl.DataFrame) -> pl.DataFrame:
        """Return rows of `examples` for a dictionary's word, sense_id, text and page_id."""
        return self._finished(self._first_uses(sentences).drop_nulls("start"))

    def _linked(self, paragraphs: pl.DataFrame) -> pl.DataFrame:
        links = anchored_links(paragraphs).filter(pl.col("end") > pl.col("start"))
        if self._settings.any_anchor:
            links = self._pages.titles.resolve(links).join(
                self._routes.select("word", "page").unique(), on="page"
            )
        else:
            anchor, is_shouted = pl.col("anchor"), ~pl.col("text").str.contains(r"\p{Ll}")
            links = links.with_columns(
                anchor=pl.coalesce(pl.when(is_shouted).then(anchor).str.to_titlecase(), anchor)
            ).join(self._forms, on="anchor")
            links = links.filter(~before(1).str.contains(_LETTER), ~after(1).str.contains(_LETTER))
            links = self._pages.titles.resolve(links)
        links = links.join(self._articles, on=["word", "page"], how="left")
        links = links.join(self._sections, on=["word", "page", "fragment"], how="left")
        sense_id = pl.when("is_section").then("sense_id_right").otherwise("sense_id")
        links = links.with_columns(sense_id=sense_id).drop_nulls("sense_id")
        if not self._settings.any_anchor:
            # "Kiefern" may be a word of its own as well as a form of "Kiefer".
            links = links.filter(pl.col("exact") | ~pl.col("exact").any().over("row", "start"))
        return links.select(_FOUND).sort("row", "start", "sense_id")

    def _in_own_articles(self, paragraphs: pl.DataFrame) -> pl.DataFrame:
        senses = self._routes.filter(fragment="").select("word", "sense_id", "page_id").drop_nulls()
        uses = self._first_uses(paragraphs.join(senses, on="page_id"))
        # Where the word is a link, the link tells its sense, which is often another.
        links = anchored_links(paragraphs).select("row", link_start="start", link_end="end")
        linked = uses.join(links, on="row").filter(
            pl.col("start").is_between("link_start", "link_end", "left")
        )
        uses = uses.join(linked, on=["row", "word"], how="anti")
        if self._settings.any_anchor:
            length = pl.col("text").str.len_chars().cast(pl.Int32)
            uses = uses.with_columns(pl.col("start").fill_null(0), pl.col("end").fill_null(length))
        return uses.drop_nulls("start").select(_FOUND)

    def _first_uses(self, texts: pl.DataFrame) -> pl.DataFrame:
        """Add the `start` and `end` of the first form of `word` in `text`, if there is one."""
        forms = self._forms.join(texts, on="word", how="semi").sort("anchor").group_by("word").agg("anchor")
        patterns = {
            word: rf"(?<!\w)(?:{'|'.join(map(re.escape, anchors))})(?!\w)"
            for word, anchors in forms.iter_rows()
        }
        matches = (re.search(patterns[word], text) for word, text in texts.select("word", "text").iter_rows())
        spans = [match.span() if match else (None, None) for match in matches]
        return texts.hstack(pl.DataFrame(spans, {"start": pl.Int32, "end": pl.Int32}, orient="row"))

    def _without_broken_sentences(self, found: pl.DataFrame) -> pl.DataFrame:
        found = found.with_row_index("example")
        broken = [
            example
            for example, text, start, end, holes in found.filter(pl.col("holes").list.len() > 0)
            .select("example", "text", "start", "end", "holes")
            .iter_rows()
            if _has_hole(text, start, end, holes, self._language)
        ]
        return found.filter(~pl.col("example").is_in(broken))

    def _finished(self, found: pl.DataFrame) -> pl.DataFrame:
        settings = self._settings
        if settings.split_by == "article":
            keys = found["page_id"].to_numpy().astype(np.uint64)
        else:
            keys = np.fromiter((xxhash.xxh3_64_intdigest(text.encode()) for text in found["text"]), np.uint64)
        lot = pl.lit(pl.Series(_lots(keys)))
        held_out = pl.when(lot < settings.test_share).then(pl.lit("test"))
        split = held_out.when(lot >= 1 - settings.dev_share).then(pl.lit("dev")).otherwise(pl.lit("train"))
        columns = ["word", "sense_id", "text", "start", "end", "page_id"]
        return found.with_columns(language=pl.lit(self._language), split=split).select(
            "language", *columns, "split"
        )


def _has_hole(text: str, start: int, end: int, holes: list[int], language: str) -> bool:
    """A hole between two sentences counts for both, since it may have begun the one or ended the other."""
    sentences = split_roughly(text, language)
    first = max((close for _, close in sentences if close <= start), default=0)
    last = min((opening for opening, _ in sentences if opening >= end), default=len(text) + 1)
    return any(first <= hole < last for hole in holes)


def _lots(keys: np.ndarray) -> np.ndarray:
    """Scatter keys over [0, 1) with SplitMix64's mixer, which no library update can change."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(factor)
    return (keys >> np.uint64(11)) / 2.0**53
