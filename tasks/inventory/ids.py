"""Sense ids, which outlast renames and newer dumps."""

import polars as pl

from sensemill.schemas.digests import digest

_PLACE = (
    pl.when(pl.col("fragment") == "")
    .then(pl.col("page_id").cast(pl.String))
    .otherwise(pl.format("{}#{}", "page_id", "fragment"))
)


def with_ids(senses: pl.DataFrame, history: pl.DataFrame, language: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Add `sense_id`, and return the new `sense_ids` table too.

    An id is made from the article's id, which a rename keeps. A sense that had another id keeps that:
    its article has since been written, or deleted, or made anew.
    """
    senses = senses.with_columns(place=_PLACE)
    unwritten = senses["title"].filter(senses["place"].is_null()).unique()
    digests = pl.Series([f"t{digest(title)[:12]}" for title in unwritten], dtype=pl.String)
    own = pl.coalesce("place", pl.col("title").replace(unwritten, digests))
    senses = senses.with_columns(
        fresh=pl.format("{}:{}:{}", pl.lit(language), "word", own), sense_id=pl.lit(None, pl.String)
    )
    for column in ("place", "title"):
        senses = _inherit(senses, history, column)
    # An inherited id may be the one that a newcomer would get.
    taken = pl.col("fresh").is_in(senses["sense_id"].drop_nulls().implode())
    fresh = pl.when(taken).then(pl.format("{}:{}", "fresh", "title")).otherwise("fresh")
    senses = senses.with_columns(sense_id=pl.coalesce("sense_id", fresh))
    history = pl.concat([senses.select(history.columns), history])
    return senses.drop("place", "fresh"), history.unique(["word", "title"], keep="first", maintain_order=True)


def _inherit(senses: pl.DataFrame, history: pl.DataFrame, column: str) -> pl.DataFrame:
    free = history.join(senses, on="sense_id", how="anti", maintain_order="left")
    earlier = free.unique(["word", column], keep="first", maintain_order=True).select(
        "word", column, earlier="sense_id"
    )
    senses = senses.join(earlier, on=["word", column], how="left", maintain_order="left")
    claim = pl.when(pl.col("sense_id").is_null()).then("earlier")
    return senses.with_columns(
        sense_id=pl.coalesce("sense_id", pl.when(claim.is_first_distinct()).then(claim))
    ).drop("earlier")
