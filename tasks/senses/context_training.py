"""Trains the `context` model: a metric and held-out readings from a sample of words, or FastBERT's layers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from sensemill.schemas.settings.senses import SenseSettings
from sensemill.tasks.senses.context import Metric, Reading, compare, joined_readings, sentence_inputs
from sensemill.tasks.senses.contrast import BLAS
from sensemill.tasks.senses.fast_training import dev_judge
from sensemill.tasks.senses.fitting import Batch, Course, Learner, Plan
from sensemill.tasks.senses.inventory import Inventory
from sensemill.tasks.senses.prototypes import DEV, GLOSS, Exemplars, as_senses, summary

_SHRINKAGE = 3.0
"""Added to each variance, in units of their mean: a few thousand examples cannot fix them all."""
_DEV_PER_SENSE, _FOLDS = 20, 10
_FASTBERT_EPOCHS, _FASTBERT_BATCH, _FASTBERT_RATE, _FASTBERT_SHARD = 10, 32, 0.1, 20_000


@dataclass(frozen=True)
class ContextResult:
    weights: dict[str, np.ndarray]
    held_out: pl.DataFrame
    """Examples that were judged without their own article. Those of the `dev` split are new to `fast` too."""
    reading: Reading
    usual_factor: float
    curve: list[dict[str, float]] = field(default_factory=list)


def train_prototypes(
    exemplars: Exemplars,
    dev: pl.DataFrame,
    counts: np.ndarray,
    settings: SenseSettings,
    advance: Callable[[float], None],
) -> ContextResult:
    words, read = _calibration_words(exemplars, counts, settings), []
    for word in words:
        kept, senses = exemplars.rows(word), exemplars.inventory.senses_of(word)
        vectors = exemplars.vectors(kept)
        exemplars.senses(kept, vectors)
        rows = pl.DataFrame(kept).with_columns(is_kept=True)
        more = dev.filter(pl.col("sense").is_between(senses.start, senses.stop, "left"))
        more = _few_per_sense(more).join(
            rows, on=["sense", "text", "start"], how="anti", maintain_order="left"
        )
        if len(more):
            vectors = np.concatenate([vectors, exemplars.vectors(more.to_arrow())])
        read.append((pl.concat([rows, more.with_columns(is_kept=False)]), vectors))
        advance(len(read) / len(words))

    rows = pl.concat(rows for rows, _ in read)
    metric = _fit_metric(np.concatenate([vectors for _, vectors in read]), rows)
    readings = [
        reading
        for own, vectors in read
        for reading in _without_own_article(own, vectors, metric, settings.context.gloss_weight)
    ]
    return ContextResult(
        metric._asdict(), rows.filter(pl.col("role") != GLOSS), joined_readings(readings), 25
    )


def _calibration_words(exemplars: Exemplars, counts: np.ndarray, settings: SenseSettings) -> list[int]:
    """Random words up to the number of examples set. Those with examples of several senses come first."""
    inventory, context = exemplars.inventory, settings.context
    words = np.random.default_rng(settings.seed).permutation(len(inventory.word_array))
    has_contrast = inventory.per_word((counts > 2).astype(int)) > 1
    words = words[np.argsort(~has_contrast[words], kind="stable")]
    costs = inventory.per_word(np.minimum(counts, most_per_sense(inventory, context.examples_per_word) + 1))[
        words
    ]
    return words[np.cumsum(costs) - costs < context.calibration_examples].tolist()


def most_per_sense(inventory: Inventory, most_per_word: int) -> np.ndarray:
    return np.maximum(most_per_word // np.diff(inventory.bounds), 1)[inventory.word_of_sense]


def _few_per_sense(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter(pl.int_range(pl.len()).over("sense") < _DEV_PER_SENSE)


def _fit_metric(vectors: np.ndarray, rows: pl.DataFrame) -> Metric:
    senses = np.unique(rows["sense"].to_numpy(), return_inverse=True)[1]
    is_example = rows["role"].to_numpy() != GLOSS
    if is_example.any():
        vectors, senses = vectors[is_example], senses[is_example]
    vectors = vectors.astype(np.float64)
    sums = np.zeros((senses.max() + 1, *vectors.shape[1:]))
    np.add.at(sums, senses, vectors)
    centre, spread = vectors.mean(axis=0), vectors - sums[senses] / np.bincount(senses)[senses, None, None]
    views = []
    with BLAS.limit(limits=1):
        for view in range(len(centre)):
            variances, axes = np.linalg.eigh(spread[:, view].T @ spread[:, view] / len(spread))
            whitening = (axes / np.sqrt(variances + _SHRINKAGE * variances.mean() + 1e-9)) @ axes.T
            # An example then has about the length of a gloss, which is one.
            length = np.linalg.norm((vectors[:, view] - centre[view]) @ whitening, axis=1).mean()
            views.append(whitening / (length or 1))
    return Metric(centre.astype(np.float32), np.stack(views).astype(np.float32))


def _without_own_article(
    rows: pl.DataFrame, vectors: np.ndarray, metric: Metric, gloss_weight: float
) -> list[Reading]:
    """A reading of each of a word's examples, by prototypes from the other articles."""
    is_gloss, is_kept = rows["role"].to_numpy() == GLOSS, rows["is_kept"].to_numpy()
    senses = rows["sense"].to_numpy() - rows["sense"][0]
    folds = np.unique(rows["page_id"].to_numpy(), return_inverse=True)[1] % _FOLDS
    readings = {}
    for fold in np.unique(folds[~is_gloss]):
        known = is_gloss | (is_kept & (folds != fold))
        others = metric.of_senses(as_senses(summary(vectors[known], senses[known], is_gloss[known])))
        for example in np.flatnonzero(~is_gloss & (folds == fold)):
            readings[example] = compare(vectors[example], metric, others, gloss_weight)
    return [readings[example] for example in sorted(readings)]


