import pyarrow as pa
import pytest

import sensemill
from sensemill.flows.layers import Layer, derive
from sensemill.infra.store.checks import store_problems
from sensemill.infra.store.location import Location
from sensemill.schemas.errors import StoreError
from sensemill.schemas.tables.citations import CITATIONS
from tests.layers import length_stage, numbered, stale_vectors, text_lengths


@pytest.fixture
def read(build, write_rulings):
    return lambda records: build(
        "rulings", stages=["rulings"], rulings={"sources": [write_rulings(*records)]}
    )


def counting(seen, before=lambda: None):
    def work(batch):
        before()
        seen.extend(batch.rulings["ruling_id"].to_pylist())
        return text_lengths(batch)

    return work


def test_a_rerun_does_only_the_missing_shards(read, build, store_path):
    read(numbered(10))
    first, second = [], []

    def stop_after_six():
        if len(first) == 6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build("embed", stages=[length_stage(counting(first, stop_after_six))])
    assert sensemill.open(store_path).table("embeddings").num_rows == 0
    build("embed", stages=[length_stage(counting(second))])
    assert len(second) == 4
    assert sensemill.open(store_path).table("embeddings")["ruling_id"].to_pylist() == first + second


def test_a_new_recipe_redoes_the_layer_and_names_the_cause(read, build):
    read(numbered(3))
    build("embed", stages=[length_stage()])
    seen = []
    summary = build("embed", stages=[length_stage(counting(seen), version=2)])
    assert (summary.stages[0].reasons, len(seen), summary.rows["embeddings"]) == (["version changed"], 3, 3)


def test_a_refresh_during_a_backfill_never_leaves_an_old_vector(read, build, store_path):
    read(numbered(4))
    seen = []

    def refresh_once():
        if len(seen) == 2:
            read(numbered(4, r0="Ein ganz neuer, längerer Text."))

    build("embed", stages=[length_stage(counting(seen, refresh_once))])
    store = sensemill.open(store_path)
    assert (store.release, store.table("embeddings").num_rows, stale_vectors(store)) == (3, 4, [])
    assert len(seen) == 5
    assert store_problems(Location(store_path))[1] == []


def test_a_span_outside_its_text_publishes_nothing(read, build, store_path):
    read(numbered(1))

    def work(batch):
        row = {**batch.passages.to_pylist()[0], "start": 0, "end": 999, "kind": "law", "targets": []}
        return {CITATIONS: pa.Table.from_pylist([row], CITATIONS.schema)}

    def broken(run):
        derive(run, Layer("broken", (CITATIONS,), {}, work))

    with pytest.raises(StoreError, match="outside its passage"):
        build("citations", stages=[broken])
    assert sensemill.open(store_path).release == 1


def test_many_small_shards_become_few_files(build, write_rulings, store_path):
    build("run", stages=["rulings", length_stage()], rulings={"sources": [write_rulings(*numbered(20))]})
    store = sensemill.open(store_path)
    assert (store.table("embeddings").num_rows, stale_vectors(store)) == (20, [])
    assert len(list(store_path.glob("tables/embeddings.*/data/*"))) == 1
