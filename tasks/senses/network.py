"""Applies a trained network without torch. Each use is computed alone, so no result depends on its batch."""

from collections.abc import Mapping
from itertools import count, takewhile

import numpy as np
from numba import njit

from sensemill.tasks.senses.choices import Choices
from sensemill.tasks.senses.features import Features


class Network:
    """`embeddings` if it reads features, `hidden.N` layers (the last row is the bias), and `outputs`.

    The embeddings have eight bits, in units of `step`: fetching their rows is most of the work.
    """

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = weights
        self._hidden = [
            weights[name] for name in takewhile(weights.__contains__, map("hidden.{}".format, count()))
        ]

    def scores(self, inputs: Features | np.ndarray, choices: Choices) -> np.ndarray:
        """A score for each candidate sense of each use."""
        states = (
            _combine(self.weights["embeddings"], self.weights["step"][0], inputs)
            if isinstance(inputs, Features)
            else inputs
        )
        for layer in self._hidden:
            states = _dense(states, layer)
        return _outputs(states, self.weights["outputs"], choices.bounds, choices.senses)


@njit(cache=True, nogil=True)
def _combine(table: np.ndarray, step: np.float32, features: Features) -> np.ndarray:
    width = table.shape[1]
    states = np.zeros((len(features.topics), width + features.topics.shape[1]), np.float32)
    for use in range(len(states)):
        state, topic = states[use], features.topics[use]
        for feature in range(features.bounds[use], features.bounds[use + 1]):
            row, weight = table[features.buckets[feature]], features.weights[feature] * step
            for unit in range(width):
                state[unit] += weight * np.float32(row[unit])
        for unit in range(len(topic)):
            state[width + unit] = topic[unit]
    return states


@njit(cache=True, nogil=True)
def _dense(states: np.ndarray, layer: np.ndarray) -> np.ndarray:
    result = np.empty((len(states), layer.shape[1]), np.float32)
    for use in range(len(states)):
        for unit in range(layer.shape[1]):
            total = layer[-1, unit]
            for source in range(states.shape[1]):
                total += states[use, source] * layer[source, unit]
            result[use, unit] = np.tanh(total)
    return result


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _outputs(states: np.ndarray, outputs: np.ndarray, bounds: np.ndarray, senses: np.ndarray) -> np.ndarray:
    scores = np.empty(len(senses))
    for use in range(len(states)):
        for choice in range(bounds[use], bounds[use + 1]):
            total, sense = np.float32(0), senses[choice]
            for unit in range(states.shape[1]):
                total += states[use, unit] * outputs[sense, unit]
            scores[choice] = total
    return scores
