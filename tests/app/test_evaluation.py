import json
import runpy
from collections import Counter

import pytest

import sensemill
from sensemill.flows import study
from tests.data import shared
from tests.stores import build_store, files

GOLD = [
    (
        "Bank",
        "Die Bank <script>alert(1)</script> gab dem Kunden einen Kredit und verlangte Zinsen.",
        "Sitzbank",
    ),
    ("Bahn", "The Bahn is not in the language of the model, and so it has no tag.", "Eisenbahn"),
    ("Gericht", "Das Gericht wies die Klage ab.", None),
]


@pytest.fixture
def run(cli, sample_store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(study, "cache_folder", (tmp_path / "cache").joinpath)
    return lambda *arguments: cli("evaluate", *arguments, "--store", sample_store)


def write_gold(path, cases=GOLD, **more):
    rows = [
        {"word": word, "text": text, "start": 4, "end": 4 + len(word), "title": title, **more}
        for word, text, title in cases
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_the_test_split_is_judged_beside_the_most_frequent_sense(run, sample_store, tmp_path):
    before = files(sample_store)
    code, out, _ = run("--json")
    results, store = json.loads(out), sensemill.open(sample_store)
    examples = store.table("examples").to_pylist()
    test = [row for row in examples if row["split"] == "test"]
    tags = store.tagger().judge(*([row[name] for row in test] for name in ("text", "word", "start", "end")))
    hits = [tag.candidates[0].sense_id == row["sense_id"] for tag, row in zip(tags, test, strict=True)]
    assert (code, results["model"], results["uses"]) == (0, "cascade", len(test))
    assert results["micro"] == pytest.approx(sum(hits) / len(hits))

    counts = Counter(row["sense_id"] for row in examples if row["split"] != "test")
    ranked = sorted(store.table("senses").to_pylist(), key=lambda s: (-counts[s["sense_id"]], s["title"]))
    commonest = {sense["word"]: sense["sense_id"] for sense in reversed(ranked)}
    baseline = sum(commonest[row["word"]] == row["sense_id"] for row in test) / len(test)
    assert results["most_frequent_sense"]["micro"] == pytest.approx(baseline)

    page = (tmp_path / "sensemill-evaluation.html").read_text()
    assert all(
        f"<h2>{name}</h2>" in page
        for name in ("Accuracy", "Learning curves", "Calibration", "The worst words")
    )
    assert results["learning_curves"]["fast"] and files(sample_store) == before


def test_a_limit_draws_the_same_uses_each_time(sample_store):
    first, second = (sensemill.open(sample_store).evaluate("fast", limit=5) for _ in range(2))
    assert first == second and first["uses"] == 5 < first["available"] and first["report"] is None


def test_a_gold_set_counts_what_was_missed_and_its_text_stays_text(run, tmp_path):
    code, out, _ = run("--model", "fast", "--gold", write_gold(tmp_path / "gold.jsonl"), "--out", "a/b.html")
    assert code == 0 and "3 uses of 3 words" in out and "if they have a sense: 1." in out
    page = (tmp_path / "a/b.html").read_text()
    assert "[[Bank]] &lt;script&gt;" in page and "<script>alert" not in page and "(not tagged)" in page


def test_an_id_outlasts_a_renamed_title(sample_store, tmp_path):
    store = sensemill.open(sample_store)
    (tag,) = store.tagger("fast").tag([GOLD[0][1]])[0]
    gold = write_gold(
        tmp_path / "gold.jsonl", [("bank", GOLD[0][1], "Old")], sense_id=tag.candidates[0].sense_id
    )
    results = store.evaluate("fast", gold=gold)
    assert (results["micro"], results["unknown_senses"]) == (1, 0)


def test_the_figures_are_those_of_the_reference_scorer(store_path):
    gold, scorer = shared("data/senses/german-legal-dev.jsonl"), shared("tools/score_senses.py")
    wiki = {"sources": [str(shared("data/senses/german-pages-articles.xml.bz2"))]}
    quick = {"model": "fast", "fast": {"epochs": 2, "pretrained": 0}}
    build_store(store_path, "run", stages=["wiki", "inventory", "train"], wiki=wiki, senses=quick)
    items = [json.loads(line) for line in gold.read_text().splitlines()]
    wanted = runpy.run_path(str(scorer))["score"](items, str(store_path))
    results = sensemill.open(store_path).evaluate(gold=gold)
    assert results["uses"] == len(items) and {name: results[name] for name in wanted} == pytest.approx(wanted)


def test_a_study_trains_each_model_once(run, sample_store, tmp_path, monkeypatch):
    trained, train = [], study.train_model
    monkeypatch.setattr(
        study, "train_model", lambda *given: trained.append(given[3].fast.epochs) or train(*given)
    )
    before = files(sample_store)
    (tmp_path / "grid.toml").write_text("[fast]\nepochs = [1, 2]")
    assert "trial: fast epochs=2" in run("--model", "fast", "--grid", "grid.toml")[1]
    (tmp_path / "grid.toml").write_text("[fast]\nepochs = [1, 2, 3]")
    trials = json.loads(run("--model", "fast", "--grid", "grid.toml", "--json")[1])["study"]
    assert trained == [len(trial["curve"]) for trial in trials] == [1, 2, 3]
    assert "Parameter study: fast" in (tmp_path / "sensemill-evaluation.html").read_text()
    assert files(sample_store) == before and not list(tmp_path.glob("cache/studies/*/"))


def test_the_thesis_grid_runs_both_models(run, monkeypatch):
    from sensemill import evaluation

    read_grid = evaluation.read_grid
    monkeypatch.setattr(evaluation, "read_grid", lambda *given: read_grid(*given)[12:14])
    fast, fastbert = json.loads(run("--grid", "thesis", "--json")[1])["study"]
    assert (fast["settings"]["layers"], fastbert["settings"]) == ([256, 25], {"layers": [12], "dropout": 0})
    assert all(0 < trial["micro"] <= 1 and trial["curve"] for trial in (fast, fastbert))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "best"], "fast"),
        (["--language", "pl"], "Choose from de"),
        (["--out", "report.pdf"], "ends in .html"),
        (["--gold", "missing.jsonl"], "missing.jsonl: cannot be read"),
        (["--gold", "other.jsonl"], "knows none of its words"),
        (["--grid", "tesis"], "Name a grid file, or thesis"),
    ],
)
def test_a_bad_request_gets_one_line(run, tmp_path, arguments, message):
    write_gold(tmp_path / "other.jsonl", [("crane", "The crane flew.", "Bird")])
    code, _, error = run(*arguments)
    assert (code, error.count("\n")) == (1, 1) and message in error
