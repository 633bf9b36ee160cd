"""What the benchmarks share: the reference data, and clocks for functions and whole commands."""

import json
import lzma
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

SHARED = Path(__file__).resolve().parents[2] / "shared"
DATA = SHARED / "data"
SENSEMILL = str(Path(sys.executable).with_name("sensemill"))


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int
    """Resident memory of all the command's processes together."""
    output: str


def json_lines(path: Path) -> list[dict[str, Any]]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best of several runs, in CPU time of this process."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def command_cost(*command: str | Path, cores: Sequence[int] | None = None) -> Cost:
    """Run a command, sampling it and its descendants five times a second."""
    pinned = ["taskset", "-c", ",".join(map(str, cores))] if cores else []
    cpu: dict[int, float] = {}
    peak = 0
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = psutil.Popen([*pinned, *map(str, command)], stdout=output)
        while process.poll() is None:
            resident = 0
            with suppress(psutil.Error):
                for member in (process, *process.children(recursive=True)):
                    with suppress(psutil.Error):
                        cpu[member.pid] = sum(member.cpu_times()[:2])
                        resident += member.memory_info().rss
            peak = max(peak, resident)
            time.sleep(0.2)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return Cost(time.perf_counter() - started, sum(cpu.values()), peak, output.read())
