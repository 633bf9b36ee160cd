"""The `[embeddings]` table of `sensemill.toml`."""

from sensemill.schemas.settings.section import Section


class EmbeddingSettings(Section):
    """How passages become vectors."""
