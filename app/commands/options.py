"""The flags that commands share, and the two ways that a command touches a store."""

import json
import os
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from sensemill.flows.summary import Summary
    from sensemill.store import Store

StoreOption = Annotated[
    str | None, typer.Option("--store", help="A folder or an s3:// address. Default: sensemill-store.")
]
ReleaseOption = Annotated[
    str | None, typer.Option("--release", help="A release's number or name. Default: the latest.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what would be done and why.")]
WorkersOption = Annotated[
    int | None, typer.Option("--workers", min=0, help="Local worker processes. Default: one per core.")
]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", help="The address of a Dask scheduler to use instead.")
]


def open_store(store: str | None, release: str | None = None) -> "Store":
    from sensemill.store import open

    return open(store, release)


def print_json(value: Any) -> None:
    typer.echo(json.dumps(value, indent=2, ensure_ascii=False, default=str))


def build(command: str, *, as_json: bool = False, dry_run: bool = False, **overrides: Any) -> "Summary":
    """Run a command as a Prefect flow and print its summary.

    `overrides` are settings, nested as in `sensemill.toml`; None stands for a flag that was not given.
    """
    summary = run_flow(command, dry_run, overrides)
    if as_json:
        print_json(summary.as_json())
    else:
        typer.echo(summary.as_text())
    return summary


def run_flow(command: str, dry_run: bool, overrides: dict[str, Any]) -> "Summary":
    from sensemill.flows.sources import check_sources
    from sensemill.flows.stages import modules_of
    from sensemill.infra.prefect_server import prefect_api
    from sensemill.schemas.settings import load_settings

    settings = load_settings(**overrides)
    # A typo need not wait for Prefect to start, but a server of the user's own should see every failure.
    if dry_run or "PREFECT_API_URL" not in os.environ:
        check_sources(command, settings)
    if dry_run:
        from sensemill.flows.execute import execute

        return execute(command, settings, dry=True)
    with prefect_api(preload=["sensemill.flows.build", *modules_of(command), "distributed", "polars"]):
        from sensemill.flows.build import build as flow

        return flow.with_options(name=f"sensemill-{command}")(command, overrides)
