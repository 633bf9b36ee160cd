"""The whole `rulings` command on generated rulings, and on ten times as many.

python -m benchmarks.rulings_scale [--count 6000] [--characters 20000] [--workers N]
"""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks.corpus import REALISTIC_CHARACTERS, write_corpus
from benchmarks.measure import SENSEMILL, command_cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=6000)
    parser.add_argument(
        "--characters", type=int, default=REALISTIC_CHARACTERS, help="A ruling's mean length."
    )
    parser.add_argument("--workers", default="2")
    arguments = parser.parse_args()
    print("| Rulings | MB | CPU s | Wall s | Peak MB | Wall s by stage |\n|---|---|---|---|---|---|")
    for count in (arguments.count, 10 * arguments.count):
        with tempfile.TemporaryDirectory() as folder:
            corpus = write_corpus(Path(folder, "rulings.jsonl"), count, arguments.characters)
            options = ["--store", Path(folder, "store"), "--workers", arguments.workers, "--json"]
            cost = command_cost(SENSEMILL, "rulings", corpus, *options)
            summary = json.loads(cost.output)
            stages = ", ".join(f"{stage['name']} {stage['seconds']:.0f}" for stage in summary["stages"])
            figures = (
                corpus.stat().st_size / 1e6,
                cost.cpu_seconds,
                cost.wall_seconds,
                cost.peak_bytes / 1e6,
            )
            cells = " | ".join(f"{figure:,.0f}" for figure in (summary["rows"]["rulings"], *figures))
            print(f"| {cells} | {stages} |", flush=True)


if __name__ == "__main__":
    main()
