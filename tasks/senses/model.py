"""A trained sense model: a folder with its inventory, weights, examples and calibration."""

from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from pydantic import BaseModel
from safetensors.numpy import load_file

from sensemill.schemas.settings.senses import SenseSettings
from sensemill.tasks.senses.features import Featurizer
from sensemill.tasks.senses.inventory import Inventory
from sensemill.tasks.senses.network import Network

CARD, INVENTORY, EXEMPLARS = "model.json", "inventory.parquet", "examples.parquet"
TABLES, FAST, CONTEXT = "tables.safetensors", "fast.safetensors", "context.safetensors"


class Abstention(BaseModel):
    """A use that fits its senses as well as `threshold` is as likely to have none of them as one."""

    slope: float
    threshold: float

    def probability(self, fits: np.ndarray) -> np.ndarray:
        return (1 + np.tanh(self.slope * (self.threshold - fits) / 2)) / 2


class Blend(BaseModel):
    """The factors that turn the models' scores into the logarithms of probabilities."""

    fast: float = 0.0
    context: float = 0.0
    abstention: Abstention | None = None


class Card(BaseModel):
    language: str
    capitalised_nouns: bool
    settings: SenseSettings
    blends: dict[str, Blend]
    """One for each kind of tagger that the model has."""


class SenseModel:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.card = Card.model_validate_json((folder / CARD).read_bytes())
        self.inventory = Inventory(pq.read_table(folder / INVENTORY))
        self.tables = load_file(folder / TABLES)
        self.fast = Network(load_file(folder / FAST))
        buckets = len(self.fast.weights["embeddings"])
        self.featurizer = Featurizer(self.card.settings.fast, self.card.language, buckets, self.tables)

    @cached_property
    def priors(self) -> np.ndarray:
        """The logarithm of each sense's share of its word, by the wiki."""
        weights = self.tables["counts"] ** self.card.settings.prior_weight
        return np.log(weights / self.inventory.per_word(weights)[self.inventory.word_of_sense])
