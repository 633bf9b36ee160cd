"""What sets a word's senses apart, where it has enough examples to learn that from."""

from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

LEAST_EXAMPLES = 50
"""With fewer, a sense's mean is the better estimate."""
_RIDGE, _SENSE_WEIGHT = 1.0, 30.0
_AS_COSINES = 0.35
"""Brings the scores to the scale of those of the prototypes."""
BLAS = ThreadpoolController()
"""With one thread, sums have one order on every worker."""


class Contrast(NamedTuple):
    """A ridge regression onto each sense, in which all senses weigh the same."""

    directions: np.ndarray
    offsets: np.ndarray

    @classmethod
    def fit(cls, vectors: np.ndarray, senses: np.ndarray) -> "Contrast":
        counts = np.bincount(senses)
        weights = _SENSE_WEIGHT / counts[senses]
        centre = np.average(vectors, axis=0, weights=weights)
        spread = vectors - centre
        ridge = _RIDGE * (spread**2).sum(axis=1).mean() + 1e-9
        targets = np.eye(len(counts))[senses] - 1 / len(counts)
        with BLAS.limit(limits=1):
            duals = np.linalg.solve(spread @ spread.T + np.diag(ridge / weights), targets)
            directions = _AS_COSINES * duals.T @ spread
            return cls(directions, -directions @ centre)

    def scores(self, vector: np.ndarray) -> np.ndarray:
        return (self.directions * vector).sum(axis=1) + self.offsets
