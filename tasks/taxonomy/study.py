"""Trains and scores every model on every split. All choices are made on validation."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
from scipy.stats import ttest_ind
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from sensemill.tasks.taxonomy.classifiers import CLASSIFIERS, FOREST, LOGISTIC, pair_features
from sensemill.tasks.taxonomy.concepts import RELATIONS, Taxonomy
from sensemill.tasks.taxonomy.evidence import gather_evidence
from sensemill.tasks.taxonomy.label_model import guess_labels
from sensemill.tasks.taxonomy.pairs import Document, Split
from sensemill.tasks.taxonomy.representations import content_words, doc2vec_vectors, tfidf_vectors

TFIDF = "TF-IDF"
OURS = ("label guesses", LOGISTIC)
BASELINE = (TFIDF, LOGISTIC)
TELLING_TERMS = 20


@dataclass
class Trial:
    """One model's results, with an entry for each split."""

    validation: list[float] = field(default_factory=list)
    predicted: list[np.ndarray] = field(default_factory=list)

    def add(self, candidates: Iterable[Any], split: Split, validation: np.ndarray, test: np.ndarray) -> Any:
        truth = split.validation.relation
        scored = [
            (f1_score(truth, model.predict(validation), average="macro"), model) for model in candidates
        ]
        score, best = max(scored, key=lambda entry: entry[0])
        self.validation.append(float(score))
        self.predicted.append(best.predict(test))
        return best


@dataclass
class Study:
    splits: Sequence[Split]
    trials: dict[tuple[str, str], Trial] = field(default_factory=lambda: defaultdict(Trial))
    similarities: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)
    """By representation and relation: the cosines of the first split's pairs."""
    telling_terms: dict[str, float] = field(default_factory=dict)
    answers: list[np.ndarray] = field(default_factory=list)
    """For each split, our model's probabilities for the pairs that were asked about."""

    @property
    def relations(self) -> list[str]:
        return [RELATIONS[at] for at in np.unique(self.splits[0].train.relation)]

    @property
    def chosen(self) -> tuple[str, str]:
        return max(self.trials, key=lambda name: float(np.mean(self.trials[name].validation)))

    def scores(self, name: tuple[str, str]) -> np.ndarray:
        """Test scores by split, measure (precision, recall, F1, pairs) and relation."""
        outcomes = zip(self.splits, self.trials[name].predicted, strict=True)
        return np.array(
            [precision_recall_fscore_support(s.test.relation, p, zero_division=0) for s, p in outcomes]
        )

    def models(self) -> list[dict[str, Any]]:
        rows = [
            {
                "representation": name[0],
                "classifier": name[1],
                "validation_f1": float(np.mean(trial.validation)),
            }
            | dict(zip(("precision", "recall", "macro_f1"), scores.mean(axis=0).tolist(), strict=False))
            | {"macro_f1_deviation": float(scores[:, 2].std())}
            for name, trial in self.trials.items()
            for scores in [self.scores(name).mean(axis=2)]
        ]
        return sorted(rows, key=lambda row: -row["validation_f1"])

    def per_class(self) -> list[dict[str, Any]]:
        means = self.scores(self.chosen).mean(axis=0).T.tolist()
        return [
            {
                "relation": relation,
                "precision": precision,
                "recall": recall,
                "f1": f1,
                "test_pairs": round(pairs),
            }
            for relation, (precision, recall, f1, pairs) in zip(self.relations, means, strict=True)
        ]

    def confusion(self) -> list[list[int]]:
        """Rows are the true relations. All splits are added up."""
        truth = np.concatenate([split.test.relation for split in self.splits])
        return confusion_matrix(truth, np.concatenate(self.trials[self.chosen].predicted)).tolist()

    def t_tests(self) -> list[dict[str, Any]]:
        return [
            {"representation": name, "first": first, "second": second}
            | {"difference": float(left.mean() - right.mean()), "p": _p_value(left, right)}
            for name, by_relation in self.similarities.items()
            for (first, left), (second, right) in combinations(by_relation.items(), 2)
        ]


def run_study(
    documents: Sequence[Document],
    taxonomy: Taxonomy,
    splits: Sequence[Split],
    decisions: np.ndarray,
    asked: np.ndarray,
    bert: np.ndarray | None,
    advance: Callable[[int, int], None],
) -> Study:
    """With `bert`, the documents' vectors, the paper's whole grid is run. `asked` has a row per pair."""
    study = Study(splits)
    evidence = gather_evidence(documents, taxonomy)
    texts = content_words(documents)
    total = len(splits) * (2 if bert is None else 1 + 3 * len(CLASSIFIERS))
    for split in splits:
        training = split.training_documents
        guesses = guess_labels(documents, evidence, taxonomy, training, decisions[training])
        held_out = (guesses.features(pairs.first, pairs.second) for pairs in (split.validation, split.test))
        ours = study.trials[OURS].add(guesses.classifiers(split.train), split, *held_out)
        if len(asked):
            study.answers.append(ours.predict_proba(guesses.features(*asked.T)))
        tfidf, terms = tfidf_vectors(texts, training)
        representations = {TFIDF: tfidf}
        if bert is not None:
            representations |= {"Doc2Vec": doc2vec_vectors(texts, training, split.seed), "BERT": bert}
        for representation, vectors in representations.items():
            train, validation, test = pair_features(vectors, split)
            for classifier in [LOGISTIC] if bert is None else CLASSIFIERS:
                candidates = CLASSIFIERS[classifier](train, split.train.relation, split.seed)
                best = study.trials[representation, classifier].add(candidates, split, validation, test)
                if split is splits[0] and representation == TFIDF and classifier in (LOGISTIC, FOREST):
                    study.telling_terms = _telling_terms(best, terms, train)
                advance(sum(len(trial.validation) for trial in study.trials.values()), total)
            if split is splits[0]:
                study.similarities[representation] = _similarities(vectors, split)
    return study


def _similarities(vectors: np.ndarray, split: Split) -> dict[str, np.ndarray]:
    sides = (split.train, split.validation, split.test)
    cosines = np.concatenate([(vectors[pairs.first] * vectors[pairs.second]).sum(axis=1) for pairs in sides])
    relations = np.concatenate([pairs.relation for pairs in sides])
    return {RELATIONS[at]: cosines[relations == at] for at in np.unique(relations)}


def _telling_terms(model: Any, terms: list[str], features: np.ndarray) -> dict[str, float]:
    """The forest's importances, as in the paper; without the grid, the regression's weights."""
    is_forest = hasattr(model, "feature_importances_")
    weights = (
        model.feature_importances_ if is_forest else abs(model.coef_).mean(axis=0) * features.std(axis=0)
    )
    by_term = weights.reshape(2, -1).sum(axis=0)
    return {terms[at]: float(by_term[at]) for at in np.argsort(-by_term, kind="stable")[:TELLING_TERMS]}


def _p_value(left: np.ndarray, right: np.ndarray) -> float | None:
    return (
        float(ttest_ind(left.astype(float), right.astype(float), equal_var=False).pvalue)
        if min(left.std(), right.std()) > 1e-6
        else None
    )
