"""The citations stage, and the graph that joins citations to the rulings they cite."""

from collections.abc import Iterator

import pyarrow as pa

from sensemill.flows.layers import Layer, RulingBatch, derive
from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.digests import digest
from sensemill.schemas.facts import languages_with
from sensemill.schemas.table import Table
from sensemill.schemas.tables.citations import CITATION_GRAPH, CITATIONS
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.tasks.citations.american import has_eyecite
from sensemill.tasks.citations.finder import finder_of
from sensemill.tasks.citations.graph import CITATION_COLUMNS, RULING_COLUMNS, Directory
from sensemill.tasks.citations.rows import citation_rows

_EDGES_PER_FILE = 200_000


def citations(run: Run) -> None:
    recipe = {"code": code_version("citations.rows"), "eyecite": has_eyecite()}
    derive(run, Layer("citations", (CITATIONS,), recipe, _find, shard_characters=16_000_000))


def _find(batch: RulingBatch) -> dict[Table, pa.Table]:
    known = languages_with("citations.toml")
    return {
        CITATIONS: citation_rows(
            batch.rulings, batch.passages, lambda language: finder_of(language) if language in known else None
        )
    }


def graph(run: Run) -> None:
    """Join the stored citations to the rulings. A ruling that arrives late is linked with no new extraction."""
    view = run.draft.view
    if not view.rows(RULINGS) and run.draft.recipe("graph") is None:
        run.begins(None, after=("rulings", "citations"))
        return
    recipe = {
        "code": code_version("citations.graph"),
        "rulings": digest(sorted(view.table(RULINGS, ["content_key"])["content_key"].to_pylist())),
        "citations": digest(run.draft.recipe("citations")),
    }
    if run.begins(run.outdated("graph", recipe), after=("rulings", "citations")):
        run.draft.replace(CITATION_GRAPH, _edges(run, view))
        run.draft.record("graph", recipe)


def _edges(run: Run, view: Snapshot) -> Iterator[pa.Table]:
    directory = Directory(view.batches(RULINGS, RULING_COLUMNS))
    with run.progress("graph", unit="citations") as advance:

        def cases() -> Iterator[pa.RecordBatch]:
            done = 0
            for batch in view.batches(CITATIONS, CITATION_COLUMNS, "kind = 'case'"):
                yield batch
                advance(done := done + batch.num_rows)

        for batch in cases():
            directory.learn_reporters(batch)
        waiting: list[pa.Table] = []
        for batch in cases():
            waiting.append(directory.edges(batch))
            if sum(map(len, waiting)) >= _EDGES_PER_FILE:
                yield pa.concat_tables(waiting)
                waiting = []
        if waiting:
            yield pa.concat_tables(waiting)
