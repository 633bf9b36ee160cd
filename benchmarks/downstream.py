"""The manual's small model, trained on a store's dataset and scored on the model-labelled legal set.

usage: python -m benchmarks.downstream STORE

STORE has `german-pages-articles` and `german-full-text` from the reference data, trained and tagged.
Passages that hold one of the legal set's uses are left out of the training data.
"""

import sys

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import sensemill
from benchmarks.measure import DATA, json_lines
from sensemill.tasks.senses.accuracy import accuracy


def around(uses: pl.DataFrame, reach: int) -> list[str]:
    return [
        text[max(0, start - reach) : end + reach] for text, start, end in uses["text", "start", "end"].rows()
    ]


def predict(train: pl.DataFrame, uses: pl.DataFrame) -> list[str]:
    if train["title"].n_unique() < 2:
        return [train["title"][0] if train.height else ""] * uses.height
    features = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5))
    model = make_pipeline(features, LogisticRegression(C=10, class_weight="balanced"))
    return list(model.fit(around(train, 150), train["title"]).predict(around(uses, 150)))


def main(path: str) -> None:
    store, gold = sensemill.open(path), pl.DataFrame(json_lines(DATA / "senses/german-legal-dev.jsonl"))
    squeezed = pl.col("text").str.replace_all(r"\s", "")
    held_out = ["".join(window.split()) for window in around(gold, 25)]
    gold = gold.drop_nulls("title")
    wiki = store.scan("examples").join(store.scan("senses").select("sense_id", "title"), on="sense_id")
    dataset = pl.DataFrame(store.dataset(word=gold["word"].unique().to_list(), min_probability=0.8).table())
    sources = {
        "the wiki's examples": wiki.collect(),
        "the dataset": dataset.filter(~squeezed.str.contains_any(held_out)),
    }
    for name, train in sources.items():
        predicted, right = [], []
        for (word,), uses in gold.group_by("word"):
            predicted += predict(train.filter(word=word), uses)
            right += uses["title"].to_list()
        figures = accuracy(np.array(predicted), np.array(right))
        rows = train.join(gold, on="word", how="semi").height
        print(f"From {name} ({rows:,} uses): micro {figures['micro']:.1%}, macro {figures['macro']:.1%}")


if __name__ == "__main__":
    main(sys.argv[1])
