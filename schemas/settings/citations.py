"""The `[citations]` table of `sensemill.toml`."""

from pydantic import Field

from sensemill.schemas.settings.section import Section


class CitationSettings(Section):
    """How citations are found and resolved."""

    refresh_laws: bool = False
    """Read the official index of laws in each run. A change in it has all citations found again."""
    laws_url: str = Field(default="https://www.gesetze-im-internet.de/gii-toc.xml", pattern="^https?://")
    """The official index of German federal law. Laws are fetched from its host only."""
    laws_file: str | None = None
    """A CSV file of further laws, with the columns `abbreviation` and `title`. It replaces the last one."""
