from itertools import accumulate

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.schemas.errors import InputError
from sensemill.schemas.settings.analyses import PretrainSettings
from sensemill.tasks.pretrain.citation_pairs import citing_ruling, cut_out
from sensemill.tasks.pretrain.corpus import Corpus, cut_examples, train_tokenizer
from sensemill.tasks.pretrain.encoder_tuning import SCALE, WORDING_SCALE, pair_losses
from sensemill.tasks.pretrain.language_model import LanguageModel
from sensemill.tasks.pretrain.probe import make_probe, read_controls, summarise


@pytest.mark.parametrize(
    ("text", "citation", "left"),
    [
        ("Er haftet (Fortführung von V ZR 1/18 - Birke).", "V ZR 1/18", "Er haftet."),
        ("Nach BGHZ 1, 2 haftet er (auch heute).", "BGHZ 1, 2", "Nach haftet er (auch heute)."),
    ],
)
def test_a_citation_is_cut_out_with_its_bracket(text, citation, left):
    assert cut_out(text, [(text.index(citation), text.index(citation) + len(citation))]) == left


def test_no_text_of_a_pair_holds_the_citation_that_links_it():
    text = "Nach § 1 BGB haftet er (so V ZR 1/18)."
    passage = {"passage_id": "p", "section": "headnote", "text": text}
    citations = [
        {
            "passage_id": "p",
            "start": 5,
            "end": 12,
            "kind": "law",
            "targets": [{"law": "BGB", "section": "1"}],
        },
        {"passage_id": "p", "start": 27, "end": 36, "kind": "case", "targets": []},
    ]
    ruling = citing_ruling(
        "a", [passage], citations, [{"passage_id": "p", "end": 36, "cited_ruling_id": "b"}]
    )
    assert ruling.cites == [("b", "Nach § 1 BGB haftet er.")]
    assert (ruling.bare_summary, ruling.statutes) == ("Nach haftet er.", {"BGB 1"})


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.integers(0, 50), max_size=20), st.integers(13, 40))
def test_examples_fit_and_cover_the_text(sentences, room):
    position = 0
    for start, middle, end in cut_examples(list(accumulate(sentences, initial=0)), room):
        assert position == start < middle < end <= start + room
        position = end
    assert sum(sentences) - position < 4


def test_the_tokenizer_keeps_case_and_accents():
    tokenizer = train_tokenizer(["Bär Bar Київ край"] * 3, 200)
    assert tokenizer.tokenize("Bär Bar Київ край") == ["Bär", "Bar", "Київ", "край"]


def test_a_batch_masks_15_percent_and_swaps_half_of_the_second_segments():
    learner = LanguageModel(lambda: ["ein kurzer Text"], None, PretrainSettings(device="cpu"))
    tokens = np.repeat([10, 11], 40)
    corpus = Corpus(tokens, np.array([(0, 0, 20, 40), (1, 40, 60, 80)]))
    batch = learner.batch(corpus, np.zeros(400, int), np.arange(2), 40, np.random.default_rng(0))
    is_chosen = batch.hidden >= 0
    assert set(is_chosen.sum(1).tolist()) == {6}
    assert (batch.ids[is_chosen] == learner.tokenizer.mask_token_id).float().mean() == pytest.approx(
        0.8, abs=0.03
    )
    assert batch.is_random.float().mean() == pytest.approx(0.5, abs=0.07)
    assert (batch.hidden.where(is_chosen, batch.ids)[:, -2] == 10 + batch.is_random).all()


def test_a_swapped_segment_is_not_given_away_by_its_length():
    learner = LanguageModel(lambda: ["ein kurzer Text"], None, PretrainSettings(device="cpu"))
    corpus = Corpus(np.full(40, 10), np.array([(0, 0, 5, 10), (1, 0, 20, 40), (2, 10, 15, 20)]))
    batch = learner.batch(corpus, np.zeros(50, int), np.arange(3), 40, np.random.default_rng(0))
    assert batch.is_random.any()
    assert set(batch.attended.sum(1).tolist()) == {13}


def test_the_losses_vanish_when_partners_meet_and_the_rest_ranks_as_its_wording():
    vectors = torch.tensor([[1, 0, 0], [0.6, 0.8, 0], [0, 0, 1]]).repeat(2, 1)
    wording = SCALE / WORDING_SCALE * vectors @ vectors.T
    assert max(pair_losses(vectors, wording).values()) < 1e-3
    assert pair_losses(vectors, -wording)["wording"] > 1
    assert pair_losses(vectors[[0, 1, 2, 4, 5, 3]], wording)["citations"] > 1


def test_the_probe_compares_different_rulings_only():
    vectors = {"a": [1, 0], "b": [0.8, 0.6], "c": [0, 1], "Tatsache": [0, -1], "Märchen": [-1, 0]}
    probe = make_probe(
        ["a " * 200, "b", "c"], ["x", "x", "y"], {"fact": ["Tatsache"], "fiction": ["Märchen"]}
    )
    figures = summarise(probe.cosines(lambda texts: np.array([vectors[text.split()[0]] for text in texts])))
    expected = {"same_category": 0.8, "other_category": 0.2, "fact": -0.4, "fiction": -0.7, "category_auc": 1}
    assert figures == pytest.approx(expected)


def test_controls_as_windows_saves_them(tmp_path):
    path = tmp_path / "controls.jsonl"
    path.write_bytes(b'\xef\xbb\xbf{"text": "a", "fiction": true}\r\n\r\n{"text": "b", "fiction": "False"}')
    assert read_controls(path, "de") == {"fact": ["b"], "fiction": ["a"]}
    path.write_text('{"text": "a"}')
    with pytest.raises(InputError, match="line 1 is no control text"):
        read_controls(path, "de")
