import numpy as np

from benchmarks.measure import json_lines
from sensemill import find_citations
from sensemill.tasks.citations import training
from sensemill.tasks.citations.finder import Finder
from sensemill.tasks.citations.grammar import grammar_of
from sensemill.tasks.citations.kernels import compiled
from sensemill.tasks.citations.span_model import MODELS, SpanModel, bundled_model
from tests.data import shared

TEXT = (
    "Das folgt aus § 823 Abs. 1 BGB (vgl. BGH, Urteil vom 3. Mai 2019 - V ZR 1/18; Gehrlein, WM 2017, 1385). "
)
SPANS = [(14, 30, "law"), (37, 76, "case"), (78, 101, "literature")]


def test_the_shipped_file_holds_numbers_only():
    with np.load(MODELS["de"]) as arrays:
        assert {name: arrays[name].dtype.name for name in arrays} == {
            "lexicon": "int32",
            "used": "uint8",
            "weights": "int8",
            "moves": "int32",
        }


def test_interpreted_and_compiled_kernels_agree_and_long_texts_lose_nothing():
    model = SpanModel.load(MODELS["de"])
    assert model.spans(TEXT) == SPANS
    shifts = range(0, 300 * len(TEXT), len(TEXT))
    expected = [(start + shift, end + shift, kind) for shift in shifts for start, end, kind in SPANS]
    assert bundled_model("de").spans(TEXT * 300) == expected


def test_training_learns_and_gives_the_same_file_again(tmp_path, monkeypatch):
    monkeypatch.setattr(
        training, "compiled", lambda kernel: kernel if kernel.__name__[0] == "_" else compiled(kernel)
    )
    monkeypatch.setattr(training, "EPOCHS", 2)
    examples = [(TEXT, SPANS), ("Die Klage hat seit 2019 keinen Erfolg.", [])] * 6
    paths = [tmp_path / "first.npz", tmp_path / "second.npz"]
    for path in paths:
        training.train(examples, grammar_of("de"), ["AAG", "Aufwendungsausgleichsgesetz"]).save(path)
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert SpanModel.load(paths[0]).spans(TEXT) == SPANS


def test_accuracy_on_the_labelled_sentences(monkeypatch):
    monkeypatch.syspath_prepend(shared("tools"))
    from score_citations import score, sensemill_spans

    scores = score(json_lines(shared("data/citations/ler-dev.jsonl.xz")), sensemill_spans)
    bars = {"law": (0.93, 0.97), "case": (0.90, 0.98), "literature": (0.85, 0.94)}
    for kind, (exact, overlap) in bars.items():
        assert scores[kind, "exact"][2] >= exact
        assert scores[kind, "overlap"][2] >= overlap


def test_the_norms_of_real_headnotes_have_law_and_section():
    rows = json_lines(shared("data/rulings/bgh-headnotes.jsonl.xz"))[::4]
    entries = [entry for row in rows for entry in (row.get("norms") or "").split(", ") if entry]
    alone = [find_citations(entry) for entry in entries]
    in_header = Finder("de").find_in_ruling(("norms", entry) for entry in entries)
    for found in (alone, in_header):
        parsed = sum(any(t.law and t.section for c in citations for t in c.targets) for citations in found)
        assert parsed / len(entries) >= 0.995
