"""The command that reads Wikipedia."""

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
def wiki(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SRC...",
            help="XML dumps, SQL tables or a Wiktionary: files, folders, archives, addresses, or a name "
            "such as dewiki. With none, the inventory is rebuilt from the stored wiki.",
        ),
    ] = None,
    edits: Annotated[
        str | None,
        typer.Option(help="A CSV file of your own merges, drops and added senses. It is remembered."),
    ] = None,
    allow_shrink: Annotated[
        bool, typer.Option("--allow-shrink", help="Accept a dump that is much smaller than the stored one.")
    ] = False,
    store: StoreOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Turn a Wikipedia dump into paragraphs, senses and examples."""
    build(
        "wiki",
        as_json=as_json,
        dry_run=dry_run,
        store=store,
        workers=workers,
        scheduler=scheduler,
        wiki={"sources": sources or None, "allow_shrink": allow_shrink or None},
        inventory={"edits": edits},
    )
