"""Marks citation spans with a conditional random field over hashed features of the tokens."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from sensemill.tasks.citations import tokens as t
from sensemill.tasks.citations.citation import CASE, LAW, LITERATURE, Span
from sensemill.tasks.citations.kernels import compiled, interpreted, step
from sensemill.tasks.citations.tokens import PADDING

LABELS = (
    *("outside", "after case", "after literature", "after law"),
    *("begin section", "begin law", "begin case", "begin literature"),
    *("in section", "in law", "in case", "in literature"),
    *("whole law", "end law", "end case", "end literature"),
)
"""A `section` starts with a sign, and goes on `in law` at the law's name. `after` lasts to the list's end."""
WIDTH = len(LABELS)
FIRST_BEGIN, FIRST_INSIDE, WHOLE = 4, 8, 12
KIND_OF_END = (LAW, LAW, CASE, LITERATURE)
BUCKETS = 1 << 20
WEIGHT_SCALE = 48
"""Weights are stored as bytes, in steps of one over this."""
BEAM = 10 * WEIGHT_SCALE
"""A path that lags further behind the best one is given up."""
IMPOSSIBLE = -(1 << 20)
MODELS = {"de": Path(__file__).parent / "data/german-spans.npz"}
INTERPRETED_CHARACTERS = 4_000
PIECE = 4_000
"""A long text is read in pieces of about this many characters, cut after a sentence."""
_PAUSE = re.compile(r"\.(?:(?<=\s[a-zäöüß]{6}\.)|(?<=[a-zäöüß]{9}\.)|(?<=\)\.))\s")


def _templates() -> np.ndarray:
    """Each feature joins up to three rows of the description, each at an offset from the token."""
    own = (t.LONG_SUFFIX, t.PREFIX, t.HEAD, t.CAPITALS, t.SEEN_BEHIND, t.SEEN_AHEAD)
    with_class = (t.SHAPE, t.BRACKET, t.GAP_BEHIND, t.GAP_AHEAD, t.TWO_BEHIND, t.TWO_AHEAD)
    features: list[tuple[int, ...]] = [(row, 0) for row in own]
    features += [(row, 0, t.CLASS, 0) for row in with_class]
    features += [
        (t.EDGE_BEHIND, 0, t.BEHIND, 0),
        (t.EDGE_AHEAD, 0, t.AHEAD, 0),
        (t.EDGE_BEHIND, 0, t.EDGE_AHEAD, 0),
    ]
    features += [(t.WORD, offset) for offset in range(-2, 3)]
    features += [(t.TYPE, offset) for offset in range(-2, 3)]
    features += [(t.SHAPE, -1), (t.SHAPE, 1), (t.SUFFIX, -1), (t.SUFFIX, 0), (t.SUFFIX, 1)]
    features += [(t.TYPE, offset, t.TYPE, offset + 1) for offset in range(-3, 3)]
    features += [(t.TYPE, offset, t.TYPE, offset + 1, t.TYPE, offset + 2) for offset in range(-2, 1)]
    pairs = ((t.WORD, t.WORD), (t.WORD, t.TYPE), (t.TYPE, t.WORD))
    features += [(left, offset, right, offset + 1) for left, right in pairs for offset in (-1, 0)]
    features += [(t.BEHIND, 0, t.CLASS, 0, t.AHEAD, 0)]
    features += [(t.TYPE, -1, t.CLASS, 0, t.AHEAD, 0), (t.BEHIND, 0, t.CLASS, 0, t.TYPE, 1)]
    return np.array([(*feature, t.NOTHING, 0, t.NOTHING, 0)[:6] for feature in features], np.int64)


TEMPLATES = _templates()


@step
def hash_features(tokens: np.ndarray, templates: np.ndarray) -> np.ndarray:
    """Return each feature's bucket, as features by tokens."""
    count = tokens.shape[1] - 2 * PADDING
    buckets = np.empty((len(templates), count), np.uint32)
    for f in range(len(templates)):
        a = tokens[templates[f, 0], PADDING + templates[f, 1] :]
        b = tokens[templates[f, 2], PADDING + templates[f, 3] :]
        c = tokens[templates[f, 4], PADDING + templates[f, 5] :]
        found = buckets[f]
        for i in range(count):
            mixed = int(a[i]) * 1000000007 + int(b[i]) * 998244353 + int(c[i]) * 754974721 + f * 86028121
            mixed &= 0x7FFFFFFF
            found[i] = ((mixed ^ (mixed >> 15)) * 1540483477 >> 11) & (BUCKETS - 1)
    return buckets


