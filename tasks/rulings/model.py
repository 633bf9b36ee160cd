"""A ruling on its way in: the raw record, its lines of text, and the parsed result."""

import datetime
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Record:
    """One ruling as its source holds it. Equal `format` and `payload` give an equal ruling."""

    name: str
    """The file, with the member or line, for messages."""
    format: str
    """`xml`, `json` or `text`. Where the file's name must serve as the id, it follows after a colon."""
    payload: bytes
    problem: str | None = None
    """Why the record could not be read."""


@dataclass(slots=True)
class Line:
    """A block of markup or a line of plain text, before lines are joined into passages."""

    section: str
    text: str
    number: int | None = None
    """The margin number that begins here."""
    is_heading: bool = False
    is_first: bool = False
    """The first line of a section's element, such as one headnote of several."""


@dataclass(frozen=True)
class Passage:
    section: str
    margin_number: int | None
    text: str


@dataclass(frozen=True)
class Ruling:
    source_id: str
    scheme: str | None
    """A prefix for ids that are official and unique, such as `rii`; None where only the source knows them."""
    language: str
    passages: tuple[Passage, ...]
    court: str | None = None
    chamber: str | None = None
    date: datetime.date | None = None
    docket: str | None = None
    ecli: str | None = None
    title: str | None = None
    kind: str | None = None
    norms: str | None = None
    labels: tuple[str, ...] = ()
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass
class Document:
    """What a format's reader found, still in the source's spelling."""

    fields: dict[str, str]
    lines: list[Line]
    is_plain: bool = False
    """The lines of section `other` have yet to be split by their headings."""
    scheme: str | None = None
    labels: list[str] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
