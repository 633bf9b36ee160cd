"""The `[rulings]` table of `sensemill.toml`."""

from sensemill.schemas.settings.section import Section


class RulingSettings(Section):
    """How rulings are read."""

    sources: tuple[str, ...] = ()
    """Files, folders, archives, addresses, or `rii` for the German federal courts."""
    allow_shrink: bool = False
    """Accept a source that lost more than a tenth of its rulings."""
