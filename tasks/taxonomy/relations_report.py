"""The report of `relations`."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import qualitative

from sensemill.tasks.reports.page import Part, render_report
from sensemill.tasks.taxonomy.drift import Cosines
from sensemill.tasks.taxonomy.links import CHECKED, Links
from sensemill.tasks.taxonomy.study import TFIDF, Study


def relations_report(name: str, results: dict[str, Any], study: Study, earlier: Cosines, links: Links) -> str:
    relations = study.relations
    confusion = go.Heatmap(
        z=results["confusion"], x=relations, y=relations, texttemplate="%{z}", colorscale="Blues", showscale=False
    )
    terms = go.Bar(x=list(study.telling_terms), y=list(study.telling_terms.values()))
    drift = "The dotted lines are the earlier run's." if earlier else "Run this on a later release to see drift."
    checked = (
        f" Of the {CHECKED} best-scored pairs, {links.check['known_among_best']:.0%} are linked in the taxonomy"
        f" already, against {links.check['known_among_all']:.1%} of all pairs."
        if links.check
        else " The taxonomy has too few such links to learn from, so the score is the cosine of the rulings."
    )
    parts = [
        Part(
            "Models",
            f"Macro F1 {results['macro_f1']:.3f} with {results['model']}, the best on validation. The scores are"
            f" means over {len(study.splits)} splits of {results['rulings']:,} rulings. No ruling and no decision"
            " is shared between train, validation and test.",
            results["models"],
        ),
        Part(
            "Relations",
            "The chosen model's test scores, and its confusions over all splits.",
            results["per_class"],
            [go.Figure(confusion, {"xaxis_title": "predicted", "yaxis": {"title": "true", "autorange": "reversed"}})],
        ),
        Part(
            "Similarity and drift",
            f"The cosine of the pairs in each relation. {drift}",
            results["drift"],
            [_distributions(kind, now, earlier if kind == TFIDF else {}) for kind, now in study.similarities.items()],
        ),
        Part(
            "Do the mean similarities differ?",
            "Welch's two-sided t-test. Pairs share rulings, so these p-values are too small.",
            results["t_tests"],
        ),
        Part(
            "Most telling terms",
            "For TF-IDF: by the random forest's importances in the grid, otherwise by the regression's weights.",
            figures=[go.Figure(terms, {"xaxis_type": "category"})],
        ),
        Part(
            "Proposed related-to links",
            f"For review; they are also in related-links.ttl.{checked}",
            [{key: value for key, value in link.items() if not key.endswith("_iri")} for link in links.proposed],
        ),
    ]
    return render_report(f"Relations in {name}", parts)


def _distributions(representation: str, now: dict[str, np.ndarray], earlier: Cosines) -> go.Figure:
    edges = np.histogram_bin_edges(np.concatenate([*now.values(), *earlier.values()]), 30)
    figure = go.Figure(layout={"title": representation, "xaxis_title": "cosine", "yaxis_title": "share of pairs"})
    for relation, colour in zip(now, qualitative.Safe, strict=False):
        for cosines, dash, suffix in ((now[relation], "solid", ""), (earlier.get(relation, []), "dot", ", earlier")):
            if len(cosines):
                shares = np.histogram(cosines, edges)[0] / len(cosines)
                line = {"color": colour, "dash": dash}
                figure.add_scatter(x=(edges[1:] + edges[:-1]) / 2, y=shares, name=relation + suffix, line=line, mode="lines")
    return figure
