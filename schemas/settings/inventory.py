"""The `[inventory]` table of `sensemill.toml`."""

from sensemill.schemas.settings.section import Section


class InventorySettings(Section):
    """What counts as a sense and as an example."""
