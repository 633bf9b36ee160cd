import json
import shutil

import pytest
from rdflib import SKOS, Graph

from sensemill.flows.analysis import read_rulings, read_texts
from sensemill.infra.store.location import Location
from sensemill.infra.store.withdrawal import withdraw
from sensemill.store import open as open_store
from tests.analyses import invented_rulings, json_rows, store_of, write_taxonomy
from tests.data import shared
from tests.encoders import save_encoder
from tests.stores import build_store


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    return store_of(tmp_path_factory.mktemp("labelled") / "store", invented_rulings(320))


@pytest.fixture
def relations(labelled, cli, store_path, tmp_path, monkeypatch):
    """Run the command on a copy of the store. Gives its JSON, or its error."""
    shutil.copytree(labelled, store_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SENSEMILL_ANALYSES__RELATIONS", '{"pairs_per_class": 100, "seeds": 1}')
    write_taxonomy(tmp_path / "law.csv")

    def run(*flags, taxonomy="law.csv"):
        code, output, errors = cli(
            "relations", "--taxonomy", taxonomy, "--store", store_path, "--json", *flags
        )
        return errors if code else json.loads(output)

    return run


def test_predicts_records_and_answers(relations, tmp_path, store_path):
    (tmp_path / "asked.csv").write_text("First;Second\nr0;r1\nr1;r2\nr1;V ZR 15/10\n")
    result = relations("--pairs", "asked.csv")
    out = tmp_path / "sensemill-relations"
    assert result["macro_f1"] > 0.8
    answers = [row["predicted"] for row in json_rows(out / "answers.jsonl")]
    assert answers == ["parent or child", "sibling", "other"]
    tested = [row for row in json_rows(out / "pairs.jsonl") if row["split"] == "test"]
    assert sum(map(sum, result["confusion"])) == len(tested)
    assert (
        len(list(Graph().parse(out / "related-links.ttl")[: SKOS.related :])) == 2 * result["proposed_links"]
    )
    recorded = json.loads((out / "results.json").read_bytes())
    assert (recorded["from_release"], recorded["made_from"]["settings"]["seeds"]) == (1, 1)

    again = relations("--pairs", "asked.csv")
    assert (again["published"], again["macro_f1"]) == (False, result["macro_f1"])
    assert withdraw(Location(str(store_path)), "r7").models == ["relations (from release 2)"]


def test_a_title_is_not_read(labelled):
    view = open_store(labelled).snapshot
    assert not any("Verräterisch" in text for text in read_texts(view, read_rulings(view)))


def test_the_grid(relations, tmp_path, monkeypatch):
    settings = {
        "pairs_per_class": 100,
        "seeds": 1,
        "bert": save_encoder(tmp_path / "bert"),
        "bert_window": 16,
    }
    monkeypatch.setenv("SENSEMILL_ANALYSES__RELATIONS", json.dumps(settings))
    result = relations("--grid")
    assert len({(row["representation"], row["classifier"]) for row in result["models"]}) == 1 + 3 * 4
    assert {row["representation"] for row in result["t_tests"]} == {"TF-IDF", "Doc2Vec", "BERT"}
    assert result["macro_f1"] == max(result["models"], key=lambda row: row["validation_f1"])["macro_f1"]


def test_drift_is_measured_against_the_last_other_release(relations, store_path):
    assert relations()["drift"] == []
    store_of(store_path, [ruling | {"text": ruling["text"][:90]} for ruling in invented_rulings(320)])
    moved = relations()["drift"]
    assert {row["other_release"] for row in moved} == {1}
    assert max(row["distance"] for row in moved) > 0.3
    assert relations("--out", "elsewhere")["drift"] == moved
    assert relations("--release", "1")["from_release"] == 1


def test_a_file_of_the_users_is_never_overwritten(relations, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert "report.html: is not as sensemill wrote it" in relations("--out", ".")
    assert (tmp_path / "report.html").read_text() == "mine"


@pytest.mark.parametrize(
    ("taxonomy", "cause"),
    [
        ("id,parent\nx,\ny,x\n", "has none of the rulings' labels, such as '010'"),
        ("id,parent\n10,\n11,10\n", "has 10 where the rulings have 010"),
        ("id,parent\n010,\nx,010\n", "too few"),
    ],
)
def test_a_taxonomy_that_does_not_fit_gets_one_line(relations, tmp_path, taxonomy, cause):
    (tmp_path / "other.csv").write_text(taxonomy)
    assert cause in relations(taxonomy="other.csv").splitlines()[-1]


def test_a_dry_run_writes_nothing(relations, tmp_path):
    assert relations("--dry-run")["stages"][0]["reasons"] == ["not built yet"]
    assert not (tmp_path / "sensemill-relations").exists()


def test_the_italian_maxims(store_path, tmp_path):
    rulings = {"sources": [str(shared("data/taxonomy/italian-maxims.jsonl.xz"))]}
    settings = {"taxonomy": shared("data/taxonomy/italian-headings.csv"), "out": tmp_path / "out"}
    build_store(store_path, "rulings", stages=["rulings"], rulings=rulings)
    assert build_store(store_path, "relations", analyses={"relations": settings}).results["macro_f1"] >= 0.70
