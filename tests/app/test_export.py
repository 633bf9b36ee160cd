import json
from pathlib import Path

import polars as pl
import pytest

import sensemill
from sensemill.schemas.tables import PUBLIC_TABLES

READERS = {"parquet": pl.read_parquet, "arrow": pl.read_ipc, "jsonl": pl.read_ndjson}


@pytest.mark.parametrize("extension", READERS)
def test_every_table_opens_in_polars(extension, sample_store, tmp_path, cli):
    store = sensemill.open(sample_store)
    for name in PUBLIC_TABLES:
        out = tmp_path / "Neuer Ordner ä" / f"{name}.{extension}"
        code, printed, _ = cli("export", name, "--out", out, "--store", sample_store, "--json")
        rows = store.table(name)
        assert (code, json.loads(printed)["rows"]) == (0, {name: rows.num_rows})
        if rows.num_rows or extension != "jsonl":
            assert READERS[extension](out).shape == rows.shape


def test_a_whole_release_loads_in_hugging_face_datasets(sample_store, tmp_path):
    import datasets

    store, out = sensemill.open(sample_store), tmp_path / "release"
    counts = store.export("all", out)
    assert counts.keys() >= {
        "senses",
        "examples",
        "rulings",
        "passages",
        "citations",
        "sense_tags",
        "embeddings",
    }
    for name, count in counts.items():
        splits = datasets.load_dataset(str(out), name, cache_dir=tmp_path / "cache")
        assert sum(splits.num_rows.values()) == count
    card = (out / "README.md").read_text(encoding="utf-8")
    assert all(source.sha256 in card for source in store.manifest.inputs.values())
    assert all(text in card for text in ("CC BY-SA", store.manifest.encoder, "`margin_number`"))
    assert "/sample/" not in card


@pytest.mark.parametrize(
    ("table", "name", "message"),
    [
        ("sense_tag", "a.parquet", "Try sense_tags"),
        ("senses", "a.csv", ".parquet"),
        ("all", "", "new folder"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(table, name, message, sample_store, tmp_path, cli):
    (tmp_path / "mine.txt").write_text("kept")
    code, _, errors = cli("export", table, "--out", tmp_path / name, "--store", sample_store)
    assert (code, len(errors.splitlines()), message in errors) == (1, 1, True), errors
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_an_export_overwrites_neither_a_source_nor_the_store(cli, store_path, write_rulings):
    source = write_rulings({"id": "a", "text": "Der Zug fuhr ab."})
    cli("rulings", source, "--store", store_path)
    for out in (source, store_path / "tables" / "x.jsonl"):
        assert cli("export", "rulings", "--out", out, "--store", store_path)[0] == 1
    assert "Der Zug" in Path(source).read_text("utf-8")


def test_shared_rejects_name_no_local_folder(build, store_path, write_rulings, tmp_path, monkeypatch):
    build(
        "rulings",
        rulings={"sources": [write_rulings({"id": "a", "text": "Eins."}, {"id": "a", "text": "Zwei."})]},
    )
    monkeypatch.setenv("HOME", str(tmp_path))
    sensemill.open(store_path).export("all", "~/out")
    (reject,) = pl.read_parquet(tmp_path / "out" / "rejects" / "train.parquet").rows()
    assert all("rulings.jsonl" in cell and str(tmp_path) not in cell for cell in reject)


def test_an_unknown_column_or_encoder_is_named(sample_store):
    store = sensemill.open(sample_store)
    with pytest.raises(sensemill.SensemillError, match="columns of rulings"):
        store.table("rulings", ["nope"])
    with pytest.raises(sensemill.SensemillError, match="embed --encoder other"):
        store.table("embeddings", encoder="other")
