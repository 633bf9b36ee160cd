"""The `context` model: how well a word's vector fits each sense's prototype."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from sensemill.tasks.embeddings.encoder import unit
from sensemill.tasks.senses.encoder import WordEncoder
from sensemill.tasks.senses.prototypes import Exemplars
from sensemill.tasks.senses.windows import Window


class Prototypes:
    def __init__(self, exemplars: Exemplars, encoder: WordEncoder, gloss_weight: float) -> None:
        self._exemplars, self._encoder, self._gloss_weight = exemplars, encoder, gloss_weight
        self._of_word = lru_cache(maxsize=20_000)(self._compute)

    def scores(self, windows: Sequence[Window], words: np.ndarray) -> np.ndarray:
        vectors = self._encoder.vectors(windows)
        pairs = zip(vectors, words.tolist(), strict=True)
        return np.concatenate([(self._of_word(word) * vector).sum(axis=1) for vector, word in pairs])

    def _compute(self, word: int) -> np.ndarray:
        found = self._exemplars.vectors(word)
        sums = found.glosses * self._gloss_weight
        np.add.at(sums, found.senses, found.examples)
        return unit(sums)
