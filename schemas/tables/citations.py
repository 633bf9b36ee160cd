"""Citations and the graph between rulings."""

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

TARGET = pa.struct([(name, pa.string()) for name in ("law", "section", "docket")])

CITATIONS = Table(
    "citations",
    "Citations of statutes, cases and literature in the passages.",
    (
        PASSAGE_ID,
        RULING_ID,
        START,
        END,
        Column("kind", pa.string(), "`law`, `case` or `literature`"),
        Column("targets", pa.list_(TARGET), "What the span cites"),
        CONTENT_KEY,
    ),
    key=("passage_id", "start"),
    checks=(FORWARD_SPAN,),
    indexes=(Index("ruling_id", "BTREE"),),
    ruling_columns=("ruling_id",),
)

CITATION_GRAPH = Table(
    "citation_graph",
    "The citations that lead to another ruling of the release.",
    (RULING_ID, PASSAGE_ID, START, END, Column("cited_ruling_id", pa.string(), "The ruling that is cited")),
    key=("passage_id", "start", "cited_ruling_id"),
    ruling_columns=("ruling_id", "cited_ruling_id"),
)
