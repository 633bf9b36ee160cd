"""The commands that show the citation graph, and that look up and refresh the table of laws."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from sensemill.commands.options import (
    DryRunOption,
    JsonOption,
    ReleaseOption,
    SchedulerOption,
    StoreOption,
    WorkersOption,
    build,
    open_store,
    print_json,
)
from sensemill.schemas.errors import SensemillError

commands = typer.Typer()


@commands.command()
def citations(
    ruling: Annotated[str, typer.Argument(metavar="ID", help="A ruling's id, docket or ECLI.")],
    store: StoreOption = None,
    release: ReleaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the rulings of the release that a ruling cites, and those that cite it."""
    from sensemill.citation_graph import cited_by, cites

    snapshot = open_store(store, release).snapshot
    ruling_id = snapshot.ruling_id(ruling)
    sides = {"cites": cites(snapshot, ruling_id), "cited_by": cited_by(snapshot, ruling_id)}
    if as_json:
        listed = {side: list(map(asdict, linked)) for side, linked in sides.items()}
        return print_json({"ruling_id": ruling_id, **listed})
    for verb, linked in zip(("cites", "is cited by"), sides.values(), strict=True):
        noun = "ruling" if len(linked) == 1 else "rulings"
        typer.echo(f"{ruling_id} {verb} {len(linked) or 'no'} {noun} of this release{':' if linked else '.'}")
        for one in linked:
            header = ", ".join(str(part) for part in (one.court, one.date, one.docket) if part)
            typer.echo(f"  {one.ruling_id}  {header}" + f"  ({one.count} times)" * (one.count > 1))


@commands.command()
def laws(
    name: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]", help="An abbreviation or title to look up.")
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Add the laws of the official index, gesetze-im-internet.de.")
    ] = False,
    file: Annotated[
        Path | None, typer.Option(help="Add the laws of a CSV file with the columns abbreviation and title.")
    ] = None,
    language: Annotated[str, typer.Option(help="The language of the name to look up.")] = "de",
    store: StoreOption = None,
    release: ReleaseOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Look a law up, or add to the table of laws and find the citations again."""
    if bool(name) == bool(refresh or file) or (release and not name):
        raise SensemillError(
            "Either look a law up (sensemill laws BGB) or add laws (--refresh, --file FILE)."
        )
    if name:
        return _look_up(" ".join(name), language, store, release, as_json)
    if file:
        from sensemill.tasks.citations.law_table import read_law_file

        read_law_file(file)  # A mistake in it is named before Prefect starts.
    build(
        "laws",
        as_json=as_json,
        dry_run=dry_run,
        store=store,
        workers=workers,
        scheduler=scheduler,
        citations={"refresh_laws": refresh or None, "laws_file": file and str(file.absolute())},
    )


def _look_up(name: str, language: str, store: str | None, release: str | None, as_json: bool) -> None:
    from sensemill.citation_graph import release_finder

    table = release_finder(open_store(store, release).snapshot, language).laws
    if not (law := table.known(name)):
        raise SensemillError(f"The table of laws has no {name!r}. Add to it: sensemill laws --refresh.")
    names = sorted(spelling for spelling, its_law in table.by_spelling.items() if its_law == law != spelling)
    if as_json:
        return print_json({"law": law, "names": names})
    typer.echo("\n  ".join([law, *names]))
