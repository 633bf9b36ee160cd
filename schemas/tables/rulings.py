"""Rulings and their passages."""

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.schemas.table import (
    CONTENT_KEY,
    PASSAGE_ID,
    RECORD_KEY,
    RULING_ID,
    Check,
    Column,
    Index,
    Table,
)

SECTIONS = {
    "title": "The title line",
    "norms": "The header's list of the statutes applied",
    "history": "The header's list of earlier and later instances",
    "heading": "Court, parties and whatever else precedes the first named part",
    "headnote": "Headnotes and summaries",
    "order": "The operative part",
    "facts": "The facts",
    "questions": "The questions asked",
    "party_position": "The position of the applicant or taxpayer",
    "authority_position": "The position of the tax authority",
    "reasons": "The reasons",
    "dissent": "A dissenting opinion",
    "other": "Text that belongs to no part above",
}

RULINGS = Table(
    "rulings",
    "One row per ruling.",
    (
        RULING_ID,
        Column("court", pa.string(), "The court or authority", nullable=True),
        Column("chamber", pa.string(), "The senate or chamber", nullable=True),
        Column("date", pa.date32(), "The day of the decision", nullable=True),
        Column("docket", pa.string(), "The docket, as the source spells it", nullable=True),
        Column("ecli", pa.string(), "The European Case Law Identifier; not always unique", nullable=True),
        Column("language", pa.string(), "The language's ISO 639-1 code"),
        Column("title", pa.string(), "The title", nullable=True),
        Column("kind", pa.string(), "The kind of decision, in the source's words", nullable=True),
        Column("norms", pa.string(), "The statutes applied, as the source lists them", nullable=True),
        Column("labels", pa.list_(pa.string()), "The source's subject labels"),
        Column("extra", pa.string(), "The source's other fields, as a JSON object", nullable=True),
        Column("characters", pa.int64(), "The length of all passages together"),
        CONTENT_KEY,
        RECORD_KEY,
    ),
    key=("ruling_id",),
    indexes=(Index("ruling_id", "BTREE"), Index("content_key", "BTREE")),
    ruling_columns=("ruling_id",),
)

PASSAGES = Table(
    "passages",
    "The text of the rulings, one row per paragraph or margin number.",
    (
        PASSAGE_ID,
        RULING_ID,
        Column("position", pa.int32(), "The passage's place in its ruling, from 0"),
        Column("section", pa.string(), "One of: " + ", ".join(SECTIONS)),
        Column("margin_number", pa.int32(), "The number that lawyers cite", nullable=True),
        Column("text", pa.string(), "The passage's text"),
        CONTENT_KEY,
        RECORD_KEY,
    ),
    key=("passage_id",),
    checks=(Check("the section is known", lambda rows: pc.is_in(rows["section"], pa.array(list(SECTIONS)))),),
    indexes=(Index("ruling_id", "BTREE"), Index("content_key", "BTREE")),
    ruling_columns=("ruling_id",),
)
