"""The report of `evaluate`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import plotly.graph_objects as go
import polars as pl

from sensemill.tasks.datasets.questions import marked
from sensemill.tasks.evaluation.measures import mistakes
from sensemill.tasks.evaluation.wording import described, notes, percent
from sensemill.tasks.reports.page import Part, render_report

Rows = Sequence[Mapping[str, Any]]

_QUOTED_CHARACTERS = 160
_SHARE = {"tickformat": ".1~%"}


def evaluation_report(results: dict[str, Any], judged: pl.DataFrame) -> str:
    parts = [_accuracy(results), *_study(results["study"]), _learning(results), _calibration(results)]
    if agreement := results["agreement"]:
        pairs = [{**pair, "labellers": " and ".join(pair["labellers"])} for pair in agreement["pairs"]]
        text = "Cohen's kappa for each two labellers. No model can be shown to be better than they agree."
        parts.append(Part("The labellers' agreement", text, _as_percent(pairs, "observed")))
    title = f"The sense model {results['model']} of release {results['release']}"
    return render_report(title, [*parts, *_worst_words(results["worst_words"], judged)])


def _as_percent(rows: Rows, *shares: str) -> Rows:
    return [{k.replace("_", " "): percent(v) if k in shares else v for k, v in row.items()} for row in rows]


def _accuracy(results: dict[str, Any]) -> Part:
    rows = [
        {"model": results["model"], "micro": results["micro"], "macro": results["macro"]},
        {"model": "most frequent sense", **results["most_frequent_sense"]},
    ]
    text = (
        "Micro is the share of uses whose best candidate is right, and macro the mean of that share over "
        "the senses. The baseline always takes the word's sense with the most training examples."
    )
    return Part(
        "Accuracy", " ".join([described(results), text, *notes(results)]), _as_percent(rows, "micro", "macro")
    )


def _epochs(curves: Mapping[str, Rows], measures: Sequence[str]) -> list[go.Figure]:
    lines = [
        go.Scatter(x=[at["epoch"] for at in curve], y=[at[measure] for at in curve], name=f"{name} {measure}")
        for name, curve in curves.items()
        for measure in measures
        if curve and measure in curve[0]
    ]
    layout = {"xaxis_title": "epoch", "yaxis": {"title": "accuracy on dev", **_SHARE}, "showlegend": True}
    return [go.Figure(lines, layout)] if lines else []


def _learning(results: dict[str, Any]) -> Part:
    groups = results["by_examples"]
    bars = go.Bar(
        x=[group["examples"] for group in groups],
        y=[group["accuracy"] for group in groups],
        text=[f"{group['uses']:,} uses" for group in groups],
    )
    layout = {
        "xaxis": {"title": "training examples of the right sense", "type": "category"},
        "yaxis": {"title": "accuracy", "range": [0, 1], **_SHARE},
    }
    return Part(
        "Learning curves",
        "The accuracy of the model's trained networks on the wiki's dev examples after each epoch, and that "
        "of the whole model here, by how many examples it had of a sense.",
        figures=[*_epochs(results["learning_curves"], ("micro", "macro")), go.Figure(bars, layout)],
    )


def _calibration(results: dict[str, Any]) -> Part:
    bins = results["calibration"]
    lines = [
        go.Scatter(
            x=[0, 1], y=[0, 1], name="calibrated", mode="lines", line={"dash": "dot", "color": "grey"}
        ),
        go.Scatter(
            x=[one["probability"] for one in bins],
            y=[one["accuracy"] for one in bins],
            text=[f"{one['uses']:,} uses" for one in bins],
            name=results["model"],
        ),
    ]
    layout = {
        "xaxis": {"title": "stated probability", **_SHARE},
        "yaxis": {"title": "answers right", **_SHARE},
    }
    return Part(
        "Calibration",
        f"Stated probability and accuracy differ by {percent(results['calibration_error'])} on average. The "
        "table says what share of these uses a dataset would keep at each --min-probability, and how many of "
        "those have the right sense.",
        _as_percent(results["thresholds"], "kept", "accuracy"),
        [go.Figure(lines, layout)],
    )


def _study(trials: Rows) -> Iterator[Part]:
    for model in dict.fromkeys(trial["model"] for trial in trials):
        own = dict(enumerate((trial for trial in trials if trial["model"] == model), 1))
        figures = ("dev_micro", "dev_macro", "micro", "macro")
        rows = [
            {"trial": number, **{name: trial[name] for name in figures}, **trial["settings"]}
            for number, trial in own.items()
        ]
        curves = {f"trial {number}": trial["curve"] for number, trial in own.items()}
        yield Part(
            f"Parameter study: {model}",
            "Each trial is a model trained anew, and not adapted to the rulings. Choose by the dev columns, "
            "which are from its last epoch: choosing by the others would make them too high.",
            _as_percent(rows, *figures),
            [*_epochs(curves, ["micro"]), *_epochs(curves, ["macro"])],
        )


def _worst_words(words: Rows, judged: pl.DataFrame) -> list[Part]:
    if not words:
        return [Part("The worst words", "No best candidate was wrong.")]
    examples = [
        {
            "use": marked(use["text"], use["start"], use["end"], _QUOTED_CHARACTERS),
            "right": use["title"],
            "model": use["best"] or "(not tagged)",
            "probability": use["probability"] if use["answer"] else None,
        }
        for word in words
        for use in mistakes(judged, word["word"])
    ]
    return [
        Part("The worst words", "By their mistakes.", _as_percent(words, "accuracy", "most_frequent_sense")),
        Part(
            "Their examples",
            "The mistakes that the model was surest of.",
            _as_percent(examples, "probability"),
        ),
    ]
