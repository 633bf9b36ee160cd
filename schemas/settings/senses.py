"""The `[senses]` table of `sensemill.toml`."""

from typing import Any, Literal, get_args

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from sensemill.schemas.settings.section import Section

Kind = Literal["fast", "context", "cascade"]
KINDS = get_args(Kind)
DEFAULT_BUDGET = 40


class FastSettings(Section):
    """The `fast` model: hashed words, their embeddings combined, and one output per sense."""

    lemmas: bool = False
    """Hash each word's dictionary form instead of its spelling."""
    ngrams: int = Field(default=1, ge=1, le=5)
    """Also hash runs of up to this many words."""
    part_of_speech: bool = False
    """Add the classes of the nearest words: a function word's class, or else capitalisation and ending."""
    scope: Literal["paragraph", "sentence"] = "paragraph"
    """The text around a word that the model may see."""
    window: int = Field(default=40, ge=1, le=1000)
    """The most tokens that it sees on each side."""
    prefix: NonNegativeInt = 4
    """Also hash this many first letters of each word; 0 for none."""
    weighted: bool = True
    """Let near and rare words count more, and note the adjacent ones. The thesis weighs all alike."""
    pretrained: int = Field(default=128, ge=0, le=256)
    """The length of the word vectors that are taken from the encoder. With 0, `fast` needs no encoder."""
    combiner: Literal["sqrt", "mean"] = "sqrt"
    """Divide the embeddings' sum by the square root of their number, or by their number."""
    layers: tuple[PositiveInt, ...] = Field(default=(32,), min_length=1)
    """The widths of the hidden layers. The first is that of the embeddings."""
    dropout: float = Field(default=0.3, ge=0, lt=1)
    """The share of hidden units that is dropped in training."""
    epochs: PositiveInt | None = None
    """Passes over the examples. By default ten, and fewer beyond two million examples."""
    batch_size: PositiveInt | None = None
    """Examples per step. By default 32, and more for a large wiki."""
    learning_rate: PositiveFloat = 0.06
    """Adagrad's initial step size."""
    bucket_bits: int | None = Field(default=None, ge=4, le=26)
    """The embedding table has 2 to this power rows. By default 16 to 21, by the number of examples."""


class ContextSettings(Section):
    """The `context` model: a transformer reads the word where it stands."""

    encoder: str | None = None
    """A transformer's name or folder. By default the store's, or at first the usual one for the language."""
    method: Literal["prototypes", "fastbert"] = "prototypes"
    """Compare the word's vector with each sense's prototype, or, as the thesis, classify the sentence's."""
    window: int = Field(default=80, ge=10, le=300)
    """The characters that are read on each side of a word, at least."""
    examples_per_word: int = Field(default=240, ge=1, le=2000)
    """The most examples that a word is learned from. Each of its senses has an equal share."""
    gloss_weight: PositiveFloat = 6.0
    """The number of examples that a sense's gloss counts as."""
    calibration_examples: PositiveInt = 2000
    """About how many examples `train` encodes to calibrate the model. All others wait until needed."""
    max_lost: float = Field(default=0.012, ge=0, lt=0.5)
    """The share of held-out examples that may be answered "no listed sense fits". 0 never answers so."""
    good_fit: float = Field(default=0.47, ge=-1, le=1)
    """The highest threshold for that answer, as a cosine. Rulings fit less well than the wiki's own prose."""
    layers: tuple[PositiveInt, ...] = (25,)
    """The widths of FastBERT's hidden layers."""
    dropout: float = Field(default=0.2, ge=0, lt=1)
    """The share of FastBERT's inputs and hidden units that is dropped in training."""


class SenseSettings(Section):
    """How sense models are trained and applied."""

    model: Kind | None = None
    """The model that tags: `fast`, `context` or `cascade`. By default the store's, or at first `cascade`."""
    budget: NonNegativeInt | None = None
    """The most windows of a ruling that `cascade` has the transformer read. At first 40; then remembered."""
    sure: float = Field(default=0.99, gt=0, le=1)
    """The probability from which `cascade` takes the answer of `fast`. Frozen into the model."""
    prior_weight: float = Field(default=0.5, ge=0, le=1)
    """How far Wikipedia's sense frequencies are trusted: the power to which the counts are raised."""
    adaptation_rulings: NonNegativeInt = 500
    """The most rulings from which `train` estimates the courts' sense frequencies. 0 keeps Wikipedia's."""
    accept_worse: bool = False
    """Let a retrained model replace the store's even if it is clearly worse."""
    seed: NonNegativeInt = 0
    """Seeds every random choice in training."""
    device: str = "auto"
    """Where the transformer runs: `cpu`, `cuda`, or `auto` for a GPU if there is one."""
    fast: FastSettings = FastSettings()
    context: ContextSettings = ContextSettings()

    def training_values(self) -> dict[str, Any]:
        """The settings that decide what training gives, besides the encoder."""
        other = {"model", "budget", "adaptation_rulings", "accept_worse", "device"}
        return self.model_dump(mode="json", exclude={**dict.fromkeys(other, True), "context": {"encoder"}})
