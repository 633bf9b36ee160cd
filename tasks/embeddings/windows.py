"""Cuts a long text into runs of sentences that each fit an encoder's window."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence


def token_windows(token_count: int, sentence_starts: Sequence[int], room: int) -> list[tuple[int, int]]:
    """Cover the tokens with ranges of at most `room`, cut where sentences start.

    A range repeats the last sentence of the one before, if a new sentence still fits behind it.
    A sentence longer than a range is cut wherever the range is full.
    """
    cuts = sorted({0, *sentence_starts, token_count})
    windows = []
    start = covered = 0
    while covered < token_count:
        end = cuts[bisect_right(cuts, start + room) - 1]
        if end <= covered and start < covered:
            start = covered
            continue
        covered = end if end > covered else start + room
        windows.append((start, covered))
        last_sentence = cuts[bisect_left(cuts, covered) - 1]
        start = last_sentence if last_sentence > start else covered
    return windows
