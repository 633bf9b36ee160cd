"""Cuts many texts into hashed tokens in one compiled pass, and looks hashes up."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit

_SPACE, _MARK, _LETTER, _INVISIBLE = range(4)
_BASIS, _PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_PLANE = 0x10000
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
"""In scripts without spaces each character is a token, and a word is found as a run of them."""


class Tokens(NamedTuple):
    """Words, numbers and single marks. Positions count from the start of the first text."""

    characters: np.ndarray
    text_starts: np.ndarray
    bounds: np.ndarray
    """Text `i` has the tokens from `bounds[i]` to `bounds[i + 1]`."""
    starts: np.ndarray
    ends: np.ndarray
    cased: np.ndarray
    lower: np.ndarray
    prefix: np.ndarray
    """The hash of the first letters; 0 for a token that has fewer."""


def tokenize(texts: Sequence[str], prefix: int = 0) -> Tokens:
    characters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    text_starts = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)), out=text_starts[1:])
    return Tokens(characters, text_starts, *_tokenize(characters, text_starts, _alphabet(), prefix))


@cache
def _alphabet() -> np.ndarray:
    """For each character of the basic plane, its lower case and, in the last two bits, its kind."""

    def entry(character: str) -> int:
        category = unicodedata.category(character)
        if category[0] in "LMN" and not unicodedata.name(character, "").startswith(_UNSPACED):
            return ord(character.lower()[0]) << 2 | _LETTER
        kind = _INVISIBLE if character == "\xad" else _SPACE if category[0] in "ZC" else _MARK
        return ord(character) << 2 | kind

    return np.array([entry(chr(code)) for code in range(_PLANE)], np.uint32)


@njit(cache=True, nogil=True)
def _tokenize(characters: np.ndarray, text_starts: np.ndarray, alphabet: np.ndarray, letters: int) -> tuple:
    size = len(characters)
    bounds = np.zeros(len(text_starts), np.int64)
    starts, ends = np.empty(size, np.int64), np.empty(size, np.int64)
    cased, lower, prefix = np.empty(size, np.uint64), np.empty(size, np.uint64), np.empty(size, np.uint64)
    count = 0
    for text in range(len(text_starts) - 1):
        # Unsigned positions spare the check for negative indexes.
        at, stop, one = np.uint64(text_starts[text]), np.uint64(text_starts[text + 1]), np.uint64(1)
        while at < stop:
            code = characters[at]
            entry = alphabet[min(code, _PLANE - 1)]
            at += one
            if entry & 3 == _SPACE or entry & 3 == _INVISIBLE:
                continue
            starts[count] = at - one
            as_written = (_BASIS ^ np.uint64(code)) * _PRIME
            folded = (_BASIS ^ np.uint64(entry >> 2)) * _PRIME
            length, beginning = 1, np.uint64(0)
            while entry & 3 >= _LETTER and at < stop:
                beginning = folded if length == letters else beginning
                code = characters[at]
                entry = alphabet[min(code, _PLANE - 1)]
                if entry & 3 == _LETTER:
                    as_written = (as_written ^ np.uint64(code)) * _PRIME
                    folded = (folded ^ np.uint64(entry >> 2)) * _PRIME
                    length += 1
                elif entry & 3 != _INVISIBLE:
                    break
                at += one
            ends[count], cased[count], lower[count] = at, as_written, folded
            prefix[count] = folded if length == letters else beginning
            count += 1
        bounds[text + 1] = count
    return bounds, starts[:count], ends[:count], cased[:count], lower[:count], prefix[:count]


@njit(cache=True, inline="always")
def joined(first: np.uint64, second: np.uint64) -> np.uint64:
    """The hash of two things in this order."""
    return ((first ^ (first >> np.uint64(29))) * _GOLDEN) ^ second


@njit(cache=True, inline="always")
def slot(key: np.uint64, mask: np.uint64) -> np.uint64:
    return ((key * _GOLDEN) >> np.uint64(36)) & mask


@njit(cache=True)
def hash_table(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Rows of key and value, an eighth to a half of them taken. The values of a repeated key are or-ed."""
    size = 4096
    while size < min(8 * len(keys), max(2 * len(keys), 1 << 18)):
        size *= 2
    table, mask = np.zeros((size, 2), np.uint64), np.uint64(size - 1)
    for index in range(len(keys)):
        at = slot(keys[index], mask)
        while table[at, 0] != 0 and table[at, 0] != keys[index]:
            at = (at + np.uint64(1)) & mask
        table[at, 0] = keys[index]
        table[at, 1] |= values[index]
    return table


@njit(cache=True, inline="always")
def look_up(table: np.ndarray, key: np.uint64) -> np.uint64:
    """The key's value, or 0."""
    mask = np.uint64(len(table) - 1)
    at = slot(key, mask)
    # One branch, which is rarely taken, rather than two that depend on the word.
    while min(table[at, 0], table[at, 0] ^ key) != 0:
        at = (at + np.uint64(1)) & mask
    return table[at, 1]


@njit(cache=True, nogil=True)
def look_up_all(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    values = np.empty(len(keys), np.uint64)
    for index in range(len(keys)):
        values[index] = look_up(table, keys[index])
    return values
