"""A refresh against the full build, and two single-core workers against one.

python -m benchmarks.refresh [--rulings N]
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

import sensemill
from benchmarks.corpus import generated_ruling, generated_rulings
from benchmarks.measure import DATA, SENSEMILL, command_cost

WIKI = DATA / "senses" / "german-pages-articles.xml.bz2"


def write(path: Path, rulings: list[dict[str, str]]) -> None:
    path.write_text("".join(json.dumps(one, ensure_ascii=False) + "\n" for one in rulings), encoding="utf-8")


def timed_run(label: str, source: Path, store: Path, workers: int) -> float:
    sources = ("--wiki", WIKI, "--rulings", source)
    command = (SENSEMILL, "run", *sources, "--store", store, "--workers", str(workers), "--json")
    cost = command_cost(*command, cores=range(workers))
    stages = ", ".join(f"{one['name']} {one['seconds']:.0f}" for one in json.loads(cost.output)["stages"])
    print(f"{label:<22}{cost.wall_seconds:7.1f} s  {cost.peak_bytes / 1e9:.1f} GB  ({stages})", flush=True)
    return cost.wall_seconds


def main(count: int, folder: Path) -> None:
    source, store = folder / "rulings.jsonl", folder / "store"
    rulings = list(generated_rulings(count))
    # Models and the words' prototypes are cached once per machine, which only the first run would pay for.
    write(source, rulings[:4])
    timed_run("warm-up", source, store, 2)
    opened = sensemill.open(store)
    words = opened.table("senses")["word"].unique().to_pylist()
    opened.tagger("context").judge(words, words, [0] * len(words), list(map(len, words)))
    shutil.rmtree(store)

    write(source, rulings)
    two = timed_run("full, two workers", source, folder / "two", 2)
    one = timed_run("full, one worker", source, store, 1)
    unchanged = timed_run("no change, one worker", source, store, 1)
    for number in range(0, count, 100):
        rulings[number] = generated_ruling(number, edition=1)
    write(source, rulings)
    changed = timed_run("1% changed, one worker", source, store, 1)
    print(f"{count:,} rulings: no change {unchanged / one:.1%}, 1% changed {changed / one:.1%}, ", end="")
    print(f"two workers {one / two:.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rulings", type=int, default=640)
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().rulings, Path(scratch))
