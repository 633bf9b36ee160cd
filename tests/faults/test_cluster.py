"""The same flows on an external Dask scheduler, with the store on S3."""

import json
import shlex
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from huggingface_hub.constants import HF_HOME

import sensemill
from tests.processes import BIN, finished, free_ports, listens, running, wait_until
from tests.stores import SAMPLE, contents

STORE = "s3://sensemill/store"


def hiding(folder):
    """A command prefix under which `folder` is empty, where this user may have mounts of its own."""
    prefix = [
        "unshare",
        "--mount",
        "sh",
        "-c",
        f'mount -t tmpfs tmpfs {shlex.quote(str(folder))} && exec "$@"',
        "-",
    ]
    possible = (
        shutil.which("unshare") and not subprocess.run([*prefix, "true"], capture_output=True).returncode
    )
    return prefix if possible else []


def own_folders(home):
    """Only the download cache of public models is shared, to save time."""
    home.mkdir(exist_ok=True)
    return {"cwd": home, "TMPDIR": home, "XDG_CACHE_HOME": home, "HF_HOME": HF_HOME}


@pytest.fixture
def scheduler(tmp_path, s3_environment):
    """A scheduler and two workers, none of which sees the driver's folder."""
    (port,) = free_ports(1)
    address, quiet = f"tcp://127.0.0.1:{port}", ("--host", "127.0.0.1", "--no-dashboard")
    dashboard = ("--dashboard-address", "127.0.0.1:0")
    (tmp_path / "driver").mkdir()
    with ExitStack() as processes:
        command = (BIN / "dask", "scheduler", "--port", port, *quiet, *dashboard)
        processes.enter_context(running(*command, log=tmp_path / "scheduler.log"))
        for name in ("one", "two"):
            command = (
                BIN / "dask",
                "worker",
                address,
                "--nthreads",
                1,
                "--memory-limit",
                0,
                *quiet,
                *dashboard,
            )
            options = {**own_folders(tmp_path / name), **s3_environment, "log": tmp_path / f"{name}.log"}
            processes.enter_context(running(*hiding(tmp_path / "driver"), *command, **options))
        wait_until(lambda: listens(port))
        yield address


def test_a_run_on_s3_equals_a_local_one(
    scheduler, s3_environment, prefect_url, sample_store, tmp_path, monkeypatch, cli
):
    driver = tmp_path / "driver"
    shutil.copytree(SAMPLE, driver, dirs_exist_ok=True)
    command = (
        "run",
        "--wiki",
        "wiki.xml",
        "--rulings",
        "rulings",
        "--store",
        STORE,
        "--scheduler",
        scheduler,
    )
    options = {**own_folders(driver), **s3_environment, "PREFECT_API_URL": prefect_url}
    code, out, errors = finished(BIN / "sensemill", *command, "--json", **options)
    assert (code, "Traceback" in errors) == (0, False), errors
    assert json.loads(out)["release"] == 1

    for name, value in {**s3_environment, "XDG_CACHE_HOME": driver}.items():
        monkeypatch.setenv(name, str(value))
    assert contents(STORE) == contents(sample_store)
    store = sensemill.open(STORE)
    assert store.tagger("fast").tag(["Die Bahn fuhr in den Bahnhof."])[0][0].word == "Bahn"
    first = store.search("Bahn")[0].ruling_id

    assert cli("withdraw", first, "--store", STORE)[0] == 0
    assert cli("gc", "--store", STORE)[0] == 0
    assert cli("verify", "--store", STORE)[0] == 0
    assert first not in {hit.ruling_id for hit in sensemill.open(STORE).search("Bahn")}