@step
def score_labels(buckets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Sum each token's weights. A bucket's 16 bytes move as one number, and add up as one vector."""
    count = buckets.shape[1]
    scores = np.zeros(count * WIDTH, np.int16)
    fetched = np.empty(count, np.complex128)
    as_bytes = fetched.view(np.int8)
    for f in range(len(buckets)):
        of_feature = buckets[f]
        for i in range(count):
            fetched[i] = weights[of_feature[i]]
        for i in range(count * WIDTH):
            scores[i] += as_bytes[i]
    return scores.reshape(count, WIDTH)


@step
def best_spans(tokens: np.ndarray, scores: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """Viterbi's algorithm. Returns rows of start, end and last label."""
    count = len(scores)
    # The label that a path came from rides in the lowest bits of its score, so one maximum finds both.
    reached = np.full((count + 1, WIDTH + 1), 4 * IMPOSSIBLE * WIDTH, np.int32)
    best = np.full(WIDTH, IMPOSSIBLE, np.int32)
    best[0] = top = 0
    for i in range(count + 1):
        row = reached[i]
        for before in range(WIDTH):
            lag = int(best[before]) - top
            # `outside` is always kept, so that some path reaches the end.
            if lag > -BEAM or before == 0:
                for label in range(WIDTH + 1):
                    row[label] = max(row[label], np.int32((lag + moves[before, label]) * WIDTH + before))
        top = IMPOSSIBLE
        for label in range(WIDTH if i < count else 0):
            best[label] = row[label] // WIDTH + scores[i, label]
            top = max(top, int(best[label]))
    spans = np.empty((count, 3), np.int32)
    found, label = count, WIDTH
    for i in range(count - 1, -1, -1):
        label = reached[i + 1, label] & (WIDTH - 1)
        if label >= WHOLE:
            found -= 1
            spans[found, 1], spans[found, 2] = tokens[t.END, PADDING + i], label
        if label >= FIRST_BEGIN:
            spans[found, 0] = tokens[t.START, PADDING + i]
    return spans[found:]


def mark(tokens: np.ndarray, templates: np.ndarray, weights: np.ndarray, moves: np.ndarray) -> np.ndarray:
    return best_spans(tokens, score_labels(hash_features(tokens, templates), weights), moves)


@dataclass
class SpanModel:
    lexicon: np.ndarray
    """A hash table of words' hashes and their classes."""
    weights: np.ndarray
    """Buckets by labels."""
    moves: np.ndarray
    """From label to label; the last column is the end of the text."""
    characters_read: int = 0

    @classmethod
    def load(cls, path: Path) -> "SpanModel":
        with np.load(path) as arrays:
            weights = np.zeros((BUCKETS, WIDTH), np.int8)
            weights[np.unpackbits(arrays["used"]).view(bool)] = arrays["weights"].T
            return cls(arrays["lexicon"], weights, arrays["moves"])

    def save(self, path: Path) -> None:
        used = self.weights.any(axis=1)
        by_label = np.ascontiguousarray(self.weights[used].T)
        np.savez_compressed(
            path, lexicon=self.lexicon, used=np.packbits(used), weights=by_label, moves=self.moves
        )

    @cached_property
    def _packed_weights(self) -> np.ndarray:
        return self.weights.ravel().view(np.complex128)

    def spans(self, text: str) -> list[Span]:
        # Loading the compiled kernels takes longer than interpreting them for a few search queries.
        self.characters_read += len(text)
        run = compiled if self.characters_read > INTERPRETED_CHARACTERS else interpreted
        spans: list[Span] = []
        offset = 0
        while offset < len(text):
            pause = _PAUSE.search(text, offset + PIECE, offset + 4 * PIECE)
            stop = pause.end() if pause else offset + 4 * PIECE
            tokens = run(t.describe)(t.code_points(text[offset:stop]), t.character_table(), self.lexicon)
            if tokens.shape[1] > 2 * PADDING:
                for start, end, label in run(mark)(
                    tokens, TEMPLATES, self._packed_weights, self.moves
                ).tolist():
                    spans.append((offset + start, offset + end, KIND_OF_END[label - WHOLE]))
            offset = stop
        return spans


@cache
def bundled_model(language: str) -> SpanModel | None:
    return SpanModel.load(MODELS[language]) if language in MODELS else None
