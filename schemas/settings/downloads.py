"""The `[downloads]` table of `sensemill.toml`."""

from sensemill.schemas.settings.section import Section


class DownloadSettings(Section):
    """Where and how sources are downloaded."""
