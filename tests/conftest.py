"""Fixtures that build real stores, without Prefect or Dask unless a test asks for them."""

import json
import os

import pytest
from filelock import FileLock


@pytest.fixture(scope="session", autouse=True)
def _isolated_settings(tmp_path_factory):
    """Keep a developer's own settings and Prefect server out of the tests."""
    home = tmp_path_factory.mktemp("home")
    (home / "sensemill.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("SENSEMILL_", "PREFECT_API"))]:
            patch.delenv(name)
        patch.setenv("SENSEMILL_CONFIG", str(home / "sensemill.toml"))
        patch.setenv("PREFECT_HOME", str(home / "prefect"))
        yield


@pytest.fixture(scope="session")
def sample_store(tmp_path_factory, _isolated_settings):
    """The whole `run` on the bundled sample, built once for all workers. Copy it before writing to it."""
    from tests.stores import SAMPLE_SOURCES, build_store

    folder = tmp_path_factory.getbasetemp()
    path = (folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) / "sample-store"
    with FileLock(path.with_suffix(".lock")):
        if not (path / "releases").exists():
            build_store(path, "run", **SAMPLE_SOURCES)
    return path


@pytest.fixture
def store_path(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def build(store_path):
    """`build("rulings", rulings={"sources": [...]})` runs a command on `store_path`."""
    from tests.stores import build_store

    return lambda command, **options: build_store(store_path, command, **options)


@pytest.fixture
def write_rulings(tmp_path):
    """`write_rulings({"id": "a", "text": "..."})` writes JSON Lines and gives the path as text."""

    def write(*records, name="rulings.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = (json.dumps({"language": "de", **record}, ensure_ascii=False) + "\n" for record in records)
        path.write_text("".join(lines), encoding="utf-8")
        return str(path)

    return write


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command line in this process, without Prefect or Dask. Gives exit code, output and errors."""
    from sensemill.cli import main
    from sensemill.commands import options, pipeline
    from sensemill.flows.execute import execute
    from sensemill.flows.sources import check_sources
    from sensemill.schemas.settings import load_settings

    def run_flow(command, dry_run, overrides):
        settings = load_settings(**{**overrides, "workers": 0})
        check_sources(command, settings)
        return execute(command, settings, dry=dry_run)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["sensemill", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    for module in (options, pipeline):
        monkeypatch.setattr(module, "run_flow", run_flow)
    return run
