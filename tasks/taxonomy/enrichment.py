"""Proposes new concepts, and measures the placing by hiding leaves and placing them again."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import plotly.graph_objects as go

from sensemill.tasks.reports.page import Part, render_report
from sensemill.tasks.taxonomy.concepts import Taxonomy
from sensemill.tasks.taxonomy.placement import Encode, Placer, place_by_spelling
from sensemill.tasks.taxonomy.terms import Candidate

THRESHOLDS = (0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)


@dataclass(frozen=True)
class Enrichment:
    proposals: list[dict[str, Any]]
    figures: dict[str, Any]


def enrich_taxonomy(
    taxonomy: Taxonomy,
    language: str,
    candidates: Sequence[Candidate],
    encode: Encode,
    threshold: float,
    hidden: int,
) -> Enrichment:
    placements = Placer(taxonomy, language, encode).place([candidate.term for candidate in candidates])
    placed: list[dict[str, Any]] = [
        {
            "term": candidate.term,
            "parent": taxonomy.concepts[placement.parents[0]].caption(language),
            "similarity": placement.similarity,
            "confidence": placement.confidence,
            "rulings": candidate.rulings,
            "source": candidate.source,
            "or_under": "; ".join(taxonomy.concepts[at].caption(language) for at in placement.parents[1:3]),
            "definition": candidate.definition,
            "parent_iri": taxonomy.concepts[placement.parents[0]].iri,
        }
        for candidate, placement in zip(candidates, placements, strict=True)
    ]
    placed.sort(key=lambda row: -(row["confidence"] or row["similarity"]))
    proposals = [row for row in placed if row["similarity"] >= threshold]
    scores, similarities, is_right = _place_hidden_leaves(taxonomy, language, encode, hidden)
    thresholds = [
        {
            "threshold": least,
            "proposals": sum(row["similarity"] >= least for row in placed),
            "leaves_placed": float(passes.mean()) if len(passes) else None,
            "placed_rightly": float(is_right[passes].mean()) if passes.any() else None,
        }
        for least in sorted({*THRESHOLDS, threshold})
        for passes in [similarities >= least]
    ]
    figures = {"candidates": len(placed), "proposals": len(proposals), **scores, "thresholds": thresholds}
    return Enrichment(proposals, figures)


def _place_hidden_leaves(
    taxonomy: Taxonomy, language: str, encode: Encode, wanted: int
) -> tuple[dict[str, float], np.ndarray, np.ndarray]:
    """Neither method sees a hidden leaf: not as a neighbour, and not as an example to learn from."""
    leaves = np.flatnonzero((taxonomy.parents.sum(axis=0) == 0) & (taxonomy.parents.sum(axis=1) > 0))
    hidden = np.random.default_rng(0).permutation(leaves)[: min(wanted, len(leaves) // 5)]
    if not len(hidden):
        return {}, np.empty(0), np.empty(0)
    rest = taxonomy.without(hidden.tolist())
    terms = [taxonomy.concepts[at].names(language)[0] for at in hidden]
    placements = Placer(rest, language, encode).place(terms)

    def hits(ranked: Sequence[list[int]], depth: int) -> np.ndarray:
        guesses = ({rest.concepts[at].iri for at in parents[:depth]} for parents in ranked)
        return np.array(
            [not g.isdisjoint(taxonomy.concepts[at].broader) for at, g in zip(hidden, guesses, strict=True)]
        )

    methods = {
        "": [placement.parents for placement in placements],
        "baseline_": place_by_spelling(rest, language, terms),
    }
    scores: dict[str, float] = {"hidden_leaves": len(hidden)}
    for prefix, ranked in methods.items():
        scores |= {
            f"{prefix}accuracy": float(hits(ranked, 1).mean()),
            f"{prefix}top_five": float(hits(ranked, 5).mean()),
        }
    is_right = hits(methods[""], 1)
    surest = np.argsort([-(placement.confidence or placement.similarity) for placement in placements])
    scores["surest_quarter_accuracy"] = float(is_right[surest[: ceil(len(surest) / 4)]].mean())
    return scores, np.array([placement.similarity for placement in placements]), is_right


def enrichment_report(name: str, enrichment: Enrichment, threshold: float) -> str:
    figures, thresholds = enrichment.figures, enrichment.figures["thresholds"]
    curve = go.Figure(layout={"xaxis_title": "threshold", "yaxis": {"title": "share", "range": [0, 1.02]}})
    for column in ("leaves_placed", "placed_rightly"):
        curve.add_scatter(
            x=[row["threshold"] for row in thresholds],
            y=[row[column] for row in thresholds],
            name=column.replace("_", " "),
        )
    curve.add_vline(threshold, line_dash="dot")
    methods = [
        {
            "method": method,
            "right parent first": figures[f"{prefix}accuracy"],
            "among the first five": figures[f"{prefix}top_five"],
        }
        for method, prefix in (("sensemill", ""), ("string matching", "baseline_"))
        if "accuracy" in figures
    ]
    parts = [
        Part(
            "How well it places",
            f"{figures['hidden_leaves']} leaves were hidden and placed again from their names. That measures"
            " the placing, not whether a proposed term deserves to be a concept. In the quarter with the"
            f" highest confidence, {figures['surest_quarter_accuracy']:.0%} got the right parent."
            if methods
            else "No leaves were hidden, so this was not measured.",
            methods,
        ),
        Part(
            "The threshold",
            "The share of hidden leaves that reach each threshold, and of those the share placed rightly.",
            thresholds,
            [curve],
        ),
        Part(
            "Proposed concepts",
            f"{figures['proposals']:,} of {figures['candidates']:,} candidates reach a similarity of"
            f" {threshold}. They are for review, the surest first, and are also in new-concepts.ttl.",
            [
                {k: v for k, v in row.items() if k not in ("parent_iri", "definition")}
                for row in enrichment.proposals
            ],
        ),
    ]
    return render_report(f"New concepts for {name}", parts)
