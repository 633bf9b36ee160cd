"""The whole `wiki` command against wikiextractor, on the same cores and the same bzip2 dump."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import SENSEMILL, command_cost
from benchmarks.wiki_dumps import repeated_articles, write_dump


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000, help="of XML")
    parser.add_argument("--folder", type=Path, default=Path("build/dumps"), help="keeps the generated dump")
    options = parser.parse_args()
    dump = options.folder / f"articles-{options.megabytes}.xml.bz2"
    write_dump(dump, repeated_articles(options.megabytes))
    cores = str(len(os.sched_getaffinity(0)))
    with tempfile.TemporaryDirectory(dir=options.folder) as out:
        ours = command_cost(SENSEMILL, "wiki", dump, "--store", f"{out}/store", "--workers", cores)
        peer = command_cost(
            *(sys.executable, "-m", "wikiextractor.WikiExtractor", dump, "--output", f"{out}/text"),
            *("--links", "--no-templates", "--quiet", "--processes", cores),
        )
    print(ours.output)
    for name, cost in (("sensemill wiki", ours), ("wikiextractor", peer)):
        seconds = f"{cost.wall_seconds:7.1f} s wall {cost.cpu_seconds:7.1f} s CPU"
        print(f"{name:15}{seconds} {cost.peak_bytes / 1e9:5.1f} GB")
    wall, cpu = peer.wall_seconds / ours.wall_seconds, peer.cpu_seconds / ours.cpu_seconds
    print(f"On {cores} cores: {wall:.1f}x by the clock, {cpu:.1f}x in CPU time")


if __name__ == "__main__":
    main()
