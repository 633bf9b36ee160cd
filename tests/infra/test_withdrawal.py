import threading
import time

import pytest
from lance.file import LanceFileReader

import sensemill
from sensemill.infra.store import catalog, withdrawal
from sensemill.infra.store.checks import store_problems
from sensemill.infra.store.cleanup import collect_garbage
from sensemill.infra.store.location import Location
from sensemill.infra.store.withdrawal import withdraw
from sensemill.schemas.errors import SensemillError
from tests.layers import length_stage, numbered, text_lengths

SECRET = "Quappenzwirbel"
STAGES = ["rulings", "citations", "graph", "index", length_stage()]


def files_holding(store_path, word):
    """Lance compresses text, so its files are decoded, indexes and hidden rows included."""
    word = word.lower()[:10]

    def holds(path):
        rows = LanceFileReader(str(path)).read_all().to_table().to_pylist() if path.suffix == ".lance" else ""
        return word in str(rows).lower() or word.encode() in path.read_bytes().lower()

    return [path for path in store_path.rglob("*") if path.is_file() and holds(path)]


@pytest.fixture
def read(build, write_rulings):
    def read(records, name="rulings.jsonl"):
        return build("rulings", stages=STAGES, rulings={"sources": [write_rulings(*records, name=name)]})

    return read


def test_the_text_leaves_every_release_and_file_and_never_returns(read, store_path, monkeypatch):
    monkeypatch.setenv("SENSEMILL_SEARCH__VECTORS", "false")
    read(numbered(3, r1=f"{SECRET} nach § 1 BGB."))
    latest = numbered(4, r1=f"Wieder {SECRET}.")
    read(latest)
    assert files_holding(store_path, SECRET)
    result = withdraw(Location(store_path), "r1")
    assert (result.ruling_ids, result.releases) == (["rulings:r1"], [1, 2])
    assert files_holding(store_path, SECRET) == []
    for number, left in ((1, ["r0", "r2"]), (2, ["r0", "r2", "r3"])):
        store = sensemill.open(store_path, number)
        for table in ("rulings", "passages", "embeddings"):
            assert store.table(table)["ruling_id"].to_pylist() == [f"rulings:{name}" for name in left]
        assert (store.table("citations").num_rows, list(store.search(SECRET))) == (0, [])
    assert store_problems(Location(store_path))[1] == []

    assert read(latest).rows["rulings"] == 3
    assert read(numbered(4, r1=f"Berichtigt: {SECRET}.")).rows["rulings"] == 3
    assert sensemill.open(store_path).table("rejects")["reason"].to_pylist() == ["the ruling was withdrawn"]
    assert files_holding(store_path, SECRET) == []


def test_it_is_recognised_in_other_sources(read, store_path):
    header = {"id": "K1", "date": "2020-01-02", "docket": "V ZR 1/18"}
    read([*numbered(1), {**header, "text": f"{SECRET} kurz."}], name="a.jsonl")
    read([{**header, "text": f"{SECRET} in voller Länge."}], name="b.jsonl")
    assert withdraw(Location(store_path), "V ZR 1/18").ruling_ids == ["a:K1", "b:K1"]
    assert read([{**header, "text": f"{SECRET} anderswo."}], name="c.jsonl").rows["rulings"] == 1
    assert files_holding(store_path, SECRET) == []


def test_an_unknown_or_ambiguous_id_withdraws_nothing(read, store_path):
    read([{"id": "1", "text": "Eins."}], name="a.jsonl")
    read([{"id": "1", "text": "Zwei."}], name="b.jsonl")
    for typed, message in (("1", "fits several"), ("x' OR '1'='1", "No release has")):
        with pytest.raises(SensemillError, match=message):
            withdraw(Location(store_path), typed)
    assert not catalog.withdrawals(Location(store_path))


def test_models_that_learned_from_it_are_listed(read, build, store_path, tmp_path):
    read(numbered(2))

    def learn(run):
        (tmp_path / "model").mkdir()
        run.draft.put_model("learner", tmp_path / "model", {}, ruling_ids=["rulings:r0"])

    build("train", stages=[learn])
    assert withdraw(Location(store_path), "r0").models == ["learner (from release 2)"]
    assert withdraw(Location(store_path), "r1").models == []


def test_an_interrupted_withdrawal_is_reported_and_can_be_finished(read, store_path, monkeypatch):
    read(numbered(2, r1=SECRET))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(withdrawal, "delete_files", lambda *_: 1 / 0)
        withdraw(Location(store_path), "r1")
    assert "was interrupted" in store_problems(Location(store_path))[1][0]
    withdraw(Location(store_path), "r1")
    assert (store_problems(Location(store_path))[1], files_holding(store_path, SECRET)) == ([], [])


def test_a_running_backfill_steps_aside_and_goes_on(read, build, store_path):
    read(numbered(4, r0=SECRET))
    recall = threading.Thread(target=withdraw, args=(Location(store_path), "r0"))
    seen = []

    def work(batch):
        seen.append(batch)
        if len(seen) == 2:
            recall.start()
            time.sleep(2.2)
        return text_lengths(batch)

    assert build("embed", stages=[length_stage(work, version=2)]).rows["embeddings"] == 3
    recall.join()
    assert (len(seen), files_holding(store_path, SECRET)) == (4, [])


def test_a_ruling_that_left_before_the_oldest_kept_release(read, store_path):
    records = numbered(20, r0=SECRET)
    read(records)
    read(records[1:])
    collect_garbage(Location(store_path), keep=1)
    assert files_holding(store_path, SECRET)
    assert withdraw(Location(store_path), "r0").releases == []
    assert read(records).rows["rulings"] == 19
    assert files_holding(store_path, SECRET) == []


def test_it_does_not_return_under_another_id_and_spares_the_rest_of_its_case(read, store_path):
    case = {"date": "2020-01-02", "docket": "V ZR 1/18"}
    read([{"id": "1", "text": SECRET, "ecli": "ECLI:DE:BGH:2020:1", **case}, *numbered(2)])
    assert withdraw(Location(store_path), "1", dry=True).releases == [1]
    assert files_holding(store_path, SECRET)
    withdraw(Location(store_path), "1")
    others = [{"text": SECRET}, {"text": f"{SECRET}!", "ecli": "ECLI:DE:BGH:2020:1"}, {"text": "Kosten."}]
    summary = read([{"id": f"x{n}", **case, **one} for n, one in enumerate(others)], name="other.jsonl")
    assert (summary.rows["rulings"], files_holding(store_path, SECRET)) == (3, [])
