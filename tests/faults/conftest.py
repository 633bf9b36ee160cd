"""Real servers on loopback, for the tests that run the installed command."""

import shutil
import subprocess

import httpx
import pytest

from tests.processes import BIN, free_ports, listens, running, wait_until


@pytest.fixture(scope="session")
def prefect_url(tmp_path_factory):
    """A Prefect server as a user would start one."""
    home, (port,) = tmp_path_factory.mktemp("prefect"), free_ports(1)
    command = (BIN / "prefect", "server", "start", "--host", "127.0.0.1", "--port", port, "--no-ui")
    with running(*command, log=home / "log", PREFECT_HOME=home, PREFECT_SERVER_ANALYTICS_ENABLED="false"):
        wait_until(lambda: listens(port))
        yield f"http://127.0.0.1:{port}/api"


@pytest.fixture
def prefect_records(prefect_url):
    """`prefect_records("flow_runs")` lists what the server holds."""
    return lambda kind, **query: httpx.post(f"{prefect_url}/{kind}/filter", json=query, timeout=60).json()


@pytest.fixture(scope="session")
def s3_environment(tmp_path_factory):
    """SeaweedFS with the bucket `sensemill`. Gives the variables that reach it."""
    if not (weed := shutil.which("weed")):
        pytest.skip("needs SeaweedFS: install `seaweedfs` from conda-forge")
    folder, ports = tmp_path_factory.mktemp("s3"), free_ports(8)
    services = [
        f"-{name}.port{kind}" for name in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")
    ]
    login = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "only-for-this-test"}
    options = (
        *(f"{service}={port}" for service, port in zip(services, ports, strict=True)),
        *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3.port.iceberg=0"),
        *("-master.volumeSizeLimitMB=256", "-volume.max=0"),
    )
    with running(weed, "server", "-s3", f"-dir={folder}", *options, log=folder / "log", cwd=folder, **login):
        wait_until(lambda: listens(ports[0]))
        shell = [weed, "shell", f"-master=127.0.0.1:{ports[2]}.{ports[3]}"]
        subprocess.run(shell, input=b"s3.bucket.create -name sensemill\n", capture_output=True, timeout=120)
        yield {**login, "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports[0]}", "AWS_REGION": "us-east-1"}
