"""The candidate senses of many uses, laid end to end."""

from typing import NamedTuple

import numpy as np


class Choices(NamedTuple):
    bounds: np.ndarray
    """Use `i` has the candidates from `bounds[i]` to `bounds[i + 1]`."""
    senses: np.ndarray
    uses: np.ndarray

    @classmethod
    def of(cls, words: np.ndarray, sense_bounds: np.ndarray) -> "Choices":
        bounds, senses = ranges(sense_bounds[words], sense_bounds[words + 1])
        return cls(bounds, senses, np.repeat(np.arange(len(words)), np.diff(bounds)))

    def highest(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.bounds[:-1])

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.bounds[:-1])

    def some(self, uses: np.ndarray) -> tuple["Choices", np.ndarray]:
        """The choices of some uses, and the places of their candidates among these."""
        bounds, places = ranges(self.bounds[uses], self.bounds[uses + 1])
        return Choices(bounds, self.senses[places], np.repeat(np.arange(len(uses)), np.diff(bounds))), places

    def softmax(self, scores: np.ndarray) -> np.ndarray:
        weights = np.exp(scores - self.highest(scores)[self.uses])
        return weights / self.sums(weights)[self.uses]

    def best(self, values: np.ndarray) -> np.ndarray:
        """Each use's best sense; among equals the first."""
        losers = values < self.highest(values)[self.uses]
        return np.minimum.reduceat(self.senses + (losers * 2**40), self.bounds[:-1])


def ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lay the ranges end to end. Returns where each begins there, and their numbers."""
    lengths = stops - starts
    bounds = np.concatenate([[0], np.cumsum(lengths)])
    return bounds, np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], lengths)
