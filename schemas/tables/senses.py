"""Sense tags on the passages."""

import pyarrow as pa

from sensemill.schemas.table import (
    CONTENT_KEY,
    END,
    FORWARD_SPAN,
    PASSAGE_ID,
    RULING_ID,
    START,
    Column,
    Index,
    Table,
)

SENSE_TAGS = Table(
    "sense_tags",
    "The ambiguous words of the passages, with their senses.",
    (
        PASSAGE_ID,
        RULING_ID,
        START,
        END,
        Column("word", pa.string(), "The word, in its dictionary form"),
        Column("sense_id", pa.string(), "Its sense; null when no listed sense fits", nullable=True),
        Column("probability", pa.float32(), "The probability that this answer is right"),
        CONTENT_KEY,
    ),
    key=("passage_id", "start"),
    checks=(FORWARD_SPAN,),
    indexes=(Index("ruling_id", "BTREE"), Index("word", "BTREE")),
    ruling_columns=("ruling_id",),
)
