"""How the similarity of each relation's pairs is distributed, and how far that moved since an earlier run."""

from typing import Any

import numpy as np
from scipy.stats import ks_2samp

Cosines = dict[str, list[float]]


def drift(now: dict[str, np.ndarray], earlier: Cosines) -> list[dict[str, Any]]:
    """Kolmogorov and Smirnov's distance is 0 for equal distributions and 1 for disjoint ones."""
    return [
        {
            "relation": relation,
            "earlier_mean": float(np.mean(earlier[relation])),
            "mean": float(cosines.mean()),
            "distance": float(ks_2samp(cosines, earlier[relation], method="asymp").statistic),
        }
        for relation, cosines in now.items()
        if relation in earlier
    ]
