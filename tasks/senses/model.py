"""A trained sense model: a folder with its inventory, weights, examples and calibration."""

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


class Blend(BaseModel):
    """The factors that turn the models' scores into the logarithms of probabilities."""

    fast: float = 0.0
    context: float = 0.0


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
        tables = load_file(folder / TABLES)
        self.lexicon: np.ndarray = tables["lexicon"]
        self.counts: np.ndarray = tables["counts"]
        self.fast = Network(load_file(folder / FAST))
        buckets = len(self.fast.weights["embeddings"])
        self.featurizer = Featurizer(
            self.card.settings.fast, self.card.language, buckets, self.lexicon, tables.get("lemmas")
        )


def log_priors(counts: np.ndarray, weight: float) -> np.ndarray:
    return weight * np.log(counts + 1.0)
