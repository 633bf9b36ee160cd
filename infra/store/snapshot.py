"""Reading one release."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import lance
import pyarrow as pa

from sensemill.infra.store.location import Location
from sensemill.schemas.errors import SensemillError, StoreError
from sensemill.schemas.release import Manifest
from sensemill.schemas.table import Table
from sensemill.schemas.tables.rulings import RULINGS

if TYPE_CHECKING:
    import polars as pl


def sql_text(value: str) -> str:
    """Quote a value for a Lance filter."""
    return "'" + value.replace("'", "''") + "'"


def sql_in(column: str, values: Iterable[str]) -> str:
    listed = ", ".join(map(sql_text, values))
    return f"{column} IN ({listed})" if listed else "false"


class Snapshot:
    """One release's tables and models. It can be sent to a worker.

    A table without a partition reads as all its partitions, or as the current encoder's.
    A table that the release does not have reads as empty.
    """

    def __init__(self, location: Location, manifest: Manifest) -> None:
        self.location = location
        self.manifest = manifest
        self._open: dict[tuple[str, int], lance.LanceDataset] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot, (self.location, self.manifest)

    def rows(self, table: Table) -> int:
        return self.manifest.rows(table)

    def partitions(self, table: Table) -> list[str]:
        return [state.partition for state in self.manifest.partitions(table).values() if state.partition]

    def datasets(self, table: Table) -> list[lance.LanceDataset]:
        states = self.manifest.partitions(table)
        return [self.open_version(stored_name, state.version) for stored_name, state in states.items()]

    def dataset(self, table: Table) -> lance.LanceDataset | None:
        """The Lance dataset of a table with a single partition, for searches and lookups."""
        (found,) = self.datasets(table) or [None]  # type: ignore[list-item]
        return found

    def schema(self, table: Table, columns: Sequence[str] | None = None) -> pa.Schema:
        schema = next((dataset.schema for dataset in self.datasets(table)), table.schema)
        return schema if columns is None else pa.schema([schema.field(name) for name in columns])

    def batches(
        self,
        table: Table,
        columns: Sequence[str] | None = None,
        where: str | None = None,
        batch_rows: int = 8192,
    ) -> Iterator[pa.RecordBatch]:
        """Stream rows in stored order. `where` is SQL; quote values with `sql_text` or `sql_in`."""
        for dataset in self.datasets(table):
            yield from dataset.to_batches(
                columns=None if columns is None else list(columns),
                filter=where,
                batch_size=batch_rows,
                batch_readahead=4,
                fragment_readahead=2,
                io_buffer_size=128 << 20,
            )

    def table(self, table: Table, columns: Sequence[str] | None = None, where: str | None = None) -> pa.Table:
        return pa.Table.from_batches(self.batches(table, columns, where), self.schema(table, columns))

    def scan(self, table: Table, where: str | None = None) -> "pl.LazyFrame":
        import polars as pl
        from polars.io.plugins import register_io_source

        def frames(
            columns: list[str] | None, predicate: pl.Expr | None, limit: int | None, _: int | None
        ) -> Iterator[pl.DataFrame]:
            for batch in self.batches(table, columns or None, where):
                frame = pl.DataFrame(batch)
                frame = frame if predicate is None else frame.filter(predicate)
                yield frame if limit is None else frame.head(limit)
                if limit is not None and (limit := limit - frame.height) <= 0:
                    return

        return register_io_source(frames, schema=pl.DataFrame(self.schema(table).empty_table()).schema)

    def matching_ruling_ids(self, typed: str) -> list[str]:
        """The rulings that a typed id, source id, ECLI or docket may mean."""
        typed = " ".join(typed.split())
        for where in (
            f"ruling_id = {sql_text(typed)}",
            f"ends_with(lower(ruling_id), {sql_text(':' + typed.lower())})",
            f"lower(ecli) = {sql_text(typed.lower())} OR lower(docket) = {sql_text(typed.lower())}",
        ):
            if found := self.table(RULINGS, ["ruling_id"], where)["ruling_id"].to_pylist():
                return sorted(found)
        return []

    def ruling_id(self, typed: str) -> str:
        found = self.matching_ruling_ids(typed)
        if not found:
            raise SensemillError(f"This release has no ruling {typed!r}. Find its id: sensemill search.")
        if len(found) > 1:
            raise SensemillError(f"{typed!r} fits several rulings. Name one of {', '.join(found[:10])}.")
        return found[0]

    def model_folder(self, name: str) -> Path:
        """A local, read-only folder with the model's files."""
        model = self.manifest.models[name]
        folder = self.location.local_folder / "models" / model.id
        if self.location.is_remote and not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            partial = Path(tempfile.mkdtemp(dir=folder.parent))
            for file in model.files:
                (partial / file).parent.mkdir(parents=True, exist_ok=True)
                self.location.download(f"models/{model.id}/{file}", partial / file)
            with suppress(OSError):  # Another worker was first.
                partial.rename(folder)
            shutil.rmtree(partial, ignore_errors=True)
        return folder

    def open_version(self, stored_name: str, version: int) -> lance.LanceDataset:
        if (stored_name, version) not in self._open:
            try:
                dataset = lance.dataset(self.location.table_uri(stored_name), version=version)
            except (OSError, ValueError) as error:
                raise StoreError(
                    f"{self.location}: version {version} of table {stored_name} cannot be read. If gc or "
                    "withdraw ran meanwhile, open the store again; otherwise check it: sensemill verify."
                ) from error
            self._open[stored_name, version] = dataset
        return self._open[stored_name, version]
