"""The commands that train the sense models and tag the rulings."""

from typing import Annotated, Literal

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

Kind = Literal["fast", "context", "cascade"]
BudgetOption = Annotated[
    int | None,
    typer.Option(min=0, help="The most windows of a ruling that `cascade` has the transformer read."),
]


@commands.command()
def train(
    model: Annotated[
        Kind | None, typer.Option(help="The model to make the default. `fast` builds no other.")
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A transformer's name or folder. Default: by the language."),
    ] = None,
    budget: BudgetOption = None,
    accept_worse: Annotated[
        bool, typer.Option("--accept-worse", help="Use the new model even if it is clearly worse.")
    ] = False,
    store: StoreOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Train the sense models on the wiki's examples, and adapt them to the rulings."""
    senses = {"model": model, "budget": budget, "accept_worse": accept_worse or None}
    build(
        "train",
        as_json=as_json,
        dry_run=dry_run,
        store=store,
        workers=workers,
        scheduler=scheduler,
        senses={**senses, "context": {"encoder": encoder}},
    )


@commands.command()
def tag(
    model: Annotated[
        Kind | None, typer.Option(help="The model to tag with from now on. Default: the release's own.")
    ] = None,
    budget: BudgetOption = None,
    store: StoreOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Tag the ambiguous words of the rulings that have no tags by this model yet."""
    build(
        "tag",
        as_json=as_json,
        dry_run=dry_run,
        store=store,
        workers=workers,
        scheduler=scheduler,
        senses={"model": model, "budget": budget},
    )
