import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import sensemill
from sensemill.flows import rulings as rulings_flow
from sensemill.infra.downloads import files as files_module
from sensemill.schemas.errors import InputError
from tests.layers import length_stage, numbered, stale_vectors
from tests.stores import build_store, contents, files

STAGES = ["rulings", length_stage()]


@pytest.fixture
def read(build):
    def read(*sources, dry=False, **options):
        return build("rulings", stages=STAGES, dry=dry, rulings={"sources": sources, **options})

    return read


def texts(store_path):
    return dict(sensemill.open(store_path).scan("passages").select("ruling_id", "text").collect().rows())


def reasons(store_path):
    return sensemill.open(store_path).table("rejects")["reason"].to_pylist()


def test_a_run_with_no_change_writes_nothing(read, write_rulings, store_path):
    source = write_rulings(*numbered(3))
    assert read(source).release == 1
    before = files(store_path)
    summary = read(source)
    assert (summary.published, summary.release) == (False, 1)
    assert files(store_path) == before


def test_a_changed_ruling_costs_only_itself(read, write_rulings, store_path):
    read(write_rulings(*numbered(4)))
    summary = read(write_rulings(*numbered(4, r2="Ganz anders.")))
    assert [stage.reasons for stage in summary.stages] == [
        ["1 of 4 records are new or changed"],
        ["1 of 4 rulings to do"],
    ]
    assert texts(store_path)["rulings:r2"] == "Ganz anders."
    assert not stale_vectors(sensemill.open(store_path))
    assert "Der Zug 2 fuhr ab." in sensemill.open(store_path, 1).table("passages")["text"].to_pylist()


def test_a_changed_text_loses_its_old_vector_even_if_nothing_embeds_it(
    read, build, write_rulings, store_path
):
    read(write_rulings(*numbered(2)))
    build("rulings", stages=["rulings"], rulings={"sources": [write_rulings(*numbered(2, r1="Neu."))]})
    assert sensemill.open(store_path).table("embeddings")["ruling_id"].to_pylist() == ["rulings:r0"]


def test_new_labels_recompute_nothing(read, write_rulings, store_path):
    read(write_rulings({"id": "a", "text": "Ein Text."}))
    summary = read(write_rulings({"id": "a", "text": "Ein Text.", "labels": ["x"]}))
    assert summary.stages[1].reasons == []
    assert sensemill.open(store_path).table("rulings")["labels"].to_pylist() == [["x"]]


def test_sources_add_up_and_keep_equal_ids_apart(read, write_rulings, store_path):
    read(write_rulings({"id": "1", "text": "Erstes."}, name="a/data.jsonl"))
    read(write_rulings({"id": "1", "text": "Zweites."}, name="b/data.jsonl"))
    assert texts(store_path) == {"data:1": "Erstes.", "data-2:1": "Zweites."}


def test_a_copied_source_doubles_nothing(read, write_rulings, store_path, tmp_path):
    source = write_rulings(*numbered(3))
    read(source)
    read(str(shutil.copy(source, tmp_path / "copy.jsonl")))
    assert len(texts(store_path)) == 3
    assert reasons(store_path) == []


def test_a_source_can_be_removed(read, write_rulings, store_path):
    first, second = write_rulings(*numbered(2)), write_rulings({"id": "x", "text": "Bleibt."}, name="b.jsonl")
    read(first, second)
    read(remove=[first])
    assert texts(store_path) == {"b:x": "Bleibt."}
    assert list(sensemill.open(store_path).manifest.inputs) == [second]


def test_a_repeated_id_is_rejected_until_the_first_leaves(read, write_rulings, store_path):
    first, second = {"id": "a", "text": "Erstes."}, {"id": "a", "text": "Zweites."}
    read(write_rulings(first, second))
    assert texts(store_path) == {"rulings:a": "Erstes."}
    assert "is already that of" in reasons(store_path)[0]
    read(write_rulings(second))
    assert (texts(store_path), reasons(store_path)) == ({"rulings:a": "Zweites."}, [])


def test_one_bad_record_costs_one_record(read, write_rulings, store_path):
    source = write_rulings(*numbered(2))
    lines = Path(source).read_text().splitlines()
    Path(source).write_text("\n".join([lines[0], '{"id": "broken", "text', lines[1]]) + "\n")
    assert read(source).rows["rejects"] == 1
    assert len(texts(store_path)) == 2


def test_a_shared_ecli_is_reported_and_overwrites_nothing(read, write_rulings, store_path):
    ecli = "ECLI:DE:XX:2020:1"
    records = [{"id": n, "text": f"Text {n}.", "ecli": ecli, "docket": f"{n} A 1/20"} for n in "12"]
    assert ecli in read(write_rulings(*records)).stages[0].notes[0]
    assert len(texts(store_path)) == 2


