"""Datasets, samples and the spaCy component, on the sample wiki and rulings made for the purpose."""

import csv
import datetime
import json
import pickle
import shutil

import openpyxl
import pyarrow.parquet as pq
import pytest
import spacy
from spacy.tokens import DocBin

import sensemill
from sensemill import datasets
from sensemill.tasks.datasets import docbins, uses
from tests.stores import SAMPLE_SOURCES, build_store

TEXTS = [
    "Die Bank gewährte dem Kunden einen Kredit und verlangte Zinsen. 😀 Der Zug der Bahn hielt am Bahnhof.",
    "Im Park stand eine Bank aus Holz, auf der man sitzen konnte. Das Schloss der Tür war aufgebrochen.",
    "=HYPERLINK(1) Die Bank/Sparkasse führte das Konto, und die Banken zahlten das Geld aus.",
]
COURTS = ["BGH", "OLG Köln", "OLG Hamm", None]


def rulings_file(path, numbers):
    rulings = [
        {
            "id": f"r{n}",
            "language": "de",
            "court": COURTS[n % 4],
            "date": f"{2000 + n}-06-01" if n else None,
            "text": f"{TEXTS[n % 3]}\n\nIn der Sache {n} entschied das Gericht durch Urteil.",
        }
        for n in numbers
    ]
    path.write_text("\n".join(map(json.dumps, rulings)))
    return {"sources": [str(path)]}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("datasets")
    sources = {"wiki": SAMPLE_SOURCES["wiki"], "rulings": rulings_file(folder / "r.jsonl", range(30))}
    stages = ["wiki", "inventory", "rulings", "train", "tag"]
    quick = {"model": "fast", "fast": {"pretrained": 0}}
    build_store(folder / "store", "run", stages=stages, senses=quick, **sources)
    return sensemill.open(folder / "store")


