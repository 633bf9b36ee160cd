"""The commands that run the whole graph, and the one that reads rulings."""

from typing import Annotated

import typer

from sensemill.commands.options import (
    DryRunOption,
    JsonOption,
    SchedulerOption,
    StoreOption,
    WorkersOption,
    build,
    open_store,
    print_json,
    run_flow,
)

commands = typer.Typer()

_RULING_SOURCE = "A file, folder, archive or URL, or `rii` for the German federal courts."
AllowShrinkOption = Annotated[
    bool, typer.Option("--allow-shrink", help="Accept a source that lost more than a tenth of its rulings.")
]


@commands.command()
def run(
    wiki: Annotated[
        list[str] | None, typer.Option(metavar="SRC", help="A dump, or a name such as `dewiki`. Repeatable.")
    ] = None,
    rulings: Annotated[
        list[str] | None, typer.Option(metavar="SRC", help=f"{_RULING_SOURCE} Repeatable.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="The sentence encoder: a model's name or folder.")
    ] = None,
    allow_shrink: AllowShrinkOption = False,
    store: StoreOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Run every stage that has work to do, and publish the result as one release."""
    build(
        "run",
        as_json=as_json,
        dry_run=dry_run,
        store=store,
        workers=workers,
        scheduler=scheduler,
        wiki={"sources": wiki or None},
        rulings={"sources": rulings or None, "allow_shrink": allow_shrink or None},
        embeddings={"encoder": encoder},
    )


@commands.command()
def rulings(
    sources: Annotated[list[str] | None, typer.Argument(metavar="SRC...", help=_RULING_SOURCE)] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="SRC", help="Leave this source's rulings out from now on.")
    ] = None,
    allow_shrink: AllowShrinkOption = False,
    store: StoreOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Read rulings into passages, citations and the search index."""
    if remove:
        from sensemill.flows.rulings import require_unlisted

        require_unlisted(remove)
    build(
        "rulings",
        as_json=as_json,
        dry_run=dry_run,
        store=store,
        workers=workers,
        scheduler=scheduler,
        rulings={
            "sources": sources or ([] if remove else None),
            "remove": remove or None,
            "allow_shrink": allow_shrink or None,
        },
    )


@commands.command()
def demo(
    store: Annotated[str, typer.Option(help="Where to build the demo's store.")] = "sensemill-demo",
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run everything on a small invented sample, and show "Bahn" in its different senses."""
    from sensemill.demo import sample_settings, tagged_uses

    summary = run_flow("run", False, {"store": store, "workers": workers, **sample_settings(store)})
    uses = tagged_uses(open_store(store), "Bahn")
    if as_json:
        return print_json({**summary.as_json(), "uses": uses})
    typer.echo(f'{summary.as_text()}\n\n"Bahn" in the invented rulings:')
    for use in uses:
        typer.echo(f"  {use['title']:<22} {use['probability']:4.0%}  {use['context']}")


@commands.command()
def schedule(
    port: Annotated[int, typer.Option(help="The port of the Prefect server, if one has to be started.")] = 0,
    store: StoreOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Serve the cron schedules of sensemill.toml until interrupted."""
    from sensemill.flows.schedule import serve_schedules

    serve_schedules({"store": store, "workers": workers, "scheduler": scheduler}, port, typer.echo)
