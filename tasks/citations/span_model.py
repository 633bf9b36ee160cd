"""Marks citation spans with a conditional random field over hashed features of the tokens."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sensemill.tasks.citations import tokens as t
from sensemill.tasks.citations.citation import CASE, LAW, LITERATURE, Span
from sensemill.tasks.citations.tokens import PADDING

LABELS = (
    *("outside", "after case", "after literature", "after law"),
    *("begin section", "begin law", "begin case", "begin literature"),
    *("in section", "in law", "in case", "in literature"),
    *("whole law", "end law", "end case", "end literature"),
)
"""A `section` is a statute citation that starts with a sign. `after` lasts to the end of the list."""
WIDTH = len(LABELS)
FIRST_BEGIN, FIRST_INSIDE, WHOLE = 4, 8, 12
KIND_OF_END = (LAW, LAW, CASE, LITERATURE)
BUCKETS = 1 << 17
MODELS = {"de": Path(__file__).parent / "data/german-spans.npz"}
INTERPRETED_CHARACTERS = 1_500
PIECE = 4_000
"""A long text is read in pieces of about this many characters, cut after a sentence."""
_PAUSE = re.compile(r"\.(?<=\s[a-zäöüß]{6}\.)\s|\.(?<=[a-zäöüß]{9}\.)\s|\.(?<=\)\.)\s")


def _templates() -> np.ndarray:
    """Each feature joins up to three rows of the description, each at an offset from the token."""
    features: list[tuple[int, ...]] = [(t.WORD, offset) for offset in range(-2, 3)]
    features += [(t.TYPE, offset) for offset in (-4, -3, 3, 4)]
    features += [(row, offset) for row in (t.SHAPE, t.SUFFIX) for offset in (-1, 0, 1)]
    features += [
        (t.LONG_SUFFIX, 0),
        (t.PREFIX, 0),
        (t.HEAD, 0),
        (t.CAPITALS, 0),
        (t.TYPE, 0),
        (t.TYPE, -1),
        (t.TYPE, 1),
    ]
    features += [(t.TYPE, offset, t.TYPE, offset + 1) for offset in range(-3, 3)]
    features += [(t.TYPE, offset, t.TYPE, offset + 1, t.TYPE, offset + 2) for offset in range(-3, 2)]
    features += [
        (t.WORD, -1, t.WORD, 0),
        (t.WORD, 0, t.WORD, 1),
        (t.WORD, -1, t.TYPE, 0),
        (t.TYPE, 0, t.WORD, 1),
    ]
    features += [(t.TYPE, -1, t.WORD, 0), (t.WORD, 0, t.TYPE, 1)]
    features += [(row, 0) for row in (t.SEEN_BEHIND, t.SEEN_AHEAD, t.TWO_BEHIND, t.TWO_AHEAD)]
    features += [(row, 0, t.CLASS, 0) for row in (t.GAP_BEHIND, t.GAP_AHEAD, t.TWO_BEHIND, t.TWO_AHEAD)]
    features += [(t.BEHIND, 0, t.CLASS, 0, t.AHEAD, 0), (t.BRACKET, 0, t.CLASS, 0)]
    features += [(t.TYPE, -1, t.CLASS, 0, t.AHEAD, 0), (t.BEHIND, 0, t.CLASS, 0, t.TYPE, 1)]
    return np.array([(*feature, t.NOTHING, 0, t.NOTHING, 0)[:6] for feature in features], np.int64)


TEMPLATES = _templates()


def hash_features(tokens: np.ndarray, templates: np.ndarray) -> np.ndarray:
    """Return each feature's bucket, as features by tokens."""
    count = tokens.shape[1] - 2 * PADDING
    buckets = np.empty((len(templates), count), np.int32)
    for f in range(len(templates)):
        a = tokens[templates[f, 0], PADDING + templates[f, 1] :]
        b = tokens[templates[f, 2], PADDING + templates[f, 3] :]
        c = tokens[templates[f, 4], PADDING + templates[f, 5] :]
        for i in range(count):
            mixed = (
                int(a[i]) * 1000000007 + int(b[i]) * 998244353 + int(c[i]) * 754974721 + f * 7919
            ) & 0x7FFFFFFF
            buckets[f, i] = ((mixed ^ (mixed >> 15)) * 1540483477 >> 14) & (BUCKETS - 1)
    return buckets


