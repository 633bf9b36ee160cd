"""The `[search]` table of `sensemill.toml`."""

from sensemill.schemas.settings.section import Section


class SearchSettings(Section):
    """How queries are answered."""
