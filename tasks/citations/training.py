"""Trains the span model on sentences whose citations are marked."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from sensemill.schemas.facts import language_facts
from sensemill.tasks.citations import tokens as t
from sensemill.tasks.citations.citation import LAW, Span
from sensemill.tasks.citations.grammar import Grammar
from sensemill.tasks.citations.span_model import (
    BUCKETS,
    LABELS,
    TEMPLATES,
    WIDTH,
    SpanModel,
    compiled,
    describe,
    hash_features,
)

Example = tuple[str, list[Span]]

EPOCHS = 8
LEARNING_RATE = 0.1
DROPOUT = 0.3
WORD_DROPOUT = 0.3
SWAPPED = 0.3
INVENTED_ONE_IN = 4
WEIGHT_SCALE = 48
"""Weights are stored as bytes, in steps of one over this."""
SMALLEST_WEIGHT = 2
COMMON_FROM = 6
"""A capitalised word seen this often outside citations is probably no author's name."""
IMPOSSIBLE = -(1 << 16)
_NAMELIKE = np.isin(
    np.arange(64), (t.UNKNOWN, t.ACRONYM, t.LAW_LIKE, t.KNOWN_LAW, t.REGION, t.NUMBER, t.SERIAL)
)
_FIXED_CLASSES = {
    "particle": t.PARTICLE,
    "label": t.LABEL,
    "region": t.REGION,
    "plain": t.PLAIN,
    "known_law": t.KNOWN_LAW,
    "law_like": t.LAW_LIKE,
    "opens": t.OPENS,
    "closes": t.CLOSES,
    "semicolon": t.SEMICOLON,
    "slash": t.SLASH,
}


def train(
    examples: Sequence[Example], grammar: Grammar, law_names: Sequence[str] = (), seed: int = 0
) -> SpanModel:
    lexicon = _lexicon(examples, grammar)
    chance = random.Random(seed)
    noise = np.random.default_rng(seed)
    weights = np.zeros((BUCKETS, WIDTH), np.float32)
    moves = np.zeros((WIDTH, WIDTH + 1), np.float32)
    squares = np.full(BUCKETS, 1e-2, np.float32)
    possible = _possible_moves()
    for epoch in range(EPOCHS):
        rate = LEARNING_RATE * min(1, 2 * (1 - epoch / EPOCHS))
        varied = [_with_other_laws(example, law_names, grammar, chance) for example in examples]
        for text, spans in chance.sample(paragraphs := [*_paragraphs(varied, chance), *invented(examples, grammar.language, chance)], len(paragraphs)):
            tokens = describe(text, lexicon)
            _forget_words(tokens, noise)
            buckets = np.ascontiguousarray(compiled(hash_features)(tokens, TEMPLATES).T)
            labels = _labels(tokens, spans, grammar["first_provision"].match, text)
            compiled(_learn)(buckets, labels, weights, squares, moves, possible, rate, chance.getrandbits(30))
    stored = np.clip(np.round(weights * WEIGHT_SCALE), -127, 127).astype(np.int8)
    stored[np.abs(stored).max(axis=1) < SMALLEST_WEIGHT] = 0
    return SpanModel(
        lexicon, stored, np.where(possible, np.round(moves * WEIGHT_SCALE), IMPOSSIBLE).astype(np.int32)
    )


def _with_other_laws(
    example: Example, names: Sequence[str], grammar: Grammar, chance: random.Random
) -> Example:
    """Swap an abbreviation for another law's name, since a few laws make up most citations."""
    text, spans = example
    if not (names and spans) or chance.random() > SWAPPED:
        return example
    start, end, kind = chance.choice(spans)
    last_word = max(start, text.rfind(" ", start, end) + 1)
    if kind != LAW or not grammar["swappable"].fullmatch(text, last_word, end):
        return example
    name = chance.choice(names)
    if last_word == start:
        name = grammar["around_name"].sub("", name)
    return _replaced(example, last_word, end, name)


