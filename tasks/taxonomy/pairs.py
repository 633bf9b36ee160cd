"""Pairs of labelled rulings, split so that no ruling and no decision is on two sides."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from sensemill.schemas.digests import digest
from sensemill.schemas.errors import SensemillError
from sensemill.tasks.taxonomy.concepts import OTHER, RELATIONS, Taxonomy, incidence

SHARES = {"train": 0.8, "validation": 0.1, "test": 0.1}
UNCLEAR = -1


@dataclass(frozen=True)
class Document:
    ruling_id: str
    language: str
    text: str
    concepts: tuple[int, ...] = ()
    decisions: tuple[str, ...] = ()
    """Names of the decision that it belongs to. Documents that share one stay together."""


@dataclass(frozen=True)
class Pairs:
    """Positions of documents, and of relations in `RELATIONS`."""

    first: np.ndarray
    second: np.ndarray
    relation: np.ndarray


@dataclass(frozen=True)
class Split:
    seed: int
    training_documents: np.ndarray
    train: Pairs
    validation: Pairs
    test: Pairs


def decision_numbers(documents: Sequence[Document]) -> np.ndarray:
    """Number the decisions. Copies of one text count as one decision."""
    numbers: dict[str, int] = {}
    names = [(digest(document.text), *document.decisions) for document in documents]
    named = incidence([[numbers.setdefault(n, len(numbers)) for n in own] for own in names], len(numbers))
    graph = sparse.block_array([[None, named], [named.T, None]])
    return connected_components(graph, directed=False)[1][: len(documents)]


def relation_matrix(documents: Sequence[Document], taxonomy: Taxonomy) -> np.ndarray:
    """Each pair's relation. It is unclear if they share a label, or their labels have several relations."""
    labels = incidence([document.concepts for document in documents], len(taxonomy.concepts))
    used = np.unique(labels.indices)
    labels = labels[:, used]
    other = RELATIONS.index(OTHER)
    matrix = np.full((len(documents),) * 2, other, dtype=np.int8)
    for name, links in taxonomy.relations(used).items():
        holds = (labels @ links @ labels.T).nonzero()
        matrix[holds] = np.where(matrix[holds] == other, RELATIONS.index(name), UNCLEAR)
    matrix[(labels @ labels.T).nonzero()] = UNCLEAR
    return matrix


def draw_splits(matrix: np.ndarray, decisions: np.ndarray, pairs_per_class: int, seeds: int) -> list[Split]:
    """Split the decisions first, then pair within each side. Only relations on every side take part."""
    drawn = [_draw(matrix, decisions, pairs_per_class, seed) for seed in range(seeds)]
    present = [set(pairs.relation.tolist()) for _, sides in drawn for pairs in sides]
    classes = sorted(set.intersection(*present))
    if len(classes) < 2:
        raise SensemillError(
            f"The {len(matrix)} labelled rulings are too few to give train, validation and test pairs of two"
            " relations. Add rulings whose labels are parents, children or siblings in the taxonomy."
        )

    def kept(pairs: Pairs) -> Pairs:
        keep = np.isin(pairs.relation, classes)
        return Pairs(pairs.first[keep], pairs.second[keep], pairs.relation[keep])

    return [Split(seed, rows, *map(kept, sides)) for seed, (rows, sides) in enumerate(drawn)]


def _draw(
    matrix: np.ndarray, decisions: np.ndarray, pairs_per_class: int, seed: int
) -> tuple[np.ndarray, list[Pairs]]:
    random = np.random.default_rng(seed)
    count = decisions.max() + 1
    side_of = np.digitize(random.permutation(count)[decisions] / count, np.cumsum(list(SHARES.values()))[:-1])
    sides = []
    for side, share in enumerate(SHARES.values()):
        rows = np.flatnonzero(side_of == side)
        within = matrix[np.ix_(rows, rows)]
        cells = [np.flatnonzero(np.triu(within == relation, 1)) for relation in range(len(RELATIONS))]
        wanted = round(pairs_per_class * share)
        chosen = np.concatenate([random.choice(c, min(wanted, len(c)), replace=False) for c in cells])
        first, second = np.divmod(chosen, max(len(rows), 1))
        sides.append(Pairs(rows[first], rows[second], within[first, second]))
    return np.flatnonzero(side_of == 0), sides
