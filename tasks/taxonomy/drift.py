"""How the similarity of each relation's pairs is distributed, and how far that moved between releases."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Distributions:
    release: int
    tables: dict[str, list[int]]
    """The versions of the tables that were read."""
    cosines: dict[str, list[float]]
    """By relation."""


def drift(now: Distributions, earlier: Distributions) -> list[dict[str, Any]]:
    """Kolmogorov and Smirnov's distance is 0 for equal distributions and 1 for disjoint ones."""
    from scipy.stats import ks_2samp

    return [
        {
            "relation": relation,
            "other_release": earlier.release,
            "other_mean": float(np.mean(before)),
            "mean": float(np.mean(cosines)),
            "distance": float(ks_2samp(cosines, before, method="asymp").statistic),
        }
        for relation, cosines in now.cosines.items()
        if (before := earlier.cosines.get(relation))
    ]
