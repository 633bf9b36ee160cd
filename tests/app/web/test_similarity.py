"""`similar` and `map`, in Python and as commands."""

import json

import numpy as np
import polars as pl
import pytest
from sklearn.preprocessing import normalize

import sensemill
from tests.topics import PER_TOPIC, TOPICS, topic_of


@pytest.fixture
def store(topics_store):
    return sensemill.open(topics_store)


@pytest.mark.parametrize("section", [None, "reasons"])
def test_neighbours_are_ranked_by_their_exact_cosine(store, section):
    rows = store.scan("section_embeddings").filter(pl.col("section") == (section or "all")).collect()
    vectors = dict(zip(rows["ruling_id"], normalize(rows["vector"].to_numpy()), strict=True))
    own = vectors.pop("t:tax3")
    found = store.similar("3 O 4/19", section=section)
    assert {one.ruling_id: one.score for one in found} == pytest.approx(
        {ruling_id: vector @ own for ruling_id, vector in vectors.items()}, abs=1e-4
    )
    assert np.all(np.diff([one.score for one in found]) <= 0)
    assert store.similar("tax3", section=section, limit=3) == found[:3]


def test_only_rulings_with_the_section_are_compared(store):
    found = store.similar("rent1", section="Facts")
    assert [(topic_of(one.ruling_id), one.score) for one in found] == [("rent", pytest.approx(1))] * 4


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_map_finds_the_topics_and_names_them(store, dimensions):
    found = store.map("tax3", dimensions=dimensions)
    assert found.points[0].ruling_id == "t:tax3"
    assert {len(point.position) for point in found.points} == {dimensions}
    assert [cluster.size for cluster in found.clusters] == [PER_TOPIC] * 3
    for cluster in found.clusters:
        (topic,) = {topic_of(point.ruling_id) for point in found.points if point.cluster == cluster.number}
        statute, words = TOPICS[topic]
        assert cluster.statutes == [statute]
        assert len(cluster.terms) == 5
        assert set(cluster.terms) <= set(words.split())
    assert list(found.scores_by_section) == ["all", "order", "reasons"]
    assert found == store.map("tax3", dimensions=dimensions)


def test_equal_texts_make_a_map_without_clusters(store):
    found = store.map("tax3", section="order")
    assert found.clusters == []
    assert "no distinct clusters" in found.html()


def test_the_commands_print_and_write(cli, topics_store, tmp_path):
    code, out, _ = cli("similar", "tax3", "--limit", 2, "--json", "--store", topics_store)
    assert (code, [topic_of(one["ruling_id"]) for one in json.loads(out)]) == (0, ["tax", "tax"])
    assert cli("similar", "rent1", "--store", topics_store)[1].count("\n") == 2 * 65

    file = tmp_path / "Karten für mich" / "map.html"
    code, out, error = cli("map", "tax3", "--out", file, "--language", "de", "--store", topics_store)
    assert (code, error) == (0, "")
    assert out.startswith("66 rulings, 3 clusters, 0 rulings in none")
    assert "Dendrogramm" in file.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("map rent1 --section facts", "Too few rulings to cluster: t:rent1 has 4 neighbours"),
        ("map tax3 --limit 5001", "20 to 5000 neighbours"),
        ("map tax3 --out map.png", "ends in .html"),
        ("map tax3 --language fr", "Use de or en"),
        ("similar tax3 --section facts", "Name one of all, order, reasons"),
        ("similar nothing", "no ruling 'nothing'"),
        ("similar tax3 --release 1", "Run: sensemill embed"),
    ],
)
def test_what_cannot_be_done_gets_one_line(cli, topics_store, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    code, out, error = cli(*arguments.split(), "--store", topics_store)
    assert (code, out, error.count("\n")) == (1, "", 1)
    assert message in error
    assert list(tmp_path.iterdir()) == []
