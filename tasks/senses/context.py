"""The `context` model: a word's vector against each sense's prototype or, as FastBERT, a sentence's."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sensemill.tasks.embeddings.encoder import unit
from sensemill.tasks.senses.encoder import LAST
from sensemill.tasks.senses.network import Network
from sensemill.tasks.senses.prototypes import Exemplars, Senses
from sensemill.tasks.senses.windows import Window

_WORDS_KEPT = 2048


class Reading(NamedTuple):
    """Two numbers for each candidate of each use."""

    scores: np.ndarray
    """Which sense it is rather than another."""
    fits: np.ndarray
    """Whether it is this sense at all."""


class Metric(NamedTuple):
    """Discounts the directions in which the uses of one sense differ, such as case and position."""

    centre: np.ndarray
    whitening: np.ndarray

    def apply(self, vectors: np.ndarray) -> np.ndarray:
        # Unlike a matrix product, this sums in one order whatever the batch and the threads.
        return np.stack([np.einsum("vij,vj->vi", self.whitening, vector - self.centre) for vector in vectors])

    def of_senses(self, senses: Senses) -> Senses:
        counts = np.maximum(senses.counts, 1)[:, None, None]
        sums = self.apply(senses.sums / counts) * senses.counts[:, None, None]
        return senses._replace(glosses=unit(self.apply(senses.glosses)), sums=sums)


def compare(vector: np.ndarray, metric: Metric, senses: Senses, gloss_weight: float) -> Reading:
    """One use against the senses of its word, which have passed the metric."""
    direction = unit(metric.apply(vector[None]))
    to_prototypes = (unit(gloss_weight * senses.glosses + senses.sums) * direction).sum(axis=2)
    to_glosses = (senses.glosses * direction).sum(axis=2)
    # The last layer tells senses apart best; the middle ones and the gloss notice a sense that is not listed.
    scores = senses.contrast.scores(vector[LAST]) if senses.contrast else to_prototypes[:, LAST]
    return Reading(scores, (to_prototypes + to_glosses).mean(axis=1) / 2)


def joined_readings(readings: Sequence[Reading]) -> Reading:
    return Reading(*(np.concatenate([[], *(reading[part] for reading in readings)]) for part in range(2)))


class Prototypes:
    def __init__(self, exemplars: Exemplars, weights: Mapping[str, np.ndarray], gloss_weight: float) -> None:
        self._exemplars, self._metric, self._gloss_weight = exemplars, Metric(**weights), gloss_weight
        self._senses = lru_cache(_WORDS_KEPT)(self._senses_of)

    def read(self, windows: Sequence[Window], words: np.ndarray) -> Reading:
        vectors = self._exemplars.encoder.vectors(windows)
        uses = zip(vectors, words.tolist(), strict=True)
        return joined_readings(
            [compare(vector, self._metric, self._senses(word), self._gloss_weight) for vector, word in uses]
        )

    def _senses_of(self, word: int) -> Senses:
        return self._metric.of_senses(self._exemplars.senses(self._exemplars.rows(word)))


class FastBert:
    def __init__(self, exemplars: Exemplars, weights: Mapping[str, np.ndarray]) -> None:
        self._exemplars, self._network = exemplars, Network(weights)

    def read(self, windows: Sequence[Window], words: np.ndarray) -> Reading:
        inputs = sentence_inputs(self._exemplars.encoder.vectors(windows, of_sentence=True))
        scores = self._network.scores(inputs, self._exemplars.inventory.choices(words))
        return Reading(scores, np.zeros_like(scores))


def sentence_inputs(vectors: np.ndarray) -> np.ndarray:
    """At the size that the transformer gives them."""
    return vectors[:, LAST] * np.float32(vectors.shape[2] ** 0.5)
