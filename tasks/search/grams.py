"""Splits terms into overlapping five-letter pieces, all at once.

Rulings are ranked on these pieces, so `Einkommensteuerbescheid` meets `Bescheid`, and a typing error
or an ending that the stemmer missed costs little. No dictionary is needed, in any language.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from sensemill.tasks.search.terms import STOP_WORD

GRAM_LETTERS = 5
_FACTORS = np.cumprod(np.full(256, 0x9E3779B97F4A7C15, np.uint64))


def hash_terms(terms: list[str]) -> np.ndarray:
    return _hash_all(terms)[0]


def hash_gram(letters: list[str]) -> np.ndarray:
    """The hashes of pieces that lie inside a word."""
    return _hash_all(letters, edge="")[0]


def gram_matrix(terms: list[str]) -> tuple[sparse.csr_array, np.ndarray]:
    """Which pieces each term has, and the pieces' sorted hashes. A term is also a piece of itself."""
    whole, grams, owners = _hash_all(terms)
    # Numbers and citations match whole or not at all.
    is_split = np.fromiter((len(term) > GRAM_LETTERS - 2 and term[0].isalpha() for term in terms), bool)
    kept = is_split[owners]
    hashes, columns = np.unique(np.concatenate([whole, grams[kept]]), return_inverse=True)
    rows = np.concatenate([np.arange(len(terms)), owners[kept]])
    return tally(rows, columns, (len(terms), len(hashes))).minimum(1), hashes


def tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _hash_all(terms: list[str], edge: str = " ") -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Hash each term and each piece of it, edges included. Also says whose each piece is."""
    if not terms:
        return np.empty(0, np.uint32), np.empty(0, np.uint32), np.empty(0, np.int64)
    joined = edge + (edge * 2).join(terms) + edge
    letters = np.frombuffer(joined.encode("utf-32-le"), np.uint32).astype(np.uint64)
    lengths = np.fromiter(map(len, terms), np.int64, len(terms)) + 2 * len(edge)
    starts = np.cumsum(lengths) - lengths
    owners = np.repeat(np.arange(len(terms)), lengths)
    places = np.arange(len(letters)) - starts[owners]
    whole = np.add.reduceat(letters * _FACTORS[places % len(_FACTORS)], starts)
    firsts = np.flatnonzero(places <= lengths[owners] - GRAM_LETTERS)
    grams = sum(letters[firsts + offset] * _FACTORS[offset] for offset in range(GRAM_LETTERS))
    return _shorten(whole), _shorten(np.asarray(grams)), owners[firsts]


def _shorten(hashes: np.ndarray) -> np.ndarray:
    # Never 0, under which the rulings themselves are counted.
    return np.maximum((hashes >> np.uint64(32)).astype(np.uint32), 1)


@dataclass(frozen=True)
class Stream:
    """The terms of many passages, in order and without stop words."""

    vocabulary: list[str]
    tokens: np.ndarray
    """Indexes into the vocabulary."""
    token_passages: np.ndarray
    passage_rows: np.ndarray
    """The row of `search_text` that each passage is from."""


def read_stream(terms: pa.ChunkedArray | pa.Array) -> Stream:
    column = terms.combine_chunks() if isinstance(terms, pa.ChunkedArray) else terms
    lines = pc.list_slice(pc.split_pattern(column, "\n"), 1)
    words = pc.split_pattern(lines.flatten(), " ")
    flat = words.flatten()
    counts = pc.and_not(pc.not_equal(flat, ""), pc.starts_with(flat, STOP_WORD))
    encoded = flat.filter(counts).dictionary_encode()
    return Stream(
        encoded.dictionary.to_pylist(),
        encoded.indices.to_numpy(),
        pc.list_parent_indices(words).filter(counts).to_numpy(),
        pc.list_parent_indices(lines).to_numpy(),
    )
