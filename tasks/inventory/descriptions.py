"""Gives each sense a gloss, and tells proper names from common words."""

import polars as pl

from sensemill.schemas.facts import language_facts
from sensemill.tasks.inventory.disambiguation import ARTICLE, Batches
from sensemill.tasks.inventory.titles import QUALIFIER
from sensemill.tasks.text.sentences import split_roughly

_NOTHING = r"[^\s\S]"
_LIFE_DATES = r"\([^()]{0,80}(([*†]|\b(born|died) )[^()]{0,20}\d{3}|\d{3}\s?[–-][^()]{0,20}\d{3}\))"
_YEAR = r"\b(1[0-9]|20)\d\d\b"
_MIN_ANCHORS = 3


def described(senses: pl.DataFrame, pages: Batches, language: str, case_tells: bool) -> pl.DataFrame:
    """Add `definition`, and complete `gloss` and `is_name`.

    `case_tells`: the language writes common nouns in lower case, so that a capital marks a name.
    """
    facts = language_facts(language, "inventory.toml")
    names = facts.get("names", {})
    senses = senses.join(_articles(senses, pages, language), on="page_id", how="left", maintain_order="left")
    is_whole = pl.col("fragment") == ""
    senses = senses.with_columns(pl.when(is_whole).then(pl.col("definition", "is_marked")))
    gloss, qualifier = pl.col("gloss"), pl.col("page").str.extract(QUALIFIER)
    definition = pl.col("definition").str.replace_all(r"\s*\([^()]*\)", "")
    subject = f"^.{{1,80}}?(?:{facts.get('copula', _NOTHING)})"
    predicate = pl.when(definition.str.contains(subject)).then(definition.str.replace(subject, ""))
    description = "|".join(names.get("descriptions", [_NOTHING]))
    # "Schnitt (Film)" is no film. Such a sense gives itself away by how it is defined, or linked.
    is_common = pl.col("definition").str.contains(names.get("common", _NOTHING)).fill_null(False)
    if case_tells:
        is_common |= pl.col("lower") >= pl.max_horizontal(_MIN_ANCHORS, pl.col("capitalised"))
    signs = [
        pl.col("is_marked"),
        qualifier.str.contains(f"^(?:{names.get('qualifiers', _NOTHING)})$|{_YEAR}"),
        gloss.str.contains(rf"^(?:{_LIFE_DATES}|\(\d{{4}}\))|{description}"),
        pl.col("definition").str.contains(f"^[^(]{{1,60}}{_LIFE_DATES}"),
        predicate.str.contains(description),
        pl.col("group").str.contains(names.get("groups", _NOTHING)),
    ]
    if case_tells:
        signs.append(_is_capitalised())
    is_name = pl.any_horizontal(signs).fill_null(False) & ~is_common
    return senses.with_columns(
        is_name=pl.coalesce("is_name", is_name),
        gloss=pl.when(gloss.str.contains(r"\p{L}{2}"))
        .then(gloss)
        .otherwise(pl.coalesce("definition", "title")),
    ).drop("is_marked", "group")


def _is_capitalised() -> pl.Expr:
    """Judge by how links write the word inside a sentence, or else by the title's last word or qualifier."""
    seen = pl.col("capitalised") + pl.col("lower")
    is_acronym = pl.col("word").str.contains(r"^\p{Lu}{2}")
    by_title = pl.col("page").str.contains(r"\s\p{Lu}\p{Ll}+( \(.*\))?$|\(\p{Lu}\p{Ll}[^()]*\)$")
    return (
        pl.when((seen >= _MIN_ANCHORS) & ~is_acronym)
        .then(pl.col("capitalised") > 0.8 * seen)
        .otherwise(by_title)
    )


def _articles(senses: pl.DataFrame, pages: Batches, language: str) -> pl.DataFrame:
    """The first sentence of each sense's article, and whether a template or category marks it as a name's."""
    markers = language_facts(language, "inventory.toml").get("names", {}).get("markers", _NOTHING)
    is_marker = pl.element().str.contains(f"^(?:{markers})$")
    wanted = senses["page_id"].drop_nulls().unique().implode()
    found = []
    for batch in pages(["page_id", "lead", "templates", "categories"], f"namespace = {ARTICLE}"):
        batch = batch.filter(pl.col("page_id").is_in(wanted))
        definitions = [_first_sentence(lead, language) for lead in batch["lead"]]
        found.append(
            batch.select(
                "page_id",
                definition=pl.Series(definitions, dtype=pl.String),
                is_marked=pl.concat_list("templates", "categories").list.eval(is_marker).list.any(),
            )
        )
    return pl.concat(found)


def _first_sentence(lead: str, language: str) -> str | None:
    return next((lead[start:end] for start, end in split_roughly(lead, language)), None)
