"""Finds the uses of ambiguous words: any form of them, but only as nouns and only in their own language."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numba import njit

from sensemill.tasks.senses.tokens import Tokens, joined, look_up


class Mark(IntEnum):
    """What the lexicon knows of a spelling. Above these bits it holds the number of the word, plus one."""

    DETERMINER = 1 << 0
    PREPOSITION = 1 << 1
    PRONOUN = 1 << 2
    AUXILIARY = 1 << 3
    PARTICLE = 1 << 4
    ALSO_NOUN = 1 << 5
    FOREIGN = 1 << 6
    VERB = 1 << 7
    INFINITIVE = 1 << 8
    FINITE = 1 << 9
    BEFORE_VERB = 1 << 10
    AFTER_VERB = 1 << 11
    BEFORE_INFINITIVE = 1 << 12
    ABBREVIATION = 1 << 13
    CONTINUES = 1 << 14
    """A word of several tokens begins so."""
    STOP = 1 << 15
    COMMA = 1 << 16
    OPENING = 1 << 17


WORD_SHIFT = 24
FUNCTION_WORD = Mark.DETERMINER | Mark.PREPOSITION | Mark.PRONOUN | Mark.AUXILIARY | Mark.PARTICLE
_QUOTATION_REACH = 8
_TOKENS_PER_FUNCTION_WORD = 8
"""Prose has one at least so often. A list of names with a few "van" and "de" is not in another language."""


class Uses(NamedTuple):
    text: np.ndarray
    word: np.ndarray
    first: np.ndarray
    """The first token."""
    stop: np.ndarray
    """The token after the last."""


def find_uses(tokens: Tokens, entries: np.ndarray, lexicon: np.ndarray, capitalised_nouns: bool) -> Uses:
    """`entries` are the lexicon's values for the tokens."""
    return Uses(*_find(tokens, entries.view(np.int64), lexicon, capitalised_nouns))


def uses_at(tokens: Tokens, words: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Uses:
    """One given use in each text."""
    offsets = tokens.text_starts[:-1]
    first = np.searchsorted(tokens.ends, offsets + starts, "right")
    stop = np.searchsorted(tokens.starts, offsets + ends)
    first, stop = (np.clip(edge, tokens.bounds[:-1], tokens.bounds[1:]) for edge in (first, stop))
    return Uses(np.arange(len(words)), words.astype(np.int64), first, stop)


@njit(cache=True, nogil=True)
def _find(tokens: Tokens, entries: np.ndarray, lexicon: np.ndarray, capitalised: bool) -> tuple:
    found = np.empty((4, len(entries)), np.int64)
    count = 0
    for text in range(len(tokens.bounds) - 1):
        low, high = tokens.bounds[text], tokens.bounds[text + 1]
        own, foreign = _function_words(entries, low, high)
        if foreign > max(own, 1) and foreign * _TOKENS_PER_FUNCTION_WORD >= high - low:
            continue
        first = low
        while first < high:
            entry, stop = entries[first], first + 1
            longer, key, reach = entry, tokens.cased[first], stop
            while longer & Mark.CONTINUES.value and reach < high:
                key, reach = joined(key, tokens.cased[reach]), reach + 1
                longer = np.int64(look_up(lexicon, key))
                if longer >> WORD_SHIFT:
                    entry, stop = longer, reach
            if (
                entry >> WORD_SHIFT
                and (stop > first + 1 or _is_noun(entries, first, low, high, capitalised))
                and not (entry & Mark.ABBREVIATION.value and _is_cited(tokens, stop, high))
                and not (foreign > 2 and _is_quoted(entries, first, low, high))
            ):
                found[0, count], found[1, count] = text, (entry >> WORD_SHIFT) - 1
                found[2, count], found[3, count] = first, stop
                count += 1
            first = stop
    return found[0, :count], found[1, :count], found[2, :count], found[3, :count]


@njit(cache=True)
def _function_words(entries: np.ndarray, low: int, high: int) -> tuple[int, int]:
    own = foreign = 0
    for at in range(low, high):
        own += entries[at] & FUNCTION_WORD != 0
        foreign += entries[at] & Mark.FOREIGN.value != 0
    return own, foreign


@njit(cache=True)
def _is_quoted(entries: np.ndarray, at: int, low: int, high: int) -> bool:
    """Whether the word stands in a stretch of another language."""
    near = max(low, at - _QUOTATION_REACH), min(high, at + _QUOTATION_REACH + 1)
    own, foreign = _function_words(entries, *near)
    return foreign > 2 and foreign > 2 * own


@njit(cache=True)
def _is_cited(tokens: Tokens, stop: int, high: int) -> bool:
    """Whether a number follows, as in "Art. 3" or "Art 3"."""
    stop += stop < high and tokens.characters[tokens.starts[stop]] == ord(".")
    return stop < high and ord("0") <= tokens.characters[tokens.starts[stop]] <= ord("9")


@njit(cache=True)
def _is_noun(entries: np.ndarray, at: int, low: int, high: int, capitalised: bool) -> bool:
    entry = entries[at]
    before = entries[at - 1] if at > low else Mark.STOP.value
    earlier = entries[at - 2] if at - 1 > low else Mark.STOP.value
    after = entries[at + 1] if at + 1 < high else 0
    opens = (before & (Mark.STOP.value | Mark.OPENING.value)) != 0
    if entry & FUNCTION_WORD:
        looks_nominal = not opens if capitalised else before & Mark.DETERMINER.value != 0
        return looks_nominal and entry & Mark.ALSO_NOUN.value != 0
    if not entry & Mark.VERB.value:
        return True
    has_object, is_finite = after & Mark.AFTER_VERB.value != 0, entry & Mark.FINITE.value != 0
    if capitalised:
        if opens:
            return not (has_object or (is_finite and after & Mark.DETERMINER.value != 0))
        # "das Stellen eines Antrags" is the verb; ", das Stellen besetzt" is the noun.
        is_action = entry & Mark.INFINITIVE.value != 0 and before & Mark.BEFORE_INFINITIVE.value != 0
        return not is_action or earlier & Mark.COMMA.value != 0
    if before & Mark.BEFORE_VERB.value and not earlier & Mark.DETERMINER.value:
        return False
    if is_finite:
        return not has_object or before & (Mark.DETERMINER.value | Mark.PREPOSITION.value) != 0
    return not (has_object and (at == low or before & Mark.BEFORE_INFINITIVE.value != 0))
