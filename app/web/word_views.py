"""The ambiguous words, with their senses and examples."""

from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, Depends, Query, Response

from sensemill.infra.store.snapshot import Snapshot, sql_in, sql_text
from sensemill.schemas.tables.rulings import PASSAGES
from sensemill.schemas.tables.senses import SENSE_TAGS
from sensemill.schemas.tables.wiki import EXAMPLES, SENSES
from sensemill.search_senses import query_senses
from sensemill.similarity import ruling_cards
from sensemill.web.edition import Current, NotFound
from sensemill.web.rendering import Reader

api, pages = APIRouter(), APIRouter()

EXAMPLES_PER_SENSE = 3
CONTEXT = 110

Row = dict[str, Any]


@api.get("/words")
def words(
    edition: Current,
    q: Annotated[str, Query(description="The words' first letters")] = "",
    limit: Annotated[int, Query(ge=1, le=10_000)] = 180,
    offset: Annotated[int, Query(ge=0, le=100_000_000)] = 0,
) -> Row:
    """The inventory's words in alphabetical order."""
    found = edition.words.filter(pl.col("folded").str.starts_with(q.strip().lower())).drop("folded")
    return {"q": q, "total": len(found), "limit": limit, "offset": offset} | {
        "words": found.slice(offset, limit).to_dicts()
    }


@api.get("/word")
def word(edition: Current, word: str, language: str = "") -> Row:
    """A word's senses, with examples from the wiki and uses in the rulings."""
    snapshot = edition.snapshot
    known = edition.words.filter(pl.col("folded") == word.strip().lower())["word"].to_list()
    if known and word not in known:
        word = known[0]
    where = f"word = {sql_text(word)}"
    in_language = where + (f" AND language = {sql_text(language)}" if language else "")
    columns = ["sense_id", "language", "title", "gloss", "is_name", "examples"]
    senses = snapshot.table(SENSES, columns, in_language).to_pylist()
    if not senses:
        raise NotFound("no_word", word)
    examples, uses = _examples(snapshot, in_language), _uses(snapshot, where)
    offered = query_senses(snapshot, edition.settings, word, granularity=1)
    counts = {choice.sense_ids[0]: choice.count for found in offered for choice in found.senses}
    for sense in senses:
        sense["example_count"] = sense.pop("examples")
        sense["is_searchable"] = edition.filters_by_sense and sense["sense_id"] in counts
        sense["ruling_count"] = counts.get(sense["sense_id"])
        for name, rows in (("examples", examples), ("uses", uses)):
            sense[name] = [_shorten(row) for row in rows if row["sense_id"] == sense["sense_id"]]
    senses.sort(key=lambda sense: (sense["is_name"], -(sense["ruling_count"] or 0), -sense["example_count"]))
    return {"word": word, "senses": senses}


@pages.get("/words")
def words_page(page: Reader, data: Annotated[Row, Depends(words)]) -> Response:
    return page.render("words.html", **data)


@pages.get("/word")
def word_page(page: Reader, data: Annotated[Row, Depends(word)]) -> Response:
    return page.render("word.html", **data)


def _first_per_sense(rows: pl.LazyFrame) -> list[Row]:
    return rows.group_by("sense_id", maintain_order=True).head(EXAMPLES_PER_SENSE).collect().to_dicts()


def _examples(snapshot: Snapshot, where: str) -> list[Row]:
    """A common word has thousands of examples, so only the texts of the chosen ones are read."""
    examples = []
    for dataset in snapshot.datasets(EXAMPLES):
        rows = pl.DataFrame(dataset.to_table(["sense_id"], where, with_row_id=True))
        if ids := ", ".join(str(row["_rowid"]) for row in _first_per_sense(rows.lazy())):
            examples += dataset.to_table(
                ["sense_id", "text", "start", "end"], f"_rowid IN ({ids})"
            ).to_pylist()
    return examples


def _uses(snapshot: Snapshot, where: str) -> list[Row]:
    """The surest tags of each sense, from different rulings."""
    columns = ["sense_id", "ruling_id", "passage_id", "start", "end", "probability"]
    tags = pl.DataFrame(snapshot.table(SENSE_TAGS, columns, where)).lazy().drop_nulls("sense_id")
    surest = tags.sort("probability", "passage_id", "start", descending=[True, False, False])
    uses = _first_per_sense(surest.unique(["sense_id", "ruling_id"], keep="first", maintain_order=True))
    ruling_ids = {use["ruling_id"] for use in uses}
    where = (
        f"{sql_in('ruling_id', ruling_ids)} AND {sql_in('passage_id', (use['passage_id'] for use in uses))}"
    )
    texts = dict(pl.DataFrame(snapshot.table(PASSAGES, ["passage_id", "text"], where)).iter_rows())
    cards = ruling_cards(snapshot, ruling_ids)
    return [cards[use["ruling_id"]] | use | {"text": texts[use["passage_id"]]} for use in uses]


def _shorten(row: Row) -> Row:
    """Keep whole words around the span, and move the span with them."""
    text, start, end = row["text"], row["start"], row["end"]
    before, after = text[:start], text[end:]
    if len(before) > CONTEXT:
        before = "… " + before[-CONTEXT:].split(" ", 1)[-1]
    if len(after) > CONTEXT:
        after = after[:CONTEXT].rsplit(" ", 1)[0] + " …"
    return row | {
        "text": before + text[start:end] + after,
        "start": len(before),
        "end": len(before) + end - start,
    }
