"""Finds the parent for a new term. Placing the taxonomy's own concepts teaches how to weigh the clues."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer

from sensemill.tasks.taxonomy.concepts import Taxonomy, row_of, unqualified
from sensemill.tasks.taxonomy.words import stems

NEIGHBOURS = 15
MIN_EXAMPLES, MAX_EXAMPLES = 100, 3000
ALTERNATIVES = 5
_BLOCK = 256

Encode = Callable[[list[str]], np.ndarray]


@dataclass(frozen=True)
class Placement:
    parents: list[int]
    """The likeliest first."""
    similarity: float
    """The cosine to the first of them or to one of its children, whichever is higher."""
    confidence: float | None
    """The chance that the first is right. None if the taxonomy is too small to learn that from."""


class Spelling:
    """Compares terms with the concepts' preferred names, letter by letter."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = [unqualified(name).lower() for name in names]
        self._model = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), dtype=np.float32)
        self._vectors = self._model.fit_transform(self.names).T.tocsr()
        self._by_name = {name: at for at, name in enumerate(self.names)}

    def cosines(self, terms: Sequence[str]) -> np.ndarray:
        return (self._model.transform(terms) @ self._vectors).toarray()

    def contained(self, term: str) -> list[int]:
        """The concepts whose name is a proper part of the term, the longest and last first."""
        term = term.lower()[:200]
        sizes = range(len(term) - 1, 2, -1)
        parts = (term[start : start + size] for size in sizes for start in range(len(term) - size, -1, -1))
        return list(dict.fromkeys(self._by_name[part] for part in parts if part in self._by_name))


def place_by_spelling(taxonomy: Taxonomy, language: str, terms: Sequence[str]) -> list[list[int]]:
    """The baseline: under a name that the term contains, or else beside the name that is spelt most alike."""
    spelling = Spelling([concept.names(language)[0] for concept in taxonomy.concepts])
    placed = []
    for term, cosines in zip(terms, spelling.cosines(terms), strict=True):
        words = set(stems(term, language))
        inside = [
            at
            for at in spelling.contained(term)
            if words.issuperset(stems(spelling.names[at], language))
            or term.lower().endswith(spelling.names[at])
        ]
        beside = [parent for at in _best(cosines) for parent in row_of(taxonomy.parents, at).tolist()]
        placed.append(list(dict.fromkeys([*inside, *beside]))[:ALTERNATIVES])
    return placed


class Placer:
    def __init__(self, taxonomy: Taxonomy, language: str, encode: Encode) -> None:
        """Every concept must have a name in this language."""
        self._encode, self._parents = encode, taxonomy.parents
        self._children = sparse.csr_array(taxonomy.parents.T)
        names = [concept.names(language)[0] for concept in taxonomy.concepts]
        self._vectors, self._spelling = encode(names), Spelling(names)
        self._ranker = None
        examples = np.random.default_rng(0).permutation(np.flatnonzero(np.diff(self._parents.indptr)))[
            :MAX_EXAMPLES
        ]
        if len(examples) >= MIN_EXAMPLES:
            options = list(self._options([names[at] for at in examples], examples))
            right = np.concatenate(
                [
                    np.isin(found, row_of(self._parents, at))
                    for at, (found, _) in zip(examples, options, strict=True)
                ]
            )
            ranker = HistGradientBoostingClassifier(
                max_leaf_nodes=15,
                min_samples_leaf=50,
                l2_regularization=1,
                early_stopping=False,
                random_state=0,
            )
            self._ranker = (
                ranker.fit(np.vstack([clues for _, clues in options]), right) if right.any() else None
            )

    def place(self, terms: Sequence[str]) -> list[Placement]:
        if not terms:
            return []
        options = list(self._options(terms, None))
        clues = np.vstack([clues for _, clues in options])
        scores = self._ranker.decision_function(clues) if self._ranker else clues[:, :3].sum(axis=1)
        placed = []
        for (found, own), ranked in zip(
            options, np.split(scores, np.cumsum([len(f) for f, _ in options])), strict=False
        ):
            order = np.argsort(-ranked, kind="stable")[:ALTERNATIVES]
            confidence = float(expit(ranked[order[0]])) if self._ranker else None
            placed.append(Placement(found[order].tolist(), float(own[order[0], :2].max()), confidence))
        return placed

    def _options(
        self, terms: Sequence[str], selves: np.ndarray | None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each term's possible parents, with a row of clues each. `selves` are hidden from their terms."""
        for start in range(0, len(terms), _BLOCK):
            block = list(terms[start : start + _BLOCK])
            meanings, spellings = self._encode(block) @ self._vectors.T, self._spelling.cosines(block)
            for at, (term, meaning, spelling) in enumerate(zip(block, meanings, spellings, strict=True)):
                present = np.ones(len(meaning), np.float32)
                if selves is not None:
                    present[[selves[start + at], *row_of(self._children, selves[start + at])]] = 0
                yield self._clues(term, meaning * present, spelling * present, present)

    def _clues(
        self, term: str, meaning: np.ndarray, spelling: np.ndarray, present: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        contained = self._spelling.contained(term)
        near = np.unique([*_best(meaning), *_best(spelling), *contained])
        found = np.union1d(near, self._parents[near].indices)
        found = found[present[found] > 0]
        children, parents = self._children[found], self._parents[found]
        count = children @ present
        votes = np.exp(25 * (meaning - meaning.max()))
        votes /= votes.sum()
        inside = np.isin(found, contained)
        ends = [
            is_in and term.lower().endswith(self._spelling.names[at])
            for at, is_in in zip(found, inside, strict=True)
        ]
        columns = [
            meaning[found],
            _row_maxima(children, meaning),
            inside,
            ends,
            meaning[found] - meaning.max(),
            _row_maxima(children, meaning) - meaning.max(),
            children @ meaning / np.maximum(count, 1) - meaning.mean(),
            votes[found],
            children @ votes,
            children @ (self._children @ votes),
            parents @ (self._children @ votes),
            _row_maxima(parents, meaning) - meaning.max(),
            spelling[found],
            _row_maxima(children, spelling),
            _row_maxima(children, spelling) - spelling.max(),
            children @ spelling / np.maximum(count, 1),
            count,
            [len(self._spelling.names[at]) / len(term) for at in found],
        ]
        return found, np.column_stack(columns).astype(np.float32)


def _best(scores: np.ndarray) -> np.ndarray:
    top = np.argpartition(-scores, min(NEIGHBOURS, len(scores) - 1))[:NEIGHBOURS]
    return top[np.argsort(-scores[top], kind="stable")]


def _row_maxima(links: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """The highest value among each row's columns; 0 for an empty row."""
    starts = links.indptr[:-1]
    return np.maximum.reduceat(np.append(values[links.indices], 0), starts) * (np.diff(links.indptr) > 0)
