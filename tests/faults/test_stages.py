"""One run is killed after each of its stages in turn."""

import json
import signal
import sys

from sensemill.flows.stages import COMMANDS
from sensemill.infra.store.checks import store_problems
from sensemill.infra.store.location import Location
from tests.encoders import save_encoder
from tests.processes import ROOT, finished
from tests.stores import SAMPLE_SOURCES, build_store, contents


def test_a_kill_at_every_stage(store_path, tmp_path):
    encoder = str(save_encoder(tmp_path / "encoder"))
    settings = {**SAMPLE_SOURCES, "senses": {"model": "fast"}, "embeddings": {"encoder": encoder}}
    kills = [{"kill_after_stage": stage} for stage in COMMANDS["run"]]
    kills.insert(COMMANDS["run"].index("train"), {"kill": ["model stored", 1]})
    for kill in kills:
        options = json.dumps({"settings": {**settings, "store": str(store_path)}, **kill})
        code, _, errors = finished(sys.executable, "-m", "tests.faults.driver", options, cwd=ROOT)
        assert code == -signal.SIGKILL, (kill, errors)
        assert not (store_path / "releases").exists()
    summary = build_store(store_path, "run", **settings)
    resumed = {stage.name for stage in summary.stages if any("interrupted" in note for note in stage.notes)}
    assert resumed >= {"wiki", "citations", "tag", "embed"}
    build_store(tmp_path / "clean", "run", **settings)
    assert contents(store_path) == contents(tmp_path / "clean")
    assert store_problems(Location(store_path)) == ([1], [])
