"""The hashed features of a use, which the `fast` model is trained on and applied to."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from sensemill.schemas.settings.senses import FastSettings
from sensemill.tasks.senses.tokens import Tokens, joined, look_up_all, slot, tokenize
from sensemill.tasks.senses.uses import FUNCTION_WORD, Uses, uses_at
from sensemill.tasks.text.sentences import split_roughly

_DISTANCE_DECAY = 0.4
_CLASS_REACH = 2


class Features(NamedTuple):
    """Use `i` has the features from `bounds[i]` to `bounds[i + 1]`."""

    bounds: np.ndarray
    buckets: np.ndarray
    weights: np.ndarray
    topics: np.ndarray
    """For each use, the unit sum of the pretrained vectors of the words around it."""

    def of(self, first: int, stop: int) -> "Features":
        """The features of a run of uses."""
        bounds = self.bounds[first : stop + 1]
        own = slice(bounds[0], bounds[-1])
        return Features(bounds - bounds[0], self.buckets[own], self.weights[own], self.topics[first:stop])


@dataclass(frozen=True)
class Featurizer:
    settings: FastSettings
    language: str
    buckets: int
    tables: Mapping[str, np.ndarray]
    """`lexicon`, perhaps `lemmas`, and the tables of `word_vectors`."""

    def of_spans(self, texts: Sequence[str], starts: np.ndarray, ends: np.ndarray) -> Features:
        tokens = tokenize(texts, self.settings.prefix)
        return self.of_uses(texts, tokens, uses_at(tokens, np.zeros(len(texts)), starts, ends))

    def of_uses(self, texts: Sequence[str], tokens: Tokens, uses: Uses) -> Features:
        settings = self.settings
        if settings.scope == "sentence":
            low, high = self._sentences(texts, tokens, uses)
        else:
            low, high = tokens.bounds[uses.text], tokens.bounds[uses.text + 1]
        low, high = (
            np.maximum(low, uses.first - settings.window),
            np.minimum(high, uses.stop + settings.window),
        )
        words = tokens.lower
        if "lemmas" in self.tables:
            lemmas = look_up_all(self.tables["lemmas"], words)
            words = np.where(lemmas, lemmas, words)
        classes = self._classes(tokens) if settings.part_of_speech else words[:0]
        nearness = np.arange(1, settings.window + 1, dtype=np.float32) ** -(
            _DISTANCE_DECAY * settings.weighted
        )
        options = settings.ngrams, settings.weighted, settings.combiner == "sqrt", np.uint64(self.buckets - 1)
        rows = look_up_all(self.tables["known"], tokens.lower)
        bounds, buckets, weights = _features(
            words, tokens.prefix, classes, uses, low, high, nearness, *options
        )
        topics = _topics(rows, self.tables["vectors"], self.tables["scales"], uses, low, high, nearness)
        return Features(bounds, buckets, weights, topics)

    def _sentences(self, texts: Sequence[str], tokens: Tokens, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        edges = np.union1d(
            tokens.text_starts,
            [
                tokens.text_starts[text] + start
                for text in np.unique(uses.text)
                for start, _ in split_roughly(texts[text], self.language)
            ],
        )
        bounds = np.searchsorted(tokens.starts, edges).tolist()
        low = np.array([bounds[bisect_right(bounds, first) - 1] for first in uses.first], np.int64)
        high = np.array([bounds[bisect_right(bounds, stop - 1)] for stop in uses.stop], np.int64)
        return low, high

    def _classes(self, tokens: Tokens) -> np.ndarray:
        """A coarse part of speech that needs no tagger."""
        closed = look_up_all(self.tables["lexicon"], tokens.cased) & np.uint64(FUNCTION_WORD)
        last = tokens.characters[tokens.ends - 1].astype(np.uint64)
        return np.where(closed, closed, np.where(tokens.cased == tokens.lower, last << 8, 1 << 7))


@njit(cache=True, nogil=True)
def _features(
    words: np.ndarray,
    prefixes: np.ndarray,
    classes: np.ndarray,
    uses: Uses,
    low: np.ndarray,
    high: np.ndarray,
    nearness: np.ndarray,
    ngrams: int,
    notes_neighbours: bool,
    by_root: bool,
    mask: np.uint64,
) -> tuple:
    most = (high - low).sum() * (ngrams + 1) + len(low) * (2 + 2 * _CLASS_REACH)
    bounds, buckets, weights = (
        np.zeros(len(low) + 1, np.int64),
        np.empty(most, np.uint32),
        np.empty(most, np.float32),
    )
    count = 0
    for use in range(len(low)):
        first, stop = uses.first[use], uses.stop[use]
        for at in range(low[use], high[use]):
            # Negative before the word, 0 within it, positive after it.
            offset = at - first if at < first else max(at - stop + 1, 0)
            weight, key = nearness[max(abs(offset) - 1, 0)], words[at]
            buckets[count], weights[count] = slot(key, mask), weight
            count += 1
            if prefixes[at]:
                buckets[count], weights[count] = slot(~prefixes[at], mask), weight
                count += 1
            if notes_neighbours and abs(offset) == 1:
                buckets[count], weights[count] = slot(joined(key, np.uint64(offset + 8)), mask), weight
                count += 1
            if len(classes) and 0 < abs(offset) <= _CLASS_REACH:
                buckets[count], weights[count] = (
                    slot(joined(classes[at], np.uint64(offset + 8)), mask),
                    weight,
                )
                count += 1
            for following in range(at + 1, min(at + ngrams, high[use])):
                key = joined(key, words[following])
                buckets[count], weights[count] = slot(key, mask), weight
                count += 1
        total = np.float32(1e-9)
        for feature in range(bounds[use], count):
            total += weights[feature] * weights[feature]
        scale = np.float32(1) / (np.sqrt(total) if by_root else total)
        for feature in range(bounds[use], count):
            weights[feature] *= scale
        bounds[use + 1] = count
    return bounds, buckets[:count], weights[:count]


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _topics(
    rows: np.ndarray,
    vectors: np.ndarray,
    scales: np.ndarray,
    uses: Uses,
    low: np.ndarray,
    high: np.ndarray,
    nearness: np.ndarray,
) -> np.ndarray:
    topics = np.zeros((len(low), vectors.shape[1]), np.float32)
    for use in range(len(low)):
        first, stop, topic = uses.first[use], uses.stop[use], topics[use]
        for at in range(low[use], high[use]):
            if rows[at] and not first <= at < stop:
                vector = vectors[rows[at]]
                weight = scales[rows[at]] * nearness[first - at - 1 if at < first else at - stop]
                for unit in range(len(topic)):
                    topic[unit] += weight * np.float32(vector[unit])
        squares = np.float32(1e-12)
        for unit in range(len(topic)):
            squares += topic[unit] * topic[unit]
        scale = np.float32(1) / np.sqrt(squares)
        for unit in range(len(topic)):
            topic[unit] *= scale
    return topics
