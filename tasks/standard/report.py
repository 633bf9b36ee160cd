"""The figures and the HTML report of `standard`."""

from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import Any

import plotly.graph_objects as go

from sensemill.tasks.reports.page import Part, render_report
from sensemill.tasks.standard.choice import Standard
from sensemill.tasks.standard.comparison import METHOD, Figures, compare_with_grades

_GROUPS_LISTED = 1000
_GROUPS_IN_FULL = 30
_PHRASES_PLOTTED = 5000
_VERDICTS = {"standard": "#1b7f4b", "excluded": "#c2571a", "other": "#9aa3af"}


def figures(standards: Sequence[Standard], language: str) -> dict[str, Any]:
    ratios = [standard.compression for standard in standards if standard.compression]
    by_grades = compare_with_grades(standards, language)
    return {
        "groups": len(standards),
        "phrases": sum(len(standard.ranking) for standard in standards),
        "standard_phrases": sum(len(standard.wordings) for standard in standards),
        "groups_without_standard": len(standards) - len(ratios),
        "median_compression": median(ratios) if ratios else None,
        "mean_relevance": fmean(standard.relevance.share for standard in standards) if standards else None,
    } | ({"spearman": by_grades[METHOD]["spearman"], "against_grades": by_grades} if by_grades else {})


def standard_report(standards: Sequence[Standard], results: dict[str, Any], corpus: str) -> str:
    totals = {name.replace("_", " "): value for name, value in results.items() if not isinstance(value, dict)}
    text = f"Scored against {corpus}. The formulas are reconstructed from the method's description in prose."
    parts = [Part("Summary", text, [totals])]
    if "against_grades" in results:
        parts.append(_grades(results["against_grades"]))
    if standards:
        parts += [_plots(standards), _wordings(standards)]
    parts += [part for standard in standards[:_GROUPS_IN_FULL] for part in _group(standard)]
    return render_report("Sense standard", parts)


def _grades(by_method: dict[str, Figures]) -> Part:
    rows = [
        {"method": name, "grade of its first phrase": found["grade_of_first"], "Spearman": found["spearman"]}
        for name, found in by_method.items()
    ]
    margins = [found["spearman_margin"] for found in by_method.values()]
    bars = go.Bar(x=list(by_method), y=[row["Spearman"] for row in rows], error_y={"array": margins})
    text = "Means over the groups whose grades differ. The whiskers are 95% bootstrap intervals."
    return Part(
        "Against the grades", text, rows, [go.Figure(bars, {"yaxis_title": "Spearman with the grades"})]
    )


def _plots(standards: Sequence[Standard]) -> Part:
    phrases = [phrase for standard in standards for phrase in standard.ranking][:_PHRASES_PLOTTED]
    scores = go.Figure(layout={"xaxis_title": "affinity by terms", "yaxis_title": "affinity by bare links"})
    for verdict, colour in _VERDICTS.items():
        points = [phrase.scores for phrase in phrases if phrase.verdict == verdict]
        x, y = [point.terms for point in points], [point.bare_links for point in points]
        scores.add_scatter(x=x, y=y, name=verdict, mode="markers", marker={"color": colour, "opacity": 0.6})
    columns = {
        "compression": [standard.compression for standard in standards],
        "relevance of the corpus": [standard.relevance.share for standard in standards],
    }
    histograms = [
        go.Figure(go.Histogram(x=values), {"xaxis_title": name, "yaxis_title": "groups", "height": 320})
        for name, values in columns.items()
    ]
    text = "Scores are scaled by the best in their group. Low relevance means that the corpus says little."
    return Part("Scores", text, figures=[scores, *histograms])


def _wordings(standards: Sequence[Standard]) -> Part:
    rows = [
        {
            "group": standard.group.name[:60],
            "standard wording": next(iter(standard.wordings), "none: the corpus has no telling word of it"),
            "phrases": len(standard.ranking),
            "standard": len(standard.wordings),
            "compression": standard.compression,
            "relevance": standard.relevance.share,
        }
        for standard in standards[:_GROUPS_LISTED]
    ]
    text = (
        f"The best phrase of {len(rows):,} of the {len(standards):,} groups. The first groups follow in full."
    )
    return Part("Standard wordings", text, rows)


def _group(standard: Standard) -> Iterator[Part]:
    name, sources = standard.group.name[:60], standard.group.sources
    rows = [
        {"phrase": one.text, "verdict": one.verdict}
        | dict(zip(("terms", "links", "bare links"), one.scores, strict=True))
        | {"shared words": one.shared_words}
        | ({"rulings": ", ".join(sources[one.text][:3])} if sources else {})
        for one in standard.ranking
    ]
    documents = (
        f"{d.name} ({' '.join(sorted(d.ngrams[0].words))})" for d in standard.relevance.documents[:3]
    )
    text = f"Best documents, each with its best n-gram as stems: {'; '.join(documents) or 'none'}."
    yield Part(f"Group {name}", text, rows)
    if standard.further:
        text = f"Relevance starts at {standard.relevance.share:.3f}."
        yield Part(f"Further phrases for group {name}", text, [vars(phrase) for phrase in standard.further])
