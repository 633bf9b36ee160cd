import sys
from types import ModuleType

import numba
import numpy as np
from scipy.cluster.hierarchy import fcluster

from sensemill.tasks.similar.clusters import find_clusters, hierarchy
from sensemill.tasks.similar.projection import project


def blobs(*centres_and_sizes):
    rng = np.random.default_rng(0)
    return np.vstack([rng.normal((centre, 0), 0.1, (size, 2)) for centre, size in centres_and_sizes])


def test_clusters_are_numbered_by_size_and_strays_get_zero():
    points = blobs((0, 10), (5, 14), (50, 1))
    assert find_clusters(points).tolist() == [2] * 10 + [1] * 14 + [0]


def test_the_dendrogram_splits_where_the_clusters_do():
    branches = fcluster(hierarchy(blobs((0, 10), (5, 14))), 2, "maxclust")
    assert len(set(branches[:10])) == len(set(branches[10:])) == 1
    assert branches[0] != branches[-1]


def test_a_projection_leaves_the_users_own_umap_and_numba_alone(monkeypatch):
    theirs, njit, cache = ModuleType("umap"), numba.njit, numba.config.CACHE_DIR
    monkeypatch.setitem(sys.modules, "umap", theirs)
    before = {name for name in sys.modules if name.startswith(("umap", "pynndescent"))}
    positions, _ = project(np.random.default_rng(0).random((21, 8)), 2)
    assert positions.shape == (21, 2)
    assert (sys.modules["umap"], numba.njit, cache) == (theirs, njit, numba.config.CACHE_DIR)
    assert {name for name in sys.modules if name.startswith(("umap", "pynndescent"))} == before
