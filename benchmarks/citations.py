"""Citations: accuracy on the LER corpus, the BGH's headers and links, and speed against refex."""

import argparse
import logging
import tempfile
from collections import deque
from collections.abc import Callable
from pathlib import Path

import sensemill
from benchmarks.citation_model import print_scores
from benchmarks.measure import DATA, cpu_seconds, json_lines
from sensemill.tasks.citations.finder import Finder
from tests.stores import build_store

HEADNOTES = DATA / "rulings/bgh-headnotes.jsonl.xz"


def accuracy() -> None:
    print_scores("ler-dev", json_lines(DATA / "citations/ler-dev.jsonl.xz"), Finder("de"))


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
    had = len(wanted & found)
    print(f"links: the graph has {had:,} of {len(wanted):,} ({had / len(wanted):.2%})")


def speed() -> None:
    from refex.orchestrator import CitationExtractor

    logging.disable()  # refex warns of every citation that it cannot complete.
    rulings = [row["text"] for row in json_lines(DATA / "rulings/german-full-text.jsonl.xz")]
    megabytes = sum(len(text.encode()) for text in rulings) / 1e6
    paragraphs = [line for text in rulings for line in text.split("\n") if line.strip()]

    def seconds(start: Callable[[], Callable[[str], object]], texts: list[str]) -> float:
        # A new finder each time, so that no round profits from the targets that the last one cached.
        return cpu_seconds(lambda: deque(map(start(), texts), maxlen=0), repeats=1)

    tools = (lambda: Finder("de").find, lambda: CitationExtractor().extract)
    for name, texts in (("whole rulings", rulings), ("line by line", paragraphs)):
        rounds = [[seconds(tool, texts) for tool in tools] for _ in range(3)]
        ours, peer = (megabytes / min(times) for times in zip(*rounds, strict=True))
        print(f"speed, {name}: sensemill {ours:.1f} MB/s, refex {peer:.1f} MB/s, ratio {ours / peer:.1f}")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (accuracy, norms, links, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help=f"Any of {', '.join(measures)}. Default: all.")
    for name in parser.parse_args().measures or measures:
        measures[name]()
