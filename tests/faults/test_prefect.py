"""The installed command, with real Prefect servers and Dask workers."""

import json
import os
import signal

import sensemill
from tests.layers import numbered
from tests.processes import BIN, ROOT, all_gone, finished, running, wait_until

SENSEMILL = BIN / "sensemill"


def test_a_run_and_a_failure_show_in_prefect(
    prefect_url, prefect_records, store_path, write_rulings, tmp_path
):
    def rulings(source):
        command = (SENSEMILL, "rulings", source, "--store", store_path, "--workers", 0, "--json")
        return finished(*command, PREFECT_API_URL=prefect_url)

    code, out, errors = rulings(write_rulings(*numbered(3)))
    assert (code, json.loads(out)["rows"]["rulings"]) == (0, 3), errors
    assert any(f"Published release 1 in {store_path}" in one["data"] for one in prefect_records("artifacts"))

    (tmp_path / "empty.jsonl").touch()
    code, out, errors = rulings(tmp_path / "empty.jsonl")
    assert (code, out, len(errors.splitlines())) == (1, "", 1), errors
    states = [run["state"] for run in prefect_records("flow_runs")]
    assert any(state["type"] == "FAILED" and "empty.jsonl" in state["message"] for state in states)
    assert sensemill.open(store_path).release == 1


def test_ctrl_c_is_quiet_and_leaves_no_process(store_path, write_rulings):
    source = write_rulings(*({"id": n, "text": f"Der Zug {n} fuhr ab. " * 200} for n in range(3000)))
    with running(SENSEMILL, "rulings", source, "--store", store_path, "--workers", 2) as process:
        wait_until(lambda: any(store_path.glob("staged/*.json")) or process.poll() is not None)
        children = process.children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=60)
        wait_until(lambda: all_gone(children), seconds=10)
    assert (process.returncode, len(children) >= 3) == (130, True), errors
    assert all(line.startswith(("rulings:", "reading", "citations:")) for line in errors.splitlines()), errors
    assert not (store_path / "releases").exists()


def test_a_scheduled_run_fires_and_a_failed_one_is_reported(tmp_path, store_path, write_rulings):
    source, config, log = write_rulings(*numbered(2)), tmp_path / "sensemill.toml", tmp_path / "log"
    config.write_text(
        f'store = "store"\nworkers = 0\nrulings.sources = ["{source}"]\n'
        '[[schedules]]\nname = "often"\ncron = "* * * * * */5"\ncommand = "rulings"\n'
    )
    with running(SENSEMILL, "schedule", cwd=tmp_path, log=log, SENSEMILL_CONFIG=config) as process:
        wait_until(lambda: "Published release 1" in log.read_text() or process.poll() is not None, 240)
        assert sensemill.open(store_path).table("rulings").num_rows == 2
        write_rulings()
        wait_until(lambda: log.read_text().count("Error:") == 2)  # The first is in Prefect by then.
        assert "Traceback" not in log.read_text()
        children = process.children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(timeout=60) == 1
        wait_until(lambda: all_gone(children), seconds=10)
    assert "The last run of often failed" in (last := log.read_text().splitlines()[-1]) and source in last


def test_the_deployment_file_deploys(prefect_url, prefect_records, tmp_path):
    def prefect(*arguments):
        code, out, errors = finished(BIN / "prefect", *arguments, cwd=tmp_path, PREFECT_API_URL=prefect_url)
        assert code == 0, out + errors

    prefect("work-pool", "create", "sensemill", "--type", "process", "--paused")
    prefect("--no-prompt", "deploy", "--all", "--prefect-file", ROOT / "infra" / "prefect.yaml")
    assert {one["name"] for one in prefect_records("deployments")} == {
        "nightly-refresh",
        "embedding-backfill",
    }
