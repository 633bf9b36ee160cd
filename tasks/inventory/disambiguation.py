"""Finds the disambiguation pages: by switch, template, page property or category, never by title."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import polars as pl

from sensemill.schemas.facts import language_facts
from sensemill.schemas.settings.inventory import InventorySettings
from sensemill.tasks.inventory.titles import Titles
from sensemill.tasks.text.forms import upper_first

ARTICLE, MESSAGE, TEMPLATE, CATEGORY = 0, 8, 10, 14
# Nearly every Wikipedia keeps these English names, if only as redirects.
COMMON_TEMPLATES = ("Disambig", "Disambiguation")
# The parent category in English and the Romance languages, as in "Disambiguazion".
COMMON_CATEGORY = r"^D[ie]sambigua\w+$"

Batches = Callable[[list[str], str | None], Iterable[pl.DataFrame]]
"""Streams these columns of a stored table's rows, or of those that meet an SQL condition."""


@dataclass(frozen=True)
class Pages:
    titles: Titles
    disambiguations: pl.DataFrame
    """page_id and page."""


def survey(pages: Batches, sql: Batches, language: str, settings: InventorySettings) -> Pages:
    """Read the wiki's titles, and tell which are disambiguation pages."""
    templates, categories = _markers(pages, language, settings)
    in_category = pl.element().is_in(categories) | pl.element().str.contains(COMMON_CATEGORY)
    is_marked = (
        pl.col("marked")
        | pl.col("templates").list.eval(pl.element().is_in(templates)).list.any()
        | pl.col("categories").list.eval(in_category).list.any()
    )
    kept = ["page_id", "title", "redirect", "fragment"]
    articles = pl.concat(
        batch.select(*kept, marked=is_marked)
        for batch in pages([*kept, "marked", "templates", "categories"], f"namespace = {ARTICLE}")
    )
    articles = _with_sql(articles, sql, categories)
    marked = articles.filter("marked", pl.col("redirect").is_null()).select("page_id", page="title")
    return Pages(Titles(articles.select(kept)), marked)


def _markers(pages: Batches, language: str, settings: InventorySettings) -> tuple[list[str], list[str]]:
    """Name the templates that make a disambiguation page, and the categories that only they add."""
    facts = language_facts(language, "inventory.toml")
    columns = ["namespace", "title", "redirect", "marked", "templates", "categories"]
    sources = pl.concat(pages(columns, f"namespace != {ARTICLE}"))
    listed = sources.filter(namespace=MESSAGE)["templates"].explode().drop_nulls()
    sources = sources.filter(namespace=TEMPLATE)
    names = {*COMMON_TEMPLATES, *facts.get("templates", []), *map(_bare, settings.disambiguation_templates)}
    names |= {*listed, *sources.filter("marked")["title"]}
    uses = sources.select("title", used=pl.concat_list("templates", "redirect")).explode("used")
    while new := set(uses.filter(pl.col("used").is_in(list(names)))["title"]) - names:
        names |= new
    added = sources.select("categories", marks=pl.col("title").is_in(list(names))).explode("categories")
    exclusive = added.drop_nulls().group_by("categories").agg(pl.col("marks").all()).filter("marks")
    given = map(_bare, settings.disambiguation_categories)
    return sorted(names), sorted({*facts.get("categories", []), *given, *exclusive["categories"]})


def _bare(name: str) -> str:
    return upper_first(name.rpartition(":")[2].replace("_", " ").strip("{}[] "))


def _with_sql(articles: pl.DataFrame, sql: Batches, categories: list[str]) -> pl.DataFrame:
    """Add the marks and the redirects that the SQL tables know of."""
    spaced = pl.col("name", "fragment").str.replace_all("_", " ", literal=True)

    def rows(table: str, *conditions: pl.Expr) -> pl.DataFrame:
        batches = sql(["id", "namespace", "name", "fragment", "target_id"], f"`table` = '{table}'")
        return pl.concat(batch.with_columns(spaced).filter(*conditions) for batch in batches)

    is_article = pl.col("namespace") == ARTICLE
    named = pl.col("name").is_in(categories) | pl.col("name").str.contains(COMMON_CATEGORY)
    targets = rows("linktarget", pl.col("namespace") == CATEGORY, named)["id"].to_list()
    members = rows("categorylinks", named | pl.col("target_id").is_in(targets))
    marked = pl.concat([members, rows("page_props", pl.col("name") == "disambiguation")])
    redirects = rows("redirect", is_article)
    if marked.is_empty() and redirects.is_empty():
        return articles
    # The page table, where given, says what an id means: an import into another wiki renumbers pages.
    titles = rows("page", is_article).select("id", title="name")
    titles = articles.select("title", id="page_id") if titles.is_empty() else titles
    redirects = redirects.join(titles, on="id").select(
        "title", page_id="id", redirect="name", fragment=pl.col("fragment").fill_null("")
    )
    known = articles.drop_nulls("redirect")
    articles = pl.concat([articles, redirects.join(known, on="title", how="anti")], how="diagonal")
    marked_titles = titles.join(marked, on="id", how="semi")["title"].implode()
    articles = articles.unique("title", keep="last", maintain_order=True)
    return articles.with_columns(
        marked=pl.col("marked").fill_null(False) | pl.col("title").is_in(marked_titles)
    )
