"""The paper's four classifiers, each in a few settings for validation to choose from."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from sensemill.tasks.taxonomy.pairs import Split

LOGISTIC, FOREST = "logistic regression", "random forest"
Candidates = Callable[[np.ndarray, np.ndarray, int], Iterator[Any]]


def pair_features(vectors: np.ndarray, split: Split) -> list[np.ndarray]:
    """Difference and product, which ignore the pair's order, for train, validation and test."""
    sides = [
        (vectors[pairs.first], vectors[pairs.second]) for pairs in (split.train, split.validation, split.test)
    ]
    halves = []
    for combine in (lambda left, right: abs(left - right), np.multiply):
        blocks = [combine(left, right) for left, right in sides]
        centre, spread = blocks[0].mean(axis=0), np.sqrt(blocks[0].var(axis=0).sum()) or 1
        halves.append([(block - centre) / spread for block in blocks])
    return [np.hstack(side) for side in zip(*halves, strict=True)]


def _logistic(features: np.ndarray, relations: np.ndarray, seed: int) -> Iterator[Any]:
    for strength in (0.1, 1):
        yield LogisticRegression(C=strength, class_weight="balanced", max_iter=1000).fit(features, relations)


def _svm(features: np.ndarray, relations: np.ndarray, seed: int) -> Iterator[Any]:
    # One matrix product gives the kernel many times faster than libsvm's own loop.
    kernel = FunctionTransformer(lambda rows: rbf_kernel(rows, features, gamma=0.25))
    trained = kernel.transform(features)
    for strength in (1, 10):
        yield make_pipeline(
            kernel, SVC(C=strength, kernel="precomputed", class_weight="balanced").fit(trained, relations)
        )


def _neighbours(features: np.ndarray, relations: np.ndarray, seed: int) -> Iterator[Any]:
    for count in (5, 25):
        yield KNeighborsClassifier(min(count, len(relations)), metric="cosine").fit(features, relations)


def _forest(features: np.ndarray, relations: np.ndarray, seed: int) -> Iterator[Any]:
    forest = RandomForestClassifier(min_samples_leaf=3, class_weight="balanced", random_state=seed, n_jobs=-1)
    yield forest.fit(features, relations)


CLASSIFIERS: dict[str, Candidates] = {LOGISTIC: _logistic, "SVM": _svm, "k-NN": _neighbours, FOREST: _forest}
