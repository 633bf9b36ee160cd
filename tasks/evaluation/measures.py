"""Accuracy, calibration and the worst words, from a model's tags for uses whose sense is known."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from sensemill.tasks.senses.accuracy import accuracy
from sensemill.tasks.senses.tags import Tag

THRESHOLDS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
_BINS = 10
_EXAMPLE_COUNTS = {0: "0", 1: "1 to 4", 5: "5 to 19", 20: "20 to 99", 100: "100 to 999", 1000: "1000 or more"}
_WORST_WORDS, _MISTAKES_SHOWN = 20, 3
_ANSWERS = {"best": pl.String, "answer": pl.String, "probability": pl.Float64}

_HAS_SENSE = pl.col("title").is_not_null()
_IS_TAGGED = pl.col("probability").is_not_null()
_BEST_IS_RIGHT = pl.col("best").eq_missing(pl.col("title"))
_ANSWER_IS_RIGHT = pl.col("answer").eq_missing(pl.col("title"))
_MOST_FREQUENT_IS_RIGHT = pl.col("most_frequent").eq_missing(pl.col("title"))


def with_frequencies(uses: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """Add the `examples` that each use's sense was learned from, and its word's `most_frequent` sense."""
    senses = senses.select("word", "title", "examples").sort("examples", "title", descending=[True, False])
    commonest = senses.group_by("word").agg(most_frequent=pl.col("title").first())
    uses = uses.join(
        senses.unique(["word", "title"]), on=["word", "title"], how="left", maintain_order="left"
    )
    return uses.join(commonest, on="word", how="left", maintain_order="left")


def with_answers(uses: pl.DataFrame, tags: Sequence[Tag | None], titles: Mapping[str, str]) -> pl.DataFrame:
    """`titles` are the release's, by id. A model that is older may know a sense by another."""

    def title(sense: Any) -> str | None:
        return titles.get(sense.sense_id, sense.title)

    rows = [(title(tag.candidates[0]), title(tag), tag.probability) if tag else (None,) * 3 for tag in tags]
    return uses.hstack(pl.DataFrame(rows, _ANSWERS, orient="row"))


def headline(judged: pl.DataFrame) -> dict[str, Any]:
    """Accuracy judges the best candidate of the uses that have a sense; an untagged one is wrong."""
    abstains = _IS_TAGGED & pl.col("answer").is_null()
    shares = judged.select(lost=abstains.filter(_HAS_SENSE).mean(), none=abstains.filter(~_HAS_SENSE).mean())
    bins = _bins(judged)
    gap = (pl.col("accuracy") - pl.col("probability")).abs().dot("uses") / pl.col("uses").sum()
    return {
        **_accuracy(judged, "best"),
        **shares.row(0, named=True),
        "calibration_error": bins.select(gap).item() if bins.height else None,
    }


def all_measures(judged: pl.DataFrame) -> dict[str, Any]:
    counts = judged.select(
        uses=pl.len(),
        words=pl.col("word").n_unique(),
        untagged=_IS_TAGGED.not_().sum(),
        unknown_senses=(_HAS_SENSE & pl.col("examples").is_null()).sum(),
    )
    return {
        **counts.row(0, named=True),
        **headline(judged),
        "most_frequent_sense": _accuracy(judged, "most_frequent"),
        "calibration": _bins(judged).to_dicts(),
        "thresholds": _thresholds(judged),
        "by_examples": _by_examples(judged),
        "worst_words": _worst_words(judged),
    }


def mistakes(judged: pl.DataFrame, word: str) -> list[dict[str, Any]]:
    """The word's wrong answers that the model was surest of."""
    wrong = judged.filter(_HAS_SENSE, ~_BEST_IS_RIGHT, word=word)
    surest = wrong.sort("probability", descending=True, nulls_last=True, maintain_order=True)
    return surest.head(_MISTAKES_SHOWN).to_dicts()


def _accuracy(judged: pl.DataFrame, column: str) -> dict[str, float | None]:
    known = judged.filter(_HAS_SENSE)
    if not known.height:
        return {"micro": None, "macro": None}
    return dict(accuracy(known[column].to_numpy(), known["title"].to_numpy()))


def _bins(judged: pl.DataFrame) -> pl.DataFrame:
    tagged = judged.filter(_IS_TAGGED)
    bins = tagged.group_by(bin=(pl.col("probability") * _BINS).floor().clip(0, _BINS - 1))
    means = bins.agg(pl.col("probability").mean(), accuracy=_ANSWER_IS_RIGHT.mean(), uses=pl.len())
    return means.sort("bin").drop("bin")


def _thresholds(judged: pl.DataFrame) -> list[dict[str, Any]]:
    """What a dataset would hold at each least probability."""
    rows = []
    for least in THRESHOLDS:
        kept = judged.filter(pl.col("answer").is_not_null(), pl.col("probability") >= least)
        right = kept.select(_ANSWER_IS_RIGHT.mean()).item()
        rows.append({"min_probability": least, "kept": kept.height / judged.height, "accuracy": right})
    return rows


def _by_examples(judged: pl.DataFrame) -> list[dict[str, Any]]:
    least = pl.max_horizontal(pl.when(pl.col("examples") >= count).then(count) for count in _EXAMPLE_COUNTS)
    groups = judged.filter(pl.col("examples").is_not_null()).group_by(examples=least)
    means = groups.agg(accuracy=_BEST_IS_RIGHT.mean(), uses=pl.len()).sort("examples")
    return means.with_columns(pl.col("examples").replace_strict(_EXAMPLE_COUNTS)).to_dicts()


def _worst_words(judged: pl.DataFrame) -> list[dict[str, Any]]:
    """By the number of mistakes, since a word with one use says little."""
    words = judged.filter(_HAS_SENSE).group_by("word")
    figures = words.agg(
        uses=pl.len(),
        wrong=_BEST_IS_RIGHT.not_().sum(),
        accuracy=_BEST_IS_RIGHT.mean(),
        most_frequent_sense=_MOST_FREQUENT_IS_RIGHT.mean(),
    )
    worst = figures.filter(pl.col("wrong") > 0).sort(
        "wrong", "accuracy", "word", descending=[True, False, False]
    )
    return worst.head(_WORST_WORDS).to_dicts()
