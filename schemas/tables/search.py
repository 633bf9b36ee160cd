"""What full-text search is indexed on."""

import pyarrow as pa

from sensemill.schemas.table import CONTENT_KEY, RULING_ID, Column, Index, Table
from sensemill.schemas.tables.embeddings import FILTER_COLUMNS

# The terms are stemmed already, in the ruling's language, so Lance only splits them.
_AS_WRITTEN = {
    "base_tokenizer": "whitespace",
    "lower_case": False,
    "stem": False,
    "remove_stop_words": False,
    "ascii_folding": False,
    "max_token_length": None,
    "with_position": True,
    "memory_limit": 128,  # MiB per thread while it is built
}

SEARCH_TEXT = Table(
    "search_text",
    "The terms of each section of each ruling.",
    (
        RULING_ID,
        Column("section", pa.string(), "The section"),
        *FILTER_COLUMNS,
        Column("chamber", pa.string(), "The ruling's senate or chamber", nullable=True),
        Column("laws", pa.list_(pa.string()), "Terms for the laws and sections that the whole ruling cites"),
        Column("passage_ids", pa.list_(pa.string()), "The section's passages"),
        Column("terms", pa.string(), "A line of further keys, then a line of terms for each passage"),
        CONTENT_KEY,
    ),
    key=("ruling_id", "section"),
    indexes=(
        Index("terms", "INVERTED", _AS_WRITTEN),
        Index("ruling_id", "BTREE"),
        Index("date", "BTREE"),
        Index("court", "BITMAP"),
        Index("section", "BITMAP"),
        Index("laws", "LABEL_LIST"),
    ),
    internal=True,
    ruling_columns=("ruling_id",),
)

TERM_COUNTS = Table(
    "term_counts",
    "How many rulings of a sample use each term that several of them use.",
    (
        Column("term", pa.uint32(), "A hash of the term; rows are sorted by it. 0 counts the rulings"),
        Column("rulings", pa.int32(), "The rulings that use the term"),
    ),
    internal=True,
)
