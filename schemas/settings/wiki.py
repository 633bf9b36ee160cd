"""The `[wiki]` table of `sensemill.toml`."""

from sensemill.schemas.settings.section import Section


class WikiSettings(Section):
    """How Wikipedia dumps are read."""

    sources: tuple[str, ...] = ()
    """Dumps: files, folders, addresses, or names such as `dewiki` and `dewiki:2026-12-01`."""
