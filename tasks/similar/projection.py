"""UMAP, set up for the few thousand points of a map."""

import threading
import warnings

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import cosine_distances
from umap import UMAP

NEIGHBOURS = 15
# numba's default threading layer aborts the process when two threads enter it.
_ONE_AT_A_TIME = threading.Lock()


def project(vectors: np.ndarray, dimensions: int) -> tuple[np.ndarray, sparse.coo_array]:
    """Each vector's coordinates, and the weighted graph of neighbours. The same input gives the same map."""
    # Exact distances are quick at this size, and spare compiling a search for approximate neighbours.
    umap = UMAP(
        NEIGHBOURS, dimensions, metric="precomputed", random_state=0, n_jobs=1, compatibility_layout=True
    )
    with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
        positions = umap.fit_transform(cosine_distances(vectors.astype(np.float32)))
    return positions.astype(float), sparse.coo_array(umap.graph_)


def compile_kernels() -> None:
    """Fill numba's cache on disk, which otherwise the first map after installing has to wait for."""
    project(np.random.default_rng(0).random((40, 8)), 2)
