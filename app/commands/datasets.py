"""The commands that measure the tags and make datasets and gold sets of them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from sensemill.commands.options import JsonOption, ReleaseOption, StoreOption, open_store, print_json
from sensemill.tasks.evaluation.wording import counted, described, notes, percent, trial_name

commands = typer.Typer()

WordOption = Annotated[
    list[str] | None, typer.Option("--word", help="Only this word, in its dictionary form. Repeatable.")
]
CourtOption = Annotated[
    list[str] | None, typer.Option("--court", help="Only this court, such as BGH. Repeatable.")
]
AfterOption = Annotated[str | None, typer.Option(metavar="DATE", help="Decided on or after this day.")]
BeforeOption = Annotated[str | None, typer.Option(metavar="DATE", help="Decided before this day.")]
ProbabilityOption = Annotated[
    float, typer.Option(min=0, max=1, help="Only tags that are at least this probable.")
]

_DISPUTES_SHOWN = 10


@commands.command()
def evaluate(
    model: Annotated[
        str | None, typer.Option(help="`fast`, `context` or `cascade`. Default: the release's.")
    ] = None,
    gold: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="A gold set or a filled-in sample. Repeatable. Default: the wiki's test split.",
        ),
    ] = None,
    grid: Annotated[
        str | None,
        typer.Option(metavar="thesis|FILE", help="Also train and compare the models of this grid."),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, help="Judge a random choice of so many uses. Default for the wiki: 2,000; `fast` 100,000."
        ),
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(
            metavar="CODE", help="The model's language. Default: the gold set's or the largest wiki's."
        ),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The report.")] = Path(
        "sensemill-evaluation.html"
    ),
    release: ReleaseOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure the sense model beside the most frequent sense, and write an HTML report."""
    opened = open_store(store, release)
    results = opened.evaluate(model, gold=gold or None, grid=grid, out=out, limit=limit, language=language)
    if as_json:
        return print_json(results)
    rows = {results["model"]: results, "most frequent sense": results["most_frequent_sense"]}
    for trial in results["study"]:
        rows[f"trial: {trial_name(trial['model'], trial['settings'])}"] = trial
    lines = [f"{percent(row['micro']):>8}{percent(row['macro']):>8}  {name}" for name, row in rows.items()]
    heading = f"Release {opened.release}: {described(results)}"
    typer.echo("\n".join([heading, f"{'micro':>8}{'macro':>8}", *lines, *notes(results), f"Report: {out}"]))


@commands.command()
def dataset(
    out: Annotated[
        Path,
        typer.Option(help="A .parquet, .spacy, .arrow or .jsonl file, or a new folder for the three splits."),
    ],
    format: Annotated[
        str | None, typer.Option(help="Of a folder's files: parquet (default), spacy, arrow or jsonl.")
    ] = None,
    word: WordOption = None,
    court: CourtOption = None,
    after: AfterOption = None,
    before: BeforeOption = None,
    min_probability: ProbabilityOption = 0.0,
    keep_unlisted: Annotated[
        bool, typer.Option("--keep-unlisted", help="Also keep the uses that no listed sense fits.")
    ] = False,
    release: ReleaseOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the sense tags with their text, as data to train on."""
    chosen = open_store(store, release).dataset(
        word=word,
        court=court,
        after=after,
        before=before,
        min_probability=min_probability,
        keep_unlisted=keep_unlisted,
    )
    written = chosen.write(out, format)
    if as_json:
        return print_json(written)
    splits = ", ".join(f"{count:,} {split}" for split, count in written["splits"].items())
    typer.echo(
        f"Wrote {counted(written['uses'], 'use')} of {counted(written['senses'], 'sense')} in "
        f"{counted(written['rulings'], 'ruling')} of release {written['release']} to {out}: {splits}"
    )
    if written["untagged_rulings"]:
        typer.echo(f"Rulings left out for lack of tags: {written['untagged_rulings']:,}. Run: sensemill tag")


@commands.command()
def sample(
    out: Annotated[Path, typer.Option(help="A new .xlsx or .csv file, or .json for Label Studio.")],
    size: Annotated[int, typer.Option(min=1, help="How many uses to draw.")] = 200,
    per_word: Annotated[
        int | None, typer.Option(min=1, help="Draw at most so many uses of each word.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another seed draws another sample.")] = 0,
    word: WordOption = None,
    court: CourtOption = None,
    after: AfterOption = None,
    before: BeforeOption = None,
    min_probability: ProbabilityOption = 0.0,
    release: ReleaseOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Draw uses of ambiguous words from the rulings, for people to label."""
    written = open_store(store, release).sample(
        out,
        size,
        per_word=per_word,
        seed=seed,
        word=word,
        court=court,
        after=after,
        before=before,
        min_probability=min_probability,
    )
    if as_json:
        return print_json(written)
    typer.echo(f"Wrote {counted(written['uses'], 'use')} of {counted(written['words'], 'word')} to {out}")
    if written["interface"]:
        typer.echo(f"Import it into Label Studio, with this labeling interface: {written['interface']}.")
    else:
        typer.echo("Give each labeller a copy. They write a sense's number in the column sense.")
    typer.echo("Then read the answers: sensemill gold FILE...")


@commands.command("gold")
def merge_answers(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Filled-in samples, or exports of Label Studio.")
    ],
    out: Annotated[Path | None, typer.Option(help="Write the gold set to this .jsonl file.")] = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Merge people's answers into a gold set, and say how far they agree. The files are all it needs."""
    from sensemill.labelling import read_gold, write_gold

    gold = (write_gold(files, out) if out else read_gold(files)).figures()
    if as_json:
        return print_json({**gold, "out": out})
    typer.echo("\n".join(_gold_lines(gold)))
    typer.echo(
        f"Wrote {out}. Use it: sensemill evaluate --gold {out}" if out else "Keep it: --out gold.jsonl"
    )


def _gold_lines(gold: dict[str, Any]) -> Iterator[str]:
    disputed = gold["disputed"]

    def figure(value: float | None) -> str:
        return "-" if value is None else f"{value:.2f}"

    yield f"Uses: {gold['uses']:,} settled, {len(disputed):,} disputed, {gold['unanswered']:,} unanswered."
    yield "Answers: " + ", ".join(f"{count:,} by {labeller}" for labeller, count in gold["labellers"].items())
    if agreement := gold["agreement"]:
        yield (
            f"Agreement on {counted(agreement['items'], 'use')}: {percent(agreement['observed'])}; "
            f"Krippendorff's alpha {figure(agreement['alpha'])}, "
            f"within words {figure(agreement['alpha_within_words'])}"
        )
        for pair in agreement["pairs"]:
            yield (
                f"  {' and '.join(pair['labellers'])}: {percent(pair['observed'])} of {pair['items']:,}, "
                f"Cohen's kappa {figure(pair['kappa'])}"
            )
    else:
        yield "No use has two labellers, so there is no agreement to measure."
    for use in disputed[:_DISPUTES_SHOWN]:
        answers = "; ".join(f"{labeller}: {title or 'none'}" for labeller, title in use["answers"].items())
        yield f"Disputed: {use['item'] or use['word']} ({answers})"
    if len(disputed) > _DISPUTES_SHOWN:
        yield "All disputed uses are listed by --json."
