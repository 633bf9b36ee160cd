import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sensemill.schemas.settings.senses import SenseSettings
from sensemill.tasks.senses import corpus, fitting
from sensemill.tasks.senses.inventory import Inventory
from sensemill.tasks.senses.model import SenseModel
from sensemill.tasks.senses.prototypes import GLOSS
from sensemill.tasks.senses.tagger import Tagger
from sensemill.tasks.senses.training import train_model
from tests.senses import TOPICS, sentence

SENSES = pa.Table.from_pylist(
    [
        {"word": t.split()[0], "sense_id": t, "title": t, "gloss": words, "definition": "", "is_name": False}
        for t, words in TOPICS.items()
    ]
)


def invented(per_sense=40):
    rows = []
    for number in range(per_sense):
        for title in TOPICS:
            text, word = sentence(title, number), title.split()[0]
            span = {"start": text.index(word), "end": text.index(word) + len(word)}
            split = {0: "test", 1: "dev"}.get(number % 10, "train")
            rows.append({"sense_id": title, "text": text, **span, "page_id": number, "split": split})
    return corpus.Corpus("de", SENSES, lambda: pa.Table.from_pylist(rows).to_batches(16), len(rows))


def trained(folder, advance=lambda share: None, per_sense=40, seed=0, **fast):
    settings = SenseSettings(seed=seed, fast={"bucket_bits": 12, **fast})
    train_model(folder / "model", folder, invented(per_sense), settings, None, advance)
    return {file.name: file.read_bytes() for file in (folder / "model").iterdir()}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"lemmas": True, "ngrams": 3, "part_of_speech": True, "scope": "sentence"},
        {"combiner": "mean", "weighted": False, "prefix": 0, "dropout": 0, "learning_rate": 0.2},
        {"layers": [25, 25], "learning_rate": 0.2},
    ],
)
def test_each_of_the_thesis_options_learns_the_senses(tmp_path, options):
    trained(tmp_path, **options)
    tagged = Tagger(SenseModel(tmp_path / "model"), "fast").tag([sentence(title, "new") for title in TOPICS])
    assert [tag.title for (tag,) in tagged] == list(TOPICS)


def test_a_sense_without_examples_is_learned_from_its_gloss(tmp_path):
    trained(tmp_path, per_sense=0)
    ((tag,),) = Tagger(SenseModel(tmp_path / "model"), "fast").tag([sentence("Bank (Möbel)", 0)])
    assert tag.title == "Bank (Möbel)"


@pytest.mark.parametrize("killed_at", [0.3, 0.9])
def test_training_resumes_after_a_kill_and_gives_what_a_clean_run_gives(tmp_path, monkeypatch, killed_at):
    monkeypatch.setattr(corpus, "SHARD_ROWS", 50)
    monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", 0)

    def kill(share):
        if share >= killed_at:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "killed", kill)
    shares = []
    assert trained(tmp_path / "killed", shares.append) == trained(tmp_path / "clean")
    assert min(shares) > killed_at


def test_the_seed_decides_the_weights_and_none_is_a_pickle(tmp_path):
    first, second = trained(tmp_path / "a"), trained(tmp_path / "b", seed=1)
    assert first["fast.safetensors"] != second["fast.safetensors"]
    assert {name.rpartition(".")[2] for name in first} == {"safetensors", "parquet", "json"}


def test_each_sense_keeps_its_gloss_and_its_share_of_examples_but_none_of_the_test_split(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(corpus, "SHARD_ROWS", 30)
    shards = corpus.Shards(invented(), Inventory.sorting(SENSES), tmp_path, 100, seed=0)
    shards.write_by_sense(tmp_path / "kept.parquet", np.array([5, 100, 20, 1]))
    kept = pq.read_table(tmp_path / "kept.parquet").to_pydict()
    assert kept["sense"] == [0] * 6 + [1] * 37 + [2] * 21 + [3] * 2
    assert kept["role"].count(GLOSS) == 4 and all(page % 10 for page in kept["page_id"])
