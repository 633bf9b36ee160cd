"""Streams a wiki's examples onto disk: shuffled for training, and sorted by sense for the prototypes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from sensemill.tasks.senses.inventory import Inventory
from sensemill.tasks.senses.prototypes import DEV, GLOSS, TRAIN
from sensemill.tasks.senses.windows import Window
from sensemill.tasks.text.forms import lower_first

EXAMPLE_COLUMNS = ["sense_id", "text", "start", "end", "page_id", "split"]
SHARD_ROWS = 200_000
_ROW_GROUP = 1024
_DEFINING = ("word", "title", "gloss", "definition")
IS_DEV = pl.col("role") == DEV
_SCHEMA = pa.schema(
    {
        "sense": pa.int64(),
        "text": pa.large_string(),
        "start": pa.int64(),
        "end": pa.int64(),
        "page_id": pa.int64(),
        "role": pa.int8(),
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
    """What there is to learn from: each sense's gloss, and the examples outside the `test` split."""

    def __init__(self, corpus: Corpus, inventory: Inventory, folder: Path, reach: int, seed: int) -> None:
        """`reach` is the number of characters that are kept on each side of a word."""
        self.count = corpus.rows // SHARD_ROWS + 1
        self._folder, self._senses, self._seed = folder / "shuffled", len(inventory), seed
        if not self._folder.exists():
            random = np.random.default_rng(seed)
            examples = (_numbered(rows, inventory) for rows in _gathered(corpus.batches()))
            frames = (_cut(rows, reach) for rows in chain([_glosses(inventory)], examples))
            dealt = ((frame, random.integers(self.count, size=len(frame))) for frame in frames)
            _scatter(dealt, self.count, folder / "unfinished")
            (folder / "unfinished").rename(self._folder)

    def read(self, shard: int, columns: list[str] | None = None) -> pl.DataFrame:
        return pl.read_ipc_stream(self._folder / f"{shard}.arrows", columns=columns)

    @cached_property
    def counts(self) -> np.ndarray:
        """Each sense's rows: its examples, and one for its gloss."""
        senses = (self.read(shard, ["sense"])["sense"].to_numpy() for shard in range(self.count))
        return np.sum([np.bincount(part, minlength=self._senses) for part in senses], axis=0)

    def dev(self, most: int) -> pl.DataFrame:
        share = most // self.count + 1
        # A slice in polars would keep its whole shard's text alive.
        parts = (self._shuffled(shard).filter(IS_DEV).head(share).to_arrow() for shard in range(self.count))
        return pl.DataFrame(pa.concat_tables(parts))

    def write_by_sense(self, path: Path, most: np.ndarray) -> None:
        """Write the gloss and a random choice of at most so many examples of each sense, sense by sense."""
        taken = np.zeros(self._senses, np.int64)
        parts = np.cumsum(np.minimum(self.counts, most)) // SHARD_ROWS

        def chosen() -> Iterator[tuple[pl.DataFrame, np.ndarray]]:
            for shard in range(self.count):
                frame = self._shuffled(shard)
                room = pl.lit(pl.Series((most - taken)[frame["sense"].to_numpy()]))
                is_example = pl.col("role") != GLOSS
                frame = frame.filter(~is_example | (is_example.cum_sum().over("sense") <= room))
                np.add.at(taken, frame.filter(is_example)["sense"].to_numpy(), 1)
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


def _numbered(rows: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    return rows.with_columns(
        sense=inventory.numbers(rows["sense_id"].to_arrow()),
        role=pl.when(split="dev").then(DEV).otherwise(TRAIN),
    ).filter(pl.col("sense") >= 0, pl.col("split") != "test")


def _glosses(inventory: Inventory) -> pl.DataFrame:
    uses = map(_defining_use, *(inventory.table[name].to_pylist() for name in _DEFINING))
    rows = pl.DataFrame(list(uses), ["text", "start", "end"], orient="row")
    return rows.with_row_index("sense").with_columns(page_id=-1, role=GLOSS)


def _defining_use(word: str, title: str, gloss: str, definition: str | None) -> Window:
    """The word in a sentence that says what it means."""
    for text in (gloss, definition or ""):
        for spelling in (word, lower_first(word)):
            start = text.find(spelling)
            end = start + len(spelling)
            if start >= 0 and not any(
                map(str.isalnum, text[max(start - 1, 0) : start] + text[end : end + 1])
            ):
                return Window(text, start, end)
    return Window(f"{word} ({title}): {gloss}", 0, len(word))


def _cut(rows: pl.DataFrame, reach: int) -> pl.DataFrame:
    low = (pl.col("start") - reach).clip(0)
    return rows.with_columns(
        text=pl.col("text").str.slice(low, pl.col("end") + reach - low),
        start=pl.col("start") - low,
        end=pl.col("end") - low,
    ).select(_SCHEMA.names)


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
