"""From a ruling's neighbours to their map."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from sensemill.tasks.similar.clusters import find_clusters, hierarchy
from sensemill.tasks.similar.model import Cluster, ClusterMap, Neighbour, Point
from sensemill.tasks.similar.naming import (
    dictionary_forms,
    statutes_of,
    terms_of,
    typical_names,
    without_citations,
)
from sensemill.tasks.similar.projection import project

STRONG_LINK = 0.6
TERMS, STATUTES = 5, 3


def build_map(
    rulings: Sequence[Neighbour],
    vectors: np.ndarray,
    *,
    passages: pl.DataFrame,
    citations: pl.DataFrame,
    language: str,
    section: str,
    scores_by_section: dict[str, list[float]],
    dimensions: int,
) -> ClusterMap:
    """`passages` and `citations` are the rulings' rows, from which the clusters take their names."""
    positions, graph = project(vectors, dimensions)
    numbers = find_clusters(positions)
    members = pl.DataFrame({"ruling_id": [ruling.ruling_id for ruling in rulings], "cluster": numbers})
    words = typical_names(terms_of(without_citations(passages, citations), language), members, TERMS)
    laws = typical_names(statutes_of(citations, language), members, STATUTES)
    strong = (graph.row < graph.col) & (graph.data >= STRONG_LINK)
    return ClusterMap(
        section=section,
        points=[
            Point(**vars(ruling), position=tuple(position), cluster=number)
            for ruling, position, number in zip(
                rulings, positions.round(3).tolist(), numbers.tolist(), strict=True
            )
        ],
        clusters=[
            Cluster(number, size, dictionary_forms(words.get(number, []), language), laws.get(number, []))
            for number, size in enumerate(np.bincount(numbers)[1:].tolist(), 1)
        ],
        links=list(zip(graph.row[strong].tolist(), graph.col[strong].tolist(), strict=True)),
        tree=hierarchy(positions).round(4).tolist(),
        scores_by_section=scores_by_section,
    )
