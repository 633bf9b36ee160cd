"""Cuts the part of a passage that shows why it is a hit."""

from bisect import bisect_right
from collections.abc import Collection, Iterable

from sensemill.tasks.search.terms import WORD, analyser_of

Span = tuple[int, int]
EXCERPT_CHARACTERS = 320
_LEAD_IN = 60


def matching_spans(text: str, language: str, terms: Collection[str], citations: Iterable[Span]) -> list[Span]:
    """The words that have one of the terms, and the citations, sorted and without overlaps."""
    term_of = analyser_of(language).term
    words = (word.span() for word in WORD.finditer(text) if term_of(word[0]) in terms)
    spans: list[Span] = []
    for start, end in sorted([*words, *citations]):
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def best_excerpt(text: str, spans: list[Span]) -> Span:
    """The stretch with the most different highlights, cut between words."""
    if len(text) <= EXCERPT_CHARACTERS:
        return 0, len(text)
    ends = [end for _, end in spans]

    def variety(first: int) -> int:
        last = bisect_right(ends, spans[first][0] + EXCERPT_CHARACTERS - _LEAD_IN)
        return len({text[start:end].lower() for start, end in spans[first:last]})

    anchor = spans[max(range(len(spans)), key=variety)][0] if spans else 0
    start = max(min(anchor - _LEAD_IN, len(text) - EXCERPT_CHARACTERS), 0)
    if start and (gap := text.find(" ", start - 1, anchor)) >= 0:
        start = gap + 1
    end = min(start + EXCERPT_CHARACTERS, len(text))
    if end < len(text) and (gap := text.rfind(" ", end - _LEAD_IN, end + 1)) > start:
        end = gap
    return start, end
