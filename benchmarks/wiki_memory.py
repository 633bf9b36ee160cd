"""The memory of the `wiki` command, all processes together, on an inventory of the German one's size."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.measure import SENSEMILL, command_cost
from benchmarks.wiki_dumps import many_senses, write_dump


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--senses", type=int, default=340_000)
    parser.add_argument("--examples", type=int, default=10_000_000)
    parser.add_argument("--folder", type=Path, default=Path("build/dumps"), help="keeps the generated dump")
    options = parser.parse_args()
    dump = options.folder / f"senses-{options.senses}-{options.examples}.xml"
    write_dump(dump, many_senses(options.senses, options.examples))
    with tempfile.TemporaryDirectory(dir=options.folder) as out:
        cost = command_cost(SENSEMILL, "wiki", dump, "--store", f"{out}/store")
    print(cost.output)
    print(f"{cost.peak_bytes / 1e9:.1f} GB, {cost.wall_seconds:.0f} s wall, {cost.cpu_seconds:.0f} s CPU")


if __name__ == "__main__":
    main()
