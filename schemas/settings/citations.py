"""The `[citations]` table of `sensemill.toml`."""

from sensemill.schemas.settings.section import Section


class CitationSettings(Section):
    """How citations are found and resolved."""
