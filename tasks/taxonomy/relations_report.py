"""The report of `relations`."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import qualitative

from sensemill.tasks.reports.page import Part, render_report
from sensemill.tasks.taxonomy.drift import Distributions
from sensemill.tasks.taxonomy.links import CHECKED, Links
from sensemill.tasks.taxonomy.study import TFIDF, Study


def relations_report(
    name: str, results: dict[str, Any], study: Study, earlier: Distributions | None, links: Links
) -> str:
    relations = study.relations
    confusion = go.Heatmap(
        z=results["confusion"],
        x=relations,
        y=relations,
        texttemplate="%{z}",
        colorscale="Blues",
        showscale=False,
    )
    terms = go.Bar(x=list(study.telling_terms), y=list(study.telling_terms.values()))
    drift = (
        f"Dotted lines show release {earlier.release}."
        if earlier
        else "Run this on another release to see drift."
    )
    before = {TFIDF: earlier.cosines} if earlier else {}
    checked = (
        f" Of the {CHECKED} best-scored pairs, {links.check['known_among_best']:.0%} are linked in the"
        f" taxonomy already, against {links.check['known_among_all']:.1%} of all pairs."
        if links.check
        else " The taxonomy has too few links to learn from, so the score is the rulings' cosine."
    )
    parts = [
        Part(
            "Models",
            f"Macro F1 {results['macro_f1']:.3f} with {results['model']}, the best on validation. The scores"
            f" are means over {len(study.splits)} splits of {results['rulings']:,} rulings from release"
            f" {results['from_release']}. Train, validation and test share no ruling and no decision.",
            results["models"],
        ),
        Part(
            "Relations",
            "The chosen model's test scores, and its confusions over all splits.",
            results["per_class"],
            [
                go.Figure(
                    confusion,
                    {"xaxis_title": "predicted", "yaxis": {"title": "true", "autorange": "reversed"}},
                )
            ],
        ),
        Part(
            "Similarity and drift",
            f"The cosine of the pairs in each relation. {drift}",
            results["drift"],
            [_distributions(kind, now, before.get(kind, {})) for kind, now in study.similarities.items()],
        ),
        Part(
            "Do the mean similarities differ?",
            "Welch's two-sided t-test. Pairs share rulings, so these p-values are too small.",
            results["t_tests"],
        ),
        Part(
            "Most telling terms",
            "For TF-IDF: the random forest's importances in the grid, otherwise the regression's weights.",
            figures=[go.Figure(terms, {"xaxis_type": "category"})],
        ),
        Part(
            "Proposed related-to links",
            f"For review; they are also in related-links.ttl.{checked}",
            [
                {key: value for key, value in link.items() if not key.endswith("_iri")}
                for link in links.proposed
            ],
        ),
    ]
    return render_report(f"Relations in {name}", parts)


def _distributions(
    representation: str, now: dict[str, np.ndarray], earlier: dict[str, list[float]]
) -> go.Figure:
    edges = np.histogram_bin_edges(np.concatenate([*now.values(), *earlier.values()]), 30)
    figure = go.Figure(
        layout={"title": representation, "xaxis_title": "cosine", "yaxis_title": "share of pairs"}
    )
    for relation, colour in zip(now, qualitative.Safe, strict=False):
        for cosines, dash, suffix in (
            (now[relation], "solid", ""),
            (earlier.get(relation, []), "dot", ", other release"),
        ):
            if len(cosines):
                shares = np.histogram(cosines, edges)[0] / len(cosines)
                line = {"color": colour, "dash": dash}
                figure.add_scatter(
                    x=(edges[1:] + edges[:-1]) / 2, y=shares, name=relation + suffix, line=line, mode="lines"
                )
    return figure
