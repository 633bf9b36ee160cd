"""Serving the cron deployments of `sensemill.toml`."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from sensemill.flows.sources import check_sources
from sensemill.infra.prefect_server import prefect_api
from sensemill.infra.store.location import Location
from sensemill.schemas.errors import InputError, SensemillError
from sensemill.schemas.settings import load_settings, settings_file


def serve_schedules(overrides: dict[str, Any], port: int, announce: Callable[[str], None]) -> None:
    """Run until interrupted, and then fail if a schedule's last run did.

    Each run reads `sensemill.toml` anew, in a process of its own.
    """
    settings = load_settings(**overrides)
    if not settings.schedules:
        remedy = 'Add [[schedules]] with name = "nightly" and cron = "0 3 * * *".'
        raise InputError(settings_file(), "names no schedule", remedy)
    for schedule in settings.schedules:
        check_sources(schedule.command, settings)
        if schedule.command in ("run", "wiki", "rulings") and not (
            settings.wiki.sources or settings.rulings.sources
        ):
            raise InputError(
                settings_file(), "names no source to refresh", "Set wiki.sources or rulings.sources."
            )
    os.environ["SENSEMILL_CONFIG"] = (
        str(settings_file().resolve()) if settings_file().exists() else os.devnull
    )
    overrides = {**overrides, "store": Location(settings.store).address}

    from prefect import serve
    from prefect.schedules import Cron
    from prefect.types.entrypoint import EntrypointType

    from sensemill.flows.build import scheduled

    deployments = []
    for schedule in settings.schedules:
        try:
            deployments.append(
                scheduled.to_deployment(
                    schedule.name,
                    schedule=Cron(schedule.cron, timezone=schedule.timezone),
                    parameters={"command": schedule.command, "overrides": overrides},
                    entrypoint_type=EntrypointType.MODULE_PATH,
                )
            )
        except Exception as error:
            cause = f"the schedule {schedule.name!r} is not valid ({' '.join(str(error).split())[:200]})"
            raise InputError(settings_file(), cause, "Correct its name, cron or timezone.") from error
    with prefect_api(scheduling=True, port=port) as url:
        for schedule in settings.schedules:
            announce(f"{schedule.name}: `{schedule.command}` at {schedule.cron} ({schedule.timezone})")
        announce(f"Runs are listed at {url.removesuffix('/api')}. Stop with Ctrl-C.")
        started = datetime.now(UTC)
        # One run at a time: the limit lives in this process, so a dead run cannot keep a slot.
        serve(*deployments, limit=1, print_starting_message=False)  # type: ignore[arg-type]
        for schedule in settings.schedules:
            if failure := _last_failure(schedule.name, started):
                raise SensemillError(f"The last run of {schedule.name} failed. {failure}")


def _last_failure(deployment: str, since: datetime) -> str | None:
    from prefect import get_client
    from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
    from prefect.client.schemas.sorting import FlowRunSort

    ended = {"start_time": {"after_": since}, "state": {"type": {"any_": ["COMPLETED", "FAILED"]}}}
    with get_client(sync_client=True) as client:
        runs = client.read_flow_runs(
            deployment_filter=DeploymentFilter.model_validate({"name": {"any_": [deployment]}}),
            flow_run_filter=FlowRunFilter.model_validate(ended),
            sort=FlowRunSort.START_TIME_DESC,
            limit=1,
        )
    return next((run.state.message for run in runs if run.state and run.state.is_failed()), None)
