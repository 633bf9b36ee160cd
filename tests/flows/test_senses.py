import pickle
import shutil
import subprocess
import sys

import pytest

import sensemill
from sensemill.flows.layers import covered_rulings
from sensemill.infra.store.location import Location
from sensemill.infra.store.withdrawal import withdraw
from sensemill.schemas.errors import SensemillError
from sensemill.tasks.senses import tagger as tagger_module
from sensemill.tasks.senses.encoder import WordEncoder
from tests.data import shared
from tests.dumps import column
from tests.encoders import save_encoder
from tests.senses import ENGLISH_TOPICS, TOPICS, ruling, sentence, write_wiki
from tests.stores import build_store

MONEY, SEAT, TREE, JAW = TOPICS
FAST = {"model": "fast", "fast": {"pretrained": 0}}
BLIND = {"model": "fast", "fast": {"pretrained": 0, "bucket_bits": 4, "window": 1}}


@pytest.fixture(scope="module")
def wiki_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wiki")
    build_store(folder / "store", "wiki", wiki={"sources": [write_wiki(folder / "wiki.xml")]})
    return folder / "store"


@pytest.fixture
def nightly(wiki_store, store_path, build, write_rulings):
    """`nightly(*records)` reads these rulings, trains and tags, and says why each stage had work."""
    shutil.copytree(wiki_store, store_path)

    def run(*records, senses=FAST, **options):
        sources = {"sources": [write_rulings(*records)], "allow_shrink": True}
        summary = build("run", stages=["rulings", "train", "tag"], rulings=sources, senses=senses, **options)
        return {stage.name: stage.reasons for stage in summary.stages}

    return run


@pytest.fixture
def windows_read(monkeypatch):
    read, vectors = [], WordEncoder.vectors

    def watched(encoder, windows, of_sentence=False):
        read.extend(window.text for window in windows)
        return vectors(encoder, windows, of_sentence)

    monkeypatch.setattr(WordEncoder, "vectors", watched)
    return read


def models(path):
    return {name: model.id for name, model in sensemill.open(path).manifest.models.items()}


def titles(store, text, model=None):
    return [tag.title for tag in store.tagger(model).tag([text])[0]]


def test_a_changed_ruling_costs_only_its_own_tags(nightly, store_path):
    records = [ruling(number, MONEY, TREE) for number in range(12)]
    assert nightly(*records, dry=True)["tag"] and not models(store_path)
    nightly(*records)
    frozen = models(store_path)
    assert set(frozen) == {"senses de", "sense priors de"}
    reasons = nightly(*records[1:], ruling(0, SEAT), ruling(12, JAW))
    assert (
        reasons["train"] == []
        and reasons["tag"] == ["2 of 13 rulings to do"]
        and models(store_path) == frozen
    )
    texts, names = (
        dict(column(store_path, "passages", "passage_id", "text")),
        dict(column(store_path, "senses", "sense_id", "title")),
    )
    tags = column(store_path, "sense_tags", "passage_id", "start", "end", "word", "sense_id")
    assert all(texts[passage][start:end] == word for passage, start, end, word, _ in tags)
    assert sorted(names[tag[-1]] for tag in tags) == sorted([MONEY, TREE] * 11 + [SEAT, JAW])


