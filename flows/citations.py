"""The citations stage with its table of laws, and the graph that joins citations to the rulings they cite."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.flows.layers import Layer, RulingBatch, derive
from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.infra.downloads.laws import fetch_laws
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.digests import digest
from sensemill.schemas.facts import languages_with
from sensemill.schemas.table import Table
from sensemill.schemas.tables.citations import CASE_REFERENCES, CITATION_GRAPH, CITATIONS, LAWS
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.tasks.citations.american import INSTALL_HINT, has_eyecite
from sensemill.tasks.citations.finder import finder_of
from sensemill.tasks.citations.law_table import law_rows, law_table, named_laws, read_law_file
from sensemill.tasks.citations.rows import case_references, citation_rows

_JOINED_ROWS = 30_000


def citations(run: Run) -> None:
    laws = _current_laws(run)
    view = run.draft.view
    languages = set(pc.unique(view.table(RULINGS, ["language"])["language"]).to_pylist())
    recipe = {
        "code": code_version("citations.rows", "citations.law_table"),
        "laws": digest(laws.to_pydict()),
        # Installing the extra must not have a German store's citations found again.
        "without eyecite": "en" in languages and not has_eyecite(),
    }
    derive(run, Layer("citations", (CITATIONS, CASE_REFERENCES), recipe, _find, shard_characters=16_000_000))
    if run.reports[-1].reasons and "en" in languages and not has_eyecite():
        run.note(INSTALL_HINT)
    if run.reports[-1].reasons and (unknown := languages.difference(languages_with("citations.toml"))):
        run.note(f"Citations are not looked for in these languages: {', '.join(sorted(unknown))}.")


def _current_laws(run: Run) -> pa.Table:
    """Bring the table of laws up to date with the sources that the settings name."""
    settings, stored = run.settings.citations, run.draft.view.table(LAWS)
    rows = stored.to_pylist()
    if settings.laws_file:
        own = law_rows(read_law_file(Path(settings.laws_file).expanduser()), "file")
        rows = [*(row for row in rows if row["source"] != "file"), *own]
    if settings.refresh_laws and run.dry:
        run.begins("the index of laws would be read")
    elif settings.refresh_laws:
        with run.progress("laws", unit="laws") as advance:
            folder = run.downloads_folder("laws")
            headers, failed = fetch_laws(settings.laws_url, folder, run.settings.downloads, advance)
        if failed:
            run.note(f"{failed:,} laws of the index could not be read. The next refresh tries them again.")
        # A repealed law leaves the index, but older rulings still cite it.
        rows += law_rows(headers, "index")
    laws = law_table(rows)
    if not laws.equals(stored) and run.begins("the table of laws changed"):
        run.draft.replace(LAWS, laws)
    return laws


def _find(batch: RulingBatch) -> dict[Table, pa.Table]:
    laws = batch.snapshot.table(LAWS)
    languages = set(batch.rulings["language"].to_pylist()).intersection(languages_with("citations.toml"))
    finders = {language: finder_of(language, named_laws(laws, language)) for language in languages}
    rows = citation_rows(batch.rulings, batch.passages, finders)
    return {CITATIONS: rows, CASE_REFERENCES: case_references(rows)}


def graph(run: Run) -> None:
    """Join the stored citations to the rulings, so that a late ruling is linked with no new extraction."""
    view, after = run.draft.view, ("rulings", "citations")
    if not view.rows(RULINGS) and run.draft.recipe("graph") is None:
        run.begins(None, after)
        return
    recipe = {
        "code": code_version("citations.graph"),
        "rulings": digest(sorted(view.table(RULINGS, ["content_key"])["content_key"].to_pylist())),
        "citations": digest(run.draft.recipe("citations")),
    }
    if run.begins(run.outdated("graph", recipe), after):
        _update_edges(run, view)
        run.draft.record("graph", recipe)


def _update_edges(run: Run, view: Snapshot) -> None:
    """All edges are joined again, which is quick. Only those of rulings whose edges differ are written."""
    from sensemill.tasks.citations.graph import RULING_COLUMNS, Directory, changed_rulings

    directory = Directory(view.table(RULINGS, RULING_COLUMNS))
    directory.learn_reporters(_pieces(run, view, CASE_REFERENCES))
    edges = map(directory.edges, _pieces(run, view, CASE_REFERENCES))
    if not view.rows(CITATION_GRAPH):
        run.draft.replace(CITATION_GRAPH, edges)
    elif changed := changed_rulings(_pieces(run, view, CITATION_GRAPH), edges):
        is_changed = pc.field("ruling_id").isin(changed)
        references = _pieces(run, view, CASE_REFERENCES, is_changed)
        run.draft.update(CITATION_GRAPH, delete=("ruling_id", changed))
        run.draft.update(CITATION_GRAPH, map(directory.edges, references))


def _pieces(run: Run, view: Snapshot, table: Table, kept: pc.Expression | None = None) -> Iterator[pa.Table]:
    """A table in pieces of even size, however small its nightly fragments are."""
    waiting: list[pa.RecordBatch] = []
    for batch in view.batches(table, [name for name in table.schema.names if name != "content_key"]):
        run.draft.give_way()
        waiting.append(batch if kept is None else batch.filter(kept))
        if sum(map(len, waiting)) >= _JOINED_ROWS:
            yield pa.Table.from_batches(waiting)
            waiting = []
    if waiting:
        yield pa.Table.from_batches(waiting)
