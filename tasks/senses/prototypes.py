"""The vectors of each sense's gloss and examples. They are computed when a word first occurs, and cached."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from safetensors.numpy import load_file, save_file

from sensemill.schemas.digests import digest
from sensemill.schemas.folders import cache_folder
from sensemill.tasks.senses.contrast import LEAST_EXAMPLES, Contrast
from sensemill.tasks.senses.encoder import LAST, WordEncoder
from sensemill.tasks.senses.inventory import Inventory
from sensemill.tasks.senses.windows import Window, window_at

_SOURCE = digest(*(Path(__file__).with_name(name).read_bytes() for name in ("contrast.py", "encoder.py")))
TRAIN, DEV, GLOSS = range(3)
"""The roles of an example."""


class Senses(NamedTuple):
    """What is kept of a word's examples: a row for each sense."""

    glosses: np.ndarray
    sums: np.ndarray
    counts: np.ndarray
    contrast: Contrast | None


def summary(vectors: np.ndarray, senses: np.ndarray, is_gloss: np.ndarray) -> dict[str, np.ndarray]:
    """`senses` count from 0, and each has one gloss."""
    sums = np.zeros_like(vectors[is_gloss])
    np.add.at(sums, senses[~is_gloss], vectors[~is_gloss])
    parts = {"glosses": vectors[is_gloss], "sums": sums, "counts": np.bincount(senses) - 1}
    if (~is_gloss).sum() >= LEAST_EXAMPLES:
        parts |= Contrast.fit(vectors[:, LAST], senses)._asdict()
    return parts


def as_senses(parts: dict[str, np.ndarray]) -> Senses:
    contrast = Contrast(parts["directions"], parts["offsets"]) if "offsets" in parts else None
    return Senses(parts["glosses"], parts["sums"], parts["counts"], contrast)


class Exemplars:
    """The rows that a model keeps of each sense, read word by word."""

    def __init__(self, path: Path, inventory: Inventory, encoder: WordEncoder, margin: int) -> None:
        self.inventory, self.encoder, self._margin = inventory, encoder, margin
        self._path, self._metadata = path, pq.read_metadata(path)
        groups = map(self._metadata.row_group, range(self._metadata.num_row_groups))
        self._last_senses = np.array([group.column(0).statistics.max for group in groups], np.int64)

    def rows(self, word: int) -> pa.Table:
        senses = self.inventory.senses_of(word)
        first, last = np.searchsorted(self._last_senses, [senses.start, senses.stop])
        with pq.ParquetFile(self._path, metadata=self._metadata) as file:
            groups = file.read_row_groups(range(first, min(last + 1, len(self._last_senses))))
        low, high = np.searchsorted(groups["sense"].to_numpy(), [senses.start, senses.stop])
        return groups.slice(low, high - low)

    def vectors(self, rows: pa.Table, of_sentence: bool = False) -> np.ndarray:
        """The vectors of some examples."""
        windows = self._windows(rows)

        def compute() -> dict[str, np.ndarray]:
            return {"vectors": self.encoder.vectors(windows, of_sentence)}

        return self._cached([windows, of_sentence], compute)["vectors"]

    def senses(self, rows: pa.Table, vectors: np.ndarray | None = None) -> Senses:
        """The summary of one word's rows. Their `vectors` need not be computed if they are given."""
        windows, is_gloss = self._windows(rows), rows["role"].to_numpy() == GLOSS
        senses = rows["sense"].to_numpy() - rows["sense"][0].as_py()

        def compute() -> dict[str, np.ndarray]:
            return summary(self.encoder.vectors(windows) if vectors is None else vectors, senses, is_gloss)

        return as_senses(self._cached([windows, senses.tolist(), is_gloss.tolist()], compute))

    def _windows(self, rows: pa.Table) -> list[Window]:
        words = self.inventory.word_array.take(self.inventory.word_of_sense[rows["sense"].to_numpy()])
        uses = zip(
            *(column.to_pylist() for column in (rows["text"], rows["start"], rows["end"], words)), strict=True
        )
        return [window_at(text, start, end, word, self._margin) for text, start, end, word in uses]

    def _cached(self, key: object, compute: Callable[[], dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
        """Keyed by content, so a retrained model finds the words whose examples stayed the same."""
        path = cache_folder("prototypes", self.encoder.name, f"{digest(key, _SOURCE)}.safetensors")
        if not path.exists():
            parts = {name: np.ascontiguousarray(part, np.float32) for name, part in compute().items()}
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as folder:
                save_file(parts, Path(folder, path.name))
                Path(folder, path.name).replace(path)
        return load_file(path)
