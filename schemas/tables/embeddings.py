"""Vectors, one partition per encoder."""

import pyarrow as pa

from sensemill.schemas.table import CONTENT_KEY, PASSAGE_ID, RULING_ID, Column, Table

ENCODER = Column("encoder", pa.string(), "The model that made the vector")
VECTOR = Column("vector", pa.list_(pa.float32()), "The vector, of length 1")

EMBEDDINGS = Table(
    "embeddings",
    "One vector per passage.",
    (PASSAGE_ID, RULING_ID, ENCODER, VECTOR, CONTENT_KEY),
    key=("passage_id",),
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
