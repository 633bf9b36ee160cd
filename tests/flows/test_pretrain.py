import json
import shutil

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForPreTraining, AutoTokenizer

import sensemill
from sensemill.flows.run import Run
from sensemill.infra.store.location import Location
from sensemill.infra.store.withdrawal import withdraw
from sensemill.tasks.pretrain import training
from sensemill.tasks.pretrain.devices import choose_device
from tests.analyses import invented_rulings, store_of
from tests.encoders import save_encoder

SMALL = {"window": 32, "batch_size": 8, "checkpoint_seconds": 0, "device": "cpu"}


@pytest.fixture(scope="module")
def cited(tmp_path_factory):
    path = tmp_path_factory.mktemp("cited") / "store"
    return store_of(path, invented_rulings(96), ("rulings", "citations", "graph"))


@pytest.fixture
def pretrain(cited, cli, store_path, tmp_path, monkeypatch):
    shutil.copytree(cited, store_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SENSEMILL_ANALYSES__PRETRAIN", json.dumps(SMALL))

    def run(*flags, store=store_path):
        code, output, errors = cli("pretrain", "--store", store, "--json", *flags)
        return errors if code else json.loads(output)

    return run


def test_trains_a_standard_model_that_can_be_continued(pretrain, store_path):
    result = pretrain("--steps", "25", "--before", "2004-01-01")
    before, after = (result["held_out"][moment]["masked_words_loss"] for moment in ("before", "after"))
    assert after < before - 1
    assert (result["rulings"], result["category"]) == (64, "labels")
    assert result["same_category"] > result["fiction"]
    model, loading = AutoModelForPreTraining.from_pretrained("sensemill-pretrain", output_loading_info=True)
    assert (model.config.num_hidden_layers, model.config.hidden_size) == (2, 128)
    assert not loading["missing_keys"]
    assert AutoTokenizer.from_pretrained("sensemill-pretrain").tokenize("Mietvertrag") == ["Mietvertrag"]

    location = Location(str(store_path))
    assert withdraw(location, "r90").models == []
    assert withdraw(location, "r3").models == ["language model (from release 2)"]
    continued = pretrain("--from", "sensemill-pretrain", "--steps", "2", "--out", "continued")
    assert continued["held_out"]["before"]["masked_words_loss"] < before - 1


def test_an_interrupted_training_ends_with_the_same_weights(pretrain, cited, tmp_path, monkeypatch):
    pretrain("--steps", "6", "--out", "clean", store=shutil.copytree(cited, tmp_path / "other"))
    train = training.train

    def interrupted(*arguments):
        def advance(step, steps):
            if step == 3:
                raise KeyboardInterrupt

        return train(*arguments[:-1], advance)

    with monkeypatch.context() as patch:
        patch.setattr("sensemill.tasks.pretrain.language_model.train", interrupted)
        pretrain("--steps", "6", "--out", "resumed")
    assert not (tmp_path / "resumed" / "model.safetensors").exists()
    assert "checkpoint at step 3" in pretrain("--steps", "6", "--out", "resumed")["stages"][0]["notes"][0]
    clean, resumed = (load_file(tmp_path / name / "model.safetensors") for name in ("clean", "resumed"))
    assert all(torch.equal(clean[name], resumed[name]) for name in clean)


def test_a_release_published_meanwhile_does_not_restart_the_training(pretrain, store_path, monkeypatch):
    progress, added = Run.progress, []

    def add_rulings_once(run, label, *arguments, **options):
        if label == "training" and not added:
            added.append(store_of(store_path, invented_rulings(100)))
        return progress(run, label, *arguments, **options)

    monkeypatch.setattr(Run, "progress", add_rulings_once)
    result = pretrain("--steps", "2")
    assert (result["from_release"], result["rulings"], result["release"]) == (1, 96, 3)
    assert "checkpoint at step 2" in result["stages"][0]["notes"][0]


def test_tunes_an_encoder_that_embed_backfills_with(pretrain, cli, tmp_path, store_path):
    base = save_encoder(tmp_path / "base")
    result = pretrain("--objective", "citations", "--from", base, "--steps", "6")
    assert result["cited_pairs"] > 50
    assert cli("embed", "--encoder", "sensemill-encoder", "--store", store_path)[0] == 0
    encoders = sensemill.open(store_path).table("embeddings")["encoder"].unique().to_pylist()
    assert encoders == [str(tmp_path / "sensemill-encoder")]
    start, tuned = (
        load_file(tmp_path / name / "model.safetensors") for name in ("base", "sensemill-encoder")
    )
    changed = {name for name in start if not torch.equal(start[name], tuned[name])}
    assert changed and not any("word_embeddings" in name for name in changed)
    assert not pretrain("--objective", "citations", "--from", base, "--steps", "6")["published"]
    assert pretrain("--objective", "citations", "--steps", "2")["model"] == base
    assert withdraw(Location(str(store_path)), "r3").models[0].startswith("tuned encoder")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--size huge", "'tiny', 'mini', 'small' or 'base'"),
        ("--size mini --from ./model", "has its size already"),
        ("--from ./model", "is not a folder"),
        ("--before 1990-01-01", "No ruling is dated before 1990-01-01"),
        ("--language fi", "Choose from de"),
        ("--category colour", "does not divide the rulings"),
        ("--controls missing.jsonl", "missing.jsonl: cannot be read"),
        ("--release 9", "there is no release 9"),
    ],
)
def test_a_bad_flag_gets_one_line(pretrain, flags, cause):
    assert cause in pretrain(*flags.split()).splitlines()[-1]


def test_a_store_without_rulings_says_how_to_add_them(pretrain, tmp_path):
    assert "sensemill rulings SRC" in pretrain(store=tmp_path / "empty")


@pytest.mark.parametrize(("gpus", "device"), [(0, "cpu"), (2, "cuda")])
def test_a_gpu_is_chosen_when_there_is_one(monkeypatch, gpus, device):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    assert choose_device().type == device
