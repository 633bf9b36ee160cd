"""HDBSCAN on a map, and the hierarchy that it cuts."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import HDBSCAN

CORE_NEIGHBOURS = 4
SMALLEST_SIZE = 6
SMALLEST_SHARE, LARGEST_SHARE = 0.025, 0.6


def find_clusters(points: np.ndarray) -> np.ndarray:
    """Number each point's cluster from 1, the largest first. A point in no cluster gets 0."""
    found = _hdbscan(points, "eom")
    # Among close neighbours the most stable cluster is often nearly the whole map, which explains nothing.
    largest = found == np.bincount(found[found >= 0], minlength=1).argmax()
    if largest.mean() > LARGEST_SHARE:
        leaves = _hdbscan(points, "leaf")[largest]
        if len(set(leaves) - {-1}) > 1:
            found[largest] = np.where(leaves >= 0, leaves + found.max() + 1, -1)
    labels, sizes = np.unique(found[found >= 0], return_counts=True)
    by_size = labels[np.argsort(-sizes, kind="stable")]
    numbers = np.zeros(len(points), dtype=int)
    for number, label in enumerate(by_size, 1):
        numbers[found == label] = number
    return numbers


def hierarchy(points: np.ndarray) -> np.ndarray:
    """HDBSCAN's tree, as a SciPy linkage: single linkage by mutual reachability."""
    core = KDTree(points).query(points, [CORE_NEIGHBOURS])[0]
    reach = squareform(pdist(points))
    for own in (core, core.T):
        np.maximum(reach, own, out=reach)
    return linkage(squareform(reach, checks=False), "single")


def _hdbscan(points: np.ndarray, selection: str) -> np.ndarray:
    size = max(SMALLEST_SIZE, int(SMALLEST_SHARE * len(points)))
    model = HDBSCAN(size, CORE_NEIGHBOURS, cluster_selection_method=selection, copy=True)
    return model.fit_predict(points)
