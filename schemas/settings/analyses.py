"""The `[analyses]` table of `sensemill.toml`."""

from sensemill.schemas.settings.section import Section


class AnalysisSettings(Section):
    """The analyses that read a release."""
