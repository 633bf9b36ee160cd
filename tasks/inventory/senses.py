"""Gathers the senses: those that disambiguation pages list, those that links reveal, a Wiktionary's."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import polars as pl

from sensemill.tasks.inventory.disambiguation import Pages
from sensemill.tasks.inventory.entries import Line, Style, read_entries
from sensemill.tasks.inventory.titles import QUALIFIER, TITLE, unqualified

COLUMNS = ["word", "page", "fragment", "gloss", "group", "origin"]
KEY = ["word", "page", "fragment"]
_FOUND = dict.fromkeys(["word", "target", "fragment", "gloss", "group"], pl.String) | {"runs_on": pl.Boolean}
_WORDS_OF_A_KIND = 3
_QUALIFIER = re.compile(QUALIFIER)
# A missing page with a prefix lies in another namespace or project.
_PREFIXED = r"^[\w -]+:\S"


def listed_senses(paragraphs: Iterable[pl.DataFrame], pages: Pages, style: Style) -> pl.DataFrame:
    """Read the disambiguation pages' paragraphs, in stored order."""
    found = [pl.DataFrame(schema=_FOUND)]
    rows: list[tuple[str | bool, ...]] = []
    for title, lines in groupby(_lines(paragraphs), key=itemgetter(0)):
        word = _QUALIFIER.sub("", title)
        rows += [(word, *entry) for entry in read_entries(word, [Line(*line[1:]) for line in lines], style)]
        if len(rows) > 100_000:
            found, rows = [*found, pl.DataFrame(rows, _FOUND, orient="row")], []
    entries = pages.titles.resolve(pl.concat([*found, pl.DataFrame(rows, _FOUND, orient="row")]))
    # "[[Ortsteil]] von Neustadt" begins like a sense, but so do entries of many other words.
    entries = entries.filter(
        ~pl.col("runs_on") | (pl.col("word").n_unique().over("page", "runs_on") < _WORDS_OF_A_KIND)
    )
    # "Bahn (Begriffsklärung)" exists because "Bahn" is the article on the main sense, listed or not.
    main = pages.disambiguations.select(word=unqualified(pl.col("page")), fragment=pl.lit(""))
    main = pages.titles.resolve(main.with_columns(target="word", gloss=pl.lit(""), group=pl.lit("")))
    main = main.join(pages.titles.articles, on="page", how="semi", maintain_order="left")
    senses = _possible(pl.concat([entries, main], how="diagonal"), pages)
    return (
        senses.unique(KEY, keep="first", maintain_order=True)
        .with_columns(origin=pl.lit("listed"))
        .select(COLUMNS)
    )


def linked_senses(mentions: pl.DataFrame, known: pl.DataFrame, pages: Pages, min_links: int) -> pl.DataFrame:
    """Where enough links with the word lead. A section counts for its article, if that is a sense."""
    whole = pl.col("fragment") == ""
    open_ = _possible(mentions.select(*KEY, "links"), pages).join(known, on=KEY, how="anti")
    open_ = open_.join(known.filter(whole), on=["word", "page"], how="anti")
    enough = pl.col("links") >= min_links
    is_section = ~whole & enough & ~(whole & enough).any().over("word", "page")
    senses = open_.with_columns(fragment=pl.when(is_section).then("fragment").otherwise(pl.lit("")))
    senses = senses.group_by(KEY).agg(pl.col("links").sum()).filter(enough).sort(KEY)
    return senses.with_columns(gloss=pl.lit(""), group=pl.lit(""), origin=pl.lit("linked")).select(COLUMNS)


def wiktionary_senses(meanings: pl.DataFrame, known: pl.DataFrame, pages: Pages) -> pl.DataFrame:
    """The meanings of ambiguous nouns, except those whose definition links to a sense that is known."""
    meanings = meanings.unique(["word", "gloss"], keep="first", maintain_order=True).with_row_index("row")
    meanings = meanings.filter((pl.len().over("word") > 1) | pl.col("word").is_in(known["word"].implode()))
    links = (
        meanings.select("row", "word", target="targets", fragment=pl.lit("")).explode("target").drop_nulls()
    )
    links = links.with_columns(
        pl.col("target").str.head(1).str.to_uppercase() + pl.col("target").str.slice(1)
    )
    links = pages.titles.resolve(
        links.filter(pl.col("target").str.to_lowercase() != pl.col("word").str.to_lowercase())
    )
    short = pl.col("gloss").str.replace_all(r"[()#]", "").str.replace(r"^(.{20,60})[\s,;].{10,}", "$1…")
    new = meanings.join(links.join(known, on=KEY), on="row", how="anti", maintain_order="left").with_columns(
        page=pl.format("{} ({})", "word", short),
        fragment=pl.lit(""),
        group=pl.lit(""),
        origin=pl.lit("wiktionary"),
    )
    alike = pl.len().over("word", "page") > 1
    new = new.with_columns(page=pl.when(alike).then(pl.format("{} ({})", "word", "gloss")).otherwise("page"))
    new = new.join(known, on=KEY, how="anti", maintain_order="left")
    return new.select(*COLUMNS, "is_name", "sentences", entry_id="page_id")


def with_titles(senses: pl.DataFrame, pages: Pages) -> pl.DataFrame:
    return senses.join(pages.titles.articles, on="page", how="left", maintain_order="left").with_columns(
        title=TITLE
    )


def _possible(places: pl.DataFrame, pages: Pages) -> pl.DataFrame:
    """Leave out the places that cannot be a sense."""
    foreign = places.filter(pl.col("page").str.contains(_PREFIXED)).join(
        pages.titles.articles, on="page", how="anti"
    )
    # Where the page is missing, a qualifier that the disambiguation pages here have gives it away.
    qualifier = pl.col("page").str.extract(QUALIFIER)
    usual = pages.disambiguations.select(qualifier.drop_nulls().mode()).to_series().implode()
    excluded = pl.concat([foreign["page"], pages.disambiguations["page"]]).implode()
    unknown = places.filter(qualifier.is_in(usual)).join(pages.titles.articles, on="page", how="anti")["page"]
    return places.filter(
        ~pl.col("page").is_in(excluded), ~pl.col("page").is_in(unknown.implode()), pl.col("page") != ""
    )


def _lines(paragraphs: Iterable[pl.DataFrame]) -> Iterator[tuple]:
    for batch in paragraphs:
        yield from batch.select("title", *Line._fields).iter_rows()
