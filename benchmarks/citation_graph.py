"""The cost of the graph stage: first build, 1% of the rulings changed, nothing changed; at two sizes."""

import argparse
import json
import multiprocessing
import random
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.stores import build_store

CITED = 10


def header(number: int) -> dict[str, str]:
    date = f"{2000 + number % 24}-{1 + number % 12:02}-{1 + number % 28:02}"
    return {"court": "BGH", "date": date, "docket": f"VI ZR {1 + number // 24}/{number % 24:02}"}


def write_rulings(path: Path, count: int, changed: bool) -> None:
    """Half of the citations lead into the store. A change rewrites one ruling in 200, and adds as many."""
    with path.open("w", encoding="utf-8") as file:
        for number in range(count + changed * count // 200):
            chance = random.Random(f"{number} {changed and number % 200 == 0}")
            lines = []
            for cited in chance.sample(range(2 * count), CITED):
                _, date, docket = header(cited).values()
                printed = f", NJW {date[:4]}, {cited}" * (cited % 3 == 0)
                day = ".".join(reversed(date.split("-")))
                lines.append(f"Das ist geklärt (BGH, Urteil vom {day} - {docket}{printed}).")
            print(
                json.dumps({"id": number, "language": "de", "text": " ".join(lines), **header(number)}),
                file=file,
            )


def stage_cost(store: Path, stages: list[str], source: Path) -> tuple[float, float, int]:
    """CPU seconds, peak megabytes and bytes written. It runs in a process of its own."""

    def size() -> int:
        return sum(file.stat().st_size for file in store.rglob("*") if file.is_file())

    import sensemill.flows.citations  # noqa: F401  Start-up is not the stage's cost.

    before, started = size(), time.process_time()
    build_store(store, "rulings", stages=stages, rulings={"sources": [str(source)]})
    seconds = time.process_time() - started
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, size() - before


def measure(count: int) -> None:
    spawn = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool,
    ):
        store, source = Path(folder) / "store", Path(folder) / "rulings.jsonl"
        for name, changed in (("first build", False), ("1% changed", True), ("nothing changed", None)):
            if changed is not None:
                write_rulings(source, count, changed)
                pool.submit(stage_cost, store, ["rulings", "citations"], source).result()
            seconds, peak, written = pool.submit(stage_cost, store, ["graph"], source).result()
            print(f"{count:,} rulings, {name}: {seconds:.2f} CPU s, peak {peak:.0f} MB, wrote {written:,} B")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[6_000, 60_000], help="Numbers of rulings.")
    for size in parser.parse_args().sizes:
        measure(size)
