"""The whole graph: on the bundled sample, and on real data."""

import shutil

import polars as pl
import pytest

import sensemill
from tests.data import shared
from tests.encoders import save_encoder
from tests.stores import SAMPLE, SAMPLE_SOURCES, build_store, contents, files

DERIVED = ("wiki_paragraphs", "senses", "examples", "passages", "citations", "sense_tags", "embeddings")


def reasons(summary):
    return {stage.name: stage.reasons[0] for stage in summary.stages if stage.reasons}


def spans(store, name):
    rows = store.scan(name)
    if name != "examples":
        rows = rows.drop("text", strict=False).join(store.scan("passages"), on="passage_id")
    cut = pl.col("text").str.slice("start", pl.col("end") - pl.col("start"))
    return rows.with_columns(span=cut).collect()


def test_real_data_end_to_end(build, store_path, tmp_path):
    summary = build(
        "run",
        wiki={"sources": [str(shared("data/senses/german-pages-articles.xml.bz2"))]},
        rulings={"sources": [str(shared("data/rulings/rii"))]},
        senses={"model": "fast"},
        embeddings={"encoder": str(save_encoder(tmp_path / "encoder"))},
    )
    store = sensemill.open(store_path)
    words = store.table("senses")["word"].unique()
    assert (summary.release, len(words), summary.rows["senses"], summary.rows["rulings"]) == (1, 172, 362, 60)
    assert all(summary.rows[name] for name in DERIVED)
    plain = str.maketrans("äöü", "aou")
    for name in ("examples", "sense_tags"):
        for word, span in spans(store, name).select("word", "span").unique().iter_rows():
            assert span.isalpha() and span.lower().translate(plain)[:3] == word.lower().translate(plain)[:3]
    assert all(span == span.strip() and span for span in spans(store, "citations")["span"])


@pytest.fixture
def store(sample_store, tmp_path):
    return shutil.copytree(sample_store, tmp_path / "store")


def test_a_run_with_no_change_writes_nothing(store):
    before = files(store)
    summary = build_store(store, "run", **SAMPLE_SOURCES)
    assert (summary.published, reasons(summary), files(store)) == (False, {}, before)


def test_a_changed_ruling_costs_only_itself_and_trains_nothing(store, write_rulings):
    models = sensemill.open(store).manifest.models
    for text in ("Die Bahn fuhr nach § 1 AEG.", "Die Bahn hielt nach § 2 AEG im Bahnhof."):
        sources = {**SAMPLE_SOURCES, "rulings": {"sources": [write_rulings({"id": "a", "text": text})]}}
        planned = reasons(build_store(store, "run", dry=True, **sources))
        done = reasons(build_store(store, "run", **sources))
        assert planned.keys() == done.keys() == {"rulings", "citations", "graph", "index", "tag", "embed"}
        assert {done[name] for name in ("citations", "tag", "embed")} == {"1 of 9 rulings to do"}
    assert sensemill.open(store).manifest.models == models


def test_a_new_dump_redoes_only_what_depends_on_it(store, tmp_path):
    newer = tmp_path / "wiki.xml"
    newer.write_text((SAMPLE / "wiki.xml").read_text("utf-8").replace("Gleis", "Geleise"), "utf-8")
    sources = {**SAMPLE_SOURCES, "wiki": {"sources": [str(newer)]}}
    assert reasons(build_store(store, "run", dry=True, **sources)).keys() == {
        "wiki",
        "inventory",
        "train",
        "tag",
    }


def test_the_commands_one_by_one_give_what_run_gives(sample_store, store_path, cli):
    commands = [
        ("wiki", SAMPLE / "wiki.xml"),
        ("rulings", SAMPLE / "rulings"),
        ("train",),
        ("tag",),
        ("embed",),
    ]
    for number, command in enumerate(commands, 1):
        code, out, errors = cli(*command, "--store", store_path)
        assert (code, f"Published release {number}" in out) == (0, True), errors
    assert contents(store_path) == contents(sample_store)


def test_tags_leave_with_their_senses(store, tmp_path):
    newer = tmp_path / "wiki.xml"
    newer.write_text((SAMPLE / "wiki.xml").read_text("utf-8").replace("Bahn", "Trasse"), "utf-8")
    summary = build_store(store, "wiki", wiki={"sources": [str(newer)]})
    opened = sensemill.open(store)
    tagged = set(opened.table("sense_tags")["sense_id"].drop_null().to_pylist())
    assert tagged and tagged <= set(opened.table("senses")["sense_id"].to_pylist())
    assert "sensemill train" in summary.as_text()
