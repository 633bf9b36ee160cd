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

TARGET_FIELDS = {
    "law": "the law's abbreviation, or its name as written if the table of laws lacks it",
    "section": "the section or article, such as `823`",
    "pinpoint": "the place within the section, case or work, as written",
    "following": "`f.` or `ff.`",
    "version": "`a.F.`, `n.F.`, or the year or date of the law's version",
    "court": "the court's short name",
    "date": "the day of the decision, as an ISO date",
    "docket": "the docket in its normal spelling",
    "ecli": "the European Case Law Identifier",
    "reporter": "where it is printed, such as `BVerfGE 65, 1`; parallel sources are joined by ` = `",
    "author": "the authors",
    "work": "the book or commentary",
}
TARGET = pa.struct([(name, pa.string()) for name in TARGET_FIELDS])
_TARGETS = "What the span cites. " + "; ".join(f"`{name}`: {about}" for name, about in TARGET_FIELDS.items())

CITATIONS = Table(
    "citations",
    "Citations of statutes, cases and literature in the passages.",
    (
        PASSAGE_ID,
        RULING_ID,
        START,
        END,
        Column("kind", pa.string(), "`law`, `case` or `literature`"),
        Column("targets", pa.list_(TARGET), _TARGETS),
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
    indexes=(Index("ruling_id", "BTREE"), Index("cited_ruling_id", "BTREE")),
    ruling_columns=("ruling_id", "cited_ruling_id"),
)

CASE_REFERENCES = Table(
    "case_references",
    "The cited cases, one flat row each, so that the graph is joined without reading all citations.",
    (
        RULING_ID,
        PASSAGE_ID,
        START,
        END,
        *(
            Column(name, pa.string(), f"As in `targets`: {TARGET_FIELDS[name]}", nullable=True)
            for name in ("court", "date", "docket", "ecli", "reporter")
        ),
        CONTENT_KEY,
    ),
    internal=True,
    ruling_columns=("ruling_id",),
)

LAWS = Table(
    "laws",
    "The names of laws that `sensemill laws` added to the bundled ones.",
    (
        Column("language", pa.string(), "The language's ISO 639-1 code"),
        Column("law", pa.string(), "The law's abbreviation"),
        Column("name", pa.string(), "One of its abbreviations or titles"),
        Column("source", pa.string(), "`index` for the official index, `file` for your own list"),
    ),
    key=("language", "law", "name", "source"),
)
