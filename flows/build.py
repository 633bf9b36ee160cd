"""The Prefect flow: one task per stage, and the summary as an artifact."""

import sys
from datetime import datetime
from typing import Any

from prefect import flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE

from sensemill.flows.execute import Stage, execute, run_stage
from sensemill.flows.run import Run
from sensemill.flows.sources import check_sources
from sensemill.flows.summary import Summary
from sensemill.infra.store.draft import SupersededError
from sensemill.schemas.errors import one_line
from sensemill.schemas.settings import load_settings


@flow(name="sensemill", flow_run_name="{command}", persist_result=False)
def build(command: str = "run", overrides: dict[str, Any] | None = None) -> Summary:
    """Run a command's stages and publish one release. `overrides` has the shape of `sensemill.toml`."""
    settings = load_settings(**overrides or {})
    check_sources(command, settings)
    summary = execute(command, settings, runner=_run_as_task)
    # Indented, so that Markdown shows file names as they are.
    text = "\n".join(f"    {line}" for line in summary.as_text().splitlines())
    create_markdown_artifact(text, key=f"sensemill-{command}", description="What the run did")
    return summary


@flow(name="sensemill", flow_run_name="{command}", persist_result=False)
def scheduled(command: str = "run", overrides: dict[str, Any] | None = None) -> None:
    """`build` for a process of its own, whose output is the run's summary or its cause of failure."""
    print(f"{datetime.now():%Y-%m-%d %H:%M:%S} sensemill {command}", flush=True)
    try:
        print(build.fn(command, overrides).as_text(), flush=True)
    except Exception as error:
        print(f"Error: {one_line(error)}", file=sys.stderr, flush=True)
        raise


def _run_as_task(run: Run, name: str, stage: Stage) -> None:
    @task(name=name, cache_policy=NO_CACHE, persist_result=False)
    def step() -> bool:
        try:
            run_stage(run, name, stage)
        except SupersededError:  # Not a failure, so Prefect should not show one.
            return False
        return True

    if not step():
        raise SupersededError
