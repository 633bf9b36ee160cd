"""The ranking against people's grades, beside simple ways to choose."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer

from sensemill.tasks.standard.choice import Ranked, Standard
from sensemill.tasks.taxonomy.words import stems

METHOD = "sense standard"
_RESAMPLES = 2000

Figures = dict[str, float | None]


def merits(standards: Sequence[Standard], language: str) -> dict[str, list[np.ndarray]]:
    """By method and group, a merit for each phrase as it was given."""
    weigher = TfidfVectorizer(analyzer=partial(stems, language=language), sublinear_tf=True)
    weigher.fit(phrase for standard in standards for phrase in standard.group.phrases)

    def ours(merit_of: Callable[[Ranked], float], standard: Standard) -> np.ndarray:
        merit = {phrase.text: merit_of(phrase) for phrase in standard.ranking}
        return np.array([merit[text] for text in standard.group.phrases])

    def centroid(standard: Standard) -> np.ndarray:
        vectors = weigher.transform(standard.group.phrases)
        return vectors @ np.asarray(vectors.mean(axis=0)).ravel()

    methods: dict[str, Callable[[Standard], np.ndarray]] = {
        METHOD: partial(ours, lambda phrase: phrase.merit),
        "its three scores alone": partial(
            ours, lambda one: (one.verdict == "standard") + sum(one.scores) / 3
        ),
        "shared words alone": partial(ours, lambda phrase: phrase.shared_words),
        "shortest phrase": lambda standard: -np.array([len(text) for text in standard.group.phrases]),
        "centroid": centroid,
        "any phrase": lambda standard: np.zeros(len(standard.group.phrases)),
    }
    return {name: [method(standard) for standard in standards] for name, method in methods.items()}


def compare_with_grades(standards: Sequence[Standard], language: str) -> dict[str, Figures]:
    """Means over the groups whose grades differ, with half the width of their 95% intervals."""
    graded = [one for one in standards if len(set(one.group.grades or ())) > 1 and one.wordings]
    if not graded:
        return {}
    grades = [np.array(standard.group.grades) for standard in graded]
    figures = {}
    for name, by_group in merits(graded, language).items():
        pairs = list(zip(by_group, grades, strict=True))
        first = [grade[merit == merit.max()].mean() for merit, grade in pairs]
        correlations = [spearmanr(*pair).statistic if np.ptp(pair[0]) else 0.0 for pair in pairs]
        figures[name] = _mean("grade_of_first", first) | _mean("spearman", correlations)
    return figures


def _mean(name: str, values: Sequence[float]) -> Figures:
    means = np.random.default_rng(0).choice(values, (_RESAMPLES, len(values))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return {
        name: float(np.mean(values)),
        f"{name}_margin": float(high - low) / 2 if len(values) > 1 else None,
    }
