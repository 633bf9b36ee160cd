"""Query time as a store grows from 6,000 to 60,000 rulings, and what a refresh costs `index` and `embed`.

OMP_NUM_THREADS=1 python -m benchmarks.search_scale [--work FOLDER]

The encoder is the default one cut to its first layer. It is quick to embed with, and its fixed cost per
query is too small to hide any growth.
"""

import json
import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

import sensemill
from benchmarks.measure import DATA, json_lines
from benchmarks.search_quality import SETS, Record, work_folder
from sensemill.flows.execute import Stage, execute, run_stage
from sensemill.flows.run import Run
from sensemill.flows.stages import COMMANDS
from sensemill.schemas.settings import load_settings
from sensemill.schemas.settings.embeddings import DEFAULT_ENCODER
from sensemill.tasks.embeddings.exact import load_exact
from sensemill.tasks.embeddings.hub import locate_model

SIZES = (6_000, 60_000)
QUERIES = 60


def generated(count: int) -> list[Record]:
    """Real headnotes. Past their number, each is used again with a second one's first sentence."""
    real, chance = json_lines(DATA / SETS["bgh"][0]), random.Random(0)
    chance.shuffle(real)
    rulings = real[:count]
    for number in range(len(rulings), count):
        ruling, added = real[number % len(real)], chance.choice(real)["text"].partition(". ")[0]
        own = {"id": f"G{number}", "docket": f"X ZR {number}/20", "ecli": None}
        rulings.append(ruling | own | {"text": f"{ruling['text']} {added}."})
    return rulings


def one_layer_encoder(folder: Path) -> None:
    model = load_exact(locate_model(DEFAULT_ENCODER).folder)
    network = model[0].auto_model
    network.encoder.layer, network.config.num_hidden_layers = network.encoder.layer[:1], 1
    model.save(str(folder), create_model_card=False)


def refresh(work: Path, rulings: Sequence[Record], label: str) -> None:
    seconds: dict[str, float] = {}

    def timed(run: Run, name: str, stage: Stage) -> None:
        started = time.process_time()
        run_stage(run, name, stage)
        seconds[name] = time.process_time() - started

    source = work / "scale.jsonl"
    source.write_text("".join(json.dumps(ruling) + "\n" for ruling in rulings), encoding="utf-8")
    options = {"rulings": {"sources": [str(source)]}, "embeddings": {"encoder": str(work / "one-layer")}}
    settings = load_settings(store=str(work / "scale-store"), workers=0, **options)
    execute("run", settings, stages=[*COMMANDS["rulings"], "embed"], runner=timed)
    print(f"{label}: index {seconds['index']:.2f} and embed {seconds['embed']:.2f} CPU seconds", flush=True)


def query_kinds() -> dict[str, list[dict[str, Any]]]:
    precedents = random.Random(0).sample(json_lines(DATA / SETS["bgh"][1]), QUERIES)
    nouns = [[word for word in query["query"].split() if word.istitle()] for query in precedents]
    norms = [ruling["norms"] for ruling in generated(2 * QUERIES) if ruling.get("norms")]
    return {
        "headnote, with a date": [
            {"query": query["query"], "before": query["before"]} for query in precedents
        ],
        "question": [
            {"query": query["query"]} for query in json_lines(DATA / SETS["legalquad"][1])[:QUERIES]
        ],
        "three nouns": [{"query": " ".join(words[1:4])} for words in nouns],
        "provision": [{"query": listed.partition(",")[0]} for listed in norms[:QUERIES]],
    }


def compare_queries(stores: Sequence[Any]) -> None:
    for kind, queries in query_kinds().items():
        milliseconds = np.zeros((len(queries), len(stores), 2))
        for store in stores:
            store.search(**queries[0])
        for row, query in zip(milliseconds, queries, strict=True):
            for cell, store in zip(row, stores, strict=True):
                started = np.array([time.process_time(), time.perf_counter()])
                store.search(**query)
                cell += 1000 * ([time.process_time(), time.perf_counter()] - started)
        small, large = np.percentile(milliseconds, 95, axis=0)
        clocks = zip(("CPU", "wall"), small, large, strict=True)
        print(
            f"p95, {kind}:", "; ".join(f"{name} {a:.0f} to {b:.0f} ms, {b / a:.2f}x" for name, a, b in clocks)
        )


def main() -> None:
    work = work_folder(__doc__)
    if not (work / "scale-store").exists():
        one_layer_encoder(work / "one-layer")
        rulings = generated(SIZES[1])
        for size in SIZES:
            refresh(work, rulings[:size], f"growing to {size:,} rulings")
        refresh(work, rulings, "no change")
        rulings[::100] = [ruling | {"text": ruling["text"] + " Berichtigt."} for ruling in rulings[::100]]
        refresh(work, rulings, "1% changed")
    compare_queries([sensemill.open(work / "scale-store", release) for release in (1, None)])


if __name__ == "__main__":
    main()
