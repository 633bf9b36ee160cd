"""Each sense's vectors, from its examples and its gloss. They are computed when a word first occurs."""

import re
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from safetensors.numpy import load_file, save_file

from sensemill.schemas.digests import digest
from sensemill.schemas.folders import cache_folder
from sensemill.tasks.senses.encoder import WordEncoder
from sensemill.tasks.senses.inventory import Inventory
from sensemill.tasks.senses.windows import Window, window_at


class WordVectors(NamedTuple):
    glosses: np.ndarray
    """One row per sense."""
    examples: np.ndarray
    senses: np.ndarray
    """Each example's sense, counted within the word."""
    rows: pa.Table


class Exemplars:
    """The examples that a model keeps of each sense, read word by word."""

    def __init__(self, path: Path, inventory: Inventory, encoder: WordEncoder, margin: int) -> None:
        self._file = pq.ParquetFile(path, memory_map=True)
        self._inventory, self._encoder, self._margin = inventory, encoder, margin
        groups = (self._file.metadata.row_group(group) for group in range(self._file.num_row_groups))
        self._last_senses = np.array([g.column(0).statistics.max for g in groups if g.num_rows], np.int64)

    def rows(self, word: int) -> pa.Table:
        senses = self._inventory.senses_of(word)
        first, last = np.searchsorted(self._last_senses, [senses.start, senses.stop])
        groups = self._file.read_row_groups(range(first, min(last + 1, len(self._last_senses))))
        low, high = np.searchsorted(groups["sense"].to_numpy(), [senses.start, senses.stop])
        return groups.slice(low, high - low)

    def vectors(self, word: int, of_sentence: bool = False) -> WordVectors:
        rows, senses = self.rows(word), self._inventory.senses_of(word)
        spans = zip(*(rows[name].to_pylist() for name in ("text", "start", "end")), strict=True)
        glosses = self._inventory.table.slice(senses.start, len(senses)).to_pylist()
        windows = [
            *(window_at(*_gloss(sense), self._margin) for sense in glosses),
            *(window_at(*span, self._margin) for span in spans),
        ]
        vectors = _cached(self._encoder, windows, of_sentence)
        places = rows["sense"].to_numpy() - senses.start
        return WordVectors(vectors[: len(senses)], vectors[len(senses) :], places, rows)


def _gloss(sense: dict[str, str]) -> Window:
    word = sense["word"]
    for text in (sense["gloss"], sense["definition"] or ""):
        if found := re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE):
            return Window(text, *found.span())
    return Window(f"{word}: {sense['gloss'] or sense['title']}", 0, len(word))


def _cached(encoder: WordEncoder, windows: list[Window], of_sentence: bool) -> np.ndarray:
    path = cache_folder("prototypes", encoder.name, f"{digest(windows, of_sentence)}.safetensors")
    if not path.exists():
        vectors = encoder.vectors(windows, of_sentence).astype(np.float16)
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            save_file({"vectors": vectors}, Path(folder, path.name))
            Path(folder, path.name).replace(path)
    return load_file(path)["vectors"].astype(np.float32)
