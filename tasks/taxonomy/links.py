"""Proposes related-to links between concepts that the taxonomy does not connect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize

from sensemill.tasks.taxonomy.concepts import RELATED, SIBLING, Taxonomy, incidence
from sensemill.tasks.taxonomy.pairs import Document
from sensemill.tasks.taxonomy.representations import content_words, tfidf_vectors

MIN_RULINGS = 3
MAX_CONCEPTS = 1500
MIN_KNOWN_LINKS = 20
CHECKED = 100


@dataclass(frozen=True)
class Links:
    proposed: list[dict[str, Any]]
    check: dict[str, float]
    """The share of known links among the best-scored pairs and among all; empty if too few are known."""


def propose_links(documents: Sequence[Document], taxonomy: Taxonomy, language: str, limit: int) -> Links:
    """Learn from the taxonomy's own links what a link looks like. Without any, go by the rulings' cosine."""
    labels = incidence([document.concepts for document in documents], len(taxonomy.concepts))
    uses = labels.sum(axis=0)
    used = np.sort([at for at in np.argsort(-uses, kind="stable")[:MAX_CONCEPTS] if uses[at] >= MIN_RULINGS])
    if len(used) < 2:
        return Links([], {})
    labels = labels[:, used]
    relations = taxonomy.relations(used)
    above = incidence([taxonomy.ancestors(at) for at in used], len(taxonomy.concepts))
    # SKOS forbids relating a concept to its ancestor, and siblings are connected already.
    first, second = np.triu(
        (above[:, used] + above[:, used].T + relations[SIBLING]).toarray() == 0, 1
    ).nonzero()
    known = relations[RELATED].toarray()[first, second] > 0

    vectors, _ = tfidf_vectors(content_words(documents), np.arange(len(documents)))
    centres = normalize(labels.T @ (vectors - vectors.mean(axis=0)))
    cosine = (centres @ centres.T)[first, second]
    together = (labels.T @ labels).toarray()[first, second]
    captions = [taxonomy.concepts[at].caption(language) for at in used]
    scores, check = cosine, {}
    if MIN_KNOWN_LINKS <= known.sum() <= len(known) - MIN_KNOWN_LINKS:
        names = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4)).fit_transform(captions)
        neighbours = (taxonomy.parents + taxonomy.parents.T + taxonomy.related)[used]
        shared = [np.sqrt((m @ m.T).toarray()[first, second]) for m in (names, neighbours, above)]
        degree = np.log(neighbours.sum(axis=1)[[first, second]] - known + 1).sum(axis=0)
        frequency = np.log(uses[used][[first, second]]).sum(axis=0)
        features = np.column_stack([cosine, np.log1p(together), degree, frequency, *shared])
        model = make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky"))
        scores = cross_val_predict(model, features, known, cv=3, method="predict_proba")[:, 1]
        check = {
            "known_among_best": float(known[np.argsort(-scores)[:CHECKED]].mean()),
            "known_among_all": float(known.mean()),
        }
    order = np.argsort(-scores, kind="stable")
    proposed = [
        {
            "first": captions[first[at]],
            "second": captions[second[at]],
            "score": float(scores[at]),
            "rulings_with_both": int(together[at]),
            "first_iri": taxonomy.concepts[used[first[at]]].iri,
            "second_iri": taxonomy.concepts[used[second[at]]].iri,
        }
        for at in order[~known[order] & (scores[order] > 0)][:limit]
    ]
    return Links(proposed, check)