@pytest.fixture
def run(cli, store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: cli(*arguments, "--store", store.snapshot.location)


def joined(store):
    """The dataset, by plain look-ups in the tables."""
    passages = {row["passage_id"]: row for row in store.table("passages").to_pylist()}
    rulings = {row["ruling_id"]: row for row in store.table("rulings").to_pylist()}
    titles = {row["sense_id"]: row["title"] for row in store.table("senses").to_pylist()}
    return [
        {**rulings[tag["ruling_id"]], **passages[tag["passage_id"]], **tag, "title": titles[tag["sense_id"]]}
        for tag in store.table("sense_tags").to_pylist()
        if tag["sense_id"]
    ]


def comparable(rows):
    names = [name for name in uses.USES.schema.names if name != "split"]
    return {(row["passage_id"], row["start"]): [row[name] for name in names] for row in rows}


@pytest.mark.parametrize(
    ("flags", "keeps"),
    [
        ([], lambda row: True),
        (["--word", "bank", "--word", "Bahn"], lambda row: row["word"] in ("Bank", "Bahn")),
        (["--court", "Bundesgerichtshof"], lambda row: row["court"] == "BGH"),
        (["--court", "olg"], lambda row: row["court"] in ("OLG Köln", "OLG Hamm")),
        (
            ["--after", "1.6.2005", "--before", "2009-06-01"],
            lambda row: row["date"] and 2005 <= row["date"].year < 2009,
        ),
    ],
)
def test_a_file_holds_exactly_the_tags_that_pass(run, store, flags, keeps):
    code, out, _ = run("dataset", "--out", "a.parquet", "--json", *flags)
    wanted = [row for row in joined(store) if keeps(row)]
    assert (code, json.loads(out)["uses"]) == (0, len(wanted))
    assert comparable(pq.read_table("a.parquet").to_pylist()) == comparable(wanted)
    assert json.loads(pq.read_schema("a.parquet").metadata[b"sensemill"])["release"] == store.release


def test_the_least_probability_is_included(store):
    ranked = sorted(row["probability"] for row in joined(store))
    middle = ranked[len(ranked) // 2]
    kept = store.dataset(min_probability=middle).table()["probability"].to_pylist()
    assert ranked[0] < middle and sorted(kept) == [one for one in ranked if one >= middle]


def test_uses_without_a_sense_are_kept_only_on_request(store, store_path, build):
    from sensemill.schemas.tables.senses import SENSE_TAGS

    def forget_bahn(run):
        rows = run.draft.view.table(SENSE_TAGS).to_pylist()
        changed = [{**row, "sense_id": None} if row["word"] == "Bahn" else row for row in rows]
        run.draft.replace(SENSE_TAGS, SENSE_TAGS.from_rows(changed), per_ruling=True)

    shutil.copytree(str(store.snapshot.location), store_path)
    build("tag", stages=[forget_bahn])
    changed = sensemill.open(store_path)
    assert changed.dataset(word="Bahn").table().num_rows == 0
    assert changed.dataset(word="Bahn", keep_unlisted=True).table()["title"].to_pylist() == [None] * 10
    doc = next(changed.dataset(word="Bahn", keep_unlisted=True).docs())
    assert doc.spans["sc"][0].label_ == "none"
    assert changed.sample(store_path.with_name("s.csv"), word="Bahn")["uses"] == 10


def test_small_reads_give_the_same_rows(store, monkeypatch):
    whole = store.dataset().table()
    monkeypatch.setattr(datasets, "_RULINGS_PER_READ", 7)
    monkeypatch.setattr(uses, "_BATCH_BYTES", 1000)
    batches = list(store.dataset().batches())
    assert len(batches) > 8 and [row for batch in batches for row in batch.to_pylist()] == whole.to_pylist()
    assert len(list(store.dataset().docs())) == len(whole["passage_id"].unique())


def test_a_folder_has_splits_that_share_no_ruling(run, store, tmp_path):
    from datasets import load_dataset

    assert run("dataset", "--out", "my data ä")[0] == 0
    loaded = load_dataset("my data ä", cache_dir=tmp_path / "cache")
    assert set(loaded) == {"train", "validation", "test"}
    assert sum(len(set(split["ruling_id"])) for split in loaded.values()) == 30
    assert sum(map(len, loaded.values())) == len(joined(store))
    assert "model-labelled" in (tmp_path / "my data ä" / "README.md").read_text()
    assert "already exists" in run("dataset", "--out", "my data ä")[2]


def test_a_ruling_keeps_its_split_when_its_source_is_renamed():
    splits = [uses.split_of(f"old:{number}") for number in range(2000)]
    assert splits == [uses.split_of(f"new:{number}") for number in range(2000)]
    assert all(160 < splits.count(split) < 240 for split in ("dev", "test"))


def test_docbins_hold_every_tag_at_its_offsets(run, store, tmp_path, monkeypatch):
    monkeypatch.setattr(docbins, "_SHARD_DOCS", 20)
    assert (
        run("dataset", "--out", "all.spacy")[0]
        == run("dataset", "--out", "parts", "--format", "spacy")[0]
        == 0
    )
    wanted = [
        tuple(
            row[name] for name in ("passage_id", "start", "end", "text", "title", "sense_id", "probability")
        )
        for row in joined(store)
    ]
    assert len(list(tmp_path.glob("parts/train/*.spacy"))) == 3
    for files in ([tmp_path / "all.spacy"], tmp_path.glob("parts/*/*.spacy")):
        found = [
            (
                doc.user_data["passage_id"],
                span.start_char,
                span.end_char,
                doc.text,
                span.label_,
                span.kb_id_,
                score,
            )
            for file in files
            for doc in DocBin().from_disk(file).get_docs(spacy.vocab.Vocab())
            for span, score in zip(doc.spans["sc"], doc.spans["sc"].attrs["scores"], strict=True)
        ]
        assert sorted(found) == sorted(wanted)


def test_the_docbin_is_the_one_that_spacy_would_write(store, tmp_path):
    store.dataset().write(tmp_path / "a.spacy")
    ours = DocBin().from_disk(tmp_path / "a.spacy")
    theirs = DocBin(["ORTH"], store_user_data=True, docs=store.dataset().docs())
    assert ours.strings <= theirs.strings
    ours.strings, ours.store_user_data = theirs.strings, True
    assert ours.to_bytes() == theirs.to_bytes()


def test_a_tag_inside_a_token_splits_it():
    text = "Die Bank-Filiale  schloss."
    row = {"text": text, "start": 4, "end": 8, "title": "Bank", "probability": 1, "language": "fur"}
    rows = [{**row, "language": "de", "passage_id": "a"}, {**row, "passage_id": "b"}]
    rows[0]["date"] = datetime.date(2020, 1, 2)
    german, friulian = docbins.passage_docs(uses.USES.from_rows(rows).to_batches())
    assert [token.text for token in german] == ["Die", "Bank", "-Filiale", " ", "schloss", "."]
    assert (german.text, german.user_data["date"]) == (text, "2020-01-02")
    assert german.spans["sc"][0].text == friulian.spans["sc"][0].text == "Bank"


def test_spacy_trains_a_span_categorizer_from_a_folder(run, tmp_path):
    from spacy.cli.init_config import init_config
    from spacy.cli.train import train

    run("dataset", "--out", "corpus", "--format", "spacy")
    init_config(lang="de", pipeline=["spancat_singlelabel"]).to_disk("config.cfg")
    paths = {"paths.train": "corpus/train", "paths.dev": "corpus/dev"}
    short = {"training.max_steps": 2, "components.tok2vec.model.encode.depth": 1}
    train("config.cfg", "model", overrides=paths | short)
    labels = spacy.load("model/model-last").get_pipe("spancat_singlelabel").labels
    assert len(labels) >= 4 and any(label.startswith("Gericht") for label in labels)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dataset", "--out", "a.parquet", "--word", "Bannk"], "Did you mean Bank"),
        (
            ["dataset", "--out", "a.parquet", "--word", "x' OR 1=1"],
            "not one of the release's ambiguous words",
        ),
        (["dataset", "--out", "a.parquet", "--court", "BFH"], "no ruling of the court 'BFH'"),
        (["dataset", "--out", "a.parquet", "--after", "soon"], "is not a date"),
        (["dataset", "--out", "a.parquet", "--after", "2100-01-01"], "No tag passes"),
        (["dataset", "--out", "a.csv"], "the format is unknown"),
        (["dataset", "--out", "a.parquet", "--format", "spacy"], "does not end in .spacy"),
        (["dataset", "--out", "a", "--format", "conll"], "no format 'conll'"),
        (["dataset", "--out", "a.spacy"], "--out FOLDER --format spacy"),
        (["sample", "--out", "a.ods"], "the format is unknown"),
        (["sample", "--out", "a.csv", "--size", "1000000"], "1 to 20,000 uses"),
        (["sample", "--out", "a.csv", "--before", "1900-01-01"], "No tag passes"),
    ],
)
def test_a_bad_request_gets_one_line_and_writes_nothing(run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.setattr(datasets, "MAX_PASSAGES_IN_ONE_DOCBIN", 10)
    code, _, error = run(*arguments)
    assert (code, error.count("\n"), list(tmp_path.iterdir())) == (1, 1, []) and message in error


def test_rulings_without_tags_are_reported(cli, store, store_path, build, tmp_path):
    more = rulings_file(tmp_path / "more.jsonl", [40, 41])
    build("rulings", stages=["rulings"], rulings=more)
    assert "Run: sensemill tag" in cli("dataset", "--out", tmp_path / "a", "--store", store_path)[2]
    shutil.rmtree(store_path)
    shutil.copytree(str(store.snapshot.location), store_path)
    build("rulings", stages=["rulings"], rulings=more)
    assert "lack of tags: 2." in cli("dataset", "--out", tmp_path / "a", "--store", store_path)[1]


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_sample_is_seeded_capped_and_blind(store, tmp_path):
    def drawn(name, **options):
        store.sample(tmp_path / name, 10, **options)
        return csv_rows(tmp_path / name)

    first = drawn("a.csv")
    assert len(first) == 10 and first == drawn("b.csv") != drawn("c.csv", seed=1)
    assert all(row["sense"] == "" and row["choices"].endswith("\n0 = none of these") for row in first)
    assert [row["word"] for row in drawn("d.csv", per_word=1)] == ["Bahn", "Bank", "Gericht", "Schloss"]
    with pytest.raises(sensemill.SensemillError, match="may hold somebody's answers"):
        drawn("a.csv")


def test_a_sample_comes_back_from_all_three_formats(run, store, tmp_path):
    for name in ("anna.xlsx", "ben.csv", "tasks.json"):
        assert run("sample", "--out", name, "--word", "Bank", "--size", 500)[0] == 0
    book = openpyxl.load_workbook("anna.xlsx")
    for row in book.active.iter_rows(min_row=3):
        assert row[1].data_type == "s"
        row[3].value = 1
    book.save("anna.xlsx")
    rows = csv_rows(tmp_path / "ben.csv")
    assert any(row["text"].startswith("'=HYPERLINK") for row in rows)
    with (tmp_path / "ben.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows({**row, "sense": "2"} for row in rows)
    tasks = json.loads((tmp_path / "tasks.json").read_text())
    for task in tasks:
        result = {"from_name": "sense", "value": {"choices": [task["data"]["options"][0]["value"]]}}
        task["annotations"] = [{"completed_by": 7, "result": [result]}]
    (tmp_path / "export.json").write_text(json.dumps(tasks))

    code, out, _ = run("gold", "anna.xlsx", "ben.csv", "export.json", "--out", "gold.jsonl")
    assert code == 0 and "7 and anna: 100.0% of 40" in out and "anna and ben: 0.0% of 40" in out
    gold = [json.loads(line) for line in (tmp_path / "gold.jsonl").read_text().splitlines()]
    places = [
        sorted((r["text"], r["start"], r["end"]) for r in some)
        for some in (gold, store.dataset(word="Bank").table().to_pylist())
    ]
    first = min((s["title"], s["sense_id"]) for s in store.table("senses").to_pylist() if s["word"] == "Bank")
    assert places[0] == places[1] and {(use["title"], use["sense_id"]) for use in gold} == {first}
    assert "would be overwritten" in run("gold", "gold.jsonl", "--out", "gold.jsonl")[2]
    assert "40 disputed" in run("gold", "anna.xlsx", "ben.csv")[1]


def test_the_component_tags_as_the_tagger_does(store, tmp_path):
    def senses(doc):
        group = doc.spans["senses"]
        return [
            (s.start_char, s.label_, s.kb_id_, p) for s, p in zip(group, group.attrs["scores"], strict=True)
        ]

    nlp = spacy.blank("de")
    nlp.add_pipe("sensemill_senses", config={"store": str(store.snapshot.location)})
    texts = [*TEXTS, "", "Nichts."]
    wanted = [
        [(t.start, t.title, t.sense_id, t.probability) for t in tags] for tags in store.tagger().tag(texts)
    ]
    assert wanted[0] and [senses(doc) for doc in nlp.pipe(texts, batch_size=2)] == wanted
    nlp.to_disk(tmp_path)
    assert senses(spacy.load(tmp_path)(texts[0])) == wanted[0]
    sent_to_a_worker = pickle.loads(pickle.dumps(nlp.get_pipe("sensemill_senses")))
    assert senses(sent_to_a_worker(nlp.make_doc(texts[1]))) == wanted[1]
    with pytest.raises(sensemill.SensemillError, match="'en'"):
        spacy.blank("en").add_pipe("sensemill_senses", config={"store": str(store.snapshot.location)})
