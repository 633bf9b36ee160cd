"""The stretch of text that the transformer reads for a use."""

import re
from typing import NamedTuple

from sensemill.tasks.text.forms import lower_first

_LONGEST_WORD = 40
_LONGEST_ENDING = 6
_WORD_REST = re.compile(rf"\S{{0,{_LONGEST_WORD}}}")


class Window(NamedTuple):
    text: str
    start: int
    end: int


def window_at(text: str, start: int, end: int, word: str, margin: int) -> Window:
    """The text around a use, with the word in its dictionary form.

    To a transformer a plural is further from its singular than many a sense is from another.
    """
    text, start, end = _around(text, start, end, margin)
    if end - start > len(word) + _LONGEST_ENDING:
        return Window(text, start, end)
    word = lower_first(word) if text[start : start + 1].islower() else word
    return Window(text[:start] + word + text[end:], start, start + len(word))


def _around(text: str, start: int, end: int, margin: int) -> Window:
    """At least `margin` characters on each side. Windows lie on a grid, so that neighbours share one."""
    if len(text) <= 3 * margin:
        return Window(text, start, end)
    cell = start - start % margin
    low, high = max(cell - margin, 0), max(cell + 2 * margin, end)
    low -= _word_rest(text[max(low - _LONGEST_WORD, 0) : low][::-1], 0)
    high += _word_rest(text, high)
    return Window(text[low:high], start - low, end - low)


def _word_rest(text: str, at: int) -> int:
    found = _WORD_REST.match(text, at)
    return len(found[0]) if found else 0
