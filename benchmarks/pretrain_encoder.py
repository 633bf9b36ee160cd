"""nDCG@10 on the precedent queries from 2021 on, before and after tuning on the older BGH headnotes.

python -m benchmarks.pretrain_encoder [--work FOLDER]
"""

from pathlib import Path

import numpy as np

import sensemill
from benchmarks.analyses import RULINGS, analysed, argument_parser, print_row
from benchmarks.measure import DATA, json_lines
from benchmarks.search_quality import Record, best_allowed, dates_of, ndcg_of_each
from sensemill.flows.embeddings import release_encoder
from sensemill.flows.execute import execute
from sensemill.schemas.settings import load_settings
from sensemill.schemas.tables.embeddings import SECTION_EMBEDDINGS, WHOLE_RULING
from sensemill.tasks.embeddings.encoder import open_encoder

SPLIT = "2021-01-01"


def scores(store: Path, encoder: str, rulings: list[Record], queries: list[Record]) -> np.ndarray:
    """Each query's nDCG@10 by the vectors alone, as `embed` stores them."""
    execute("embed", load_settings(store=str(store), workers=0, embeddings={"encoder": encoder}))
    snapshot = sensemill.open(store).snapshot
    rows = snapshot.table(SECTION_EMBEDDINGS, ["ruling_id", "vector"], f"section = '{WHOLE_RULING}'")
    by_id = {row["ruling_id"].rpartition(":")[2]: row["vector"] for row in rows.to_pylist()}
    vectors, dates = np.array([by_id[ruling["id"]] for ruling in rulings], np.float32), dates_of(rulings)
    model = open_encoder(release_encoder(snapshot))

    def answer(query: Record) -> list[str]:
        return best_allowed(vectors @ model.encode([query["query"]], "de", "query")[0], rulings, dates, query)

    return ndcg_of_each(queries, answer)


def main() -> None:
    work = argument_parser(__doc__).parse_args().work
    results = analysed(work, "bgh", "pretrain", "bgh-encoder", objective="citations", before=SPLIT)
    print_row("tuning", results, "rulings", "steps", "cited_pairs", "statute_pairs", "cpu_seconds")
    rulings = json_lines(DATA / RULINGS["bgh"])
    queries = [q for q in json_lines(DATA / "search/bgh-precedent-queries.jsonl.xz") if q["before"] >= SPLIT]
    before, after = (scores(work / "bgh", results[key], rulings, queries) for key in ("model", "folder"))
    error = (after - before).std(ddof=1) / np.sqrt(len(queries))
    print(f"{len(queries)} queries: nDCG@10 {before.mean():.3f} before, {after.mean():.3f} after")
    print(f"gain {after.mean() - before.mean():.3f}, standard error {error:.3f}")


if __name__ == "__main__":
    main()
