"""The `[analyses]` table of `sensemill.toml`."""

import datetime
from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from sensemill.schemas.settings.section import Section


class PretrainSettings(Section):
    """Training a language model or a sentence encoder on the rulings."""

    objective: Literal["words", "citations"] = "words"
    """`words` trains on masked words and next sentences; `citations` tunes a sentence encoder."""
    base: str | None = None
    """A model to continue: its name or folder. Unset, `words` starts from nothing, and `citations` from the
    release's encoder."""
    size: Literal["tiny", "mini", "small", "base"] | None = None
    """The size of a new BERT; `tiny` if unset."""
    language: str | None = None
    """Train only on rulings in this language. Unset, on those in the most frequent one."""
    before: datetime.date | None = None
    """Train only on rulings dated before this day."""
    epochs: PositiveInt | None = None
    """Passes over the text. Unset, 15 for `words` and 1 for `citations`."""
    steps: PositiveInt | None = None
    """Stop after this many batches at the latest. If neither this nor `epochs` is set, after 10,000 for
    `words` and 200 for `citations`."""
    batch_size: int = Field(default=32, ge=2)
    """Examples in a batch."""
    window: int = Field(default=128, ge=16, le=512)
    """Tokens in an example."""
    learning_rate: PositiveFloat | None = None
    """The peak learning rate. Unset, one that suits the model's size."""
    vocabulary: int = Field(default=30_000, ge=200)
    """The most entries that a new tokenizer may have."""
    seed: NonNegativeInt = 0
    """Seeds the weights, the examples and their order."""
    device: str = "auto"
    """`cpu`, `cuda` or `cuda:N`. `auto` takes a GPU if there is one."""
    checkpoint_seconds: NonNegativeInt = 120
    """The time between two checkpoints."""
    category: str | None = None
    """What the probe groups rulings by: `labels`, `chamber`, `court`, `kind` or a field of `extra`. Unset,
    the first of `category`, `labels`, `chamber` and `court` that divides the rulings."""
    controls: Path | None = None
    """JSON Lines with `text` and `fiction` (true or false), for the probe. Unset, a few invented texts."""
    out: Path | None = None
    """The folder for the model and its report. Unset, `sensemill-pretrain` or `sensemill-encoder`."""


class RelationSettings(Section):
    """Predicting how two rulings relate in a taxonomy."""

    taxonomy: Path | None = None
    """SKOS, or a CSV file of ids and parents."""
    grid: bool = False
    """Also run the paper's three representations by four classifiers."""
    pairs: Path | None = None
    """A CSV file with the columns `first` and `second`: pairs of rulings whose relation is wanted."""
    pairs_per_class: int = Field(default=1300, ge=10)
    """Pairs drawn for each relation, where the data has them."""
    seeds: PositiveInt = 3
    """Splits over which the scores are averaged."""
    max_rulings: int = Field(default=6000, ge=10)
    """Labelled rulings used at most. Memory grows with the square of this."""
    bert: str = "google-bert/bert-base-multilingual-cased"
    """The BERT of the grid: a model's name or folder."""
    bert_window: int = Field(default=128, ge=16, le=512)
    """Tokens of each ruling that this BERT reads."""
    links: NonNegativeInt = 100
    """Related-to links proposed at most."""
    out: Path = Path("sensemill-relations")
    """The folder for the report and the proposals."""


class EnrichSettings(Section):
    """Proposing new concepts for a taxonomy."""

    taxonomy: Path | None = None
    """SKOS, or a CSV file of ids, parents and labels."""
    threshold: float = Field(default=0.8, ge=0, le=1)
    """The least cosine between a new concept and its parent or one of that parent's children."""
    language: str | None = None
    """The language of the new concepts. Unset, the rulings' most frequent one that the taxonomy has."""
    encoder: str | None = None
    """The sentence encoder that compares names. Unset, the release's encoder, or the default one."""
    min_rulings: PositiveInt = 3
    """A term must occur in this many rulings."""
    max_terms: PositiveInt = 2000
    """Terms of the rulings that are tried, and as many senses."""
    max_rulings: PositiveInt = 20_000
    """Rulings searched for terms at most."""
    hidden_leaves: NonNegativeInt = 500
    """Leaves hidden and placed again to measure the method; at most a fifth of all leaves."""
    out: Path = Path("sensemill-enrich")
    """The folder for the report and the proposals."""


class StandardSettings(Section):
    """Choosing the standard wording among phrases that mean the same."""

    phrases: Path | None = None
    """A file of phrase groups. Unset, groups of near-equivalent headnotes are looked for in the store."""
    corpus: Path | None = None
    """The topical corpus: a text file, or a folder or archive of them. Unset, the store's rulings."""
    language: str | None = None
    """The language. Unset, that of the phrases, or the rulings' most frequent one."""
    similarity: float = Field(default=0.8, gt=0, le=1)
    """The least TF-IDF cosine at which two headnotes count as near-equivalent."""
    documents: PositiveInt = 20
    """A group is scored against this many documents of the corpus, those closest to it."""
    further_phrases: NonNegativeInt = 3
    """Sentences of the corpus that are suggested for a group at most."""
    max_rulings: PositiveInt = 20_000
    """Rulings in the corpus at most."""
    out: Path = Path("sensemill-standard")
    """The folder for the report and the standard wordings."""


class AnalysisSettings(Section):
    """The analyses that read a release."""

    release: int | str | None = None
    """The release that the analyses read: its number or name. Unset, the latest."""
    pretrain: PretrainSettings = PretrainSettings()
    relations: RelationSettings = RelationSettings()
    enrich: EnrichSettings = EnrichSettings()
    standard: StandardSettings = StandardSettings()
