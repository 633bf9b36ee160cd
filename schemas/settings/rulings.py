"""The `[rulings]` table of `sensemill.toml`."""

from typing import Annotated

from pydantic import AfterValidator, Field, field_validator

from sensemill.schemas.settings.section import Section

FIELDS = ("id", "court", "chamber", "date", "docket", "ecli", "language", "title", "kind", "norms", "labels")


def _valid_xpath(expression: str) -> str:
    from lxml import etree

    try:
        etree.XPath(expression)
    except etree.XPathSyntaxError as error:
        raise ValueError(f"{expression!r} is not XPath 1.0") from error
    return expression


def _sections_or(others: tuple[str, ...], mapping: dict[str, str]) -> dict[str, str]:
    from sensemill.schemas.tables.rulings import SECTIONS

    known = dict.fromkeys([*others, *SECTIONS])
    if unknown := [key for key in mapping if key not in known]:
        raise ValueError(f"{unknown[0]!r} is none of {', '.join(known)}")
    return mapping


XPath = Annotated[str, AfterValidator(_valid_xpath)]


class XmlFormat(Section):
    """A publisher's XML. Paths are XPath 1.0 from the ruling's element, without namespace prefixes."""

    element: str = Field(pattern=r"^[\w.-]+( [\w.-]+)*$")
    """The name of the element that holds one ruling, or several with spaces. A file may hold many rulings."""
    when: XPath | None = None
    """A condition that tells this format from others with the same element."""
    scheme: str | None = Field(default=None, pattern=r"^[a-z][a-z0-9-]*$")
    """A short prefix for ids that are unique across all of the publisher's files."""
    id: XPath | None = None
    """The ruling's id. Without it, the file's name is the id."""
    court: XPath | None = None
    """The court."""
    chamber: XPath | None = None
    """The senate or chamber."""
    date: XPath | None = None
    """The day of the decision."""
    docket: XPath | None = None
    """The docket."""
    ecli: XPath | None = None
    """The ECLI."""
    language: XPath | None = None
    """The language. A constant is written in quotes: `"'de'"`."""
    title: XPath | None = None
    """The title."""
    kind: XPath | None = None
    """The kind of decision."""
    norms: XPath | None = None
    """The statutes applied."""
    labels: XPath | None = None
    """The subject labels, one per match."""
    extra: dict[str, XPath] = Field(default={})
    """Further fields to keep, by name."""
    sections: dict[str, XPath] = Field(default={})
    """The elements of each section, such as `order = "tenor"`. Where none is found, headings decide."""
    margin_number: XPath | None = None
    """The elements or attributes that hold a margin number. It lasts until the next number or heading."""
    headings: XPath | None = None
    """Headings inside a section, besides `h1` to `h6`."""
    skip: XPath | None = None
    """Elements that are no part of the text. Sections inside them are still read."""
    rewrite: dict[XPath, XPath] = Field(default={})
    """For the elements on the left, the text to read instead of their own."""

    @field_validator("sections")
    @classmethod
    def _known_sections(cls, sections: dict[str, str]) -> dict[str, str]:
        return _sections_or((), sections)


class RulingSettings(Section):
    """How rulings are read."""

    sources: tuple[str, ...] = ()
    """Files, folders, archives, addresses, or `rii` for the German federal courts."""
    allow_shrink: bool = False
    """Accept a source that lost more than a tenth of its rulings."""
    remove: tuple[str, ...] = ()
    """Sources whose rulings are left out from now on."""
    language: str | None = Field(default=None, pattern=r"^[a-z]{2,3}$")
    """The language of rulings that do not name theirs. By default their most common words decide."""
    date_format: str | None = None
    """How to read dates that are ambiguous, such as `%d/%m/%Y` for 01/02/2024."""
    columns: dict[str, str] = Field(default={})
    """The column for a field or section in JSON Lines, CSV and Parquet, such as `text = "body"`."""
    formats: tuple[XmlFormat, ...] = ()
    """XML formats of your own. They are tried before the built-in ones."""

    @field_validator("columns")
    @classmethod
    def _known_fields(cls, columns: dict[str, str]) -> dict[str, str]:
        return _sections_or((*FIELDS, "text"), columns)
