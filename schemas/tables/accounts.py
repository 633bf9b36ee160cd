"""The tables that account for every input and every piece of finished work."""

import pyarrow as pa

from sensemill.schemas.table import CONTENT_KEY, RECORD_KEY, RULING_ID, Column, Table

REJECTS = Table(
    "rejects",
    "The pages and records that were set aside, and why.",
    (
        Column("source", pa.string(), "The file, and the page or line in it"),
        Column("reason", pa.string(), "Why it was set aside"),
    ),
)

RECORDS = Table(
    "records",
    "Every record of every ruling source, and what became of it.",
    (
        Column("source", pa.string(), "The source, as an absolute path, an address or a name"),
        Column("name", pa.string(), "The file, and the line or member in it"),
        RECORD_KEY,
        Column("since", pa.int64(), "The release in which the source first had this content"),
        Column("ruling_id", pa.string(), "The ruling that it holds", nullable=True),
        Column("content_key", pa.string(), "Digest of that ruling", nullable=True),
        Column("identity", pa.string(), "Digests that recognise the ruling in any source", nullable=True),
        Column("problem", pa.string(), "Why it cannot be read", nullable=True),
        Column("repeats", pa.string(), "The source's earlier record with the same id", nullable=True),
        Column("entry_key", pa.string(), "Digest of this row"),
    ),
    internal=True,
)

LEDGER = Table(
    "ledger",
    "The rulings that a layer has been computed for, one partition per layer.",
    (RULING_ID, CONTENT_KEY),
    key=("ruling_id",),
    internal=True,
    ruling_columns=("ruling_id",),
)
