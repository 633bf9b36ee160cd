"""A transformer's vector of a word where it stands."""

import shutil
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from tokenizers import Encoding, Tokenizer

from sensemill.schemas.digests import digest
from sensemill.schemas.folders import cache_folder
from sensemill.tasks.embeddings.convert import CONVERTER_FILES, GRAPH, PROBES, TOKENIZER
from sensemill.tasks.embeddings.encoder import GPU_BATCH, best_device, unit
from sensemill.tasks.embeddings.hub import ModelFiles
from sensemill.tasks.embeddings.runtime import open_session
from sensemill.tasks.senses.windows import Window

PIECES = "pieces.safetensors"
MIDDLE, LAST = VIEWS = range(2)


class WordEncoder:
    """On the CPU each window is read alone, so no vector depends on what else is read."""

    def __init__(self, model: ModelFiles, device: str) -> None:
        folder = converted(model)
        device = best_device() if device == "auto" else device
        self.name = f"{folder.name}-{device}"
        """Encoders of one name give the same vectors."""
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._batch = 1 if device == "cpu" else GPU_BATCH
        if device == "cpu" and (folder / GRAPH).exists():
            session = open_session(folder / GRAPH)
            self._states = lambda texts: list(session.run(None, {"ids": np.array(texts)})[0])
        else:
            from sensemill.tasks.senses.transformer import Transformer

            self._states = Transformer(model.folder, device).states

    def vectors(self, windows: Sequence[Window], of_sentence: bool = False) -> np.ndarray:
        """For each window a unit vector per view: of its word's pieces, or else of its first token."""
        wanted: dict[tuple[int, ...], list[tuple[int, list[int]]]] = {}
        for index, window in enumerate(windows):
            encoding, pieces = self._find(window)
            wanted.setdefault(tuple(encoding.ids), []).append((index, [0] if of_sentence else pieces))
        found = {
            index: states[pieces].mean(axis=0).reshape(len(VIEWS), -1)
            for uses, states in zip(wanted.values(), self._read(list(wanted)), strict=True)
            for index, pieces in uses
        }
        return unit(np.stack([found[index] for index in range(len(windows))]))

    def _find(self, window: Window) -> tuple[Encoding, list[int]]:
        """The part of the window that holds the word, and the word's pieces in it."""
        whole = self._tokenizer.encode(window.text.encode("utf-8", "replace").decode())
        for part in (whole, *whole.overflowing):
            spans = enumerate(part.offsets)
            if pieces := [at for at, (start, end) in spans if start < window.end and window.start < end]:
                return part, pieces
        return whole, [0]

    def _read(self, texts: list[tuple[int, ...]]) -> Iterator[np.ndarray]:
        for first in range(0, len(texts), self._batch):
            yield from self._states([list(ids) for ids in texts[first : first + self._batch]])


@lru_cache(maxsize=2)
def open_word_encoder(model: ModelFiles, device: str) -> WordEncoder:
    """An encoder that stays loaded between the shards of a worker and the queries of a server."""
    return WordEncoder(model, device)


def converted(model: ModelFiles) -> Path:
    """The folder of the files that run without torch. They are made once per machine."""
    sources = [Path(__file__).with_name("transformer.py"), *(PROBES.parents[1] / n for n in CONVERTER_FILES)]
    converter = digest(*(path.read_bytes() for path in sources))
    folder = cache_folder("word-encoders", f"{model.revision}-{converter[:8]}")
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            from sensemill.tasks.senses.transformer import convert

            unfinished = folder.with_suffix(".unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            convert(model.folder, unfinished)
            unfinished.rename(folder)
    return folder
