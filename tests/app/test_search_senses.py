import json
import shutil

import pytest

import sensemill
from sensemill.schemas.errors import SensemillError
from sensemill.search_senses import query_senses, ruling_tags
from tests.stores import build_store

RAILWAY, CAREER = {"MUSTER001", "MUSTER002"}, {"MUSTER003", "MUSTER004"}
A_TRAIN = "Die Bahn fuhr mit Lokomotive und Wagen auf dem Gleis vom Bahnhof ab, der Zug hatte Verspätung."
A_CAREER = "Der Beamte schlug nach Ausbildung und Beförderung im höheren Dienst eine neue Bahn im Beruf ein."


@pytest.fixture(scope="module")
def store(sample_store):
    return sensemill.open(sample_store)


def ids(hits):
    return {hit.ruling_id.rpartition(":")[2] for hit in hits}


def senses_of(store, query, granularity=None):
    return query_senses(store.snapshot, store.settings, query, granularity)


def test_picking_the_railway_hides_careers_and_says_how_many(store):
    query = "Bahn Zulassung Regelung"
    everything, kept = store.search(query), store.search(query, senses="Eisenbahn")
    hidden = store.search(query, senses="Eisenbahn", show="hidden")
    assert ids(kept) >= RAILWAY and ids(hidden) >= CAREER
    assert ids(kept) == ids(everything) - ids(hidden)
    assert (kept.total, kept.hidden) == (len(kept), len(hidden))


@pytest.mark.parametrize("typed", ["Bahn", "bahn", "Bahnen"])
def test_a_word_offers_its_senses_and_each_count_agrees_with_its_list(store, typed):
    (word,) = senses_of(store, f"die {typed} fuhr")
    assert (word.word, word.start, word.end) == ("Bahn", 4, 4 + len(typed))
    assert {"Eisenbahn", "Laufbahn", "Umlaufbahn"} <= {sense.title for sense in word.senses}
    for sense in word.senses:
        assert sense.gloss
        assert store.search(typed, senses=sense.sense_ids, vectors=False).total == sense.count
        assert store.search("", senses=sense.sense_ids).total == sense.count


def test_the_lowest_granularity_merges_all_senses(store):
    (fine,), (coarse,) = senses_of(store, "Bahn"), senses_of(store, "Bahn", 0)
    (merged,) = coarse.senses
    assert set(merged.sense_ids) == {id_ for sense in fine.senses for id_ in sense.sense_ids}


def test_an_unknown_sense_lists_the_known_ones(store):
    with pytest.raises(SensemillError, match=r"Use one of: .*Eisenbahn"):
        store.search("Bahn", senses="Zug")


def test_new_rulings_are_tagged_on_demand_and_a_rare_sense_is_found_among_many(
    sample_store, tmp_path, write_rulings
):
    path = shutil.copytree(sample_store, tmp_path / "store")
    trains = [{"id": f"train{n}", "text": f"{A_TRAIN} Bahn {n}."} for n in range(40)]
    source = write_rulings({"id": "career", "text": A_CAREER}, *trains)
    build_store(path, "rulings", rulings={"sources": [source]})
    untagged = sensemill.open(path)
    career = [untagged.snapshot.ruling_id("career")]
    fresh = ruling_tags(untagged.snapshot, untagged.settings, career)
    assert ids(untagged.search("Bahn", senses="Laufbahn", vectors=False)) == {"career", *CAREER}

    build_store(path, "tag")
    tagged = sensemill.open(path)
    stored = ruling_tags(tagged.snapshot, tagged.settings, career)
    assert fresh["sense_id"].to_pylist() == stored["sense_id"].to_pylist() != []
    tagged.settings = tagged.settings.model_copy(
        update={"search": tagged.settings.search.model_copy(update={"candidates": 10})}
    )
    hits = tagged.search("Bahn", senses="Laufbahn", vectors=False)
    assert (ids(hits), hits.is_capped, hits.hides_more) == ({"career", *CAREER}, False, True)


def test_the_command_offers_senses_and_filters_by_them(cli, sample_store):
    code, output, _ = cli("search", "Bahn", "--sense", "eisenbahn", "--store", sample_store)
    assert code == 0
    assert "MUSTER001" in output and "MUSTER003" not in output
    assert "list them with --show hidden" in output and "  Laufbahn (2 rulings): " in output
    merged = cli(
        "search", "Bahn", "--sense", "Eisenbahn", "--granularity", 0, "--json", "--store", sample_store
    )
    assert {hit["ruling_id"][-9:] for hit in json.loads(merged[1])["hits"]} >= RAILWAY | CAREER
