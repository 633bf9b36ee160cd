"""Our sense models beside the thesis' two, on both dev sets: python -m benchmarks.senses

It scores with ../shared/tools/score_senses.py, and ends with what the default costs per ruling.
"""

import runpy
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np

import sensemill
from benchmarks.measure import DATA, SHARED, cpu_seconds, json_lines
from sensemill.flows.sense_models import model_encoder
from sensemill.schemas.settings.senses import DEFAULT_BUDGET, ContextSettings
from sensemill.tasks.senses.encoder import open_word_encoder
from sensemill.tasks.senses.windows import window_at
from tests.stores import build_store

SETS = {
    "english-dev": ("english-pages-articles.xml.bz2", "english-dev.jsonl.xz"),
    "german-legal-dev": ("german-pages-articles.xml.bz2", "german-legal-dev.jsonl"),
}
HASHING = {
    **{"lemmas": True, "layers": [50], "dropout": 0, "batch_size": 32, "learning_rate": 0.2},
    **{"weighted": False, "prefix": 0, "pretrained": 0},
}
THESIS = {"fast": HASHING, "context": {"method": "fastbert"}, "prior_weight": 1}
score = runpy.run_path(str(SHARED / "tools/score_senses.py"))["score"]


def calibration_error(items, store, model):
    """The mean gap, over ten bins, between the probability of an answer and how often it is right."""
    tagged = sensemill.open(store).tagger(model).tag([item["text"] for item in items])
    answers = [
        (tag.probability, tag.title == item["title"])
        for item, tags in zip(items, tagged, strict=True)
        for tag in tags
        if tag.start == item["start"]
    ]
    probabilities, hits = np.array(answers).T
    return np.abs(np.bincount((probabilities * 9.999).astype(int), probabilities - hits)).sum() / len(hits)


def report(name, label, items, store, model):
    figures = score(items, str(store), model)
    cells = [f"{figures[key]:.1%}" if key in figures else "" for key in ("micro", "macro", "none", "lost")]
    error = "" if model == "context" else f"{calibration_error(items, store, model):.1%}"
    print(f"| {name} | {label} | {' | '.join(cells)} | {error} |", flush=True)


def report_full_budget(store):
    """With a whole Wikipedia's inventory, every ruling uses up its budget."""
    opened = sensemill.open(store)
    texts = [text for text in opened.table("passages")["text"].to_pylist() if len(text) > 500][:150]
    windows = [window_at(text, 200, 205, "Bahn", ContextSettings().window) for text in texts]
    encoder = open_word_encoder(model_encoder(opened.snapshot, "de"), "cpu")
    each = cpu_seconds(lambda: encoder.vectors(windows), 1) / len(windows)
    hours = each * DEFAULT_BUDGET * 60_000 / 2 / 3600
    print(f"a window: {each * 1000:.0f} CPU ms; {hours:.1f} h for 60,000 full budgets on 2 cores")


def main():
    print("| Set | Model | Micro | Macro | None | Lost | Calibration error |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, (dump, gold) in SETS.items():
            ours, thesis, items = (
                Path(folder, name),
                Path(folder, f"{name}-thesis"),
                json_lines(DATA / "senses" / gold),
            )
            build_store(ours, "wiki", wiki={"sources": [str(DATA / "senses" / dump)]})
            shutil.copytree(ours, thesis)
            build_store(ours, "train")
            for model in ("fast", "context", "cascade"):
                report(name, f"`{model}`", items, ours, model)
            build_store(thesis, "train", senses=THESIS)
            report(name, "The thesis' hashing model", items, thesis, "fast")
            report(name, "The thesis' FastBERT", items, thesis, "context")
        sources = {"sources": [str(DATA / "rulings/german-full-text.jsonl.xz")]}
        build_store(ours, "train", stages=["rulings", "train"], rulings=sources)
        for model in ("fast", "cascade"):
            report(name, f"`{model}`, adapted to 288 rulings", items, ours, model)
        started = time.process_time()
        build_store(ours, "tag")
        each = (time.process_time() - started) / sensemill.open(ours).table("rulings").num_rows
        print(f"tag: {each:.2f} CPU seconds a ruling; {each * 60_000 / 2 / 3600:.1f} h for 60,000 on 2 cores")
        report_full_budget(ours)


if __name__ == "__main__":
    main()
