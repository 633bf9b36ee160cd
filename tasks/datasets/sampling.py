"""A random sample of a stream of uses."""

from collections.abc import Iterable

import numpy as np
import polars as pl


def draw(
    stream: Iterable[pl.DataFrame], size: int, per_word: int | None = None, seed: int = 0
) -> pl.DataFrame:
    """Give each row a random `lot` and keep the lowest, in that order."""
    random = np.random.default_rng(seed)
    kept = pl.DataFrame()
    for rows in stream:
        kept = pl.concat([kept, rows.with_columns(lot=random.random(rows.height))], how="diagonal").sort(
            "lot"
        )
        if per_word:
            kept = kept.filter(pl.int_range(pl.len()).over("word") < per_word)
        kept = kept.head(size)
    return kept
