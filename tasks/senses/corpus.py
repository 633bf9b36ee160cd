"""Streams a wiki's examples onto disk: shuffled for training, and sorted by sense for the prototypes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from sensemill.tasks.senses.inventory import Inventory

EXAMPLE_COLUMNS = ["sense_id", "text", "start", "end", "page_id", "split"]
SHARD_ROWS = 200_000
_ROW_GROUP = 1024
_SCHEMA = pa.schema(
    {
        "sense": pa.int64(),
        "text": pa.large_string(),
        "start": pa.int64(),
        "end": pa.int64(),
        "page_id": pa.int64(),
        "is_dev": pa.bool_(),
    }
)


@dataclass(frozen=True)
class Corpus:
    language: str
    senses: pa.Table
    batches: Callable[[], Iterable[pa.RecordBatch]]
    """Rows of `examples`, with at least `EXAMPLE_COLUMNS`."""
    rows: int


class Shards:
    """The examples to learn from. Those of the `test` split are not among them."""

    def __init__(self, corpus: Corpus, inventory: Inventory, folder: Path, reach: int, seed: int) -> None:
        """`reach` is the number of characters that are kept on each side of a word."""
        self.count = corpus.rows // SHARD_ROWS + 1
        self._folder, self._senses, self._seed = folder / "shuffled", len(inventory), seed
        if not self._folder.exists():
            random = np.random.default_rng(seed)
            frames = (_cut(rows, inventory, reach) for rows in _gathered(corpus.batches()))
            dealt = ((frame, random.integers(self.count, size=len(frame))) for frame in frames)
            _scatter(dealt, self.count, folder / "unfinished")
            (folder / "unfinished").rename(self._folder)

    def read(self, shard: int, columns: list[str] | None = None) -> pl.DataFrame:
        return pl.read_ipc_stream(self._folder / f"{shard}.arrows", columns=columns)

    def counts(self) -> np.ndarray:
        senses = (self.read(shard, ["sense"])["sense"].to_numpy() for shard in range(self.count))
        return np.sum([np.bincount(part, minlength=self._senses) for part in senses], axis=0)

    def dev(self, most: int) -> pl.DataFrame:
        share = most // self.count + 1
        return pl.concat(self._shuffled(shard).filter("is_dev").head(share) for shard in range(self.count))

    def write_by_sense(self, path: Path, most: int) -> None:
        """Write a random choice of at most so many examples of each sense, in the order of the senses."""
        taken = np.zeros(self._senses, np.int64)
        parts = np.cumsum(np.minimum(self.counts(), most)) // SHARD_ROWS

        def chosen() -> Iterator[tuple[pl.DataFrame, np.ndarray]]:
            for shard in range(self.count):
                frame = self._shuffled(shard)
                before = pl.lit(pl.Series(taken[frame["sense"].to_numpy()]))
                frame = frame.filter(pl.int_range(pl.len()).over("sense") + before < most)
                np.add.at(taken, frame["sense"].to_numpy(), 1)
                yield frame, parts[frame["sense"].to_numpy()]

        folder = self._folder.with_name("sorted")
        _scatter(chosen(), parts[-1] + 1, folder)
        with pq.ParquetWriter(path, _SCHEMA, compression="zstd", use_dictionary=False) as writer:
            for part in range(parts[-1] + 1):
                frame = pl.read_ipc_stream(folder / f"{part}.arrows").sort("sense", maintain_order=True)
                writer.write_table(frame.to_arrow().cast(_SCHEMA), _ROW_GROUP)

    def _shuffled(self, shard: int) -> pl.DataFrame:
        frame = self.read(shard)
        return frame[np.random.default_rng([self._seed, shard]).permutation(len(frame))]


def _gathered(batches: Iterable[pa.RecordBatch]) -> Iterator[pl.DataFrame]:
    waiting: list[pa.RecordBatch] = []
    for batch in batches:
        waiting.append(batch.select(EXAMPLE_COLUMNS))
        if sum(map(len, waiting)) >= SHARD_ROWS:
            yield pl.DataFrame(pa.Table.from_batches(waiting))
            waiting = []
    if waiting:
        yield pl.DataFrame(pa.Table.from_batches(waiting))


def _cut(rows: pl.DataFrame, inventory: Inventory, reach: int) -> pl.DataFrame:
    low = (pl.col("start") - reach).clip(0)
    return (
        rows.with_columns(sense=inventory.numbers(rows["sense_id"].to_arrow()))
        .filter(pl.col("sense") >= 0, pl.col("split") != "test")
        .select(
            "sense",
            text=pl.col("text").str.slice(low, pl.col("end") + reach - low),
            start=pl.col("start") - low,
            end=pl.col("end") - low,
            page_id="page_id",
            is_dev=pl.col("split") == "dev",
        )
    )


def _scatter(frames: Iterable[tuple[pl.DataFrame, np.ndarray]], count: int, folder: Path) -> None:
    """Append each row to the file of its number."""
    folder.mkdir(parents=True, exist_ok=True)
    options = pa.ipc.IpcWriteOptions(compression="lz4")
    with ExitStack() as stack:
        writers = [
            stack.enter_context(pa.ipc.new_stream(folder / f"{number}.arrows", _SCHEMA, options=options))
            for number in range(count)
        ]
        for frame, numbers in frames:
            for (number,), part in (
                frame.with_columns(file=numbers).partition_by("file", as_dict=True).items()
            ):
                writers[number].write_table(part.drop("file").to_arrow().cast(_SCHEMA))
