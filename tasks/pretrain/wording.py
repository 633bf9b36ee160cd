"""How alike texts are in wording: TF-IDF over pieces of stems, so that compounds match their parts."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from sensemill.tasks.taxonomy.words import stems

PIECE_LETTERS = 5


class Wording:
    def __init__(self, corpus: Sequence[str], language: str) -> None:
        def analyse(text: str) -> list[str]:
            return [piece for stem in stems(text, language) or [""] for piece in _pieces(stem)]

        self._model = TfidfVectorizer(analyzer=analyse, sublinear_tf=True, dtype=np.float32)
        self.vectors = sparse.csr_array(self._model.fit_transform(corpus))

    def cosines(self, texts: Sequence[str]) -> np.ndarray:
        vectors = self._model.transform(texts)
        return (vectors @ vectors.T).toarray()


@lru_cache(maxsize=1 << 16)
def _pieces(stem: str) -> list[str]:
    padded = f" {stem} "
    return [padded[at : at + PIECE_LETTERS] for at in range(max(len(padded) - PIECE_LETTERS + 1, 1))]
