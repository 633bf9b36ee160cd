"""The thesis' two measures."""

import numpy as np


def accuracy(predicted: np.ndarray, right: np.ndarray) -> dict[str, float]:
    """`micro` is the share of right answers, and `macro` the mean of that share over the senses."""
    hits = np.asarray(predicted) == np.asarray(right)
    _, senses = np.unique(right, return_inverse=True)
    return {
        "micro": float(hits.mean()),
        "macro": float((np.bincount(senses, hits) / np.bincount(senses)).mean()),
    }
