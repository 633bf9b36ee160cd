"""Trains the `fast` model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from sensemill.schemas.settings.senses import SenseSettings
from sensemill.tasks.senses.accuracy import accuracy
from sensemill.tasks.senses.corpus import IS_DEV, Shards
from sensemill.tasks.senses.features import Features, Featurizer
from sensemill.tasks.senses.fitting import Batch, Course, Learner, Plan
from sensemill.tasks.senses.inventory import Inventory
from sensemill.tasks.senses.network import Network
from sensemill.tasks.senses.word_vectors import rarity

_EXAMPLES_SEEN = 20_000_000
_FEATURIZED_AT_ONCE = 16_384


@dataclass(frozen=True)
class FastResult:
    network: Network
    held_out: Network
    """The network before it learned from the `dev` split as well."""
    curve: list[dict[str, float]]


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
    work_folder: Path,
    advance: Callable[[float], None],
) -> FastResult:
    fast, examples = settings.fast, int(shards.counts.sum())
    size = fast.batch_size or min(max(examples // 300, 32), 1024)
    epochs = fast.epochs or min(max(_EXAMPLES_SEEN // examples, 2), 10)
    weights = _bucket_rarity(shards, featurizer) if fast.weighted else np.ones(featurizer.buckets, np.float32)
    topics = featurizer.tables["vectors"].shape[1]
    plan = Plan(topics, fast.layers, fast.dropout, fast.learning_rate, settings.seed, weights)
    learner = Learner(plan, inventory, shards.counts)

    def batches(wanted: pl.Expr, shard: int, random: np.random.Generator) -> Iterator[Batch]:
        rows = shards.read(shard).filter(wanted)
        for part in rows[random.permutation(len(rows))].iter_slices(max(_FEATURIZED_AT_ONCE, size)):
            features, senses = features_of(featurizer, part), part["sense"].to_numpy()
            for first in range(0, len(part), size):
                yield Batch(features.of(first, first + size), senses[first : first + size])

    def course(name: str, wanted: pl.Expr, passes: int, before: int) -> Course:
        def report(share: float) -> None:
            advance((before + share * passes) / (epochs + epochs // 3))

        return Course(passes, shards.count, partial(batches, wanted), work_folder / name, report)

    judge = dev_judge(
        features_of(featurizer, dev), dev, inventory, np.log(shards.counts) * settings.prior_weight
    )
    curve = learner.fit(course("train.safetensors", ~IS_DEV, epochs, 0), judge)
    held_out = learner.network()
    # A wiki so large that it gets two epochs does not miss the `dev` split.
    learner.fit(course("all.safetensors", pl.lit(True), epochs // 3, epochs))
    return FastResult(learner.network(), held_out, curve)


def dev_judge(
    inputs: Features | np.ndarray, dev: pl.DataFrame, inventory: Inventory, priors: np.ndarray
) -> Callable[[Network], dict[str, float]]:
    right = dev["sense"].to_numpy()
    choices = inventory.choices(inventory.word_of_sense[right])

    def judge(network: Network) -> dict[str, float]:
        predicted = choices.best(network.scores(inputs, choices) + priors[choices.senses])
        return accuracy(predicted, right) if len(right) else {}

    return judge


def _bucket_rarity(shards: Shards, featurizer: Featurizer) -> np.ndarray:
    seen = np.zeros(featurizer.buckets)
    for part in shards.read(0).iter_slices(_FEATURIZED_AT_ONCE):
        seen += np.bincount(features_of(featurizer, part).buckets, minlength=featurizer.buckets)
    return rarity(seen)
