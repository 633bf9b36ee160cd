"""The `[embeddings]` table of `sensemill.toml`."""

from typing import Literal

from sensemill.schemas.settings.section import Section

DEFAULT_ENCODER = "ibm-granite/granite-embedding-107m-multilingual"


class EmbeddingSettings(Section):
    """How passages become vectors."""

    encoder: str | None = None
    """A sentence-transformers model: its name on the Hugging Face Hub, or a folder. Unset, the release keeps
    its encoder, and a new store takes `ibm-granite/granite-embedding-107m-multilingual`."""
    revision: str | None = None
    """The model's commit, tag or branch on the Hub. Unset, the release keeps the commit that it has."""
    exact: bool | None = None
    """Compute in 32 bits, exactly as sentence-transformers does, instead of 8. Unset, the release keeps its
    choice for this encoder, and a new encoder takes 8 bits."""
    drop: tuple[str, ...] = ()
    """Encoders whose vectors leave the next release. `gc` frees their space once no release has them."""
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    """Where the encoder runs. `auto` takes a GPU when there is one."""
