"""Finished work that no release holds yet. A receipt for each shard lets a rerun skip it."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa
from lance.file import LanceFileReader
from lance.fragment import write_fragments
from pydantic import BaseModel

from sensemill.infra.store.location import Location
from sensemill.schemas.errors import StoreError
from sensemill.schemas.release import Model
from sensemill.schemas.table import Table

Fragment = dict[str, Any]
"""Lance's description of one written data file."""

MAX_FILE_BYTES = 512 << 20
_MERGED_FILE_BYTES = 64 << 20
"""Few enough files for quick lookups, and small enough for `withdraw` to write one again."""


class Receipt(BaseModel):
    batch: str
    """Digest of the recipe that the shard was made by."""
    key: str
    base: int | None = None
    """The newest release when the shard was made. No release up to that one can hold its files."""
    fragments: dict[str, list[Fragment]] = {}
    """By the table's stored name."""
    members: list[str] = []
    """The inputs that the shard covers."""
    facts: dict[str, Any] = {}
    model: Model | None = None

    @property
    def path(self) -> str:
        return receipt_path(self.batch, self.key)

    @property
    def files(self) -> list[str]:
        data = [path for name, written in self.fragments.items() for path in data_files(name, written)]
        return data + (model_files(self.model) if self.model else [])


def receipt_path(batch: str, key: str) -> str:
    return f"staged/{batch}-{key}.json"


def data_files(stored_name: str, fragments: Iterable[Fragment]) -> list[str]:
    return [f"tables/{stored_name}/data/{file['path']}" for part in fragments for file in part["files"]]


def model_files(model: Model) -> list[str]:
    return [f"models/{model.id}/{file}" for file in model.files]


def missing_files(location: Location, paths: Iterable[str]) -> set[str]:
    wanted = set(paths)
    folders = {path.rpartition("/")[0] for path in wanted}
    return wanted - {entry.path for folder in folders for entry in location.entries(folder)}


def write_rows(location: Location, table: Table, rows: pa.Table) -> list[Fragment]:
    """Check rows against the table's declaration and write them as files that nothing refers to yet."""
    rows = rows.select(table.schema.names).cast(table.schema)
    if problems := table.problems(rows):
        raise StoreError(f"New rows of {table.name} failed a check, so nothing was published: {problems[0]}.")
    return write_unchecked(location, table.stored_name, rows, max_bytes_per_file=MAX_FILE_BYTES)


def write_merged(location: Location, table: Table, fragments: Iterable[Fragment]) -> list[Fragment]:
    """Copy small files into larger ones. A lookup pays for each file that it touches."""
    readers = (LanceFileReader(f"{location}/{path}") for path in data_files(table.stored_name, fragments))
    batches = (batch for reader in readers for batch in reader.read_all().to_batches())
    rows = pa.RecordBatchReader.from_batches(table.schema, batches)
    return write_unchecked(location, table.stored_name, rows, max_bytes_per_file=_MERGED_FILE_BYTES)


def write_unchecked(
    location: Location, stored_name: str, rows: pa.Table | pa.RecordBatchReader, **limits: Any
) -> list[Fragment]:
    if isinstance(rows, pa.Table) and not rows.num_rows:
        return []
    written = write_fragments(
        rows,
        location.table_uri(stored_name),
        mode="overwrite",  # Means only that the schema is ours, not that of the table's last version.
        data_storage_version="2.2",
        **limits,
    )
    return [json.loads(json.dumps(fragment.to_json())) for fragment in written]


def stage(location: Location, receipt: Receipt, tables: Mapping[Table, pa.Table]) -> Receipt:
    """Write a shard's rows, and last its receipt."""
    receipt.fragments = {t.stored_name: write_rows(location, t, rows) for t, rows in tables.items()}
    location.write(receipt.path, receipt)
    return receipt


def staged_receipts(location: Location, batch: str = "") -> list[Receipt]:
    """The receipts of one recipe, or of all, whose files are all still there."""
    receipts = list(location.documents("staged", Receipt, batch).values())
    missing = missing_files(location, (path for receipt in receipts for path in receipt.files))
    return [receipt for receipt in receipts if missing.isdisjoint(receipt.files)]
