"""Builds the span model's lexicon: the class of each known word, by the word's hash."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from sensemill.schemas.facts import language_facts
from sensemill.tasks.citations import tokens as t
from sensemill.tasks.citations.citation import Example
from sensemill.tasks.citations.grammar import Grammar
from sensemill.tasks.citations.kernels import compiled

COMMON_FROM = 4
"""A capitalised word seen this often outside citations is probably no author's name."""
_FIXED_CLASSES = {
    "particle": t.PARTICLE,
    "label": t.LABEL,
    "region": t.REGION,
    "plain": t.PLAIN,
    "ordinal": t.ORDINAL,
    "prose": t.PROSE,
    "opens": t.OPENS,
    "closes": t.CLOSES,
    "semicolon": t.SEMICOLON,
    "slash": t.SLASH,
    "law_like": t.LAW_LIKE,
    "known_law": t.KNOWN_LAW,
}
_EMPTY = np.zeros((t.LEXICON_SLOTS, 2), np.int32)


def class_numbers(grammar: Grammar) -> dict[str, int]:
    free = iter(range(t.FIRST_LISTED, t.OPENS + 31))
    listed = language_facts(grammar.language, "citation_examples.toml")["classes"]
    return _FIXED_CLASSES | {name: next(free) for name in listed if name not in _FIXED_CLASSES}


def build_lexicon(examples: Sequence[Example], grammar: Grammar, law_names: Sequence[str]) -> np.ndarray:
    bundled = [
        name for law, names in language_facts(grammar.language, "laws.toml").items() for name in (law, *names)
    ]
    # A rare law's abbreviation of three letters is more often something else.
    rare = [name for name in law_names if len(name) > 3 or name.endswith("G")]
    classes = {
        _key(name + ending): t.KNOWN_LAW
        for name in (*bundled, *rare)
        if name.replace("-", "").isalpha()
        for ending in (("", "s", "es") if name[-1].islower() else ("",))
    }
    numbers = class_numbers(grammar)
    for name, words in language_facts(grammar.language, "citation_examples.toml")["classes"].items():
        classes |= dict.fromkeys(map(_key, words.split()), numbers[name])
    lexicon = _hash_table(classes)
    counts: Counter[int] = Counter()
    for text in dict.fromkeys(text for text, spans in examples if not spans):
        tokens = _tokens(text, lexicon)[:, t.PADDING : -t.PADDING]
        unknown = (tokens[t.CLASS] == t.UNKNOWN) & (tokens[t.END] - tokens[t.START] > 3)
        counts.update(tokens[t.WORD, unknown].tolist())
    common = {word: t.COMMON for word, seen in counts.items() if seen >= COMMON_FROM}
    attributes = _attributes([*law_names, *(text for text, _ in examples)], grammar)
    return _hash_table(common | dict.fromkeys(map(_key, attributes), t.ATTRIBUTE) | classes)


def _attributes(texts: Iterable[str], grammar: Grammar) -> list[str]:
    """The words that mostly stand before a noun. Unlike a verb, they do not end a title."""
    uses = Counter(found for text in dict.fromkeys(texts) for found in grammar["inflected"].findall(text))
    before_noun: Counter[str] = Counter()
    for (word, noun), count in uses.items():
        before_noun[word] += count if noun else -2 * count
    return [word for word, lead in before_noun.items() if lead > 1]


def _tokens(text: str, lexicon: np.ndarray) -> np.ndarray:
    return compiled(t.tokenize)(t.code_points(text), t.character_table(), lexicon)


def _key(word: str) -> int:
    if word.startswith("*"):
        letters = sum((ord(letter) & 31) << 5 * i for i, letter in enumerate(reversed(word[1:])))
        return letters % t.ENDING_MODULUS + t.ENDING
    part = t.LAST_PART if word.startswith("-") else t.FIRST_PART if word.endswith("-") else 0
    return int(_tokens(word.strip("-"), _EMPTY)[t.WORD, t.PADDING]) + part


def _hash_table(classes: dict[int, int]) -> np.ndarray:
    lexicon = _EMPTY.copy()
    for key, word_class in classes.items():
        slot = key % t.LEXICON_SLOTS
        while lexicon[slot, 0]:
            slot = (slot + 1) % t.LEXICON_SLOTS
        lexicon[slot] = key, word_class
    return lexicon
