"""Tells whether a retrained model is clearly worse than the one in use."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.stats import binomtest

from sensemill.tasks.senses.tagger import Tagger

_LEAST_LOSS, _CHANCE = 0.01, 0.01


class Comparison(NamedTuple):
    examples: int
    old: float
    new: float
    is_worse: bool


def compare_taggers(old: Tagger, new: Tagger, examples: pa.Table) -> Comparison:
    """Judge both on the same held-out examples, of the senses that both know.

    Clearly worse is a loss of more than one point that a sign test does not put down to chance.
    """
    examples = examples.filter(old.model.inventory.numbers(examples["sense_id"]) >= 0)
    uses = [examples[name].to_pylist() for name in ("text", "word", "start", "end")]
    right = examples["sense_id"].to_pylist()
    if not right:
        return Comparison(0, 0, 0, is_worse=False)
    before, after = (
        np.array([tag and tag.candidates[0].sense_id for tag in tagger.judge(*uses)], object) == right
        for tagger in (old, new)
    )
    lost, differing = int((before & ~after).sum()), int((before != after).sum())
    is_lower = before.mean() - after.mean() > _LEAST_LOSS
    is_worse = is_lower and binomtest(lost, differing, alternative="greater").pvalue < _CHANCE
    return Comparison(len(right), float(before.mean()), float(after.mean()), bool(is_worse))
