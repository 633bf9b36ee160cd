"""The `[downloads]` table of `sensemill.toml`."""

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from sensemill.schemas.settings.section import Section


class DownloadSettings(Section):
    """Where and how sources are downloaded."""

    wikimedia_url: str = Field(default="https://dumps.wikimedia.org", pattern="^https?://")
    """Wikimedia's dump server or a mirror: the address above `other/mediawiki_content_current`."""
    rii_url: str = Field(
        default="https://www.rechtsprechung-im-internet.de/rii-toc.xml", pattern="^https?://"
    )
    """The table of contents of the `rii` feed. Rulings are fetched from its host only."""
    contact: str | None = Field(default=None, pattern="^[ -~]+$")
    """Your e-mail or web address, sent in the User-Agent. Wikimedia asks for one."""
    connections: int = Field(default=2, ge=1, le=16)
    """Files fetched at the same time."""
    pause_seconds: NonNegativeFloat = 0.1
    """The pause of each connection before it asks the `rii` feed for a ruling."""
    attempts: PositiveInt = 6
    """Tries in a row that may fail without getting further."""
    backoff_seconds: NonNegativeFloat = 1.0
    """The wait after the first failure. It doubles with each further one; a longer `Retry-After` wins."""
    timeout_seconds: PositiveFloat = 60.0
    """How long a server may stay silent."""
    keep_dumps: PositiveInt = 2
    """How many downloaded dumps of a wiki stay on disk. Those fetched by a pinned date always stay."""
