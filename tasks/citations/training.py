"""Trains the span model on sentences whose citations are marked."""

from collections.abc import Sequence

import numpy as np

from sensemill.tasks.citations import tokens as t
from sensemill.tasks.citations.citation import LAW, Example
from sensemill.tasks.citations.grammar import Grammar
from sensemill.tasks.citations.kernels import compiled
from sensemill.tasks.citations.lexicon import build_lexicon, class_numbers
from sensemill.tasks.citations.span_model import (
    BUCKETS,
    FIRST_BEGIN,
    IMPOSSIBLE,
    LABELS,
    TEMPLATES,
    WEIGHT_SCALE,
    WIDTH,
    SpanModel,
    hash_features,
)
from sensemill.tasks.citations.statutes import read_provisions
from sensemill.tasks.citations.variation import Variation

RUNS = 2
"""Their weights are averaged."""
EPOCHS = 8
LEARNING_RATE = 0.15
DROPOUT = 0.3
WORD_DROPOUT = 0.3
MARGIN = 1.0
"""How far the right label must lead at each token."""
SMALLEST_WEIGHT = 4
CAUTION = 1.0
"""AdaGrad's starting sum. It keeps a rare feature from taking a full step for a small error."""
LEANINGS = {"known_law": 3.0, "law_like": 3.0, "act": 3.0, "collective": 3.0, "rule_book": 1.0}
"""What it costs to leave a word of this class outside every citation."""
LITERATURE_DOUBT = 0.75
"""What it costs to begin a work. Dictionaries and patents look like literature, and do not count."""
_FUNCTION_WORDS = np.isin(np.arange(64), (t.PUNCTUATION, t.PARTICLE, t.OPENS, t.CLOSES, t.SEMICOLON, t.SLASH))
_NUMBER_OF = {label: number for number, label in enumerate(LABELS)}


def train(
    examples: Sequence[Example], grammar: Grammar, law_names: Sequence[str] = (), seed: int = 0
) -> SpanModel:
    """`law_names` are abbreviations and titles, for the lexicon and for varying the examples."""
    lexicon = build_lexicon(examples, grammar, law_names)
    learned = [_learn(examples, grammar, law_names, lexicon, seed + run) for run in range(RUNS)]
    weights, moves = (np.mean(parts, axis=0) for parts in zip(*learned, strict=True))
    _lean_to_laws(weights, grammar)
    stored = np.clip(np.round(weights * WEIGHT_SCALE), -127, 127).astype(np.int8)
    stored[np.abs(stored).max(axis=1) < SMALLEST_WEIGHT] = 0
    moves[:, _NUMBER_OF["begin literature"]] -= LITERATURE_DOUBT
    stored_moves = np.where(_possible_moves(), np.round(moves * WEIGHT_SCALE), IMPOSSIBLE).astype(np.int32)
    return SpanModel(lexicon, stored, stored_moves)


