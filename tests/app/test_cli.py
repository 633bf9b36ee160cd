import json
import shutil
import sys

import pytest
import typer

import sensemill
from sensemill.cli import cli as application
from tests.layers import numbered
from tests.processes import finished
from tests.stores import SAMPLE, files

COMMANDS = typer.main.get_command(application).commands

RUN_AND_LIST_MODULES = """
import json, sys
from sensemill.cli import cli
for arguments in json.loads(sys.argv[1]):
    assert not cli(arguments, standalone_mode=False), arguments
print(sorted({"prefect", "torch", "distributed"} & sys.modules.keys()))
"""


def test_reading_loads_neither_prefect_nor_torch(sample_store, tmp_path):
    store = shutil.copytree(sample_store, tmp_path / "sensemill-store")
    ruling = sensemill.open(store).table("rulings")["ruling_id"][0].as_py()
    lines = ["--help", "releases", "diff 1 1", "verify", "gc", "export senses --out s.parquet", "search Bahn"]
    lines += [f"similar {ruling}", f"citations {ruling}", *(f"{name} --help" for name in COMMANDS)]
    arguments = json.dumps([line.split() for line in lines])
    code, out, errors = finished(sys.executable, "-c", RUN_AND_LIST_MODULES, arguments, cwd=tmp_path)
    assert (code, errors, out.splitlines()[-1]) == (0, "", "[]")


@pytest.mark.parametrize("name", COMMANDS)
def test_flags_agree(name):
    flags = {flag for parameter in COMMANDS[name].params for flag in parameter.opts}
    assert "--store" in flags
    assert "--json" in flags or name in {"schedule", "serve"}
    assert all(parameter.help for parameter in COMMANDS[name].params)


@pytest.mark.parametrize(
    ("command", "content", "cause"),
    [
        ("wiki", None, "no such file"),
        ("rulings", None, "no such file"),
        ("wiki", (SAMPLE / "wiki.xml").read_bytes()[:9000], "cut off"),
        ("wiki", (SAMPLE / "rulings" / "MUSTER001.xml").read_bytes(), "MediaWiki"),
        ("rulings", (SAMPLE / "wiki.xml").read_bytes(), "sensemill wiki"),
        ("rulings", b"", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line_and_leaves_the_store_alone(
    command, content, cause, cli, store_path, write_rulings, tmp_path
):
    cli("rulings", write_rulings(*numbered(2)), "--store", store_path)
    before, path = files(store_path), tmp_path / "input.xml"
    if content is not None:
        path.write_bytes(content)
    code, out, errors = cli(command, path, "--store", store_path)
    assert (code, out) == (1, "")
    assert errors.count("Error: ") == 1 and str(path) in errors.splitlines()[-1] and cause in errors, errors
    assert files(store_path) == before


def test_the_demo_shows_bahn_in_several_senses(cli, sample_store, tmp_path):
    store = shutil.copytree(sample_store, tmp_path / "demo")
    code, out, errors = cli("demo", "--store", store, "--json")
    assert code == 0, errors
    uses = json.loads(out)["uses"]
    assert len({use["title"] for use in uses}) >= 2
    assert len({use["passage_id"] for use in uses}) == len(uses)
    assert all("[Bahn" in use["context"] for use in uses)


def test_the_demo_spares_a_store_of_real_data(cli, store_path, write_rulings):
    cli("rulings", write_rulings(*numbered(1)), "--store", store_path)
    assert "holds real data" in cli("demo", "--store", store_path)[2]