def test_a_ruling_that_left_its_source_leaves_the_release(read, write_rulings, store_path):
    read(write_rulings(*numbered(10)))
    assert read(write_rulings(*numbered(9))).rows["embeddings"] == 9
    assert "rulings:r9" not in texts(store_path)


def test_a_shrunken_source_needs_confirming(read, write_rulings, store_path):
    read(write_rulings(*numbered(10)))
    with pytest.raises(InputError, match=r"shrank from 10 to 8.*--allow-shrink"):
        read(write_rulings(*numbered(8)))
    assert sensemill.open(store_path).release == 1
    assert read(write_rulings(*numbered(8)), allow_shrink=True).rows["rulings"] == 8


def test_an_empty_source_publishes_nothing(read, write_rulings, store_path):
    read(write_rulings(*numbered(2)))
    before = files(store_path)
    with pytest.raises(InputError, match=r"rulings\.jsonl"):
        read(write_rulings(), allow_shrink=True)
    assert files(store_path) == before


def test_a_dry_run_says_why_and_writes_nothing(read, write_rulings, store_path):
    summary = read(write_rulings(*numbered(2)), dry=True)
    assert [stage.reasons for stage in summary.stages] == [
        ["2 of 2 records are new or changed"],
        ["follows rulings"],
    ]
    assert not store_path.exists()


def test_much_text_becomes_several_bounded_shards(read, write_rulings, store_path, monkeypatch):
    monkeypatch.setattr(rulings_flow, "SHARD_BYTES", 1000)
    monkeypatch.setattr("sensemill.infra.store.draft._MOST_UNMERGED", 10)
    read(write_rulings(*({"id": str(n), "text": f"{n} " + "Wort " * 200} for n in range(10))))
    assert sensemill.open(store_path).table("passages")["text"].num_chunks == 10


RECORDS = st.lists(
    st.tuples(st.sampled_from("abc"), st.sampled_from(["Eins.", "Zwei Worte."])), min_size=1, max_size=4
)


@settings(max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(history=st.lists(RECORDS, min_size=2, max_size=4))
def test_any_history_of_refreshes_equals_a_clean_build(history, write_rulings, tmp_path_factory):
    refreshed, clean = tmp_path_factory.mktemp("refreshed"), tmp_path_factory.mktemp("clean")
    for records in history:
        source = write_rulings(*({"id": name, "text": text} for name, text in records))
        build_store(refreshed, "rulings", stages=STAGES, rulings={"sources": [source], "allow_shrink": True})
    build_store(clean, "rulings", stages=STAGES, rulings={"sources": [source]})
    assert contents(refreshed) == contents(clean)


def test_a_moved_source_keeps_its_ids(read, write_rulings, store_path):
    old = write_rulings(*numbered(6), name="export-01.jsonl")
    read(old)
    Path(old).unlink()
    summary = read(write_rulings(*numbered(6, r1="Neu.")[1:], name="export-02.jsonl"))
    assert (len(texts(store_path)), texts(store_path)["export-01:r1"]) == (6, "Neu.")
    assert f"--remove {old}" in summary.as_text()
    read(remove=[old])
    assert sorted(texts(store_path)) == [f"export-01:r{n}" for n in range(1, 6)]
    assert not read(remove=[old]).published


def test_a_removed_source_never_lends_its_ids(read, write_rulings, store_path):
    read(first := write_rulings({"id": "1", "text": "Eins."}, name="a/data.jsonl"))
    read(remove=[first])
    read(write_rulings({"id": "1", "text": "Ein anderes."}, name="b/data.jsonl"))
    assert list(texts(store_path)) == ["data-2:1"]


def test_a_store_inside_its_source_is_not_read(read, write_rulings, tmp_path):
    write_rulings(*numbered(2))
    assert read(str(tmp_path)).rows["rejects"] == 0
    assert not read(str(tmp_path)).published


def test_an_address_is_recorded_without_its_secrets(read, write_rulings, store_path, tmp_path, monkeypatch):
    path = Path(write_rulings(*numbered(2), {"id": "broken"}))
    asked = []
    monkeypatch.setattr(files_module, "download", lambda url, *_: asked.append(url) or path)
    address = "https://me:hunter2@127.0.0.1/r.jsonl?court=BGH&token={}"
    read(address.format("hunter3"))
    assert not read(address.format("renewed")).published
    assert asked[0] == address.format("hunter3")
    store = sensemill.open(store_path)
    assert "hunter" not in f"{store.manifest} {store.table('records')} {store.table('rejects')}"
    assert list(store.manifest.inputs) == ["https://127.0.0.1/r.jsonl?court=BGH&token="]