def best_spans(tokens: np.ndarray, buckets: np.ndarray, weights: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """Viterbi's algorithm. Returns rows of start, end and last label, the last span first."""
    count = buckets.shape[1]
    best = np.zeros((count + 1, WIDTH), np.int32)
    best[0, 1:] = -(1 << 20)
    for f in range(len(buckets)):
        for i in range(count):
            row = weights[buckets[f, i]]
            for label in range(WIDTH):
                best[i + 1, label] += row[label]
    reached = np.empty(WIDTH, np.int32)
    for i in range(count):
        reached[:] = -(1 << 20)
        top = best[i].max()
        for before in range(WIDTH):
            lag = best[i, before] - top
            for label in range(WIDTH):
                reached[label] = max(reached[label], lag + moves[before, label])
        for label in range(WIDTH):
            best[i + 1, label] += reached[label]
    spans = np.empty((count, 3), np.int32)
    found, after = 0, WIDTH
    for i in range(count - 1, -1, -1):
        label = 0
        for other in range(1, WIDTH):
            if best[i + 1, other] + moves[other, after] > best[i + 1, label] + moves[label, after]:
                label = other
        if label >= WHOLE:
            spans[found, 1], spans[found, 2] = tokens[t.END, PADDING + i], label
        if label == WHOLE or FIRST_BEGIN <= label < FIRST_INSIDE:
            spans[found, 0] = tokens[t.START, PADDING + i]
            found += 1
        after = label
    return spans[:found]


@cache
def compiled(kernel: Callable[..., Any]) -> Callable[..., Any]:
    import numba

    return numba.njit(cache=True, fastmath=True)(kernel)


def _interpreted(kernel: Callable[..., Any]) -> Callable[..., Any]:
    return kernel


def describe(text: str, lexicon: np.ndarray, run: Callable[..., Any] = compiled) -> np.ndarray:
    code_points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    tokens = run(t.tokenize)(code_points, t.character_table(), lexicon)
    run(t.look_around)(tokens)
    return tokens


@dataclass
class SpanModel:
    lexicon: np.ndarray
    """A hash table of words and their classes."""
    weights: np.ndarray
    """Buckets by labels."""
    moves: np.ndarray
    """From label to label; the last column is the end of the text."""
    characters_read: int = 0

    @classmethod
    def load(cls, path: Path) -> "SpanModel":
        with np.load(path) as arrays:
            return cls(arrays["lexicon"], arrays["weights"], arrays["moves"])

    def save(self, path: Path) -> None:
        np.savez_compressed(path, lexicon=self.lexicon, weights=self.weights, moves=self.moves)

    def spans(self, text: str) -> list[Span]:
        # Loading the compiled kernels takes longer than interpreting them for a few search queries.
        self.characters_read += len(text)
        run = compiled if self.characters_read > INTERPRETED_CHARACTERS else _interpreted
        spans: list[Span] = []
        offset = 0
        while offset < len(text):
            pause = _PAUSE.search(text, offset + PIECE, offset + 4 * PIECE)
            stop = pause.end() if pause else offset + 4 * PIECE
            tokens = describe(text[offset:stop], self.lexicon, run)
            found = run(best_spans)(tokens, run(hash_features)(tokens, TEMPLATES), self.weights, self.moves)
            spans += [
                (offset + start, offset + end, KIND_OF_END[label - WHOLE])
                for start, end, label in found[::-1].tolist()
            ]
            offset = stop
        return spans


@cache
def bundled_model(language: str) -> SpanModel | None:
    return SpanModel.load(MODELS[language]) if language in MODELS else None
