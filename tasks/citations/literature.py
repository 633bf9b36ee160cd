"""Reads the author, work and place that a literature citation names."""

from sensemill.tasks.citations.citation import Target
from sensemill.tasks.citations.grammar import Grammar

_EDGE = " ,:;"


def read_literature(span: str, grammar: Grammar) -> tuple[Target, ...]:
    """`work` is the book or commentary. An article or a parliamentary paper has a `reporter` instead."""
    span = grammar.rewrite("commentaries", span) or span
    authors = grammar["authors"].match(span)
    author, rest = (authors["author"], span[authors.end() :]) if authors else (None, span)
    if source := grammar["periodical"].search(rest):
        reporter = grammar.rewrite("papers", source[0]) or grammar["reporter_noise"].sub("", source[0])
        work, pinpoint = rest[: source.start()], rest[source.end() :]
    else:
        place = grammar["place_in_work"].search(rest)
        reporter, work, pinpoint = None, rest[: place.start()] if place else rest, place[0] if place else ""
    work = grammar["ibid"].sub("", work).strip(_EDGE)
    return (
        Target(author=author, work=work or None, reporter=reporter, pinpoint=pinpoint.strip(_EDGE) or None),
    )
