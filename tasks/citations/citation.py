"""What a citation is: a span of text, and the things that it cites."""

from typing import NamedTuple

LAW, CASE, LITERATURE = KINDS = ("law", "case", "literature")

Span = tuple[int, int, str]
"""Start, end and kind."""
Example = tuple[str, list[Span]]
"""A sentence and its citations, to learn from."""


class Target(NamedTuple):
    """One thing cited. `TARGET_FIELDS` in `schemas/tables/citations.py` describes the fields."""

    law: str | None = None
    section: str | None = None
    pinpoint: str | None = None
    following: str | None = None
    version: str | None = None
    court: str | None = None
    date: str | None = None
    docket: str | None = None
    ecli: str | None = None
    reporter: str | None = None
    author: str | None = None
    work: str | None = None


class Citation(NamedTuple):
    start: int
    end: int
    kind: str
    targets: tuple[Target, ...]
