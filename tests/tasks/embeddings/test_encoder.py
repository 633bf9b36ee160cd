from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.schemas.errors import InputError
from sensemill.tasks.embeddings.convert import GRAPH, converted_folder
from sensemill.tasks.embeddings.encoder import Encoder, unit
from sensemill.tasks.embeddings.exact import load_exact
from sensemill.tasks.embeddings.hub import locate_model
from sensemill.tasks.embeddings.windows import token_windows
from tests.encoders import save_encoder

TEXTS = ["Die Bahn fährt.", "Der Mieter zahlt nicht, § 543 BGB.", "x", "Die Bahn fährt."]
SENTENCES = [
    "Die Bahn fuhr zu spät ab.",
    "Der Kläger kam zu Fall.",
    "Er will nun viel Geld.",
    "Das steht ihm zu.",
]


@pytest.fixture(scope="module", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sensemill.tasks.embeddings.convert.cache_folder", lambda _: cache)
        cache = tmp_path_factory.mktemp("cache")
        yield


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return Encoder(locate_model(save_encoder(tmp_path_factory.mktemp("encoder"))))


@pytest.mark.parametrize(
    "design",
    [
        {"pooling": "mean", "prompts": {"query": "frage: ", "passage": "text: "}},
        {"pooling": "cls", "family": "XLMRoberta"},
        {"pooling": "max", "dense": 16},
        {"pooling": "mean", "family": "MPNet"},
    ],
    ids=str,
)
def test_a_model_keeps_its_own_pooling_and_prompts(tmp_path, design):
    model = locate_model(save_encoder(tmp_path, **design))
    fast, exact, original = Encoder(model), Encoder(model, exact=True), load_exact(model.folder)
    assert (converted_folder(model) / GRAPH).exists()
    for role, prompt_name in {"query": "query", "document": "passage"}.items():
        prompt = design.get("prompts", {}).get(prompt_name, "")
        expected = original.encode(TEXTS, prompt=prompt, normalize_embeddings=True)
        assert (fast.encode(TEXTS, role=role) * expected).sum(axis=1).min() > 0.99
        np.testing.assert_allclose(exact.encode(TEXTS, role=role), expected, atol=1e-5)


def test_a_long_text_is_the_mean_of_runs_of_sentences_that_overlap_by_one(encoder):
    runs = [" ".join(SENTENCES[:3]), " ".join(SENTENCES[2:])]
    assert [piece for piece, _ in encoder.pieces(" ".join(SENTENCES), "de")] == runs
    (vector,) = encoder.encode([" ".join(SENTENCES)])
    np.testing.assert_allclose(vector, unit(encoder.encode(runs).sum(axis=0)), atol=1e-6)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*SENTENCES, "a" * 90, "Wort " * 30, "§", "\n", "😀", "\u0301"]), max_size=12)
)
def test_nothing_is_truncated(encoder, parts):
    text = " ".join([*parts, "ende7"])
    pieces = encoder.pieces(text, "de")
    assert all(len(ids) <= encoder.facts.window for _, ids in pieces)
    assert pieces[-1][0].endswith("7")
    assert all(sum(piece.count(letter) for piece, _ in pieces) >= text.count(letter) for letter in "aWD§")


@settings(max_examples=200, derandomize=True)
@given(st.integers(1, 200), st.sets(st.integers(0, 199)), st.integers(1, 40))
def test_windows_fit_and_leave_no_gap(count, starts, room):
    windows = token_windows(count, [start for start in starts if start < count], room)
    assert (windows[0][0], windows[-1][1]) == (0, count)
    assert all(0 < end - start <= room for start, end in windows)
    assert all(later[0] <= earlier[1] < later[1] for earlier, later in pairwise(windows))


def test_a_vector_does_not_depend_on_its_batch(encoder):
    together = encoder.encode([*TEXTS, "", " "])
    assert np.array_equal(together[1], encoder.encode([TEXTS[1]])[0])
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-5)
    assert encoder.encode([]).shape == (0, 32)


def test_what_is_no_model_gets_one_line(tmp_path):
    with pytest.raises(InputError, match="holds no model"):
        locate_model(tmp_path)
    with pytest.raises(InputError, match="is not a folder"):
        locate_model(tmp_path / "absent")
    with pytest.raises(InputError, match="neither a folder nor a model"):
        locate_model("not a name!")
    save_encoder(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"cut off")
    with pytest.raises(InputError, match="cannot be loaded as an encoder"):
        Encoder(locate_model(tmp_path))
