"""Vectors, one partition per encoder."""

import pyarrow as pa

from sensemill.schemas.table import CONTENT_KEY, PASSAGE_ID, RULING_ID, Column, Index, Table

WHOLE_RULING = "all"

ENCODER = Column("encoder", pa.string(), "The model that made the vector")
VECTOR = Column("vector", pa.list_(pa.float32()), "The vector, of length 1")
FILTER_COLUMNS = (
    Column("court", pa.string(), "The ruling's court, repeated so that a search can filter", nullable=True),
    Column("date", pa.date32(), "The ruling's date, repeated so that a search can filter", nullable=True),
)

EMBEDDINGS = Table(
    "embeddings",
    "One vector per passage.",
    (
        PASSAGE_ID,
        RULING_ID,
        Column("section", pa.string(), "The passage's section"),
        *FILTER_COLUMNS,
        ENCODER,
        VECTOR,
        CONTENT_KEY,
    ),
    key=("passage_id",),
    indexes=(
        Index("ruling_id", "BTREE"),
        Index("date", "BTREE"),
        Index("court", "BITMAP"),
        Index("section", "BITMAP"),
        # Below this size, comparing the query with every vector is as fast as the index.
        Index("vector", "IVF_SQ", {"metric": "dot", "target_partition_size": 512}, min_rows=4096),
    ),
    per_encoder=True,
    ruling_columns=("ruling_id",),
)

SECTION_EMBEDDINGS = Table(
    "section_embeddings",
    "One vector per section of a ruling, and one for the whole ruling.",
    (
        RULING_ID,
        Column("section", pa.string(), "The section, or `all` for the whole ruling"),
        ENCODER,
        VECTOR,
        CONTENT_KEY,
    ),
    key=("ruling_id", "section"),
    per_encoder=True,
    ruling_columns=("ruling_id",),
)
