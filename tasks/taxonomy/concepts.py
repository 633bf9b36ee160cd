"""A taxonomy: concepts, their names, and the links between them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

PARENT_CHILD, SIBLING, RELATED, OTHER = RELATIONS = ("parent or child", "sibling", "related", "other")


@dataclass(frozen=True)
class Concept:
    iri: str
    ids: tuple[str, ...] = ()
    """Its notations in SKOS, or its id in a CSV file."""
    preferred: dict[str, str] = field(default_factory=dict)
    """Its name by language. A name that states no language has the key ""."""
    alternative: dict[str, list[str]] = field(default_factory=dict)
    broader: tuple[str, ...] = ()
    related: tuple[str, ...] = ()

    def names(self, language: str) -> list[str]:
        """The preferred name first. Empty if it has none in this language."""
        code = next((code for code in (language, "") if code in self.preferred), None)
        return [] if code is None else [self.preferred[code], *self.alternative.get(code, [])]

    def caption(self, language: str) -> str:
        return next(iter([*self.names(language), *self.preferred.values(), *self.ids, self.iri]))


@dataclass(frozen=True)
class Taxonomy:
    """Concepts are addressed by their position."""

    concepts: Sequence[Concept]

    def find(self, label: str) -> int | None:
        """Look up a ruling's label as an IRI, an id, the end of an IRI or a name, if that is unambiguous."""
        found = next((index[key] for index in self._indexes if (key := tidy(label).casefold()) in index), ())
        return min(found) if len(found) == 1 else None

    def without(self, hidden: Collection[int]) -> "Taxonomy":
        gone = {self.concepts[at].iri for at in hidden}

        def kept(iris: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(iri for iri in iris if iri not in gone)

        left = (concept for concept in self.concepts if concept.iri not in gone)
        return Taxonomy([replace(c, broader=kept(c.broader), related=kept(c.related)) for c in left])

    @cached_property
    def parents(self) -> sparse.csr_array:
        """Row: a concept. Columns: its parents."""
        return self._links(concept.broader for concept in self.concepts)

    @cached_property
    def related(self) -> sparse.csr_array:
        links = self._links(concept.related for concept in self.concepts)
        return _flags(links + links.T)

    def relations(self, among: np.ndarray) -> dict[str, sparse.csr_array]:
        """For each relation, which of these concepts stand in it."""
        parents = self.parents[among]
        return {
            PARENT_CHILD: _flags(parents[:, among] + parents[:, among].T),
            SIBLING: _flags(parents @ parents.T),
            RELATED: self.related[among][:, among],
        }

    def ancestors(self, concept: int) -> set[int]:
        found: set[int] = set()
        waiting = [concept]
        while waiting:
            new = set(row_of(self.parents, waiting.pop()).tolist()) - found
            found |= new
            waiting += new
        return found

    def _links(self, targets: Iterable[tuple[str, ...]]) -> sparse.csr_array:
        position = {concept.iri: at for at, concept in enumerate(self.concepts)}
        return _flags(incidence([[position[iri] for iri in iris] for iris in targets], len(position)))

    @cached_property
    def _indexes(self) -> list[dict[str, set[int]]]:
        indexes: list[dict[str, set[int]]] = [defaultdict(set) for _ in range(4)]
        for at, concept in enumerate(self.concepts):
            ending = re.split(r"[/#:]", concept.iri)[-1]
            kinds = ([concept.iri], concept.ids, [ending], concept.preferred.values())
            for index, keys in zip(indexes, kinds, strict=True):
                for key in keys:
                    index[tidy(key).casefold()].add(at)
        return indexes


def incidence(rows: Sequence[Collection[int]], width: int) -> sparse.csr_array:
    """A matrix with a one in each row's listed columns."""
    columns = np.array([column for row in rows for column in sorted(set(row))], dtype=np.int32)
    starts = np.cumsum([0, *(len(set(row)) for row in rows)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), width))


def row_of(matrix: sparse.csr_array, row: int) -> np.ndarray:
    """The columns that are set in a row."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def tidy(name: str) -> str:
    """One space between words, and umlauts as one character."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def unqualified(name: str) -> str:
    """`Bank (Kreditinstitut)` stands in a text as `Bank`."""
    return re.sub(r"\s*\([^()]*\)", "", name) or name


def _flags(links: sparse.sparray) -> sparse.csr_array:
    return sparse.csr_array(sparse.triu(links, 1) + sparse.tril(links, -1) > 0, dtype=np.float32)
