"""The `[search]` table of `sensemill.toml`."""

from pydantic import Field

from sensemill.schemas.settings.section import Section


class SearchSettings(Section):
    """How queries are answered."""

    candidates: int = Field(default=100, ge=10, le=2000)
    """How many rulings full text proposes for ranking; vectors propose up to half as many again."""
    vectors: bool = True
    """Use the release's vectors. Without them a search is by full text alone, and loads no encoder."""
    granularity: float = Field(default=1.0, ge=0, le=1)
    """Offer senses that are more similar than this as one: 1 merges none, 0 all of a word's."""
