"""How well the clusters of a map agree with the BGH's chambers, and how long a map takes."""

import os
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix
from umap import UMAP

from benchmarks.measure import DATA, SENSEMILL, command_cost
from benchmarks.search_quality import SETS, embedded_store, work_folder
from sensemill.schemas.tables.embeddings import SECTION_EMBEDDINGS, WHOLE_RULING

MAPS = 20


def agreement(chambers: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    """Cluster 0 is no cluster. It counts as one for the mutual information, and is left out of purity."""
    inside = clusters > 0
    counts = contingency_matrix(chambers[inside], clusters[inside])
    return {
        "clusters": counts.shape[1],
        "clustered": inside.mean(),
        "purity": counts.max(axis=0).sum() / inside.sum() if inside.any() else 0,
        "AMI": adjusted_mutual_info_score(chambers, clusters),
    }


def papers_recipe(vectors: np.ndarray) -> np.ndarray:
    """Both libraries with their defaults."""
    umap = UMAP(metric="cosine", random_state=0, n_jobs=1, compatibility_layout=True)
    return HDBSCAN(copy=True).fit_predict(umap.fit_transform(vectors)) + 1


def compare(store: Any, references: list[str]) -> None:
    rows = store.snapshot.table(SECTION_EMBEDDINGS, ["ruling_id", "vector"], f"section = '{WHOLE_RULING}'")
    vector_of = dict(zip(rows["ruling_id"].to_pylist(), rows["vector"].to_numpy(), strict=True))
    scores, seconds, same_chamber = defaultdict(list), [], []
    for reference in references:
        started = time.process_time()
        found = store.map(reference)
        seconds.append(time.process_time() - started)
        chambers = np.array([point.chamber for point in found.points])
        vectors = np.stack([vector_of[point.ruling_id] for point in found.points])
        ours = np.array([point.cluster for point in found.points])
        same_chamber.append((chambers[1:11] == chambers[0]).mean())
        for name, clusters in {
            "sensemill map": ours,
            "UMAP and HDBSCAN, defaults": papers_recipe(vectors),
            "k-means, as many clusters": KMeans(max(ours.max(), 1), random_state=0).fit_predict(vectors) + 1,
            "our clusters, shuffled": np.random.default_rng(0).permutation(ours),
        }.items():
            scores[name].append(agreement(chambers, clusters))
    print(f"Means over {len(references)} maps of 500 neighbours")
    for name, maps in scores.items():
        print(f"  {name:28}", "  ".join(f"{key} {mean(one[key] for one in maps):.3f}" for key in maps[0]))
    print(f"Of the ten most similar rulings, {mean(same_chamber):.0%} are from the same chamber")
    print(f"store.map, median: {median(seconds):.2f} CPU s")


def time_commands(folder: Path, reference: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NUMBA_CACHE_DIR"] = scratch
        mapping = ("map", "--out", f"{scratch}/map.html")
        for name, command in {
            "similar": ("similar",),
            "map, first ever": mapping,
            "map, later": mapping,
        }.items():
            cost = command_cost(SENSEMILL, *command, reference, "--store", folder)
            print(f"sensemill {name}: {cost.cpu_seconds:.1f} CPU s, {cost.peak_bytes >> 20} MB")


def main() -> None:
    folder = work_folder(__doc__) / "bgh-store"
    store = embedded_store(folder, DATA / SETS["bgh"][0])
    references = random.Random(1).sample(sorted(store.table("rulings")["ruling_id"].to_pylist()), MAPS)
    compare(store, references)
    time_commands(folder, references[0])


if __name__ == "__main__":
    main()
