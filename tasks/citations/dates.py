"""Reads the dates in citations."""

import datetime
import re
from functools import lru_cache

from sensemill.tasks.citations.grammar import grammar_of

_NUMBERS = re.compile(r"\d+")
_LETTERS = re.compile(r"[^\W\d]+")
_CENTURY_TURNS = 45
"""A year of two digits from here on lies in the twentieth century."""


@lru_cache(maxsize=20_000)
def iso_date(spelling: str, language: str) -> str:
    """Takes what the pattern `date` matches. Empty if there is no such day."""
    day, *middle, year = map(int, _NUMBERS.findall(spelling))
    month = middle[0] if middle else grammar_of(language).meaning("months", _LETTERS.findall(spelling)[0])
    if year < 100:
        year += 1900 if year >= _CENTURY_TURNS else 2000
    try:
        return datetime.date(year, int(month), day).isoformat()
    except ValueError:
        return ""
