"""Citations: accuracy on the LER corpus, the BGH's headers and links, and speed against refex."""

import argparse
import logging
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import sensemill
from benchmarks.measure import DATA, SHARED, cpu_seconds, json_lines
from sensemill.tasks.citations.finder import Finder
from tests.stores import build_store

HEADNOTES = DATA / "rulings/bgh-headnotes.jsonl.xz"


def accuracy() -> None:
    sys.path.insert(0, str(SHARED / "tools"))
    from score_citations import score, sensemill_spans

    scores = score(json_lines(DATA / "citations/ler-dev.jsonl.xz"), sensemill_spans)
    for (kind, match), (_, _, f1) in scores.items():
        print(f"ler-dev, {kind}, {match}: F1 {f1:.3f}")


def norms() -> None:
    entries = [
        entry for row in json_lines(HEADNOTES) for entry in (row.get("norms") or "").split(", ") if entry
    ]
    parsed = sum(
        any(
            target.law and target.section
            for citation in sensemill.find_citations(entry)
            for target in citation.targets
        )
        for entry in entries
    )
    print(f"norms: {parsed:,} of {len(entries):,} entries have law and section ({parsed / len(entries):.2%})")


def links() -> None:
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder) / "store"
        build_store(
            store, "rulings", stages=["rulings", "citations", "graph"], rulings={"sources": [str(HEADNOTES)]}
        )
        edges = sensemill.open(store).table("citation_graph", ["ruling_id", "cited_ruling_id"]).to_pylist()
    found = {tuple(ruling_id.rpartition(":")[2] for ruling_id in edge.values()) for edge in edges}
    queries = json_lines(DATA / "search/bgh-precedent-queries.jsonl.xz")
    wanted = {(query["source"], cited) for query in queries for cited in query["relevant"]}
    print(
        f"links: the graph has {len(wanted & found):,} of {len(wanted):,} ({len(wanted & found) / len(wanted):.2%})"
    )


def speed() -> None:
    from refex.orchestrator import CitationExtractor

    logging.disable()  # refex warns of every citation that it cannot complete.
    rulings = [row["text"] for row in json_lines(DATA / "rulings/german-full-text.jsonl.xz")]
    megabytes = sum(len(text.encode()) for text in rulings) / 1e6
    paragraphs = [line for text in rulings for line in text.split("\n") if line.strip()]

    def rate(start: Callable[[], Callable[[str], object]], texts: list[str]) -> float:
        def read_all() -> None:
            # A new finder each time, so that no round profits from the targets that the last one cached.
            find = start()
            for text in texts:
                find(text)

        return megabytes / cpu_seconds(read_all)

    for name, texts in (("whole rulings", rulings), ("line by line", paragraphs)):
        ours, peer = rate(lambda: Finder("de").find, texts), rate(lambda: CitationExtractor().extract, texts)
        print(f"speed, {name}: sensemill {ours:.1f} MB/s, refex {peer:.1f} MB/s, ratio {ours / peer:.1f}")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (accuracy, norms, links, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help=f"Any of {', '.join(measures)}. Default: all.")
    for name in parser.parse_args().measures or measures:
        measures[name]()
