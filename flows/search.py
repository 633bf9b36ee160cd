"""The `index` stage: each ruling's terms, and how common each term is."""

import pyarrow as pa

from sensemill.flows.layers import Layer, RulingBatch, derive
from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.infra.store.snapshot import sql_in
from sensemill.schemas.digests import digest
from sensemill.schemas.table import Table
from sensemill.schemas.tables.citations import CITATIONS
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.schemas.tables.search import SEARCH_TEXT, TERM_COUNTS
from sensemill.tasks.search.frequencies import count_terms, sample_of
from sensemill.tasks.search.rows import search_rows


def index(run: Run) -> None:
    recipe = {"code": code_version("search.rows"), "citations": digest(run.draft.recipe("citations"))}
    derive(run, Layer("index", (SEARCH_TEXT,), recipe, _index_batch, after=("citations",)))
    _count(run, digest(recipe, code_version("search.frequencies")))


def _index_batch(batch: RulingBatch) -> dict[Table, pa.Table]:
    where = sql_in("ruling_id", batch.rulings["ruling_id"].to_pylist())
    citations = batch.snapshot.table(CITATIONS, ["passage_id", "ruling_id", "start", "targets"], where)
    return {SEARCH_TEXT: search_rows(batch.rulings, batch.passages, citations)}


def _count(run: Run, version: str) -> None:
    view = run.draft.view
    sample = sample_of(view.table(RULINGS, ["ruling_id", "characters", "content_key"]))
    recipe = {"code": version, "sample": digest(sample["content_key"].to_pylist())}
    has_nothing_to_count = not sample.num_rows and not view.rows(TERM_COUNTS)
    if has_nothing_to_count or not run.outdated("term counts", recipe):
        return
    if not run.reports[-1].reasons:
        run.begins("terms are counted again")
    if not run.dry:
        where = sql_in("ruling_id", sample["ruling_id"].to_pylist())
        run.draft.replace(TERM_COUNTS, count_terms(view.table(SEARCH_TEXT, ["ruling_id", "terms"], where)))
        run.draft.record("term counts", recipe)
