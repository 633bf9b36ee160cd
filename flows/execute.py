"""Running a command's stages and publishing the result as one release. Prefect is not needed here."""

import time
from collections.abc import Callable, Sequence

from sensemill.flows.run import Run
from sensemill.flows.stages import COMMANDS, stage_function
from sensemill.flows.summary import Summary, summarise
from sensemill.infra.cluster import Cluster
from sensemill.infra.store.draft import Draft, SupersededError
from sensemill.infra.store.location import Location
from sensemill.schemas.addresses import without_secrets
from sensemill.schemas.errors import StoreError
from sensemill.schemas.release import StageReport
from sensemill.schemas.settings import Settings
from sensemill.schemas.tables import PUBLIC_TABLES

Stage = Callable[[Run], None]

_NOT_RECORDED = {"store", "workers", "scheduler", "schedules", "downloads"}


def run_stage(run: Run, name: str, stage: Stage) -> None:
    report = StageReport(name=name)
    run.reports.append(report)
    before, started = dict(run.draft.manifest.tables), time.perf_counter()
    run.draft.give_way()
    stage(run)
    report.seconds = round(time.perf_counter() - started, 2)
    manifest = run.draft.manifest
    changed = {state.name for key, state in manifest.tables.items() if state != before.get(key)}
    report.rows = {name: manifest.rows(table) for name, table in PUBLIC_TABLES.items() if name in changed}


def execute(
    command: str,
    settings: Settings,
    *,
    dry: bool = False,
    stages: Sequence[str | Stage] | None = None,
    runner: Callable[[Run, str, Stage], None] = run_stage,
) -> Summary:
    """Run the command's stages, or the given ones.

    If another run publishes first, start again on top of its release. Finished shards are reused.
    """
    steps = [
        (stage, stage_function(stage)) if isinstance(stage, str) else (stage.__name__, stage)
        for stage in stages or COMMANDS[command]
    ]
    with Cluster(settings) as cluster:
        while True:
            run = Run(command, settings, Draft(Location(settings.store)), cluster, dry)
            finished = False
            try:
                for name, stage in steps:
                    runner(run, name, stage)
                published = not dry and run.draft.is_changed
                if published:
                    _publish(run)
                finished = True
                return summarise(run, published)
            except SupersededError:
                continue
            except (OSError, ValueError, RuntimeError, StoreError) as error:
                if run.draft.is_superseded:  # The other run has tidied away shards that both had taken.
                    continue
                if "No space left" not in str(error) and "quota exceeded" not in str(error):
                    raise
                raise StoreError(
                    f"{settings.store}: the disk is full. Free space and run again; finished work is kept."
                ) from error
            finally:
                run.close(finished)


def _publish(run: Run) -> None:
    manifest = run.draft.manifest
    manifest.command = run.command
    manifest.settings = without_secrets(run.settings.model_dump(mode="json", exclude=_NOT_RECORDED))
    manifest.stages = run.reports
    run.draft.publish()
