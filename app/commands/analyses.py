"""The analyses that read a release: `pretrain`, `relations`, `enrich` and `standard`."""

import json
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sensemill.commands.options import DryRunOption, JsonOption, ReleaseOption, StoreOption, build

if TYPE_CHECKING:
    from sensemill.flows.summary import Summary

commands = typer.Typer()

TaxonomyOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="SKOS (.ttl, .nt, .rdf), or a CSV file of ids and parents."),
]
OutOption = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Where the results go. Default: sensemill-<command>.")
]
LanguageOption = Annotated[
    str | None, typer.Option(metavar="CODE", help="The language to work in. Default: the most frequent one.")
]


def _analyse(
    command: str, flags: dict[str, Any], store: str | None, release: str | None, dry_run: bool, as_json: bool
) -> "Summary":
    """The release is fixed here, or a nightly run that publishes meanwhile would restart a long training."""
    from sensemill.infra.store.catalog import latest_release
    from sensemill.infra.store.location import Location
    from sensemill.schemas.settings import load_settings

    settings = load_settings(store=store, analyses={command: flags, "release": release})
    fixed = settings.analyses.release or latest_release(Location(settings.store)).number or None
    analyses = {command: flags, "release": fixed}
    return build(command, as_json=as_json, dry_run=dry_run, store=store, analyses=analyses)


@commands.command()
def pretrain(
    objective: Annotated[
        str | None,
        typer.Option(help="`words` (default) trains a BERT; `citations` tunes a sentence encoder."),
    ] = None,
    size: Annotated[
        str | None, typer.Option(help="Of a new BERT: tiny (default), mini, small or base.")
    ] = None,
    base: Annotated[
        str | None, typer.Option("--from", metavar="MODEL", help="Continue this model: a name or a folder.")
    ] = None,
    before: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="Train only on rulings dated before this day.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the text.")] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, help="Stop after this many batches at the latest.")
    ] = None,
    category: Annotated[
        str | None, typer.Option(metavar="FIELD", help="What the probe groups rulings by, such as chamber.")
    ] = None,
    controls: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The probe's fact and fiction, as JSON Lines.")
    ] = None,
    language: LanguageOption = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="The model's folder. Default: sensemill-pretrain or sensemill-encoder."
        ),
    ] = None,
    store: StoreOption = None,
    release: ReleaseOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Train a language model on the rulings, or tune a sentence encoder on their citations."""
    flags = {
        "objective": objective,
        "size": size,
        "base": base,
        "before": before,
        "epochs": epochs,
        "steps": steps,
        "category": category,
        "controls": controls,
        "language": language,
        "out": out,
    }
    _analyse("pretrain", flags, store, release, dry_run, as_json)


@commands.command()
def relations(
    taxonomy: TaxonomyOption = None,
    grid: Annotated[
        bool, typer.Option("--grid", help="Also run TF-IDF, Doc2Vec and BERT by four classifiers.")
    ] = False,
    pairs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Predict for these rulings: a CSV of `first`, `second`."),
    ] = None,
    out: OutOption = None,
    store: StoreOption = None,
    release: ReleaseOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Tell from their text how two rulings relate in a taxonomy, and propose missing links."""
    flags = {"taxonomy": taxonomy, "grid": grid or None, "pairs": pairs, "out": out}
    _analyse("relations", flags, store, release, dry_run, as_json)


@commands.command()
def enrich(
    taxonomy: TaxonomyOption = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The least similarity of a proposal. Default: 0.8.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="The sentence encoder: a model's name or folder.")
    ] = None,
    language: LanguageOption = None,
    out: OutOption = None,
    store: StoreOption = None,
    release: ReleaseOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Propose new concepts for a taxonomy, from the rulings' terms and the sense inventory."""
    flags = {
        "taxonomy": taxonomy,
        "threshold": threshold,
        "encoder": encoder,
        "language": language,
        "out": out,
    }
    _analyse("enrich", flags, store, release, dry_run, as_json)


@commands.command()
def standard(
    phrases: Annotated[
        Path | None,
        typer.Argument(
            help="Groups of phrases (.jsonl, .csv, .txt). Default: the store's similar headnotes."
        ),
    ] = None,
    corpus: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A folder or archive of topical texts. Default: the rulings."),
    ] = None,
    similarity: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The least cosine within a group of headnotes. Default: 0.8."),
    ] = None,
    language: LanguageOption = None,
    out: OutOption = None,
    store: StoreOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    release: ReleaseOption = None,
) -> None:
    """Of several phrases that mean the same, pick those that say it best."""
    flags = {"phrases": phrases, "corpus": corpus, "similarity": similarity, "language": language, "out": out}
    summary = _analyse("standard", flags, store, release, dry_run, as_json)
    if not (as_json or dry_run):
        with Path(summary.results["standards"]).open(encoding="utf-8") as lines:
            for group in map(json.loads, islice(lines, 5)):
                typer.echo(f"Group {group['id'][:40]}: {next(iter(group['standard']), 'no standard')}")
