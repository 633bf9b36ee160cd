"""UMAP, set up for the few thousand points of a map.

Importing umap-learn compiles some fifty kernels that a map never calls, for most of a minute, and leaves
the one that it calls most out of numba's cache. So we import a copy of our own, whose kernels are compiled on
first use and all cached. The user's own `import umap` gets the library as it is.
"""

import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FunctionType, ModuleType
from typing import Any
from unittest.mock import patch

import numba
import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import cosine_distances

from sensemill.schemas.folders import cache_folder

_SETTINGS = {
    # Exact distances are quick at this size, and spare compiling a search for approximate neighbours.
    "metric": "precomputed",
    "n_neighbors": 15,
    "min_dist": 0.05,
    "n_epochs": 200,
    "random_state": 0,
    "n_jobs": 1,
    "compatibility_layout": True,
}
_OUR_COPY: dict[str, ModuleType] = {}
_ONE_AT_A_TIME = threading.Lock()


def project(vectors: np.ndarray, dimensions: int) -> tuple[np.ndarray, sparse.coo_array]:
    """Each vector's coordinates, and the weighted graph of neighbours. The same input gives the same map."""
    # Neighbours have most of their direction in common. What is left after the mean tells them apart.
    distances = cosine_distances((vectors - vectors.mean(axis=0)).astype(np.float32))
    with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"), _our_copy():
        from umap import UMAP

        umap = UMAP(n_components=dimensions, **_SETTINGS)
        positions = umap.fit_transform(distances)
    return positions.astype(float), sparse.coo_array(umap.graph_)


@contextmanager
def _our_copy() -> Iterator[None]:
    theirs = _swap_modules(_OUR_COPY)
    try:
        with (
            patch.object(numba, "njit", partial(_on_first_use, numba.njit)),
            patch.object(numba.config, "CACHE_DIR", str(cache_folder("numba"))),
        ):
            yield
    finally:
        _OUR_COPY.update(_swap_modules(theirs))


def _swap_modules(modules: dict[str, ModuleType]) -> dict[str, ModuleType]:
    removed = {name: sys.modules.pop(name) for name in list(sys.modules) if _is_umap(name)}
    sys.modules.update(modules)
    return removed


def _on_first_use(njit: Callable[..., Any], function: Any = None, **options: Any) -> Any:
    """Drop the signature, which makes `njit` compile at once, and the threads, which compile slowly."""
    if not isinstance(function, FunctionType):
        return partial(_on_first_use, njit, **options)
    if _is_umap(function.__module__):
        options |= {"cache": True, "parallel": False}
    return njit(function, **options)


def _is_umap(module: str) -> bool:
    return module.partition(".")[0] in ("umap", "pynndescent")
