"""Trains the German span model on ler-train, and writes the file that ships with sensemill.

With --held-out nothing is written: the end of each court's sentences is set aside, and scored.
"""

import argparse
import sys
from itertools import groupby
from typing import Any

from benchmarks.measure import DATA, SHARED, json_lines
from sensemill.tasks.citations.finder import Finder
from sensemill.tasks.citations.grammar import grammar_of
from sensemill.tasks.citations.law_table import law_rows, read_law_file
from sensemill.tasks.citations.span_model import MODELS, SpanModel
from sensemill.tasks.citations.training import train

Sentences = list[dict[str, Any]]
LEARNED_SHARE = 0.78
GAP = 60
"""Sentences left out at the cut. The corpus keeps its rulings in order, but does not mark where one ends."""


def trained_on(sentences: Sentences) -> SpanModel:
    examples = [
        (sentence["text"], [(span["start"], span["end"], span["kind"]) for span in sentence["spans"]])
        for sentence in sentences
    ]
    laws = law_rows(read_law_file(DATA / "citations/federal-laws.tsv.xz"), "file")
    return train(examples, grammar_of("de"), sorted({row["name"] for row in laws}))


def print_scores(name: str, sentences: Sentences, finder: Finder) -> None:
    sys.path.insert(0, str(SHARED / "tools"))
    from score_citations import score

    for (kind, match), (_, _, f1) in score(
        sentences, lambda text: [c[:3] for c in finder.find(text)]
    ).items():
        print(f"{name}, {kind}, {match}: F1 {f1:.3f}")


def split(sentences: Sentences) -> tuple[Sentences, Sentences]:
    learned: Sentences = []
    held_out: Sentences = []
    for _, group in groupby(sentences, lambda sentence: sentence["court"]):
        of_court = list(group)
        cut = int(len(of_court) * LEARNED_SHARE)
        learned += of_court[:cut]
        held_out += of_court[cut + GAP :]
    return learned, held_out


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true", help="Score a change without touching ler-dev.")
    is_trial = parser.parse_args().held_out
    corpus = json_lines(DATA / "citations/ler-train.jsonl.xz")
    if is_trial:
        learned, held_out = split(corpus)
        print_scores("held out", held_out, Finder("de", model=trained_on(learned)))
    else:
        trained_on(corpus).save(MODELS["de"])
