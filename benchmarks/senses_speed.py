"""The `fast` tagger against fastText, from raw text to tags: python -m benchmarks.senses_speed

fastText (`pip install fasttext`) gets the same examples and texts. It finds words by a dictionary of forms,
and is timed in the faster of two ways: predicting all labels, or scoring the candidates alone.
"""

import re
import tempfile
from collections import defaultdict
from pathlib import Path

import fasttext
import numpy as np
import polars as pl

import sensemill
from benchmarks.measure import DATA, cpu_seconds, json_lines
from benchmarks.senses_scale import invented_senses
from sensemill.schemas.tables.wiki import SENSES
from sensemill.tasks.text.forms import inflected_forms
from tests.stores import build_store

LARGE_INVENTORY = 300_000
WORD = re.compile(r"\w+")


class FastTextTagger:
    def __init__(self, store, folder):
        examples = store.scan("examples").filter(pl.col("split") != "test").collect()
        lines = (f"__label__{row['sense_id']} {row['text']}\n" for row in examples.iter_rows(named=True))
        (folder / "examples.txt").write_text("".join(lines), encoding="utf-8")
        # With fewer threads, fastText leaves part of its weights uninitialised.
        self.model = fasttext.train_supervised(str(folder / "examples.txt"), epoch=25, thread=12, verbose=0)
        self.outputs, self.labels = self.model.get_output_matrix(), self.model.labels
        rows = defaultdict(list)
        for row, label in enumerate(self.labels):
            rows[label.split(":")[1]].append(row)
        self.forms = {
            form.lower(): (own, {self.labels[row] for row in own}, self.outputs[own])
            for word, own in rows.items()
            for form in inflected_forms(word, "en")
        }

    def uses(self, text):
        return [
            (use.span(), self.forms[use[0]]) for use in WORD.finditer(text.lower()) if use[0] in self.forms
        ]

    def by_all_labels(self, texts):
        return [
            [(span, next(label for label in ranked if label in own)) for span, (_, own, _) in self.uses(text)]
            for text, ranked in zip(texts, self.model.predict(texts, k=-1)[0], strict=True)
        ]

    def by_candidates(self, texts):
        tagged = []
        for text in texts:
            vector = self.model.get_sentence_vector(text)
            tagged.append([(span, rows[(own @ vector).argmax()]) for span, (rows, _, own) in self.uses(text)])
        return tagged


def enlarge_inventory(run):
    run.draft.update(SENSES.part("en"), invented_senses("en", LARGE_INVENTORY, 2))
    run.draft.record("inventory.en", {"enlarged": LARGE_INVENTORY})


def main():
    gold = json_lines(DATA / "senses/english-dev.jsonl.xz")
    texts = [item["text"] for item in gold]
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "store")
        build_store(path, "wiki", wiki={"sources": [str(DATA / "senses/english-pages-articles.xml.bz2")]})
        build_store(path, "train", senses={"model": "fast"})
        small = sensemill.open(path)
        senses = {"model": "fast", "fast": {"epochs": 1}, "accept_worse": True}
        build_store(path, "train", stages=[enlarge_inventory, "train"], senses=senses)
        peer = FastTextTagger(small, Path(name))
        titles = dict(
            small.scan("senses").select("__label__" + pl.col("sense_id"), "title").collect().iter_rows()
        )
        hits = [
            any(span[0] == item["start"] and titles[label] == item["title"] for span, label in tags)
            for item, tags in zip(gold, peer.by_all_labels(texts), strict=True)
        ]
        print(f"fastText is right on {np.mean(hits):.1%} of english-dev")
        print("| Inventory | Tags/s | fastText | Ratio |\n|---|---|---|---|")
        for store in (small, sensemill.open(path)):
            tagger = store.tagger("fast")
            tags = sum(map(len, tagger.tag(texts)))
            ours = cpu_seconds(lambda tagger=tagger: tagger.tag(texts), 15)
            theirs = min(
                cpu_seconds(lambda way=way: way(texts), 15)
                for way in (peer.by_all_labels, peer.by_candidates)
            )
            words = store.scan("senses").select(pl.col("word").n_unique()).collect().item()
            print(f"| {words:,} words | {tags / ours:,.0f} | {tags / theirs:,.0f} | {theirs / ours:.1f}x |")


if __name__ == "__main__":
    main()
