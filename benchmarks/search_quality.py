"""nDCG@10 of `Store.search` beside BM25, on the BGH precedent queries and LegalQuAD.

python -m benchmarks.search_quality [--work FOLDER]
"""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import sensemill
from benchmarks.measure import DATA, json_lines
from sensemill.flows.execute import execute
from sensemill.flows.stages import COMMANDS
from sensemill.schemas.settings import load_settings

SETS = {
    "bgh": ("rulings/bgh-headnotes.jsonl.xz", "search/bgh-precedent-queries.jsonl.xz"),
    "legalquad": ("search/legalquad-rulings.jsonl.xz", "search/legalquad-questions.jsonl"),
}
DISCOUNTS = 1 / np.log2(np.arange(2, 12))

Record = dict[str, Any]


def work_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--work", type=Path, help="Keep the stores here, and use those that are there.")
    return parser.parse_args().work or Path(tempfile.mkdtemp(prefix="sensemill-benchmarks-"))


def embedded_store(folder: Path, source: Path) -> Any:
    """Build the store, unless the folder holds it already."""
    if not folder.exists() or not sensemill.open(folder).manifest.encoder:
        settings = load_settings(store=str(folder), workers=0, rulings={"sources": [str(source)]})
        execute("run", settings, stages=[*COMMANDS["rulings"], "embed"])
    return sensemill.open(folder)


def ndcg_of_each(queries: Sequence[Record], answer: Callable[[Record], Sequence[str]]) -> np.ndarray:
    """`answer` gives the source's ids of the ten best rulings."""
    scores = []
    for query in queries:
        gains = [found in query["relevant"] for found in answer(query)[:10]]
        scores.append(DISCOUNTS[: len(gains)] @ gains / DISCOUNTS[: len(query["relevant"])].sum())
    return np.array(scores)


def best_allowed(
    scores: np.ndarray, rulings: Sequence[Record], dates: np.ndarray, query: Record
) -> list[str]:
    if "before" in query:
        scores = np.where(dates < np.datetime64(query["before"]), scores, -np.inf)
    return [rulings[place]["id"] for place in np.argsort(-scores)[:10]]


def dates_of(rulings: Sequence[Record]) -> np.ndarray:
    return np.array([ruling.get("date") for ruling in rulings], "datetime64[D]")


def bm25(rulings: Sequence[Record]) -> Callable[[Record], list[str]]:
    import bm25s
    import Stemmer

    options = {"stopwords": "de", "stemmer": Stemmer.Stemmer("german"), "show_progress": False}
    index, dates = bm25s.BM25(), dates_of(rulings)
    index.index(bm25s.tokenize([ruling["text"] for ruling in rulings], **options), show_progress=False)

    def answer(query: Record) -> list[str]:
        (words,) = bm25s.tokenize(query["query"], return_ids=False, **options)
        return best_allowed(index.get_scores(words), rulings, dates, query)

    return answer


def ours(store: Any, **options: Any) -> Callable[[Record], list[str]]:
    def answer(query: Record) -> list[str]:
        hits = store.search(query["query"], limit=10, before=query.get("before"), **options)
        return [hit.ruling_id.rpartition(":")[2] for hit in hits]

    return answer


def main() -> None:
    work = work_folder(__doc__)
    for name, (corpus, questions) in SETS.items():
        store, queries = embedded_store(work / f"{name}-store", DATA / corpus), json_lines(DATA / questions)
        print(f"{name}: {len(queries):,} queries; nDCG@10 on the even ones, the odd ones and all")
        systems = {
            "BM25 (bm25s)": bm25(json_lines(DATA / corpus)),
            "full text alone": ours(store, vectors=False),
            "full text and vectors": ours(store),
        }
        for label, answer in systems.items():
            scores = ndcg_of_each(queries, answer)
            error = scores.std() / np.sqrt(len(scores))
            halves = f"{scores[::2].mean():.3f} {scores[1::2].mean():.3f}"
            print(f"  {label:<22}{halves} {scores.mean():.3f} ± {error:.3f}", flush=True)


if __name__ == "__main__":
    main()
