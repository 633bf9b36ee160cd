import json
from concurrent.futures import ThreadPoolExecutor

import lance
import polars as pl
import pytest

import sensemill
from sensemill.infra.store import catalog
from sensemill.infra.store.checks import store_problems
from sensemill.infra.store.cleanup import collect_garbage
from sensemill.infra.store.commits import Change, commit
from sensemill.infra.store.diff import diff
from sensemill.infra.store.draft import Draft, SupersededError
from sensemill.infra.store.location import Location
from sensemill.infra.store.staging import write_rows
from sensemill.schemas.errors import SensemillError, StoreError
from sensemill.schemas.tables import PUBLIC_TABLES
from sensemill.schemas.tables.accounts import REJECTS
from tests.layers import length_stage, numbered, text_lengths
from tests.stores import contents, files


def rejects(*sources):
    return REJECTS.from_rows([{"source": source, "reason": "test"} for source in sources])


@pytest.fixture
def location(store_path):
    return Location(store_path)


@pytest.fixture
def three_releases(build, write_rulings):
    for records in (numbered(3), numbered(3, r1="Neu."), numbered(4, r1="Neuer.")):
        build("rulings", stages=["rulings", length_stage()], rulings={"sources": [write_rulings(*records)]})


def test_a_table_that_the_release_lacks_reads_as_empty(three_releases, store_path):
    store = sensemill.open(store_path)
    for name in ("senses", "sense_tags", "rejects"):
        assert store.table(name).equals(PUBLIC_TABLES[name].schema.empty_table())
        assert store.scan(name).collect().shape == (0, len(PUBLIC_TABLES[name].columns))
    with pytest.raises(SensemillError, match="Try passages"):
        store.table("pasages")


def test_a_scan_filters_projects_and_limits(three_releases, store_path):
    passages = sensemill.open(store_path).scan("passages")
    assert passages.filter(pl.col("text") == "Neuer.").select("ruling_id").collect().item() == "rulings:r1"
    assert passages.filter(pl.col("text") != "Neuer.").head(2).collect().height == 2
    assert passages.select(pl.len()).collect().item() == 4


def test_of_two_drafts_only_one_is_published(location):
    first, second = Draft(location), Draft(location)
    first.replace(REJECTS, rejects("first"))
    second.replace(REJECTS, rejects("second"))
    first.publish()
    with pytest.raises(SupersededError):
        second.publish()
    assert sensemill.open(location.address).table("rejects")["source"].to_pylist() == ["first"]
    first.close(), second.close()


def test_concurrent_commits_each_get_exactly_their_own_rows(location):
    location.initialise()
    uri = location.table_uri("rejects")
    base = commit(uri, REJECTS, Change(None, write_rows(location, REJECTS, rejects("kept", "old")))).version

    def change(name):
        added = write_rows(location, REJECTS, rejects(name))
        return commit(uri, REJECTS, Change(base, added, ["source = 'old'"])).version

    with ThreadPoolExecutor(4) as pool:
        versions = dict(zip("abcdefgh", pool.map(change, "abcdefgh"), strict=True))
    for name, version in versions.items():
        assert lance.dataset(uri, version=version).to_table()["source"].to_pylist() == ["kept", name]


def test_a_release_whose_file_is_missing_is_not_published(location, store_path):
    draft = Draft(location)
    draft.replace(REJECTS, rejects("a"))
    next(store_path.glob("tables/rejects/data/*")).unlink()
    with pytest.raises(StoreError, match="is missing"):
        draft.publish()
    draft.close()
    assert catalog.release_numbers(location) == []


def test_a_newer_format_is_refused(three_releases, store_path, location):
    (store_path / "store.json").write_text(json.dumps({"format": 99}))
    for use in (
        lambda: sensemill.open(store_path),
        lambda: Draft(location),
        lambda: collect_garbage(location),
    ):
        with pytest.raises(StoreError, match=r"format 99.*Upgrade"):
            use()


def test_a_folder_with_other_files_is_not_made_a_store(tmp_path):
    (tmp_path / "models").mkdir()
    with pytest.raises(StoreError, match="holds other files"):
        Draft(Location(tmp_path))


def test_names_open_releases_and_never_move(three_releases, store_path, location):
    catalog.name_release(location, 1, "first")
    assert sensemill.open(store_path, "first").release == 1
    for name in ("first", "12", "latest", "../x"):
        with pytest.raises(StoreError):
            catalog.name_release(location, 2, name)


def test_diff_counts_rows_by_key(three_releases, store_path):
    changes = diff(sensemill.open(store_path, 1).snapshot, sensemill.open(store_path, 3).snapshot)
    passages = changes.tables["passages"]
    assert (passages.added, passages.removed, passages.changed) == (1, 0, 1)
    assert (changes.rulings.added, changes.rulings.changed) == (["rulings:r3"], ["rulings:r1"])


def test_verify_finds_a_damaged_file(three_releases, store_path, location):
    assert store_problems(location) == ([1, 2, 3], [])
    for file in store_path.glob("tables/passages/data/*"):
        file.write_bytes(file.read_bytes()[:-20])
    assert "passages cannot be read" in store_problems(location)[1][0]


def test_gc_keeps_every_release_unless_told(three_releases, store_path, location):
    before = [contents(store_path, number) for number in (1, 2, 3)]
    assert collect_garbage(location).releases == []
    assert [contents(store_path, number) for number in (1, 2, 3)] == before


def test_gc_keeps_the_newest_and_the_named(three_releases, store_path, location, build, write_rulings):
    catalog.name_release(location, 1, "first")
    kept, untouched = [contents(store_path, number) for number in (1, 3)], files(store_path)
    assert collect_garbage(location, keep=1, dry=True).releases == [2]
    assert files(store_path) == untouched
    assert collect_garbage(location, keep=1).bytes > 0
    assert [contents(store_path, number) for number in catalog.release_numbers(location)] == kept
    assert collect_garbage(location, keep=1).files == 0
    assert (
        build("rulings", stages=["rulings"], rulings={"sources": [write_rulings(*numbered(5))]}).release == 4
    )
    assert store_problems(location)[1] == []


@pytest.mark.parametrize("pattern", ["releases/*1.json", "tables/passages/_versions/*.manifest"])
def test_gc_deletes_nothing_when_a_manifest_is_unreadable(three_releases, store_path, location, pattern):
    max(store_path.glob(pattern)).write_text("garbage")
    before = files(store_path)
    with pytest.raises(StoreError):
        collect_garbage(location, keep=1)
    assert before.keys() <= files(store_path).keys()


def test_gc_spares_a_running_build_and_an_interrupted_one(three_releases, build, location):
    collected, seen = [], []

    def work(batch):
        collected.append(collect_garbage(location, keep=1))
        if len(collected) == 3:
            raise KeyboardInterrupt
        seen.append(batch)
        return text_lengths(batch)

    with pytest.raises(KeyboardInterrupt):
        build("embed", stages=[length_stage(work, version=2)])
    assert all(one.busy for one in collected)
    assert collect_garbage(location, keep=1).releases == [1, 2]
    assert build("embed", stages=[length_stage(work, version=2)]).rows["embeddings"] == 4
    assert len(seen) == 4
