"""Trains the `fast` model."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from sensemill.schemas.settings.senses import SenseSettings
from sensemill.tasks.senses.accuracy import accuracy
from sensemill.tasks.senses.corpus import Shards
from sensemill.tasks.senses.features import Features, Featurizer
from sensemill.tasks.senses.fitting import Batch, Learner, Plan
from sensemill.tasks.senses.inventory import Inventory
from sensemill.tasks.senses.model import log_priors
from sensemill.tasks.senses.network import Network

_EXAMPLES_SEEN = 20_000_000
_FEATURIZED_AT_ONCE = 16_384


def bucket_count(settings: SenseSettings, examples: int) -> int:
    return 2 ** (settings.fast.bucket_bits or min(max((examples * 16).bit_length(), 16), 21))


def features_of(featurizer: Featurizer, rows: pl.DataFrame) -> Features:
    return featurizer.of_spans(rows["text"].to_list(), rows["start"].to_numpy(), rows["end"].to_numpy())


def train_fast(
    shards: Shards,
    dev: pl.DataFrame,
    inventory: Inventory,
    featurizer: Featurizer,
    settings: SenseSettings,
    checkpoint: Path,
    advance: Callable[[float], None],
) -> tuple[Network, list[dict[str, float]]]:
    """Return the network, and its accuracy on `dev` after each epoch."""
    fast, counts = settings.fast, shards.counts()
    examples = int(counts.sum())
    size = fast.batch_size or min(max(examples // 1000, 32), 1024)
    epochs = fast.epochs or min(max(_EXAMPLES_SEEN // (examples + 1), 2), 10)
    rarity = _rarity(shards, featurizer) if fast.weighted else np.ones(featurizer.buckets, np.float32)
    plan = Plan(
        featurizer.buckets,
        fast.layers,
        fast.dropout,
        fast.learning_rate,
        epochs,
        shards.count,
        settings.seed,
        rarity,
    )

    def batches(shard: int, random: np.random.Generator) -> Iterator[Batch]:
        rows = shards.read(shard).filter(~pl.col("is_dev"))
        for part in rows[random.permutation(len(rows))].iter_slices(max(_FEATURIZED_AT_ONCE, size)):
            (bounds, buckets, weights), senses = features_of(featurizer, part), part["sense"].to_numpy()
            for first in range(0, len(part), size):
                own = bounds[first : first + size + 1]
                features = Features(own - own[0], buckets[own[0] : own[-1]], weights[own[0] : own[-1]])
                yield Batch(features, senses[first : first + size])

    dev_features, right = features_of(featurizer, dev), dev["sense"].to_numpy()
    choices = inventory.choices(inventory.word_of_sense[right])
    priors = log_priors(counts, settings.prior_weight)[choices.senses]

    def judge(network: Network) -> dict[str, float]:
        return (
            accuracy(choices.best(network.scores(dev_features, choices) + priors), right) if len(dev) else {}
        )

    learner = Learner(plan, inventory, log_priors(counts, 1))
    curve = learner.fit(batches, judge, checkpoint, advance)
    return learner.network(), curve


def _rarity(shards: Shards, featurizer: Featurizer) -> np.ndarray:
    """A weight for each bucket, from about 0 for the commonest to 1."""
    seen = np.zeros(featurizer.buckets)
    for part in shards.read(0).iter_slices(_FEATURIZED_AT_ONCE):
        seen += np.bincount(features_of(featurizer, part).buckets, minlength=featurizer.buckets)
    most = seen.max() + 2
    return (np.log(most / (seen + 1)) / np.log(most)).astype(np.float32)
