import json
import lzma

import pytest

from tests.data import shared

RULE = "Der Vermieter {} die Kosten der Wartung des Aufzugs auf den Mieter umlegen."
HEADNOTES = [
    RULE.format("darf"),
    RULE.format("darf auch dann, wenn es so ist,"),
    "Die Wartung des Aufzugs schuldet der Vermieter, und ihre Kosten sind Betriebskosten.",
    "Der Mieter trägt die Kosten der Heizung nur, wenn dies vereinbart ist.",
    "Die Bahn haftet für Schäden, die beim Betrieb eines Zuges entstehen.",
    "Ein Testament ist eigenhändig zu schreiben und am Ende zu unterschreiben.",
]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def headnotes(build, write_rulings):
    rows = ({"id": str(number), "text": text} for number, text in enumerate(HEADNOTES))
    build("rulings", stages=["rulings"], rulings={"sources": [write_rulings(*rows)]})


def standards(folder):
    return [json.loads(line) for line in (folder / "sensemill-standard" / "standards.jsonl").open()]


def test_the_stores_headnotes_are_grouped_and_their_wording_named(cli, headnotes, store_path, tmp_path):
    code, output, _ = cli("standard", "--store", store_path)
    assert code == 0 and f"Group 1: {HEADNOTES[0]}" in output
    [group] = standards(tmp_path)
    assert [phrase["ruling_ids"] for phrase in group["phrases"]] == [["rulings:0"], ["rulings:1"]]
    assert {document["name"] for document in group["documents"]} == {"rulings:2"}
    assert "plotly" in (tmp_path / "sensemill-standard" / "report.html").read_text()
    assert not any(b"Aufzug" in file.read_bytes() for file in store_path.rglob("*.json"))

    again = json.loads(cli("standard", "--store", store_path, "--json")[1])
    assert (again["published"], again["groups"], again["from_release"]) == (False, 1, 1)
    assert "similarity changed" in cli("standard", "--store", store_path, "--similarity", 0.9, "--dry-run")[1]


def test_a_file_needs_no_store_and_its_phrases_stay_text(cli, store_path, tmp_path):
    (tmp_path / "my phrases.txt").write_text("The <b>stack</b> pops items\nA stack pops\nIt is gone\n")
    code, output, _ = cli("standard", "my phrases.txt", "--store", store_path)
    assert code == 0 and "language: en" in output and "their own corpus" in output
    assert "&lt;b&gt;stack" in (tmp_path / "sensemill-standard" / "report.html").read_text()
    (tmp_path / "my phrases.txt").write_text("The queue waits\nA queue waits long\n")
    cli("standard", "my phrases.txt", "--store", store_path)
    assert "queue" in standards(tmp_path)[0]["standard"][0]


def test_nothing_to_compare_is_said_in_one_line(cli, store_path, build, write_rulings):
    assert "no phrases to compare" in cli("standard", "--store", store_path)[2]
    assert "gone.csv: cannot be read" in cli("standard", "gone.csv", "--store", store_path)[2]
    build("rulings", stages=["rulings"], rulings={"sources": [write_rulings({"id": "a", "text": RULE})]})
    assert "lower --similarity" in cli("standard", "--store", store_path)[1]


def test_graded_answers_against_their_textbook(cli, store_path, tmp_path):
    with lzma.open(shared("data/phrases/graded-answers.jsonl.xz"), "rt") as lines:
        (tmp_path / "some.jsonl").write_text("".join(list(lines)[50:58]))
    textbook = shared("data/phrases/data-structures-textbook.tar.xz")
    found = json.loads(
        cli("standard", "some.jsonl", "--corpus", textbook, "--store", store_path, "--json")[1]
    )
    assert (found["groups"], found["groups_without_standard"]) == (8, 0) and found["median_compression"] > 2
    assert {"sense standard", "shortest phrase", "centroid"} <= found["against_grades"].keys()
    record = json.loads((tmp_path / "sensemill-standard" / "results.json").read_text())
    assert record["made_from"]["phrases"] and record["made_from"]["corpus"]
