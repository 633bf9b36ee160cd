"""`similar`, `map` and `serve`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sensemill.commands.options import JsonOption, ReleaseOption, StoreOption, open_store, print_json
from sensemill.schemas.errors import InputError

if TYPE_CHECKING:
    from sensemill.tasks.similar.model import ClusterMap

commands = typer.Typer()

RulingArgument = Annotated[str, typer.Argument(metavar="ID", help="A ruling's id, ECLI or docket.")]
SectionOption = Annotated[
    str | None,
    typer.Option(help="Compare one section, such as reasons or authority_position. Default: whole rulings."),
]
LimitOption = Annotated[int, typer.Option(min=1, help="How many neighbours.")]


@commands.command()
def similar(
    ruling: RulingArgument,
    section: SectionOption = None,
    limit: LimitOption = 500,
    store: StoreOption = None,
    release: ReleaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the rulings most similar to one ruling, by cosine."""
    neighbours = open_store(store, release).similar(ruling, section=section, limit=limit)
    if as_json:
        return print_json([asdict(neighbour) for neighbour in neighbours])
    if not neighbours:
        typer.echo("No other ruling to compare it with.")
    for rank, found in enumerate(neighbours, 1):
        about = "  ".join(str(part) for part in (found.ruling_id, found.date, found.name) if part)
        typer.echo(
            f"{rank:>3}  {found.score:.3f}  {about}\n{'':12}{' '.join((found.title or '').split())[:100]}"
        )


@commands.command("map")
def map_(
    ruling: RulingArgument,
    out: Annotated[Path, typer.Option(help="The HTML file to write.")] = Path("map.html"),
    section: SectionOption = None,
    limit: LimitOption = 500,
    dimensions: Annotated[int, typer.Option(min=2, max=3, help="The dimensions of the projection.")] = 2,
    language: Annotated[str, typer.Option(help="The language of the file's own words: en or de.")] = "en",
    store: StoreOption = None,
    release: ReleaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Cluster a ruling's neighbours, and plot them in one interactive HTML file."""
    from rich.console import Console

    from sensemill.export import written_whole

    if out.suffix.lower() not in (".html", ".htm") or out.is_dir():
        raise InputError(out, "a map is an HTML file", "Give --out a name that ends in .html.")
    opened = open_store(store, release)
    with Console(stderr=True).status("Mapping. The first map after installing takes longer."):
        found = opened.map(ruling, section=section, limit=limit, dimensions=dimensions)
    with written_whole(out) as path:
        path.write_text(found.html(language), encoding="utf-8")
    if as_json:
        return print_json({"release": opened.release, "out": out, **asdict(found)})
    typer.echo(f"{_describe(found)}\nWrote {out}")


@commands.command()
def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. The page has no login: others can read the store.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 picks a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A further host name that browsers may use; can be repeated.")
    ] = None,
    store: StoreOption = None,
    release: Annotated[
        str | None, typer.Option(help="Stay on this release. Default: follow the latest.")
    ] = None,
) -> None:
    """Serve the search page and its JSON API, read-only."""
    from sensemill.web.server import run_server

    opened = open_store(store, release)
    run_server(opened, pinned=release not in (None, "latest"), host=host, port=port, names=allow_host or [])


def _describe(found: "ClusterMap") -> str:
    loose = sum(not point.cluster for point in found.points)
    lines = [f"{len(found.points)} rulings, {len(found.clusters)} clusters, {loose} rulings in none"]
    for cluster in found.clusters:
        statutes = f" ({', '.join(cluster.statutes)})" if cluster.statutes else ""
        lines.append(f"{cluster.number:>3}  {cluster.size:>4} rulings  {', '.join(cluster.terms)}{statutes}")
    return "\n".join(lines)