def _learn(
    examples: Sequence[Example], grammar: Grammar, law_names: Sequence[str], lexicon: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """One run from scratch. Returns weights and moves."""
    variation, noise = Variation(examples, grammar, law_names, seed), np.random.default_rng(seed)
    weights = np.zeros((BUCKETS, WIDTH), np.float32)
    moves = np.zeros((WIDTH, WIDTH + 1), np.float32)
    squares = np.full(BUCKETS, CAUTION, np.float32)
    possible = _possible_moves()
    for epoch in range(EPOCHS):
        rate = LEARNING_RATE * min(1, 2 * (1 - epoch / EPOCHS))
        for example in variation.epoch():
            tokens = compiled(t.describe)(t.code_points(example[0]), t.character_table(), lexicon)
            _forget_words(tokens, noise)
            buckets = compiled(hash_features)(tokens, TEMPLATES)
            kept = noise.random(buckets.shape, np.float32) > DROPOUT
            labels = _labels(tokens, example, grammar)
            errors = compiled(_label_errors)(buckets, kept, labels, weights, moves, possible, rate, MARGIN)
            compiled(_adjust)(buckets, kept, errors, weights, squares, rate)
    return weights * (1 - DROPOUT), moves


def _lean_to_laws(weights: np.ndarray, grammar: Grammar) -> None:
    """New rulings name new laws, of which the model is less sure than of those it learned."""
    type_alone = TEMPLATES.tolist().index([t.TYPE, 0, t.NOTHING, 0, t.NOTHING, 0])
    numbers = class_numbers(grammar)
    for name, leaning in LEANINGS.items():
        tokens = np.zeros((t.ROWS, 2 + 2 * t.PADDING), np.int32)
        tokens[t.TYPE, t.PADDING : -t.PADDING] = 3 * numbers[name], 3 * numbers[name] + 1  # with a dot
        for bucket in hash_features(tokens, TEMPLATES)[type_alone]:
            row = weights[bucket]
            row[:FIRST_BEGIN] -= leaning
            row -= (row.max() + row.min()) / 2  # Only differences count, and these must fit in bytes.


def _forget_words(tokens: np.ndarray, noise: np.random.Generator) -> None:
    """Hide some words, as new rulings bring words that the model has never seen."""
    named = ~_FUNCTION_WORDS[tokens[t.CLASS]] & (noise.random(tokens.shape[1]) < WORD_DROPOUT)
    named[: t.PADDING] = named[-t.PADDING :] = False
    tokens[np.ix_((t.WORD, t.PREFIX, t.LONG_SUFFIX, t.HEAD), named)] = 1


def _labels(tokens: np.ndarray, example: Example, grammar: Grammar) -> np.ndarray:
    text, spans = example
    tokens = tokens[:, t.PADDING : -t.PADDING]
    labels = np.zeros(tokens.shape[1], np.int32)
    for start, end, kind in sorted(spans):
        end = start + len(text[start:end].rstrip(" .,;:-–„"))
        first, last = tokens[t.END].searchsorted(start, "right"), tokens[t.START].searchsorted(end) - 1
        if first > last or (first == last and kind != LAW) or labels[first] >= FIRST_BEGIN:
            continue
        shape = "section" if kind == LAW and grammar["first_provision"].match(text, start) else kind
        labels[first:last] = _NUMBER_OF[f"in {shape}"]
        if shape == "section":
            name = tokens[t.START].searchsorted(start + read_provisions(text[start:end], grammar)[1])
            labels[name:last] = _NUMBER_OF["in law"]
        labels[first] = _NUMBER_OF[f"begin {shape}"]
        labels[last] = _NUMBER_OF[f"end {kind}" if first < last else "whole law"]
        following = tokens[t.CLASS, last + 1 : last + 9].tolist()
        stop = next((i for i, each in enumerate(following) if each in (t.CLOSES, t.PROSE)), len(following))
        labels[last + 1 :] = 0
        labels[last + 1 : last + 1 + stop] = _NUMBER_OF[f"after {kind}"]
    return labels


def _possible_moves() -> np.ndarray:
    def possible(before: str, after: str) -> bool:
        stage, _, kind = before.partition(" ")
        if kind == "section":
            return after in ("in section", "in law", "end law")
        if stage in ("begin", "in"):
            return after in (f"in {kind}", f"end {kind}")
        return after == f"after {kind}" or not after.startswith(("in", "end", "after"))

    return np.array([[possible(before, after) for after in (*LABELS, "outside")] for before in LABELS])


def _label_errors(
    buckets: np.ndarray,
    kept: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    moves: np.ndarray,
    possible: np.ndarray,
    rate: float,
    margin: float,
) -> np.ndarray:
    """Each token's right label less its expected one, by the forward-backward algorithm. Adjusts `moves`."""
    count = len(labels)
    scores = np.zeros((count, WIDTH), np.float32)
    for f in range(len(buckets)):
        for i in range(count):
            row, share = weights[buckets[f, i]], np.float32(kept[f, i])
            for label in range(len(row)):
                scores[i, label] += share * row[label]
    odds = np.empty((count, WIDTH))
    for i in range(count):
        scores[i, labels[i]] -= margin
        top = scores[i].max()
        for label in range(WIDTH):
            odds[i, label] = np.exp(max(scores[i, label] - top, np.float32(-60)))
    befores, afters = np.nonzero(possible[:, :WIDTH])
    steps = np.array([np.exp(moves[befores[m], afters[m]]) for m in range(len(befores))])
    forward, backward = np.zeros((count + 1, WIDTH)), np.zeros((count + 1, WIDTH))
    forward[0, 0], backward[count] = 1, possible[:, WIDTH]
    for i in range(count):
        j = count - 1 - i
        for m in range(len(steps)):
            forward[i + 1, afters[m]] += forward[i, befores[m]] * steps[m] * odds[i, afters[m]]
            backward[j, befores[m]] += steps[m] * odds[j, afters[m]] * backward[j + 1, afters[m]]
        forward[i + 1] /= forward[i + 1].sum()
        backward[j] /= backward[j].sum()
    errors = np.zeros((count, WIDTH), np.float32)
    shares = np.empty(len(steps))
    for i in range(count):
        total = 0.0
        for label in range(WIDTH):
            total += forward[i + 1, label] * backward[i + 1, label]
        if forward[i + 1, labels[i]] * backward[i + 1, labels[i]] > 0.998 * total:
            continue
        for m in range(len(steps)):
            shares[m] = forward[i, befores[m]] * steps[m] * odds[i, afters[m]] * backward[i + 1, afters[m]]
        shares /= shares.sum()
        for m in range(len(steps)):
            errors[i, afters[m]] -= shares[m]
            moves[befores[m], afters[m]] -= rate * 0.05 * shares[m]
        errors[i, labels[i]] += 1
        moves[labels[i - 1] if i else 0, labels[i]] += rate * 0.05
    return errors


def _adjust(
    buckets: np.ndarray,
    kept: np.ndarray,
    errors: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    rate: float,
) -> None:
    """One step of AdaGrad."""
    for i, size in enumerate((errors * errors).sum(axis=1)):
        for f in range(len(buckets) if size else 0):
            if kept[f, i]:
                bucket = buckets[f, i]
                squares[bucket] += size
                pace = np.float32(rate) / np.sqrt(squares[bucket])
                for label in range(WIDTH):
                    weights[bucket, label] += pace * errors[i, label]
