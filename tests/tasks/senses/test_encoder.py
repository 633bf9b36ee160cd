import numpy as np
import pytest

from sensemill.tasks.embeddings.hub import locate_model
from sensemill.tasks.senses.encoder import WordEncoder
from sensemill.tasks.senses.transformer import Transformer
from sensemill.tasks.senses.windows import Window
from tests.encoders import save_encoder


@pytest.mark.parametrize("family", ["Bert", "Roberta", "Electra"])
def test_a_vector_is_that_of_the_words_pieces_with_or_without_a_graph(tmp_path, monkeypatch, family):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    model = locate_model(save_encoder(tmp_path / "encoder", family=family))
    exact = Transformer(model.folder, "cpu")
    ids = exact.tokenizer("die bank zahlt")["input_ids"]
    # Padded in a batch, as on a GPU. Each letter is a piece.
    expected = exact.states([ids, ids * 2])[0][4:8].mean(axis=0).reshape(2, -1)
    beyond_the_model = Window("ab " * 90 + "bank", 270, 274)
    short, long = WordEncoder(model, "cpu").vectors([Window("die bank zahlt", 4, 8), beyond_the_model])
    assert ((short * expected).sum(axis=1) / np.linalg.norm(expected, axis=1) > 0.99).all()
    assert np.isfinite(long).all()
