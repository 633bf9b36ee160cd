"""Measures how well the words of some rulings match a query."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from sensemill.tasks.search.frequencies import Frequencies
from sensemill.tasks.search.grams import gram_matrix, hash_terms, read_stream, tally
from sensemill.tasks.search.query import Query

SATURATION, LENGTH_NORM = 1.0, 0.75
"""BM25's k1 and b."""
RARITY_POWER = 1.4
"""The pieces of a common word are many and say the same, so rare pieces get more than BM25 gives them."""
HALF_WINDOW = 20
"""In words. A long passage is scored by its best window."""
PART_WEIGHT = 0.3
"""What the parts of a query's compound add to it."""
LEAST_SHARED = 0.7
"""The share of a query word's pieces that a word must have to count as that word."""


class Match:
    """The query against rows of `search_text`. `row_rulings` numbers each row's ruling, from 0."""

    def __init__(
        self, query: Query, terms: pa.ChunkedArray, row_rulings: np.ndarray, known: Frequencies
    ) -> None:
        self._query = query
        stream = read_stream(terms)
        self._tokens, self._token_passages = stream.tokens, stream.token_passages
        self.passage_rulings = row_rulings[stream.passage_rows]
        self._token_rulings = self.passage_rulings[stream.token_passages]
        self._ruling_count = int(row_rulings.max()) + 1

        self._places = {term: place for place, term in enumerate(stream.vocabulary)}
        for term in (*query.stems, *query.words, *query.parts, *query.citations):
            self._places.setdefault(term, len(self._places))
        self._vocabulary = list(self._places)
        self._grams, hashes = gram_matrix(self._vocabulary)
        self._in_rulings = tally(self._token_rulings, self._tokens, (self._ruling_count, len(self._places)))

        counts = np.maximum(known.of(hashes), 1)
        self._gram_rarity = np.log(1 + (known.rulings - counts + 0.5) / (counts + 0.5)).astype(np.float32)
        self._term_rarity = self._gram_rarity[np.searchsorted(hashes, hash_terms(self._vocabulary))]

    def word_scores(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """BM25 of each ruling and of each passage, and each passage's best cosine with a query sentence."""
        if not self._query.sentences or not len(self._tokens):
            of_passages = np.zeros(len(self.passage_rulings))
            return np.zeros(self._ruling_count), of_passages, of_passages
        compounds = self._query.compounds
        parts = [
            [part for stem in stems for part in compounds.get(stem, ())] for stems in self._query.sentences
        ]
        asked = (self._bags(self._query.sentences) + PART_WEIGHT * self._bags(parts)) @ self._grams
        columns = np.unique(asked.indices)
        sentences, grams, rarity = (
            asked[:, columns].toarray(),
            self._grams[:, columns],
            self._gram_rarity[columns],
        )
        repeats = sentences.sum(axis=0)
        weights = rarity**RARITY_POWER * repeats * 3 / (repeats + 2)

        sizes = self._grams.sum(axis=1)
        in_windows, first_windows = self._windows()
        found = in_windows @ grams
        of_rulings = _bm25(self._in_rulings @ grams, self._in_rulings @ sizes) @ weights
        of_windows = _bm25(found, in_windows @ sizes) @ weights

        directions = _damped(sentences) * rarity
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        found.data = _damped(found.data)
        norms = np.sqrt(in_windows @ (self._grams @ self._gram_rarity**2))
        # A heading of two words is not the best answer merely because both words are in the query.
        cosines = (found @ (directions * rarity).T).max(axis=1) / np.maximum(
            norms, max(np.median(norms), 1e-6)
        )
        return (
            of_rulings,
            np.maximum.reduceat(of_windows, first_windows),
            np.maximum.reduceat(cosines, first_windows),
        )

    def pair_scores(self) -> np.ndarray:
        """BM25 of each ruling on the query's neighbouring words."""
        size, asked = len(self._places), self._ids(self._query.stems)
        pairs = np.unique(asked[:-1] * size + asked[1:])
        seen = self._tokens[:-1].astype(np.int64) * size + self._tokens[1:]
        places = np.flatnonzero(
            np.isin(seen, pairs) & (self._token_passages[:-1] == self._token_passages[1:])
        )
        shape = (self._ruling_count, len(pairs))
        found = tally(self._token_rulings[places], np.searchsorted(pairs, seen[places]), shape)
        rarity = self._term_rarity[pairs // size] + self._term_rarity[pairs % size]
        return _bm25(found, self._in_rulings.sum(axis=1)) @ rarity

    def citation_scores(self) -> np.ndarray:
        cited = self._ids(self._query.citations)
        lengths = np.sqrt(self._in_rulings.sum(axis=1))
        return _bm25(self._in_rulings[:, cited], lengths) @ self._term_rarity[cited]

    def matched_terms(self) -> set[str]:
        """The terms that stand for a word or citation of the query: the same, nearly so, or a compound."""
        words = self._grams[self._ids(self._query.words)]
        shared = (self._grams @ words.T).tocoo()
        # A compound lacks two of a word's pieces: the word as a whole, and one of its edges.
        pieces = words.sum(axis=1)
        needed = np.maximum(np.minimum(pieces - 2, np.ceil(LEAST_SHARED * (pieces - 1))), 1)
        places = shared.row[shared.data >= needed[shared.col]]
        return {self._vocabulary[place] for place in places} | set(self._query.citations)

    def matched_passages(self, terms: set[str]) -> np.ndarray:
        """Whether each passage has one of these terms, or both parts of a compound."""

        def having(wanted: list[str]) -> np.ndarray:
            uses = np.isin(self._tokens, self._ids(wanted))
            return np.bincount(self._token_passages[uses], minlength=len(self.passage_rulings)) > 0

        splits = [having([first]) & having([second]) for first, second in self._query.compounds.values()]
        return np.any([having(list(terms)), *splits], axis=0)

    def _ids(self, terms: list[str]) -> np.ndarray:
        return np.array([self._places[term] for term in terms], np.int64)

    def _bags(self, runs: list[list[str]]) -> sparse.csr_array:
        rows = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
        return tally(rows, self._ids([term for run in runs for term in run]), (len(runs), len(self._places)))

    def _windows(self) -> tuple[sparse.csr_array, np.ndarray]:
        """Count terms in half-overlapping windows. Also gives the first window of each passage."""
        passages = self._token_passages
        lengths = np.bincount(passages, minlength=len(self.passage_rulings))
        windows = np.maximum(np.round(lengths / HALF_WINDOW).astype(np.int64) - 1, 1)
        firsts = np.cumsum(windows) - windows
        places = np.arange(len(passages)) - (np.cumsum(lengths) - lengths)[passages]
        halves = places * (windows + 1)[passages] // lengths[passages]
        opens, closes = halves < windows[passages], halves > 0
        rows = np.concatenate([(firsts[passages] + halves)[opens], (firsts[passages] + halves - 1)[closes]])
        tokens = np.concatenate([self._tokens[opens], self._tokens[closes]])
        return tally(rows, tokens, (int(windows.sum()), len(self._places))), firsts


def _bm25(counts: sparse.csr_array, lengths: np.ndarray) -> sparse.csr_array:
    damping = SATURATION * (1 - LENGTH_NORM + LENGTH_NORM * lengths / max(lengths.mean(), 1e-6))
    weights = counts.copy()
    weights.data = counts.data / (counts.data + np.repeat(damping, np.diff(counts.indptr)))
    return weights


def _damped(counts: np.ndarray) -> np.ndarray:
    return np.log2(1 + counts)
