"""Our model: guess each document's labels from its text, then ask the taxonomy how the guesses relate.

A relation between two rulings is a relation between their labels. Learning the labels uses every training
document in full, where a classifier of pairs learns only from the pairs that were drawn.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from sensemill.tasks.taxonomy.concepts import Taxonomy, incidence
from sensemill.tasks.taxonomy.evidence import Evidence, cosines, weighted
from sensemill.tasks.taxonomy.pairs import Document, Pairs

RIDGE = 1.0
WRONG_LABELS_DRAWN = 60_000


@dataclass(frozen=True)
class LabelGuesses:
    probabilities: np.ndarray
    """Document by concept."""
    links: list[sparse.csr_array]
    similarity: np.ndarray
    """Document by document."""

    def features(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """How many labels two documents are expected to share and to have in each relation; their cosine."""
        left, right = self.probabilities[first], self.probabilities[second]
        expected = [(reached * right).sum(axis=1) for reached in (left, *(left @ m for m in self.links))]
        return np.log(np.column_stack([*expected, self.similarity[first, second] + 1e-3]) + 1e-6)

    def classifiers(self, train: Pairs) -> Iterator[Pipeline]:
        """A linear and a quadratic one, for validation to choose from."""
        features = self.features(train.first, train.second)
        for degree in (1, 2):
            last = LogisticRegression(class_weight="balanced", max_iter=1000)
            yield make_pipeline(StandardScaler(), PolynomialFeatures(degree), last).fit(
                features, train.relation
            )


def guess_labels(
    documents: Sequence[Document],
    evidence: Evidence,
    taxonomy: Taxonomy,
    training: np.ndarray,
    decisions: np.ndarray,
) -> LabelGuesses:
    """Only the labels of the `training` documents are read. `decisions` numbers their decisions."""
    labels = incidence([documents[at].concepts for at in training], len(taxonomy.concepts))
    views = (evidence.whole, evidence.opening)
    mentions = [counts for view in views for counts in (view.preferred_names, view.other_names)]
    concepts = np.unique(np.concatenate([labels.indices, *(counts.indices for counts in mentions)]))
    labels = labels[:, concepts]
    links = [matrix for matrix in taxonomy.relations(concepts).values() if matrix.nnz]

    texts = [weighted(view.terms, view.terms[training]) for view in views]
    similarity = (2 * cosines(texts[0], texts[0]) + cosines(texts[1], texts[1])) / 3
    votes = _ridge_weights(similarity, training, decisions) @ labels
    examples = np.tile(labels.sum(axis=0), (len(documents), 1))
    examples[training] -= labels.toarray()
    family = sparse.csr_array(sum(links, sparse.eye_array(len(concepts), dtype=np.float32)) > 0, dtype="f")
    is_parent = (taxonomy.parents.sum(axis=0)[concepts] > 0).astype(np.float32)

    def signals() -> Iterator[np.ndarray]:
        """Each is document by concept, so only one is held at a time."""
        for scores in (votes, votes @ family):
            support = np.maximum(scores, 0)
            yield scores
            yield np.sqrt(support)
            yield support / np.maximum(support.max(axis=1, keepdims=True), 1e-3)
        yield np.log1p(examples)
        yield np.log1p(examples @ family)
        yield examples == 0
        yield votes / np.sqrt(examples + 1)
        # A text that reads like those filed under general concepts is itself general, whatever its subject.
        yield np.outer(votes @ (is_parent - is_parent[labels.indices].mean()), is_parent)
        yield np.broadcast_to(is_parent, votes.shape)
        for matrix in links:
            yield np.sqrt(np.maximum(votes @ matrix, 0))
        if evidence.name_terms.nnz:
            yield from (np.log1p(counts[:, concepts].toarray()) for counts in mentions)
            named_in = (mentions[0][training][:, concepts] > 0).sum(axis=0)
            yield np.broadcast_to(np.log1p(named_in, dtype=np.float32), votes.shape)
            yield from name_similarities

    name_similarities = [
        cosines(text, weighted(evidence.name_terms[concepts], view.terms[training]))
        for text, view in zip(texts, views, strict=True)
        if evidence.name_terms.nnz
    ]
    weights, intercept = _calibrate(signals(), labels, training)
    probabilities = expit(sum(w * signal for w, signal in zip(weights, signals(), strict=True)) + intercept)
    probabilities *= labels.sum(axis=1).mean() / probabilities.sum(axis=1, keepdims=True)
    return LabelGuesses(probabilities, links, similarity)


def _ridge_weights(similarity: np.ndarray, training: np.ndarray, decisions: np.ndarray) -> np.ndarray:
    """Kernel ridge regression: how much each training document's labels count for each document.

    A training document gets the weights of a fit without its decision, so that it looks like an unseen one.
    """
    inverse = np.linalg.inv(similarity[np.ix_(training, training)] + RIDGE * np.eye(len(training), dtype="f"))
    weights = similarity[:, training] @ inverse
    for decision in np.unique(decisions):
        own = np.flatnonzero(decisions == decision)
        left_out = -np.linalg.solve(inverse[np.ix_(own, own)], inverse[own])
        left_out[:, own] = 0
        weights[training[own]] = left_out
    return weights


def _calibrate(
    signals: Iterator[np.ndarray], labels: sparse.csr_array, training: np.ndarray
) -> tuple[np.ndarray, np.float32]:
    """Weigh the signals by logistic regression, on every right label and a sample of wrong ones."""
    random = np.random.default_rng(0)
    drawn = np.array([random.integers(size, size=WRONG_LABELS_DRAWN) for size in labels.shape])
    rows, columns = np.hstack([labels.nonzero(), drawn[:, labels[drawn[0], drawn[1]] == 0]])
    features = np.column_stack([signal[training[rows], columns] for signal in signals])
    model = LogisticRegression(C=10, solver="newton-cholesky").fit(
        features.astype(float), labels[rows, columns]
    )
    sampling = np.log(WRONG_LABELS_DRAWN / np.prod(labels.shape))
    return model.coef_[0].astype(np.float32), np.float32(model.intercept_[0] + sampling)
