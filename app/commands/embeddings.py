"""The command that embeds, backfills and switches encoders."""

from typing import Annotated

import typer

from sensemill.commands.options import (
    DryRunOption,
    JsonOption,
    SchedulerOption,
    StoreOption,
    WorkersOption,
    build,
)

commands = typer.Typer()


@commands.command()
def embed(
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="A sentence-transformers model's name or folder. Default: the release's own."
        ),
    ] = None,
    revision: Annotated[
        str | None, typer.Option(help="The model's commit, tag or branch. Default: the one used so far.")
    ] = None,
    exact: Annotated[
        bool | None,
        typer.Option("--exact/--no-exact", help="Compute in 32 bits, as sentence-transformers does; slower."),
    ] = None,
    drop: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Remove an earlier encoder's vectors. Repeatable."),
    ] = None,
    store: StoreOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Embed whatever an encoder has not embedded yet, and make it the one that readers see."""
    build(
        "embed",
        as_json=as_json,
        dry_run=dry_run,
        store=store,
        workers=workers,
        scheduler=scheduler,
        embeddings={"encoder": encoder, "revision": revision, "exact": exact, "drop": drop or None},
    )