def invented(examples: Sequence[Example], language: str, chance: random.Random) -> Iterator[Example]:
    """Put invented citations into real sentences, and real or invented ones into short frames like queries."""
    facts = language_facts(language, "citation_examples.toml")
    cited = [example for example in examples if example[1]]
    for _ in range(len(cited) // INVENTED_ONE_IN):
        text, spans = chance.choice(cited)
        start, end, kind = chance.choice(spans)
        citation = re.sub(r"(?<!\d)(?!19|20)\d", lambda _: chance.choice("123456789"), chance.choice(facts[kind]))
        if chance.random() < 0.5:
            yield _replaced((text, spans), start, end, citation)
            continue
        # Only what stands by itself: not `vom 3. Mai 2019`, from the middle of a list.
        if chance.random() < 0.4 and not text[start].islower() and any(map(str.isdigit, text[start:end])):
            citation = text[start:end]
        before, after = chance.choice(facts["frames"]).split("{}")
        yield before + citation + after, [(len(before), len(before) + len(citation), kind)]


def _replaced(example: Example, start: int, end: int, words: str) -> Example:
    """Replace the end, or all, of one span."""
    text, spans = example
    shift = len(words) - (end - start)
    moved = [(first + shift * (first >= end), last + shift * (last >= end), kind) for first, last, kind in spans]
    return text[:start] + words + text[end:], moved


def _forget_words(tokens: np.ndarray, noise: np.random.Generator) -> None:
    """Hide some names, as new rulings bring names that the model has never seen."""
    named = _NAMELIKE[tokens[t.CLASS]] & (noise.random(tokens.shape[1]) < WORD_DROPOUT)
    named[: t.PADDING] = named[-t.PADDING :] = False
    for row in (t.WORD, t.PREFIX, t.LONG_SUFFIX, t.HEAD):
        tokens[row, named] = noise.integers(t.HASH_MASK)


def _paragraphs(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """Join a few sentences at a time, since the model will read paragraphs."""
    order = chance.sample(examples, len(examples))
    while order:
        text, spans = "", []
        for _ in range(min(chance.randint(1, 4), len(order))):
            sentence, marked = order.pop()
            spans += [(start + len(text), end + len(text), kind) for start, end, kind in marked]
            text += sentence + " "
        yield text, spans


def _lexicon(examples: Sequence[Example], grammar: Grammar) -> np.ndarray:
    classes: dict[int, int] = {}
    empty = _hash_table(classes)

    def key(word: str) -> int:
        if word.startswith("*"):
            letters = sum((ord(letter) & 31) << 5 * i for i, letter in enumerate(reversed(word[1:])))
            return letters % 2147483003 + t.ENDING
        part = t.LAST_PART if word.startswith("-") else t.FIRST_PART if word.endswith("-") else 0
        return int(describe(word.strip("-"), empty)[t.WORD, t.PADDING]) + part

    for law, names in language_facts(grammar.language, "laws.toml").items():
        for name in (law, *names):
            if " " not in name and "/" not in name:
                classes |= {
                    key(name + ending): t.KNOWN_LAW
                    for ending in (("", "s", "es") if name[-1].islower() else ("",))
                }
    listed = iter(range(t.FIRST_LISTED, t.OPENS + 31))
    for name, words in grammar.facts["classes"].items():
        classes |= dict.fromkeys(map(key, words.split()), _FIXED_CLASSES.get(name) or next(listed))
    lexicon = _hash_table(classes)
    counts: Counter[int] = Counter()
    for text, spans in examples:
        if not spans:
            tokens = describe(text, lexicon)[:, t.PADDING : -t.PADDING]
            counts.update(
                tokens[
                    t.WORD, (tokens[t.CLASS] == t.UNKNOWN) & (tokens[t.END] - tokens[t.START] > 3)
                ].tolist()
            )
    return _hash_table({word: t.COMMON for word, seen in counts.items() if seen >= COMMON_FROM} | classes)


def _hash_table(classes: dict[int, int]) -> np.ndarray:
    lexicon = np.zeros((t.LEXICON_SLOTS, 2), np.int32)
    for key, word_class in classes.items():
        slot = key % t.LEXICON_SLOTS
        while lexicon[slot, 0]:
            slot = (slot + 1) % t.LEXICON_SLOTS
        lexicon[slot] = key, word_class
    return lexicon


def _labels(tokens: np.ndarray, spans: list[Span], starts_with_sign, text: str) -> np.ndarray:
    tokens = tokens[:, t.PADDING : -t.PADDING]
    labels = np.zeros(tokens.shape[1], np.int32)
    for start, end, kind in sorted(spans):
        end = start + len(text[start:end].rstrip(" .,;:-–"))
        first, last = tokens[t.END].searchsorted(start, "right"), tokens[t.START].searchsorted(end) - 1
        if first > last or (first == last and kind != LAW) or labels[first] >= LABELS.index("begin section"):
            continue
        shape = "section" if kind == LAW and starts_with_sign(text, start) else kind
        labels[first:last] = LABELS.index(f"in {shape}")
        labels[first] = LABELS.index(f"begin {shape}")
        labels[last] = LABELS.index(f"end {kind}" if first < last else "whole law")
        following = tokens[t.CLASS, last + 1 : last + 9].tolist()
        stop = next((i for i, each in enumerate(following) if each in (t.CLOSES, t.PROSE)), len(following))
        labels[last + 1 :] = 0
        labels[last + 1 : last + 1 + stop] = LABELS.index(f"after {kind}")
    return labels


def _possible_moves() -> np.ndarray:
    def possible(before: str, after: str) -> bool:
        stage, _, kind = before.partition(" ")
        if stage in ("begin", "in"):
            return after in (f"in {kind}", f"end {LAW if kind == 'section' else kind}")
        return after == f"after {kind}" or not after.startswith(("in", "end", "after"))

    return np.array([[possible(before, after) for after in (*LABELS, "outside")] for before in LABELS])


def _learn(
    buckets: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    moves: np.ndarray,
    possible: np.ndarray,
    rate: float,
    seed: int,
) -> None:
    """One step of AdaGrad on one paragraph's likelihood, by the forward-backward algorithm."""
    count, features = buckets.shape
    scores = np.zeros((count, WIDTH), np.float32)
    for i in range(count):
        for f in range(features):
            seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
            if seed < DROPOUT * 0x7FFFFFFF:
                buckets[i, f] = -1
                continue
            for label in range(WIDTH):
                scores[i, label] += weights[buckets[i, f], label]
    odds = np.empty((count, WIDTH))
    for i in range(count):
        top = scores[i].max()
        for label in range(WIDTH):
            odds[i, label] = np.exp(max(scores[i, label] - top, np.float32(-60)))
    step = np.exp(moves.astype(np.float64)) * possible
    forward, backward = np.zeros((count + 1, WIDTH)), np.zeros((count + 1, WIDTH))
    forward[0, 0] = 1
    for i in range(count):
        for before in range(WIDTH):
            for label in range(WIDTH):
                forward[i + 1, label] += forward[i, before] * step[before, label] * odds[i, label]
        forward[i + 1] /= forward[i + 1].sum()
    backward[count] = step[:, WIDTH]
    for i in range(count - 1, -1, -1):
        for before in range(WIDTH):
            for label in range(WIDTH):
                backward[i, before] += step[before, label] * odds[i, label] * backward[i + 1, label]
        backward[i] /= backward[i].sum()
    error = np.empty(WIDTH, np.float32)
    move_error = np.zeros((WIDTH, WIDTH + 1), np.float32)
    for i in range(count):
        total = 0.0
        for label in range(WIDTH):
            total += forward[i + 1, label] * backward[i + 1, label]
        for label in range(WIDTH):
            error[label] = (label == labels[i]) - forward[i + 1, label] * backward[i + 1, label] / total
        if error[labels[i]] < 1e-3:
            continue
        size = (error * error).sum()
        for bucket in buckets[i]:
            if bucket >= 0:
                squares[bucket] += size
                pace = rate / np.sqrt(squares[bucket])
                for label in range(WIDTH):
                    weights[bucket, label] += pace * error[label]
        pairs = np.outer(forward[i], odds[i] * backward[i + 1]) * step[:, :WIDTH]
        move_error[:, :WIDTH] -= pairs / pairs.sum()
        move_error[labels[i - 1] if i else 0, labels[i]] += 1
    moves += rate * 0.05 * move_error
