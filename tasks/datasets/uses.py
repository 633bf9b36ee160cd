"""The rows of a sense-annotated dataset: one for each tagged use of a word."""

from collections.abc import Iterator

import polars as pl
import pyarrow as pa
import xxhash

from sensemill.schemas.table import END, PASSAGE_ID, RULING_ID, START, Column, Table
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS
from sensemill.schemas.tables.senses import SENSE_TAGS

SPLITS = ("train", "dev", "test")
_BATCH_BYTES = 16 << 20


def _columns(table: Table, *names: str) -> list[Column]:
    return [column for column in table.columns if column.name in names]


USES = Table(
    "uses",
    "One row per tagged use of a word, in the order of the text.",
    (
        *_columns(SENSE_TAGS, "word", "sense_id", "probability"),
        Column("title", pa.string(), "The sense's title; null when no listed sense fits", nullable=True),
        *_columns(PASSAGES, "section", "text"),
        START,
        END,
        PASSAGE_ID,
        RULING_ID,
        *_columns(RULINGS, "court", "date", "language"),
        Column("split", pa.string(), "`train`, `dev` or `test`; the same for a whole ruling"),
    ),
    key=("passage_id", "start"),
)


def split_of(ruling_id: str) -> str:
    """A tenth each for `dev` and `test`. Only the source's own id counts, so no ruling ever changes sides."""
    lot = xxhash.xxh3_64_intdigest(ruling_id.partition(":")[2].encode()) % 10
    return {0: "test", 1: "dev"}.get(lot, "train")


def join_uses(
    tags: pl.DataFrame, passages: pl.DataFrame, rulings: pl.DataFrame, titles: pl.DataFrame
) -> pl.DataFrame:
    named = titles.join(tags.select("sense_id"), on="sense_id", how="semi")
    return (
        tags.join(passages, on="passage_id")
        .join(rulings, on="ruling_id")
        .join(named, on="sense_id", how="left")
        # A newer wiki may have dropped a sense since the rulings were tagged.
        .with_columns(title=pl.coalesce("title", "sense_id"))
        .sort("ruling_id", "position", "start")
        .select(USES.schema.names)
    )


def in_batches(uses: pl.DataFrame) -> Iterator[pa.RecordBatch]:
    """Polars shares one text among a passage's rows. Arrow copies it for each, so convert a few at a time."""
    pieces = uses["text"].str.len_bytes().cast(pl.Int64).cum_sum() // _BATCH_BYTES
    start = 0
    for length in pieces.unique_counts():
        yield from uses.slice(start, length).to_arrow().cast(USES.schema).to_batches()
        start += length
