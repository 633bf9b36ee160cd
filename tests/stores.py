"""Building and comparing stores in tests."""

from pathlib import Path

import sensemill
from sensemill.flows.execute import execute
from sensemill.schemas.settings import load_settings
from sensemill.schemas.tables import PUBLIC_TABLES

SAMPLE = Path(sensemill.__file__).parent / "sample"
SAMPLE_SOURCES = {
    "wiki": {"sources": [str(SAMPLE / "wiki.xml")]},
    "rulings": {"sources": [str(SAMPLE / "rulings")]},
}


def build_store(path, command, *, stages=None, dry=False, **overrides):
    """Run a command, or just some `stages` (names or functions), in this process."""
    settings = load_settings(**{"store": str(path), "workers": 0, **overrides})
    return execute(command, settings, dry=dry, stages=stages)


def contents(path, release=None):
    """Every table's rows, in an order that does not depend on how they were built."""
    store = sensemill.open(path, release)
    return {name: sorted(store.table(name).to_pylist(), key=repr) for name in PUBLIC_TABLES}


def files(path):
    return {file: file.stat().st_mtime_ns for file in Path(path).rglob("*") if file.is_file()}
