"""The report of `pretrain`."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from sensemill.tasks.reports.page import Part, render_report

_POINTS = 50


def pretrain_report(
    results: dict[str, Any], losses: list[dict[str, float]], cosines: dict[str, dict[str, np.ndarray]]
) -> str:
    curve = go.Figure(layout={"xaxis_title": "step", "yaxis_title": "loss", "showlegend": True})
    stretches = np.array_split(np.arange(len(losses)), min(len(losses), _POINTS))
    for task in losses[0]:
        values = np.array([entry[task] for entry in losses])
        curve.add_scatter(
            x=[s[-1] + 1 for s in stretches], y=[values[s].mean() for s in stretches], name=_spaced(task)
        )
    boxes = go.Figure(layout={"yaxis_title": "cosine", "boxmode": "group"})
    for moment, by_kind in cosines.items():
        low, q1, median, q3, high = (
            np.array([np.percentile(v, [5, 25, 50, 75, 95]) for v in by_kind.values()]).reshape(-1, 5).T
        )
        boxes.add_box(
            x=list(map(_spaced, by_kind)),
            lowerfence=low,
            q1=q1,
            median=median,
            q3=q3,
            upperfence=high,
            name=moment,
        )
    shown_below = {*results["held_out"]["after"], *results["probe"]["after"], "held_out", "probe"}
    facts = [
        {"figure": _spaced(name), "value": f"{value:,}" if isinstance(value, int) else value}
        for name, value in results.items()
        if name not in shown_below
    ]
    parts = [
        Part("The run", rows=facts),
        Part("Training loss", figures=[curve]),
        Part("Held-out rulings", "These were not trained on.", _by_moment(results["held_out"])),
        Part(
            "The probe",
            "The mean cosine between a stretch of a ruling and one of another ruling in the same category,"
            " one from another category, a factual text, and fiction. Cosines of different models do not"
            " compare; the category AUC does, and is 0.5 by chance.",
            _by_moment(results["probe"]),
            [boxes],
        ),
    ]
    return render_report(
        f"Pretraining: {results['model']}", [part for part in parts if part.rows or part.figures]
    )


def _by_moment(figures: dict[str, dict[str, float]]) -> list[dict[str, Any]]:
    return [{"training": moment, **values} for moment, values in figures.items() if values]


def _spaced(name: str) -> str:
    return name.replace("_", " ")
