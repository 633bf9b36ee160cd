"""A build in a process of its own, which can be told to die, or to pause, at a chosen point.

usage: python -m tests.faults.driver OPTIONS_AS_JSON
"""

import json
import os
import signal
import sys
import time
from functools import partial
from pathlib import Path

from sensemill.flows import execute, shards
from sensemill.infra.store import commits, draft, staging
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.settings import load_settings
from tests.layers import length_stage, text_lengths

POINTS = {
    "rows written": (staging, "write_rows"),
    "shard finished": (shards, "stage"),
    "table committed": (commits._Attempt, "_advance"),
    "model stored": (draft.Draft, "put_model"),
    "release checked": (draft, "publishing_problems"),
    "release written": (draft.Location, "create"),
}


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def die_after(point, calls):
    owner, name = POINTS[point]
    original = getattr(owner, name)

    def counted(*arguments, **keywords):
        nonlocal calls
        result = original(*arguments, **keywords)
        calls -= 1
        if not calls:
            die()
        return result

    setattr(owner, name, counted)


def lengths_after(signal_file, action, batch):
    """The first call anywhere leaves `signal_file`, and dies or waits until the file is gone."""
    path = Path(signal_file)
    if "r3" in batch.rulings["ruling_id"][0].as_py() and not path.with_suffix(".seen").exists():
        path.touch()
        path.with_suffix(".seen").touch()
        if action == "die":
            die()
        while path.exists():
            time.sleep(0.05)
    return text_lengths(batch)


def main(settings, stages=None, kill=None, kill_after_stage=None, interrupt=None):
    if kill:
        die_after(*kill)

    def runner(run, name, stage):
        execute.run_stage(run, name, stage)
        if name == kill_after_stage:
            die()

    lengths = length_stage(partial(lengths_after, *interrupt) if interrupt else text_lengths)
    stages = stages and [lengths if stage == "lengths" else stage for stage in stages]
    try:
        summary = execute.execute(
            "run", load_settings(**{"workers": 0, **settings}), stages=stages, runner=runner
        )
    except SensemillError as error:
        sys.exit(str(error))
    print(json.dumps(summary.as_json()))


if __name__ == "__main__":
    from tests.faults import driver  # Workers import functions by their module's name.

    driver.main(**json.loads(sys.argv[1]))
