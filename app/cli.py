"""The `sensemill` command."""

import gc
import os
import sys

import typer

from sensemill.commands import (
    analyses,
    citations,
    datasets,
    embeddings,
    pipeline,
    releases,
    search,
    senses,
    web,
    wiki,
)
from sensemill.schemas.errors import SensemillError, one_line

cli = typer.Typer(
    help="Turn Wikipedia and court rulings into versioned, sense-annotated datasets.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
for _panel, _modules in {
    "Build": (pipeline, wiki, citations, embeddings),
    "Senses": (senses, datasets),
    "Look things up": (search, web),
    "The store": (releases,),
    "Analyses": (analyses,),
}.items():
    for _module in _modules:
        for _command in _module.commands.registered_commands:
            _command.rich_help_panel = _panel
        cli.add_typer(_module.commands)


def main() -> None:
    gc.set_threshold(50_000)  # The default makes large imports a fifth slower.
    try:
        cli()
    except (SensemillError, OSError) as error:
        if os.environ.get("SENSEMILL_TRACEBACK"):
            raise
        typer.echo(f"Error: {one_line(error)}", err=True)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