def train_fastbert(
    exemplars: Exemplars,
    dev: pl.DataFrame,
    counts: np.ndarray,
    settings: SenseSettings,
    checkpoint: Path,
    advance: Callable[[float], None],
) -> ContextResult:
    """The thesis' model. It has the transformer read the kept examples of every word."""
    inventory, context = exemplars.inventory, settings.context
    kept = np.minimum(counts, most_per_sense(inventory, context.examples_per_word) + 1)
    shard_of_word = np.unique(np.cumsum(inventory.per_word(kept)) // _FASTBERT_SHARD, return_inverse=True)[1]

    def inputs(rows: pa.Table) -> np.ndarray:
        return sentence_inputs(exemplars.vectors(rows, of_sentence=True))

    def batches(shard: int, random: np.random.Generator) -> Iterator[Batch]:
        parts = [exemplars.rows(word) for word in np.flatnonzero(shard_of_word == shard).tolist()]
        vectors, rows = np.concatenate([inputs(part) for part in parts]), pa.concat_tables(parts)
        order = random.permutation(np.flatnonzero(rows["role"].to_numpy() != DEV))
        senses = rows["sense"].to_numpy()
        for batch in np.array_split(order, len(order) // _FASTBERT_BATCH + 1):
            yield Batch(vectors[batch], senses[batch])

    dev, first = _few_per_sense(dev).head(context.calibration_examples), inputs(exemplars.rows(0))
    dev_inputs = inputs(dev.to_arrow()) if len(dev) else first[:0]
    plan = Plan(first.shape[1], context.layers, context.dropout, _FASTBERT_RATE, settings.seed)
    learner = Learner(plan, inventory, kept)
    course = Course(_FASTBERT_EPOCHS, int(shard_of_word[-1]) + 1, batches, checkpoint, advance)
    curve = learner.fit(course, dev_judge(dev_inputs, dev, inventory, np.log(counts) * settings.prior_weight))
    network = learner.network()
    scores = network.scores(dev_inputs, inventory.choices(inventory.word_of_sense[dev["sense"].to_numpy()]))
    return ContextResult(dict(network.weights), dev, Reading(scores, np.zeros_like(scores)), 1, curve)
