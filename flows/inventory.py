"""The inventory stage: each stored wiki gives its senses and their examples."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.flows.sense_models import TAG_LAYER
from sensemill.schemas.digests import digest
from sensemill.schemas.table import Table
from sensemill.schemas.tables.accounts import REJECTS
from sensemill.schemas.tables.senses import SENSE_TAGS
from sensemill.schemas.tables.wiki import (
    EXAMPLES,
    SENSE_IDS,
    SENSES,
    WIKI_PAGES,
    WIKI_PARAGRAPHS,
    WIKI_SQL,
    WIKTIONARY_SENSES,
)
from sensemill.tasks.inventory.edit_file import Edit, read_edits

if TYPE_CHECKING:
    import polars as pl

BATCH_BYTES = 192 << 20
"""Each batch is joined with the whole inventory, so small ones are slow."""
EXAMPLES_PER_FILE = 100_000
_EDITS = "inventory-edits"


def inventory(run: Run) -> None:
    languages = run.draft.view.partitions(WIKI_PAGES)
    if not languages:
        run.lacks("The store has no wiki. Read one first: sensemill wiki dewiki", after=["wiki"])
        if run.draft.view.partitions(WIKTIONARY_SENSES):
            run.note("A Wiktionary only adds senses. Read the Wikipedia of its language too.")
        return
    settings, edits = run.settings.inventory, _edits(run, languages)
    for language in languages:
        own_edits = [edit for edit in edits if edit.language == language]
        recipe = {
            "wiki": digest(run.draft.recipe(f"wiki.{language}"), run.draft.recipe(f"wiki_sql.{language}")),
            "wiktionary": digest(run.draft.recipe(f"wiktionary.{language}") if settings.wiktionary else None),
            "edits": digest(own_edits),
            "inventory": settings.model_dump(mode="json", exclude={"edits", "wiktionary"}),
            "code": code_version("inventory.builder"),
        }
        if run.begins(run.outdated(f"inventory.{language}", recipe), after=["wiki"]):
            _build(run, language, own_edits)
            run.draft.record(f"inventory.{language}", recipe)
            _drop_tags_of_lost_senses(run)


def _drop_tags_of_lost_senses(run: Run) -> None:
    view = run.draft.view
    if not view.rows(SENSE_TAGS) or run.command == "run":  # `run` goes on to tag everything anew.
        return
    used = {one for batch in view.batches(SENSE_TAGS, ["sense_id"]) for one in batch[0].unique().to_pylist()}
    if lost := used - {None, *view.table(SENSES, ["sense_id"])["sense_id"].to_pylist()}:
        run.draft.update(SENSE_TAGS, delete=("sense_id", lost), per_ruling=True)
        run.draft.manifest.recipes.pop(TAG_LAYER, None)
        run.note(f"The tags of {len(lost):,} senses left with them. Run sensemill train, then sensemill tag.")


def _edits(run: Run, languages: list[str]) -> list[Edit]:
    """The release keeps the file's path and rows, so that a refresh without either undoes nothing."""
    given, kept = run.settings.inventory.edits, run.draft.recipe(_EDITS)
    if given == "" or not (given or kept):
        run.draft.manifest.recipes.pop(_EDITS, None)
        return []
    if kept and not given and not Path(kept["path"]).exists():
        return [Edit(*row) for row in kept["rows"]]
    kept = kept or {}
    path = Path(given or kept["path"]).expanduser().resolve()
    # A file without languages stays with the wiki that it was written for, when another is added.
    implied = kept.get("languages") if kept.get("path") == str(path) else None
    edits = read_edits(path, implied or languages)
    run.draft.record(_EDITS, {"path": str(path), "rows": edits, "languages": implied or languages})
    return edits


def _build(run: Run, language: str, edits: list[Edit]) -> None:
    import polars as pl

    from sensemill.tasks.inventory.builder import Inventory, StoredWiki

    view, settings = run.draft.view, run.settings.inventory
    meanings = pl.DataFrame(
        view.table(WIKTIONARY_SENSES.part(language), where=None if settings.wiktionary else "false")
    )
    paragraphs, pages, sql = (
        partial(_frames, run, table.part(language)) for table in (WIKI_PARAGRAPHS, WIKI_PAGES, WIKI_SQL)
    )
    history = pl.DataFrame(view.table(SENSE_IDS.part(language)))
    built = Inventory(StoredWiki(language, paragraphs, pages, sql, meanings, history), settings, edits)
    examples = (
        part.to_arrow() for found in built.examples() for part in found.iter_slices(EXAMPLES_PER_FILE)
    )
    run.draft.replace(EXAMPLES.part(language), examples)
    senses = built.senses().select(SENSES.schema.names)
    run.draft.replace(SENSES.part(language), senses.to_arrow())
    run.draft.replace(SENSE_IDS.part(language), built.history.to_arrow())
    rejects = [
        {"source": f"the edit '{edit}'", "reason": "the inventory has no such word or sense"}
        for edit in built.unmatched_edits
    ]
    run.draft.replace(REJECTS.part(f"inventory-{language}"), REJECTS.from_rows(rejects))
    listings, words = len(built.pages.disambiguations), senses["word"].n_unique()
    run.note(f"{language}: {listings:,} disambiguation pages, {words:,} words, {len(senses):,} senses.")
    if not listings:
        run.note("If the dump lacks its templates, name them in inventory.disambiguation_templates.")
    if rejects:
        run.note(
            f"{len(rejects)} of your edits fit no sense, such as {rejects[0]['source']}. See the rejects."
        )


def _frames(run: Run, table: Table, columns: Sequence[str], where: str | None) -> Iterator["pl.DataFrame"]:
    """Stream a table as large frames; at least one, even if it is empty."""
    import polars as pl

    view, done = run.draft.view, 0
    batches: list[pa.RecordBatch] = []
    size = 0
    with run.progress("inventory", None if where else view.rows(table), "rows") as advance:
        for batch in view.batches(table, columns, where):
            batches.append(batch)
            advance(done := done + batch.num_rows)
            if (size := size + batch.nbytes) >= BATCH_BYTES:
                frame, batches, size = pl.DataFrame(pa.Table.from_batches(batches)), [], 0
                yield frame
    yield pl.DataFrame(pa.Table.from_batches(batches, view.schema(table, columns)))
