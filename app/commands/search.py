"""The command that searches rulings."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from sensemill.commands.options import JsonOption, ReleaseOption, StoreOption, open_store, print_json

if TYPE_CHECKING:
    from rich.text import Text

    from sensemill.search_results import Hit, Results
    from sensemill.search_senses import QueryWord

commands = typer.Typer()


@commands.command()
def search(
    query: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY", help='Words, citations, dockets and "exact phrases".'),
    ] = None,
    sense: Annotated[
        list[str] | None,
        typer.Option(metavar="TITLE", help="Keep rulings with this sense, by title or id. Repeatable."),
    ] = None,
    show: Annotated[
        str, typer.Option(metavar="kept|hidden|all", help="Which side of --sense to list.")
    ] = "kept",
    granularity: Annotated[
        float | None, typer.Option(min=0, max=1, help="Lower values merge similar senses.")
    ] = None,
    court: Annotated[str | None, typer.Option(help="A court, such as BGH.")] = None,
    after: Annotated[str | None, typer.Option(metavar="DATE", help="Decided on or after this day.")] = None,
    before: Annotated[str | None, typer.Option(metavar="DATE", help="Decided before this day.")] = None,
    section: Annotated[str | None, typer.Option(help="Search one section only, such as headnote.")] = None,
    law: Annotated[str | None, typer.Option(help='Rulings that cite a law: BGB or "§ 823 BGB".')] = None,
    vectors: Annotated[
        bool | None,
        typer.Option("--vectors/--no-vectors", help="Without vectors, full text alone: starts sooner."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many hits to list.")] = 10,
    offset: Annotated[int, typer.Option(min=0, help="How many hits to skip.")] = 0,
    store: StoreOption = None,
    release: ReleaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Search the rulings by words, meaning, citations and senses."""
    from sensemill.schemas.errors import SensemillError
    from sensemill.search_senses import query_senses

    text = " ".join(query or [])
    filters = {"court": court, "after": after, "before": before, "section": section, "law": law}
    if not (text.strip() or sense or any(filters.values())):
        raise SensemillError(
            'There is nothing to search for. Give some words or a filter: sensemill search "Bahn".'
        )
    opened = open_store(store, release)
    words = query_senses(opened.snapshot, opened.settings, text, granularity)
    words = list({word.word: word for word in words}.values())
    senses = _with_merged(sense or [], words)
    results = opened.search(
        text, limit=limit, offset=offset, senses=senses, show=show, vectors=vectors, **filters
    )
    if as_json:
        print_json(
            {"release": opened.release, **results.as_json(), "words": [asdict(word) for word in words]}
        )
    else:
        _print(results, words, offset, show)


def _with_merged(typed: list[str], words: list["QueryWord"]) -> list[str]:
    """A sense stands for all that the granularity has merged with it."""
    choices = [choice for word in words for choice in word.senses]
    groups = {
        name.lower(): choice.sense_ids for choice in choices for name in (choice.title, *choice.sense_ids)
    }
    return [sense for name in typed for sense in groups.get(name.lower(), [name])]


def _print(results: "Results", words: list["QueryWord"], offset: int, show: str) -> None:
    from rich.console import Console

    console = Console(highlight=False, markup=False, emoji=False)
    for number, hit in enumerate(results, offset + 1):
        heading = ", ".join(str(part) for part in (hit.court, hit.date, hit.docket) if part)
        title = _printable(f"{number}. {heading + '  ' * bool(heading)}{hit.ruling_id}")
        console.print(title, style="bold", soft_wrap=True)
        for line in _excerpt(hit).wrap(console, console.width - 3):
            line.rstrip()
            console.print("  ", line, soft_wrap=True)
        console.print()
    amount = f"{'At least ' * results.is_capped}{results.total:,} hit{'s' * (results.total != 1)}"
    summary = f"{amount}." if results.total else "No hits."
    if results.hidden and show == "kept":
        hidden = f"{'at least ' * results.hides_more}{results.hidden:,}"
        summary += f" The sense filter hides {hidden}; list them with --show hidden."
    console.print(summary, soft_wrap=True)
    for word in words:
        console.print(f"\n{word.word} has these senses; choose one with --sense TITLE:", soft_wrap=True)
        for choice in word.senses:
            count = "" if choice.count is None else f" ({choice.count:,} ruling{'s' * (choice.count != 1)})"
            console.print(_printable(f"  {choice.title}{count}: {choice.gloss}"), soft_wrap=True)


def _printable(text: str) -> str:
    """Text from a source must not be able to send commands to the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _excerpt(hit: "Hit") -> "Text":
    from rich.text import Text

    passage = hit.passage
    text = Text(_printable(passage.text))
    for start, end in passage.highlights:
        text.stylize("bold underline", start, end)
    place = passage.section + ("" if passage.margin_number is None else f" {passage.margin_number}")
    return Text.assemble((f"[{place}] ", "dim"), "… " * bool(passage.start), text, " …" * passage.is_cut)
