"""After any fault, readers see a whole release, and the rerun equals a clean build."""

import json
import random
import signal
import subprocess
import sys

import pytest

import sensemill
from sensemill.infra.store.checks import store_problems
from sensemill.infra.store.cleanup import collect_garbage
from sensemill.infra.store.location import Location
from tests.layers import length_stage, numbered, stale_vectors
from tests.processes import ROOT, finished, running, wait_until
from tests.stores import build_store, contents

STAGES = ["rulings", "lengths"]


def driver(store, source, stages=STAGES, workers=0, **options):
    settings = {"store": str(store), "workers": workers, "rulings": {"sources": [source]}}
    return (
        sys.executable,
        "-m",
        "tests.faults.driver",
        json.dumps({"settings": settings, "stages": stages, **options}),
    )


def refresh(store, source):
    return build_store(store, "run", stages=["rulings", length_stage()], rulings={"sources": [source]})


@pytest.fixture
def assert_equals_clean_build(tmp_path_factory):
    def check(store, source):
        clean = tmp_path_factory.mktemp("clean")
        refresh(clean, source)
        assert contents(store) == contents(clean)
        assert store_problems(Location(store))[1] == []

    return check


@pytest.mark.parametrize(
    "kill",
    [
        ("rows written", 1),
        ("shard finished", 1),
        ("shard finished", 2),
        *(("table committed", calls) for calls in (1, 2, 5, 8, 11)),
        ("release checked", 1),
        ("release written", 1),
    ],
    ids=str,
)
def test_a_kill_around_the_commit(kill, store_path, write_rulings, assert_equals_clean_build):
    refresh(store_path, write_rulings(*numbered(4)))
    old = contents(store_path)
    source = write_rulings(*numbered(6, r1="Geändert."))
    assert finished(*driver(store_path, source, kill=kill), cwd=ROOT)[0] == -signal.SIGKILL
    was_published = kill[0] == "release written"
    assert (contents(store_path) != old) == was_published
    assert not collect_garbage(Location(store_path)).busy
    summary = refresh(store_path, source)
    assert (summary.release, summary.published) == (2, not was_published)
    assert_equals_clean_build(store_path, source)


def test_a_dead_worker(store_path, write_rulings, tmp_path, assert_equals_clean_build):
    source, sign = write_rulings(*numbered(8)), tmp_path / "died"
    code, _, errors = finished(*driver(store_path, source, workers=2, interrupt=[str(sign), "die"]), cwd=ROOT)
    assert (code, sign.exists()) == (0, True), errors
    assert "Traceback" not in errors
    assert_equals_clean_build(store_path, source)


def test_two_runs_at_once(store_path, write_rulings, assert_equals_clean_build):
    source = write_rulings(*numbered(30))
    with (
        running(*driver(store_path, source), cwd=ROOT) as one,
        running(*driver(store_path, source), cwd=ROOT) as other,
    ):
        outputs = [process.communicate(timeout=300) for process in (one, other)]
    assert (one.returncode, other.returncode) == (0, 0), outputs
    assert sorted(json.loads(out)["published"] for out, _ in outputs) == [False, True]
    assert_equals_clean_build(store_path, source)


def test_a_refresh_and_gc_during_a_backfill(store_path, write_rulings, tmp_path, assert_equals_clean_build):
    source, pause = write_rulings(*numbered(6)), tmp_path / "paused"
    build_store(store_path, "rulings", stages=["rulings"], rulings={"sources": [source]})
    with running(
        *driver(store_path, source, ["lengths"], interrupt=[str(pause), "wait"]), cwd=ROOT
    ) as backfill:
        wait_until(lambda: pause.exists() or backfill.poll() is not None)
        write_rulings(*numbered(6, r0="Anders.", r5="Auch ganz anders."))
        build_store(store_path, "rulings", stages=["rulings"], rulings={"sources": [source]})
        assert collect_garbage(Location(store_path), keep=1).busy
        pause.unlink()
        errors = backfill.communicate(timeout=300)[1]
    assert backfill.returncode == 0, errors
    assert stale_vectors(sensemill.open(store_path)) == []
    assert_equals_clean_build(store_path, source)


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=600k", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("needs the right to mount a small file system")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk(small_disk, write_rulings, assert_equals_clean_build):
    store, noise = small_disk / "store", random.Random(0)
    refresh(store, write_rulings(*numbered(2)))
    old = contents(store)
    long = {f"r{n}": "\n\n".join(noise.randbytes(200).hex() for _ in range(600)) for n in range(2, 8)}
    source = write_rulings(*numbered(8, **long))
    code, _, errors = finished(*driver(store, source), cwd=ROOT)
    assert (code, "Traceback" in errors) == (1, False), errors
    assert "the disk is full" in errors.splitlines()[-1]
    assert contents(store) == old
    subprocess.run(["mount", "-o", "remount,size=64m", small_disk], check=True)
    refresh(store, source)
    assert_equals_clean_build(store, source)
