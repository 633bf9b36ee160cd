"""The 8-bit encoder against sentence-transformers: speed on one core, cosine, and nDCG@10 by vectors alone.

OMP_NUM_THREADS=1 python -m benchmarks.embedding [--encoder NAME] [--headnotes N]
"""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from benchmarks.measure import DATA, json_lines
from benchmarks.search_quality import SETS, Record, best_allowed, dates_of, ndcg_of_each
from sensemill.schemas.settings.embeddings import DEFAULT_ENCODER
from sensemill.tasks.embeddings.encoder import Encoder
from sensemill.tasks.embeddings.exact import load_exact
from sensemill.tasks.embeddings.hub import locate_model

CHUNK = 512
"""The two take turns on chunks of this many texts, so that a busy machine slows both alike."""


def pool(rulings: list[Record], queries: list[Record], size: int) -> tuple[list[Record], list[Record]]:
    """At most this many rulings, and the queries whose answers are all among them. Answers come first."""
    shuffled = random.Random(0).sample(rulings, len(rulings))
    answers = {found for query in queries for found in query["relevant"]}
    chosen = sorted(shuffled, key=lambda ruling: ruling["id"] not in answers)[:size]
    ids = {ruling["id"] for ruling in chosen}
    return chosen, [query for query in queries if ids.issuperset(query["relevant"])]


def in_turns(
    texts: Sequence[str], encoders: Sequence[Callable[[Sequence[str]], np.ndarray]]
) -> tuple[list[np.ndarray], list[float]]:
    """Each encoder's vectors and CPU seconds."""
    vectors: list[list[np.ndarray]] = [[] for _ in encoders]
    seconds = [0.0 for _ in encoders]
    for start in range(0, len(texts), CHUNK):
        for number, encode in enumerate(encoders):
            started = time.process_time()
            vectors[number].append(encode(texts[start : start + CHUNK]))
            seconds[number] += time.process_time() - started
    return [np.concatenate(parts) for parts in vectors], seconds


def dense_ndcg(
    rulings: list[Record], queries: list[Record], firsts: np.ndarray, pieces: np.ndarray, asked: np.ndarray
) -> float:
    """A ruling scores as its nearest piece does."""
    dates = dates_of(rulings)
    scores = np.maximum.reduceat(asked @ pieces.T, firsts, axis=1)
    scored = [query | {"scores": row} for query, row in zip(queries, scores, strict=True)]
    return ndcg_of_each(scored, lambda query: best_allowed(query["scores"], rulings, dates, query)).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument("--headnotes", type=int, default=2000, help="How many BGH headnotes to search.")
    parser.add_argument("--rulings", type=int, default=200, help="How many LegalQuAD rulings to search.")
    options = parser.parse_args()
    located = locate_model(options.encoder)
    ours, theirs = Encoder(located), load_exact(located.folder)
    for (name, files), size in zip(SETS.items(), (options.headnotes, options.rulings), strict=True):
        rulings, queries = pool(json_lines(DATA / files[0]), json_lines(DATA / files[1]), size)
        # Both get the same pieces, since sentence-transformers would drop what lies beyond its window.
        cut = [ours.pieces(ruling["text"], "de", ours.facts.prompts["document"]) for ruling in rulings]
        texts = [text for pieces in cut for text, _ in pieces]
        tokens = sum(len(ids) for pieces in cut for _, ids in pieces)
        firsts = np.cumsum([0, *map(len, cut)])[:-1]
        (fast, exact), seconds = in_turns(
            texts, [ours.encode, partial(theirs.encode_document, normalize_embeddings=True)]
        )
        asked = [query["query"] for query in queries]
        scores = [
            dense_ndcg(rulings, queries, firsts, fast, ours.encode(asked, role="query")),
            dense_ndcg(
                rulings, queries, firsts, exact, theirs.encode_query(asked, normalize_embeddings=True)
            ),
        ]
        print(f"{name}: {len(rulings):,} rulings, {len(queries):,} queries, {tokens:,} tokens")
        print(f"  tokens/s {tokens / seconds[0]:,.0f} against {tokens / seconds[1]:,.0f}", end="")
        print(f", {seconds[1] / seconds[0]:.2f}x; mean cosine {(fast * exact).sum(axis=1).mean():.4f}")
        print(f"  nDCG@10 {scores[0]:.3f} against {scores[1]:.3f}", flush=True)


if __name__ == "__main__":
    main()
