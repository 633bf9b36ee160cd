"""What the text of each document shows, counted once for all splits: its terms and the concepts it names."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from sensemill.tasks.taxonomy.concepts import Taxonomy, incidence, unqualified
from sensemill.tasks.taxonomy.pairs import Document
from sensemill.tasks.taxonomy.words import stems

OPENING_WORDS = 120
LONGEST_NAME_WORDS = 4


@dataclass(frozen=True)
class Counts:
    """A row per document."""

    terms: sparse.csr_array
    """Stems, and pairs of stems."""
    preferred_names: sparse.csr_array
    other_names: sparse.csr_array
    """Both have a column per concept."""


@dataclass(frozen=True)
class Evidence:
    whole: Counts
    opening: Counts
    """The first words, where acts and maxims state their subject."""
    name_terms: sparse.csr_array
    """The terms in each concept's names."""


def gather_evidence(documents: Sequence[Document], taxonomy: Taxonomy) -> Evidence:
    texts = [stems(document.text, document.language) for document in documents]
    languages = sorted({document.language for document in documents})
    names = [
        [[tuple(stems(unqualified(name), code)) for name in concept.names(code)] for code in languages]
        for concept in taxonomy.concepts
    ]
    preferred = [[name for own in listed for name in own[:1]] for listed in names]
    others = [[name for own in listed for name in own[1:]] for listed in names]
    counter = CountVectorizer(analyzer=_terms, dtype=np.float32)
    terms = counter.fit_transform(texts)
    openings = [text[:OPENING_WORDS] for text in texts]
    all_names = ([stem for own in listed for name in own for stem in (*name, "")] for listed in names)
    return Evidence(
        Counts(sparse.csr_array(terms), _mentions(texts, preferred), _mentions(texts, others)),
        Counts(
            sparse.csr_array(counter.transform(openings)),
            *(_mentions(openings, n) for n in (preferred, others)),
        ),
        sparse.csr_array(counter.transform(all_names)),
    )


def weighted(counts: sparse.csr_array, training: sparse.csr_array) -> sparse.csr_array:
    """TF-IDF rows of unit length, over the terms that occur in two training documents."""
    known = np.flatnonzero(np.bincount(training.indices, minlength=training.shape[1]) > 1)
    if not len(known):
        return sparse.csr_array((counts.shape[0], 1), dtype=np.float32)
    weights = TfidfTransformer(sublinear_tf=True).fit(training[:, known])
    return sparse.csr_array(weights.transform(counts[:, known]), dtype=np.float32)


def cosines(left: sparse.csr_array, right: sparse.csr_array) -> np.ndarray:
    """All dot products. Frequent terms, which make a sparse product slow, are multiplied densely."""
    frequent = np.bincount(right.indices, minlength=right.shape[1]) > right.shape[0] / 25
    dense = left[:, frequent].toarray() @ right[:, frequent].toarray().T
    return dense + (left[:, ~frequent] @ right[:, ~frequent].T).toarray()


def _terms(text: list[str]) -> list[str]:
    return [*text, *map(" ".join, pairwise(text))]


def _mentions(texts: Sequence[list[str]], names: Sequence[list[tuple[str, ...]]]) -> sparse.csr_array:
    column = {name: at for at, name in enumerate(dict.fromkeys(n for own in names for n in own if n))}
    if not column:
        return sparse.csr_array((len(texts), len(names)), dtype=np.float32)

    def found(text: list[str]) -> list[tuple[str, ...]]:
        runs = (zip(*(text[at:] for at in range(n)), strict=False) for n in range(1, LONGEST_NAME_WORDS + 1))
        return [name for run in runs for name in filter(column.__contains__, run)]

    counts = CountVectorizer(analyzer=found, vocabulary=column, dtype=np.float32).transform(texts)
    return sparse.csr_array(
        counts @ incidence([[column[n] for n in own if n] for own in names], len(column)).T
    )
