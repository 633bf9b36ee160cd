"""Turns texts of any length into unit vectors with any sentence-transformers model."""

import shutil
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from sensemill.tasks.embeddings.convert import GRAPH, TOKENIZER, converted_folder, read_facts
from sensemill.tasks.embeddings.exact import load_exact
from sensemill.tasks.embeddings.hub import ModelFiles
from sensemill.tasks.embeddings.runtime import open_session
from sensemill.tasks.embeddings.windows import token_windows
from sensemill.tasks.text.sentences import split_roughly

Role = Literal["query", "document"]
GPU_BATCH = 64


class Encoder:
    """On the CPU each text is computed alone, so its vector is the same whatever else is embedded."""

    def __init__(self, model: ModelFiles, *, exact: bool = False, device: str = "cpu") -> None:
        from tokenizers import Tokenizer

        folder = converted_folder(model)
        self.facts = read_facts(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._device = best_device() if device == "auto" else device
        is_fast = not exact and self._device == "cpu" and (folder / GRAPH).exists()
        self._session = open_session(folder / GRAPH) if is_fast else None
        self._model = None if is_fast else load_exact(model.folder, self._device)

    def encode(self, texts: Sequence[str], language: str = "de", role: Role = "document") -> np.ndarray:
        """One row per text. A text beyond the model's window gets the mean of its windows' vectors."""
        if not texts:
            return np.empty((0, self.facts.dimensions), np.float32)
        prompt = self.facts.prompts[role]
        pieces = {text: self.pieces(text, language, prompt) for text in dict.fromkeys(texts)}
        vectors = self._run([piece for group in pieces.values() for piece in group], role)
        firsts = np.cumsum([0, *map(len, pieces.values())])[:-1]
        means = dict(zip(pieces, unit(np.add.reduceat(unit(vectors), firsts)), strict=True))
        return np.stack([means[text] for text in texts])

    def pieces(self, text: str, language: str, prompt: str = "") -> list[tuple[str, list[int]]]:
        """Cut the text into pieces that fit the window. Each comes with the tokens that the model reads."""
        ids = self._tokenizer.encode(prompt + text).ids
        if len(ids) <= self.facts.window:
            return [(text, ids)]
        offsets = self._tokenizer.encode(text, add_special_tokens=False).offsets
        ends = [end for _, end in offsets]
        sentence_starts = [bisect_right(ends, start) for start, _ in split_roughly(text, language)]
        room = max(self.facts.window - (len(ids) - len(offsets)), 1)
        cut = [
            text[offsets[first][0] : ends[last - 1]].strip()
            for first, last in token_windows(len(offsets), sentence_starts, room)
        ]
        if text in cut:
            # Only one character that normalises to more tokens than the window holds cannot be cut.
            return [(text, ids[: self.facts.window - 1] + ids[-1:])]
        # A piece that begins inside a word can take a token more than it did within the whole text.
        return [piece for part in cut for piece in self.pieces(part, language, prompt)]

    def _run(self, pieces: list[tuple[str, list[int]]], role: Role) -> np.ndarray:
        if self._session is not None:
            return np.concatenate(
                [self._session.run(["vector"], {"ids": np.array([ids])})[0] for _, ids in pieces]
            )
        assert self._model is not None
        encode = self._model.encode_query if role == "query" else self._model.encode_document
        return encode(
            [text for text, _ in pieces],
            prompt=self.facts.prompts[role],
            batch_size=1 if self._device == "cpu" else GPU_BATCH,
            show_progress_bar=False,
        )


@lru_cache(maxsize=2)
def open_encoder(model: ModelFiles, exact: bool = False, device: str = "cpu") -> Encoder:
    """An encoder that stays loaded between the shards of a worker and the queries of a server."""
    return Encoder(model, exact=exact, device=device)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def best_device() -> str:
    # Importing torch takes seconds, so it is asked only where a driver is installed.
    if shutil.which("nvidia-smi") or shutil.which("rocm-smi"):
        import torch

        if torch.cuda.is_available():
            return "cuda"
    return "cpu"
