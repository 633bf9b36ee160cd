"""The `[senses]` table of `sensemill.toml`."""

from sensemill.schemas.settings.section import Section


class SenseSettings(Section):
    """How sense models are trained and applied."""