def test_a_run_without_changes_loads_neither_torch_nor_numba(nightly, store_path):
    nightly(ruling(1, MONEY))
    code = f"""
import sys
from tests.stores import build_store
summary = build_store({str(store_path)!r}, "run", stages=["train", "tag"], senses={FAST})
print(summary.published, {{"torch", "numba"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False set()\n"


def test_the_rulings_decide_a_use_without_context_and_withdraw_names_that_model(nightly, build, store_path):
    nightly(*(ruling(number, SEAT) for number in range(12)))
    assert titles(sensemill.open(store_path), "Bank") == [SEAT]
    nightly(*(ruling(number, MONEY) for number in range(12)))
    assert titles(sensemill.open(store_path), "Bank") == [SEAT]
    build("train", senses=FAST)
    store = sensemill.open(store_path)
    assert titles(store, "Bank") == [MONEY] and titles(store, sentence(SEAT, 0)) == [SEAT]
    files = {file.name for file in store.snapshot.model_folder("sense priors de").iterdir()}
    assert files == {"priors.safetensors", "trained-on.txt"}
    assert all(
        name.startswith("sense priors de") for name in withdraw(Location(str(store_path)), "r3").models
    )
    assert build("train", senses=FAST).published


def test_a_clearly_worse_model_waits_until_it_is_asked_for(nightly, build, store_path):
    nightly(ruling(1, MONEY))
    good = models(store_path)["senses de"]
    assert "so the old stays" in build("train", senses=BLIND).as_text()
    assert models(store_path)["senses de"] == good
    again = build("train", senses=BLIND)
    assert not again.published and "--accept-worse" in again.as_text()
    waiting = models(store_path)["senses de waiting"]
    build("train", senses={**BLIND, "accept_worse": True})
    assert models(store_path) == {"senses de": waiting}
    build("train", senses={**FAST, "seed": 1})
    assert models(store_path)["senses de"] not in (good, waiting)


def test_a_worse_model_stops_the_run_if_the_old_one_has_senses_that_are_gone(nightly, build, tmp_path):
    nightly(ruling(1, MONEY))
    smaller = write_wiki(tmp_path / "wiki.xml", topics={title: TOPICS[title] for title in (MONEY, SEAT)})
    with pytest.raises(SensemillError, match="no longer listed"):
        build("run", stages=["wiki", "inventory", "train"], wiki={"sources": [smaller]}, senses=BLIND)


def test_tag_refuses_a_model_with_senses_that_are_gone(nightly, build, tmp_path):
    nightly(ruling(1, TREE))
    build(
        "wiki",
        wiki={"sources": [write_wiki(tmp_path / "wiki.xml", topics={t: TOPICS[t] for t in (MONEY, SEAT)})]},
    )
    with pytest.raises(SensemillError, match="Run: sensemill train"):
        build("tag")


def test_a_run_says_when_the_rulings_have_outgrown_the_frequencies(nightly, store_path):
    nightly(*(ruling(number, MONEY) for number in range(10)))
    nightly(*(ruling(number, MONEY) for number in range(20)))
    (stage,) = [stage for stage in sensemill.open(store_path).manifest.stages if stage.name == "train"]
    assert "there are now 20" in stage.notes[0] and not stage.reasons


def test_each_language_has_its_model(nightly, build, store_path, tmp_path):
    build("wiki", wiki={"sources": [write_wiki(tmp_path / "en.xml", "en", ENGLISH_TOPICS, 30)]})
    nightly(ruling(1, SEAT), ruling(2, "Bank (river)", language="en"), {**ruling(3, SEAT), "language": "pl"})
    store = sensemill.open(store_path)
    assert sorted(sense[:2] for sense in column(store_path, "sense_tags", "sense_id")) == ["de", "en"]
    assert len(covered_rulings(store.snapshot, "tag")) == 3
    tagged = store.tagger().tag([sentence("Bank (river)", 5, "en"), "", sentence(TREE, 5)])
    assert [[tag.title for tag in tags] for tags in tagged] == [["Bank (river)"], [], [TREE]]
    assert store.tagger().tag(["Bank"], language="en")[0][0].sense_id.startswith("en:")
    with pytest.raises(SensemillError, match="Choose from de, en"):
        store.tagger().tag(["Bank"], language="fr")


def test_a_wikipedia_in_a_language_without_any_facts(build, store_path):
    build("wiki", wiki={"sources": [str(shared("data/wiki/friulian.xml.gz"))]})
    build("train", senses=FAST)
    word = column(store_path, "senses", "word")[0]
    assert [tag.word for tag in sensemill.open(store_path).tagger().tag([f"({word})"])[0]] == [word]


def test_the_commands(cli, nightly, build, write_rulings, store_path, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    store = ["--store", store_path]
    code, _, error = cli("train", "--store", tmp_path / "empty")
    assert code and "Read a wiki first" in error
    build("rulings", stages=["rulings"], rulings={"sources": [write_rulings(ruling(1, MONEY))]})
    assert "sensemill train" in cli("tag", *store)[2]
    assert "is not a folder" in cli("train", "--encoder", tmp_path / "missing", *store)[2]

    encoder = save_encoder(tmp_path / "encoder")
    assert cli("train", "--model", "fast", "--encoder", encoder, *store)[0] == 0
    assert "only the fast model" in cli("tag", "--model", "context", *store)[2]
    shutil.rmtree(encoder)
    assert cli("train", *store)[0] == 0 and sensemill.open(store_path).tagger().model == "cascade"
    for model in ("fast", "context", "cascade"):
        assert len(titles(sensemill.open(store_path), sentence(MONEY, 0), model)) == 1
    assert (
        cli("tag", "--model", "context", *store)[0] == 0
        and len(column(store_path, "sense_tags", "word")) == 1
    )
    assert not build("run", stages=["train", "tag"]).published
    assert sensemill.open(store_path).tagger().model == "context"


def test_the_default_tells_the_senses_apart_and_says_when_none_fits(sample_store):
    store = sensemill.open(sample_store)
    texts = [
        "Die Bank kündigte das Darlehen, und er saß ratlos im Park auf einer Bank aus Holz.",
        "Der Schneider schnitt drei Bahnen Stoff für den Vorhang zu.",
    ]
    (money, seat), (cloth,) = store.tagger("context").tag(texts)
    assert (money.title, seat.title) == ("Bank (Kreditinstitut)", "Sitzbank")
    assert money.candidates[0] == (money.sense_id, money.title, money.probability)
    assert (cloth.word, cloth.sense_id, cloth.title) == ("Bahn", None, None)
    assert cloth.probability + sum(sense.probability for sense in cloth.candidates) == pytest.approx(1)
    assert pickle.loads(pickle.dumps(money)) == money != seat


def test_tags_do_not_depend_on_the_batch(sample_store, monkeypatch):
    store = sensemill.open(sample_store)
    rulings, passages = store.table("rulings"), store.table("passages")
    stored = store.table("sense_tags").drop_columns("content_key").to_pylist()
    texts = passages["text"].to_pylist()[:25]
    together = store.tagger().tag(texts)
    monkeypatch.setattr(tagger_module, "_CHUNK_CHARACTERS", 1)
    monkeypatch.setattr(tagger_module, "_USES_AT_ONCE", 2)
    assert store.tagger().tag(texts[::-1])[::-1] == together
    assert sorted(store.tagger().tag_rulings(rulings, passages).to_pylist(), key=repr) == sorted(
        stored, key=repr
    )


def test_the_budget_limits_what_the_transformer_reads(sample_store, monkeypatch, windows_read):
    text = " ".join(f"{'Dann ' * 40}kam die Bahn zum {number}. Mal." for number in range(8))
    sensemill.open(sample_store).tagger("context").tag(["Die Bahn"])
    for budget in (0, 3):
        windows_read.clear()
        monkeypatch.setenv("SENSEMILL_SENSES__BUDGET", str(budget))
        assert len(titles(sensemill.open(sample_store), text)) == 8
        assert len(set(windows_read)) == budget


def test_prototypes_are_computed_for_words_that_occur_and_only_once(
    nightly, store_path, tmp_path, monkeypatch, windows_read
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    context = {
        "encoder": str(save_encoder(tmp_path / "encoder")),
        "calibration_examples": 1,
        "examples_per_word": 8,
    }
    nightly({"id": "a", "text": "Nichts."}, senses={"context": context})
    (waiting,) = [word for word in ("Bank", "Kiefer") if not any(word in text for text in windows_read)]
    for expected in (1 + 2 + 8, 1):
        windows_read.clear()
        titles(sensemill.open(store_path), f"Die {waiting}", "context")
        assert len(windows_read) == expected
        sensemill.flows.sense_models._tagger.cache_clear()


@pytest.mark.parametrize(("texts", "message"), [("Bahn", "in a list"), (["Bahn", None], "NoneType")])
def test_what_is_no_list_of_texts_is_refused(sample_store, texts, message):
    with pytest.raises(SensemillError, match=message):
        sensemill.open(sample_store).tagger("fast").tag(texts)


def test_judge_answers_for_given_spans(sample_store):
    tagger, text = sensemill.open(sample_store).tagger("fast"), "Der Zug der Bahn hält am Gleis."
    unknown, known = tagger.judge([text, text], ["Zug", "Bahn"], [4, 12], [7, 16])
    assert unknown is None and [known] == tagger.tag([text])[0]
    with pytest.raises(SensemillError, match="no span"):
        tagger.judge([text], ["Bahn"], [12], [99])
