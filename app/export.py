"""Writing tables and whole releases to files that other tools open."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

from sensemill.card import dataset_card
from sensemill.infra.store.snapshot import Snapshot, sql_text
from sensemill.schemas.addresses import for_sharing
from sensemill.schemas.errors import InputError
from sensemill.schemas.tables import PUBLIC_TABLES
from sensemill.schemas.tables.accounts import REJECTS
from sensemill.schemas.tables.wiki import EXAMPLES

_ROW_GROUP_BYTES = 64 << 20
_SPLITS = {"train": "train", "validation": "dev", "test": "test"}


def output_path(snapshot: Snapshot, out: str | os.PathLike[str]) -> Path:
    """Refuse a place where writing would destroy a source or the store."""
    path = Path(out).expanduser()
    if path.resolve().is_relative_to(snapshot.location.address):
        raise InputError(out, "lies inside the store", "Name another place.")
    if path.is_file() and any(path.resolve().is_relative_to(source) for source in snapshot.manifest.inputs):
        raise InputError(out, "belongs to a source of this release", "Name another file.")
    return path


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Give a path to write to, which becomes `target` only if the writing succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".sensemill-") as folder:
        yield Path(folder, target.name)
        Path(folder, target.name).replace(target)


def write_batches(batches: Iterable[pa.RecordBatch], schema: pa.Schema, out: Path) -> int:
    """Stream rows to Parquet, Arrow or JSON Lines, by the file's extension. Returns their number."""
    writers = {
        ".parquet": _parquet,
        ".arrow": _arrow,
        ".feather": _arrow,
        ".jsonl": _lines,
        ".ndjson": _lines,
    }
    if out.suffix.lower() not in writers or out.is_dir():
        raise InputError(out, "the format is unknown", "Name a file that ends in .parquet, .arrow or .jsonl.")
    rows = 0

    def counted() -> Iterator[pa.RecordBatch]:
        nonlocal rows
        for batch in batches:
            rows += batch.num_rows
            yield batch

    with written_whole(out) as path:
        writers[out.suffix.lower()](counted(), schema, path)
    return rows


def export_release(snapshot: Snapshot, out: Path) -> dict[str, int]:
    """Write a folder that Hugging Face `datasets` loads: one configuration per table, and a card."""
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(out, "already exists and is not an empty folder", "Name a new folder.")
    splits: dict[str, list[str]] = {}
    with written_whole(out.resolve()) as folder:
        folder.mkdir()
        for name, table in PUBLIC_TABLES.items():
            filters = {split: f"split = {sql_text(value)}" for split, value in _SPLITS.items()}
            for split, where in (filters if table == EXAMPLES else {"train": None}).items():
                if any(dataset.count_rows(where) for dataset in snapshot.datasets(table)):
                    path = folder / name / f"{split}.parquet"
                    batches = snapshot.batches(table, where=where)
                    write_batches(
                        map(_shareable, batches) if table == REJECTS else batches,
                        snapshot.schema(table),
                        path,
                    )
                    splits.setdefault(name, []).append(split)
        (folder / "README.md").write_text(dataset_card(snapshot.manifest, splits), encoding="utf-8")
    return {name: snapshot.rows(PUBLIC_TABLES[name]) for name in splits}


def _shareable(rejects: pa.RecordBatch) -> pa.RecordBatch:
    return pa.RecordBatch.from_pydict(for_sharing(rejects.to_pydict()), rejects.schema)


def _parquet(batches: Iterable[pa.RecordBatch], schema: pa.Schema, path: Path) -> None:
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        group, size = [], 0
        for batch in batches:
            group.append(batch)
            if (size := size + batch.nbytes) >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group, schema))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group, schema))


def _arrow(batches: Iterable[pa.RecordBatch], schema: pa.Schema, path: Path) -> None:
    with pa.ipc.new_file(path, schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


def _lines(batches: Iterable[pa.RecordBatch], _: pa.Schema, path: Path) -> None:
    import polars as pl

    with path.open("wb") as file:
        for batch in batches:
            pl.DataFrame(batch).write_ndjson(file)
