"""Finds the links whose anchor is a form of an ambiguous word, and counts where they lead."""

from collections.abc import Iterable

import polars as pl

from sensemill.tasks.inventory.titles import Titles
from sensemill.tasks.text.forms import capitalises_nouns, inflected_forms, lower_first, upper_first

CONTEXT_RADIUS = 80
CONTEXT_CHARACTERS = 1000
_KEY = ["word", "page", "fragment"]


def forms_of(words: Iterable[str], language: str, inflected: bool) -> pl.DataFrame:
    """Pair each `anchor` with the words that it is a form of. `exact` tells the word from its inflections."""
    any_case = not capitalises_nouns(language)
    rows = [
        (anchor, word, form == word)
        for word in words
        for form in (inflected_forms(word, language) if inflected else [word])
        for anchor in ({form, lower_first(form), upper_first(form)} if any_case else [form])
    ]
    schema = {"anchor": pl.String, "word": pl.String, "exact": pl.Boolean}
    return (
        pl.DataFrame(rows, schema, orient="row")
        .sort("anchor", "exact", "word")
        .unique(["anchor", "word"], keep="last", maintain_order=True)
    )


def anchored_links(paragraphs: pl.DataFrame) -> pl.DataFrame:
    """One row per link, with its paragraph's columns and its `anchor`."""
    return (
        paragraphs.filter(pl.col("links").list.len() > 0)
        .explode("links")
        .unnest("links")
        .with_columns(anchor=pl.col("text").str.slice(pl.col("start"), pl.col("end") - pl.col("start")))
    )


def before(characters: int) -> pl.Expr:
    start = (pl.col("start") - characters).clip(0)
    return pl.col("text").str.slice(start, pl.col("start") - start)


def after(characters: int) -> pl.Expr:
    return pl.col("text").str.slice(pl.col("end"), characters)


class MentionCounter:
    """By word, page and fragment: `links`, how many are `capitalised` or `lower`, and some `context`."""

    def __init__(self, forms: pl.DataFrame, titles: Titles) -> None:
        # "Kiefern" has a disambiguation page of its own, so its links say nothing about "Kiefer".
        self._forms = forms.filter(pl.col("exact") | ~pl.col("exact").any().over("anchor"))
        self._titles = titles
        self._counted: list[pl.DataFrame] = []

    def add(self, paragraphs: pl.DataFrame) -> None:
        links = anchored_links(paragraphs.select("text", "links"))
        links = self._titles.resolve(links.join(self._forms, on="anchor", maintain_order="left"))
        inside = pl.col("before").str.contains(r"[\w,] $")
        counts = links.with_columns(before=before(CONTEXT_RADIUS)).select(
            *_KEY,
            links=pl.lit(1, pl.Int64),
            capitalised=(inside & pl.col("anchor").str.contains(r"^\p{Lu}")).cast(pl.Int64),
            lower=pl.col("anchor").str.contains(r"^\p{Ll}").cast(pl.Int64),
            context=pl.col("before") + after(CONTEXT_RADIUS),
        )
        self._counted.append(_summed(counts))
        if sum(map(len, self._counted[1:])) > len(self._counted[0]):
            self._counted = [self.total()]

    def total(self) -> pl.DataFrame:
        return _summed(pl.concat(self._counted))


def _summed(counts: pl.DataFrame) -> pl.DataFrame:
    context = pl.col("context").head(CONTEXT_CHARACTERS // CONTEXT_RADIUS).str.join(" ")
    summed = counts.group_by(_KEY).agg(pl.col("links", "capitalised", "lower").sum(), context)
    # Appending nothing copies the slice, which lets go of the paragraphs behind it.
    return summed.with_columns(pl.col("context").str.slice(0, CONTEXT_CHARACTERS) + "")
