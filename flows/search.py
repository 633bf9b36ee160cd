"""The `index` stage: each ruling's terms, and how common each term is."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.flows.layers import Layer, RulingBatch, derive
from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.infra.store.snapshot import Snapshot, sql_in
from sensemill.schemas.digests import digest
from sensemill.schemas.table import Table
from sensemill.schemas.tables.citations import CITATIONS
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.schemas.tables.search import SEARCH_TEXT, TERM_COUNTS
from sensemill.tasks.search.frequencies import count_terms, merge_counts, years_of
from sensemill.tasks.search.rows import search_rows

_COUNTED_CHARACTERS = 8_000_000
"""How much text is counted at a time."""


def index(run: Run) -> None:
    recipe = {"code": code_version("search.rows"), "citations": digest(run.draft.recipe("citations"))}
    derive(run, Layer("index", (SEARCH_TEXT,), recipe, _index_batch, after=("citations",)))
    _count_changed_years(run, digest(recipe, code_version("search.frequencies")))


def _index_batch(batch: RulingBatch) -> dict[Table, pa.Table]:
    where = sql_in("ruling_id", batch.rulings["ruling_id"].to_pylist())
    citations = batch.snapshot.table(CITATIONS, ["passage_id", "ruling_id", "start", "targets"], where)
    return {SEARCH_TEXT: search_rows(batch.rulings, batch.passages, citations)}


def _count_changed_years(run: Run, version: str) -> None:
    view = run.draft.view
    rulings = view.table(RULINGS, ["ruling_id", "date", "characters", "content_key"])
    years = years_of(rulings["date"])
    keys: dict[str, list[str]] = defaultdict(list)
    for year, key in zip(years.tolist(), rulings["content_key"].to_pylist(), strict=True):
        keys[str(year)].append(key)
    recipe = {year: digest(version, sorted(members)) for year, members in keys.items()}
    earlier = run.draft.recipe("term counts") or {}
    if recipe == earlier or (run.dry and run.reports[-1].reasons):
        return
    if not run.reports[-1].reasons and not run.begins("the rulings changed, so terms are counted again"):
        return

    unchanged = pa.array([int(year) for year in recipe if recipe[year] == earlier.get(year)], pa.int16())
    old = view.table(TERM_COUNTS)
    changed = rulings.filter(pc.invert(pc.is_in(pa.array(years, pa.int16()), unchanged)))
    counts = [old.filter(pc.is_in(old["year"], unchanged)), count_terms(_whole_rulings(view, changed))]
    run.draft.replace(TERM_COUNTS, merge_counts(counts))
    run.draft.record("term counts", recipe)


def _whole_rulings(view: Snapshot, rulings: pa.Table) -> Iterator[pa.Table]:
    batches = pc.cumulative_sum(rulings["characters"]).to_numpy() // _COUNTED_CHARACTERS
    for batch in sorted(set(batches.tolist())):
        where = sql_in("ruling_id", rulings["ruling_id"].filter(batches == batch).to_pylist())
        yield view.table(SEARCH_TEXT, ["ruling_id", "date", "terms"], where)
