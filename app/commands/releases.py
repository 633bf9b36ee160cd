"""The commands that list, compare, export, check and prune releases."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sensemill.commands.options import (
    DryRunOption,
    JsonOption,
    ReleaseOption,
    StoreOption,
    open_store,
    print_json,
)

if TYPE_CHECKING:
    from sensemill.infra.store.location import Location

commands = typer.Typer()

_SHOWN = 10


def _location(store: str | None) -> "Location":
    from sensemill.infra.store.location import Location
    from sensemill.schemas.settings import load_settings

    return Location(load_settings(store=store).store)


@commands.command()
def releases(store: StoreOption = None, as_json: JsonOption = False) -> None:
    """List the releases, oldest first."""
    from sensemill.flows.summary import row_counts
    from sensemill.infra.store import catalog

    location = _location(store)
    names = catalog.release_names(location)
    listed = [
        {
            "release": manifest.number,
            "names": [name for name, number in names.items() if number == manifest.number],
            **manifest.model_dump(mode="json", include={"created", "command", "encoder", "inputs"}),
            "models": {name: model.id for name, model in manifest.models.items()},
            "rows": row_counts(manifest),
        }
        for manifest in catalog.all_releases(location)
    ]
    if as_json:
        return print_json(listed)
    shown = ("senses", "rulings", "sense_tags", "embeddings", "rejects")
    typer.echo(f"{'release':>7}  {'created':<20}  {'command':<9}{''.join(f'{n:>12}' for n in shown)}  names")
    for one in listed:
        counts = "".join(f"{one['rows'][name]:>12,}" for name in shown)
        line = (
            f"{one['release']:>7}  {one['created']}  {one['command']:<9}{counts}  {', '.join(one['names'])}"
        )
        typer.echo(line.rstrip())


@commands.command("name")
def name_release(
    name: Annotated[str, typer.Argument(help="Letters, digits, . _ and -, such as `2027-q1`.")],
    release: ReleaseOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give a release a name. `gc` keeps named releases."""
    from sensemill.infra.store import catalog
    from sensemill.infra.store.leases import Lease

    location = _location(store)
    catalog.require_store(location)
    with Lease(location, "build") as lease:
        lease.acquire(blocked_by={"gc"})
        number = catalog.find_release(location, release).number
        catalog.name_release(location, number, name)
    if as_json:
        return print_json({"release": number, "name": name})
    typer.echo(f"Release {number} is now named {name}.")


@commands.command()
def unname(
    name: Annotated[str, typer.Argument(help="The name to remove.")],
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take a name away from its release."""
    from sensemill.infra.store.catalog import remove_name

    remove_name(_location(store), name)
    if as_json:
        return print_json({"name": name})
    typer.echo(f"No release is named {name} any more.")


@commands.command()
def diff(
    before: Annotated[str, typer.Argument(metavar="A", help="The older release's number or name.")],
    after: Annotated[str, typer.Argument(metavar="B", help="The newer release.")] = "latest",
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the rows, rulings, senses and models that changed between two releases."""
    from sensemill.infra.store.diff import diff as compare

    changes = compare(open_store(store, before).snapshot, open_store(store, after).snapshot)
    if as_json:
        return print_json(asdict(changes))
    lines = [
        f"  {name:<19}{rows.before:>11,} -> {rows.after:<11,} "
        f"{rows.added:,} added, {rows.removed:,} removed, {rows.changed:,} changed"
        for name, rows in changes.tables.items()
    ]
    for kind in ("rulings", "senses", "models", "inputs"):
        for how, names in asdict(getattr(changes, kind)).items():
            more = f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else ""
            lines += [f"  {kind} {how}: {', '.join(names[:_SHOWN])}{more}"] if names else []
    if changes.encoder:
        lines.append(f"  encoder: {' -> '.join(name or 'none' for name in changes.encoder)}")
    typer.echo("\n".join([f"From release {changes.before} to {changes.after}:", *(lines or ["  no change"])]))


@commands.command()
def export(
    table: Annotated[str, typer.Argument(help="A table, or `all` for a Hugging Face dataset folder.")],
    out: Annotated[Path, typer.Option(help="A .parquet, .arrow or .jsonl file; for `all`, a new folder.")],
    encoder: Annotated[str | None, typer.Option(help="Export this encoder's vectors.")] = None,
    release: ReleaseOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a table to a file, or a whole release to a folder."""
    opened = open_store(store, release)
    rows = opened.export(table, out, encoder=encoder)
    if as_json:
        return print_json({"release": opened.release, "out": out, "rows": rows})
    written = ", ".join(f"{count:,} {name}" for name, count in rows.items()) or "no rows"
    typer.echo(f"Wrote {written} of release {opened.release} to {out}")


@commands.command()
def verify(
    release: Annotated[str | None, typer.Option(help="A release's number or name. Default: all.")] = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Read every row and model of the releases and check them. Exits with 1 on a fault."""
    from sensemill.infra.store.checks import store_problems

    checked, problems = store_problems(_location(store), release)
    if as_json:
        print_json({"ok": not problems, "releases": checked, "problems": problems})
    else:
        typer.echo("\n".join(problems) or f"No fault in {len(checked)} release{'s' * (len(checked) != 1)}.")
    raise typer.Exit(bool(problems))


@commands.command()
def gc(
    keep: Annotated[
        int | None, typer.Option(min=1, help="Keep only this many newest releases, and the named ones.")
    ] = None,
    store: StoreOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Delete the files that no release needs. Releases go only with `--keep`."""
    from sensemill.infra.store.cleanup import collect_garbage

    collected = collect_garbage(_location(store), keep, dry_run)
    if as_json:
        print_json({**asdict(collected), "dry_run": dry_run})
    elif collected.busy:
        typer.echo("Another command is writing to the store, so nothing was deleted. Run gc again later.")
    else:
        typer.echo(
            f"{'Would delete' if dry_run else 'Deleted'} {len(collected.releases)} releases "
            f"and {collected.files:,} files ({collected.bytes / 1e6:,.1f} MB)."
        )


@commands.command()
def withdraw(
    ruling: Annotated[str, typer.Argument(metavar="ID", help="The ruling's id, ECLI or docket.")],
    store: StoreOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Erase a recalled ruling from every release, for good. No refresh brings it back."""
    from sensemill.infra.store.withdrawal import withdraw as erase

    withdrawn = erase(_location(store), ruling, dry_run)
    if as_json:
        return print_json({**asdict(withdrawn), "dry_run": dry_run})
    numbers = ", ".join(map(str, withdrawn.releases)) or "none"
    verb = "Would withdraw" if dry_run else "Withdrew"
    typer.echo(f"{verb} {', '.join(withdrawn.ruling_ids)}. Releases that held it: {numbers}.")
    typer.echo(f"Models that learned from it: {', '.join(withdrawn.models) or 'none'}.")
