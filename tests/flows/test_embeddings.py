import json
import shutil

import numpy as np
import pytest

import sensemill
from sensemill.flows import embeddings
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.tables.embeddings import SECTION_EMBEDDINGS
from sensemill.schemas.tables.rulings import PASSAGES
from sensemill.tasks.embeddings.encoder import Encoder, open_encoder, unit
from sensemill.tasks.embeddings.hub import locate_model
from tests.encoders import save_encoder
from tests.stores import files

TEXTS = {"a": "Die Bahn kam zu spät.", "b": "Der Mieter zahlte nicht.", "c": "Das Schloss klemmt."}


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("old"))


@pytest.fixture(scope="module")
def new(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("new encoder"), seed=1)


@pytest.fixture
def refresh(build, write_rulings):
    def read(**changed):
        source = write_rulings(*({"id": key, "text": text} for key, text in (TEXTS | changed).items()))
        return build("rulings", stages=["rulings"], rulings={"sources": [source]})

    read()
    return read


@pytest.fixture
def embed(build, refresh):
    return lambda encoder=None, **more: build("embed", embeddings={"encoder": encoder, **more})


@pytest.fixture
def embedded(monkeypatch):
    """The texts that are embedded from now on."""
    seen, real = [], embeddings.embed_rulings

    def watched(encoder, rulings, passages):
        seen.extend(passages["text"].to_pylist())
        return real(encoder, rulings, passages)

    monkeypatch.setattr(embeddings, "embed_rulings", watched)
    return seen


def assert_vectors_fit_texts(store_path, encoder, exact=False):
    store = sensemill.open(store_path)
    rows, passages = (store.table(name).sort_by("passage_id") for name in ("embeddings", "passages"))
    assert rows["passage_id"] == passages["passage_id"]
    assert set(rows["encoder"].to_pylist()) == {encoder}
    expected = Encoder(locate_model(encoder), exact=exact).encode(passages["text"].to_pylist())
    np.testing.assert_allclose(rows["vector"].to_pylist(), expected, atol=1e-6)


def test_switching_and_switching_back_embed_only_what_is_missing(
    store_path, refresh, embed, embedded, old, new
):
    embed(old)
    assert f"--encoder {old}" in embed(new).as_text()
    assert_vectors_fit_texts(store_path, new)
    assert sensemill.open(store_path).table("embeddings", encoder=old).num_rows == 3
    refresh(b="Der Mieter zahlte doch.")
    embedded.clear()
    embed()
    assert_vectors_fit_texts(store_path, new)
    embed(old)
    assert_vectors_fit_texts(store_path, old)
    assert embedded == ["Der Mieter zahlte doch."] * 2

    before = files(store_path)
    assert not embed().published
    assert files(store_path) == before


def test_readers_keep_the_old_vectors_until_a_resumed_backfill_is_complete(
    store_path, embed, embedded, old, new, monkeypatch
):
    embed(old)
    embedded.clear()
    watched = embeddings.embed_rulings

    def fail_after_one(*arguments):
        if embedded:
            raise KeyboardInterrupt
        return watched(*arguments)

    monkeypatch.setattr(embeddings, "_SHARD_CHARACTERS", 1)
    monkeypatch.setattr(embeddings, "embed_rulings", fail_after_one)
    with pytest.raises(KeyboardInterrupt):
        embed(new)
    assert_vectors_fit_texts(store_path, old)
    monkeypatch.setattr(embeddings, "embed_rulings", watched)
    embed(new)
    assert sorted(embedded) == sorted(TEXTS.values())
    assert_vectors_fit_texts(store_path, new)


def test_a_refresh_during_a_backfill_never_leaves_new_text_with_an_old_vector(
    store_path, refresh, embed, embedded, old, monkeypatch
):
    watched = embeddings.embed_rulings

    def refresh_meanwhile(*arguments):
        if not embedded:
            refresh(a="Die Bahn kam gar nicht.")
        return watched(*arguments)

    monkeypatch.setattr(embeddings, "embed_rulings", refresh_meanwhile)
    embed(old)
    assert embedded == [*TEXTS.values(), "Die Bahn kam gar nicht."]
    assert_vectors_fit_texts(store_path, old)


def test_exact_vectors_replace_the_fast_ones_and_the_choice_is_kept(store_path, refresh, embed, old):
    embed(old)
    embed(exact=True)
    refresh(d="Die Bank zahlte.")
    embed()
    assert_vectors_fit_texts(store_path, old, exact=True)


def test_a_folder_is_embedded_again_when_it_changes_and_not_needed_afterwards(
    tmp_path, store_path, refresh, embed, old, new, monkeypatch
):
    folder = shutil.copytree(old, tmp_path / "encoder")
    embed(str(folder))
    shutil.copytree(new, folder, dirs_exist_ok=True)
    embed()
    assert_vectors_fit_texts(store_path, str(folder))

    # A worker on another machine has neither the folder nor a converted model.
    shutil.rmtree(folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    open_encoder.cache_clear()
    refresh(d="Die Bank zahlte.")
    embed()
    shutil.copytree(new, folder)
    assert_vectors_fit_texts(store_path, str(folder))


def test_dropping_an_earlier_encoder(cli, store_path, embed, old, new):
    embed(old)
    code, _, errors = cli("embed", "--drop", old, "--store", store_path)
    assert (code, "cannot be dropped" in errors) == (1, True)
    code, output, _ = cli("embed", "--encoder", new, "--drop", old, "--store", store_path, "--json")
    assert (code, json.loads(output)["published"]) == (0, True)
    store = sensemill.open(store_path)
    assert old not in store.manifest.model_dump_json(include={"tables", "models", "recipes"})
    assert_vectors_fit_texts(store_path, new)
    assert cli("verify", "--store", store_path)[0] == 0


def test_a_section_is_the_mean_of_its_passages_by_length(store_path, refresh, embed, old):
    refresh(
        a="Tenor\n\nAbgewiesen.\n\nGründe\n\nDer Kläger kam zu Fall.\n\nEr will nun sehr viel Geld dafür."
    )
    embed(old)
    snapshot, where = sensemill.open(store_path).snapshot, "ruling_id = 'rulings:a'"
    stored = {
        row["section"]: row["vector"] for row in snapshot.table(SECTION_EMBEDDINGS, where=where).to_pylist()
    }
    assert stored.keys() == {"order", "reasons", "all"}
    passages = snapshot.table(PASSAGES, where=where).to_pylist()
    for section, vector in stored.items():
        texts = [passage["text"] for passage in passages if section in ("all", passage["section"])]
        expected = unit(list(map(len, texts)) @ Encoder(locate_model(old)).encode(texts))
        np.testing.assert_allclose(vector, expected, atol=1e-5)


def test_a_dry_run_and_a_bad_encoder_leave_the_store_as_it_was(tmp_path, store_path, build, embed, old):
    before = files(store_path)
    assert "is new" in build("embed", dry=True, embeddings={"encoder": old}).as_text()
    with pytest.raises(SensemillError, match="is not a folder"):
        embed(str(tmp_path / "absent"))
    assert files(store_path) == before
