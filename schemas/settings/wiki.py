"""The `[wiki]` table of `sensemill.toml`."""

from pydantic import Field

from sensemill.schemas.settings.section import Section


class WikiSettings(Section):
    """How Wikipedia dumps are read."""

    sources: tuple[str, ...] = ()
    """Dumps: files, folders, archives, addresses, or names such as `dewiki` and `dewiki:2026-12-01`."""
    shard_bytes: int = Field(default=16 << 20, ge=1024, le=256 << 20)
    """About how much XML a worker takes at a time, and so the most that it loses when a run is killed."""
    allow_shrink: bool = False
    """Accept a dump that lacks many of the stored wiki's pages."""
