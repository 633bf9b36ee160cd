import pytest

from sensemill.schemas.errors import InputError
from sensemill.schemas.settings.senses import SenseSettings
from sensemill.tasks.evaluation.grid import read_grid


def grid(tmp_path, text, base=None):
    (tmp_path / "grid.toml").write_bytes(text.encode())
    return read_grid(str(tmp_path / "grid.toml"), base or SenseSettings())


def test_the_thesis_has_thirteen_hashing_models_and_seven_fastberts():
    trials = read_grid("thesis", SenseSettings())
    assert [trial.model for trial in trials] == ["fast"] * 13 + ["context"] * 7
    assert set(trials[0].varied) == {
        "lemmas",
        "ngrams",
        "part_of_speech",
        "scope",
        "combiner",
        "layers",
        "dropout",
    }
    assert trials[12].settings.fast.layers == (256, 25) and trials[19].settings.context.method == "fastbert"
    assert read_grid("thesis", SenseSettings(), "context") == trials[13:]


def test_lists_multiply_and_the_rest_is_the_users_settings(tmp_path):
    text = "\ufeff[fast]\r\nngrams = [1, 2]\r\ndropout = [0, 0.5]\r\nlayers = [8, 4]\r\n"
    trials = grid(tmp_path, text, SenseSettings(seed=3, fast={"window": 5}))
    assert [trial.varied for trial in trials] == [
        {"ngrams": n, "dropout": d} for n in (1, 2) for d in (0, 0.5)
    ]
    assert {(t.settings.fast.layers, t.settings.fast.window, t.settings.seed) for t in trials} == {
        ((8, 4), 5, 3)
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[fast]\ndropuot = [0.1]", "no setting fast.dropuot. Did you mean dropout"),
        ("[fast]\ndropout = [0.1, 2]", "fast.dropout = 2"),
        ("dropout = [0.1]", "has 'dropout'"),
        ("common = 1", "has 'common'"),
        ("fast = [1]", "fast is not a table"),
        ("[fast]\ndropout = []", "has no trial"),
        ("", "has no trial"),
        ("[fast", "cannot be read as TOML"),
        (f"[fast]\nwindow = {list(range(1, 999))}\nprefix = {list(range(999))}", "Keep it to 200"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_grid_is_refused_before_any_training(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        grid(tmp_path, text)
