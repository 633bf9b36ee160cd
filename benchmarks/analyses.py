"""What the benchmarks of the analyses share."""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.measure import DATA
from sensemill.flows.execute import execute
from sensemill.schemas.settings import load_settings

RULINGS = {
    "bgh": "rulings/bgh-headnotes.jsonl.xz",
    "eurlex": "taxonomy/eurlex-acts.jsonl.xz",
    "italian": "taxonomy/italian-maxims.jsonl.xz",
    "ukrainian": "rulings/ukrainian-decisions.jsonl.xz",
}


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    default = Path(tempfile.gettempdir()) / f"sensemill-analyses-{time.time_ns()}"
    parser.add_argument("--work", type=Path, default=default, help="Where the stores and reports are kept.")
    return parser


def analysed(work: Path, name: str, command: str, out: str, **settings: Any) -> dict[str, Any]:
    """Run an analysis on the store `name`, built the first time. Adds `cpu_seconds` to its results."""
    store = {"store": str(work / name), "workers": 0}
    if not (work / name).exists():
        execute("rulings", load_settings(**store, rulings={"sources": [str(DATA / RULINGS[name])]}))
    started = time.process_time()
    summary = execute(command, load_settings(**store, analyses={command: settings | {"out": work / out}}))
    return summary.results | {"cpu_seconds": time.process_time() - started}


def print_row(label: str, results: dict[str, Any], *names: str) -> None:
    values = (f"{name} {results[name]:{'.3f' if isinstance(results[name], float) else ''}}" for name in names)
    print(f"{label}: {', '.join(values)}", flush=True)
