"""How well the clusters of a map agree with the BGH's chambers, and what maps and pages cost.

python -m benchmarks.similar [--work FOLDER]
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from typing import Any

import httpx
import numpy as np
import psutil
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix
from umap import UMAP

from benchmarks.measure import DATA, SENSEMILL, command_cost
from benchmarks.search_quality import SETS, embedded_store, work_folder
from sensemill.schemas.tables.embeddings import SECTION_EMBEDDINGS, WHOLE_RULING

MAPS = 20
PAPERS_SCRIPT = """
import sys, numpy, sklearn.cluster, umap
points = umap.UMAP(metric="cosine", compatibility_layout=True).fit_transform(numpy.load(sys.argv[1]))
sklearn.cluster.HDBSCAN(copy=True).fit_predict(points)
"""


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


def vectors_of(store: Any) -> dict[str, np.ndarray]:
    rows = store.snapshot.table(SECTION_EMBEDDINGS, ["ruling_id", "vector"], f"section = '{WHOLE_RULING}'")
    return dict(zip(rows["ruling_id"].to_pylist(), rows["vector"].to_numpy(), strict=True))


def compare(store: Any, references: list[str]) -> None:
    vector_of = vectors_of(store)
    scores, seconds, same_chamber = defaultdict(list), defaultdict(list), []
    for reference in references:
        started = time.process_time()
        found = store.map(reference)
        seconds["store.map"].append(time.process_time() - started)
        chambers = np.array([point.chamber for point in found.points])
        vectors = np.stack([vector_of[point.ruling_id] for point in found.points])
        started = time.process_time()
        papers = papers_recipe(vectors)
        seconds["UMAP and HDBSCAN, defaults"].append(time.process_time() - started)
        ours = np.array([point.cluster for point in found.points])
        same_chamber.append((chambers[1:11] == chambers[0]).mean())
        for name, clusters in {
            "sensemill map": ours,
            "UMAP and HDBSCAN, defaults": papers,
            "k-means, as many clusters": KMeans(max(ours.max(), 1), random_state=0).fit_predict(vectors) + 1,
            "our clusters, shuffled": np.random.default_rng(0).permutation(ours),
        }.items():
            scores[name].append(agreement(chambers, clusters))
    print(f"Means over {len(references)} maps of 500 neighbours")
    for name, maps in scores.items():
        print(f"  {name:28}", "  ".join(f"{key} {mean(one[key] for one in maps):.3f}" for key in maps[0]))
    print(f"Of the ten most similar rulings, {mean(same_chamber):.0%} are from the same chamber")
    for name, times in seconds.items():
        print(f"{name}, median in a running process: {median(times):.2f} CPU s")


def time_commands(store: Any, folder: Path, reference: str) -> None:
    vector_of = vectors_of(store)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"XDG_CACHE_HOME": scratch, "NUMBA_CACHE_DIR": f"{scratch}/theirs"}
        np.save(f"{scratch}/vectors.npy", [vector_of[one.ruling_id] for one in store.similar(reference)])
        ours = (SENSEMILL, "map", reference, "--store", folder, "--out", f"{scratch}/map.html")
        theirs = (sys.executable, "-c", PAPERS_SCRIPT, f"{scratch}/vectors.npy")
        for name, command in {
            "sensemill similar": (SENSEMILL, "similar", reference, "--store", folder),
            "sensemill map, first after installing": ours,
            "sensemill map, later": ours,
            "UMAP and HDBSCAN alone, first after installing": theirs,
            "UMAP and HDBSCAN alone, later": theirs,
        }.items():
            cost = command_cost(*command)
            print(f"{name}: {cost.cpu_seconds:.1f} CPU s, {cost.peak_bytes >> 20} MB", flush=True)


def time_views(store: Any, folder: Path, references: list[str]) -> None:
    """Every request is for another ruling, so that no answer comes from a cache."""
    queries = [" ".join(store.similar(one, limit=1)[0].title.split()[2:8]) for one in references]
    views = {"/": [{"q": query} for query in queries]}
    views |= {path: [{"id": one} for one in references] for path in ("/ruling", "/similar", "/map")}
    command = [SENSEMILL, "serve", "--port", "0", "--store", folder]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
        print(f"sensemill serve: listens after {sum(server.cpu_times()[:2]):.1f} CPU s")
        for path, requests in views.items():
            clock = [sum(server.cpu_times()[:2])]
            for parameters in requests:
                httpx.get(address + path, params=parameters, timeout=300, trust_env=False).raise_for_status()
                clock.append(sum(server.cpu_times()[:2]))
            first, *later = np.diff(clock) * 1000
            print(f"  {path:9} first {first:.0f} CPU ms, later {mean(later):.0f}", flush=True)
        server.terminate()


def main() -> None:
    folder = work_folder(__doc__) / "bgh-store"
    store = embedded_store(folder, DATA / SETS["bgh"][0])
    references = random.Random(1).sample(sorted(store.table("rulings")["ruling_id"].to_pylist()), MAPS)
    compare(store, references)
    time_views(store, folder, references)
    time_commands(store, folder, references[0])


if __name__ == "__main__":
    main()
